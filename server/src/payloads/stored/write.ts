/** The text of a stored profile: JSON with a line for each field, and everything in one fixed order. */
import { byKey, fieldsOf, printPath } from '../profile/paths';
import { FACTS, FORMATS, VALUE_TYPES, type EventProfile, type FieldProfile, type Profile } from '../profile/profile';
import { FORMAT_NAME, FORMAT_VERSION, type StoredField } from './format';
import { redact, type Choices } from './redact';

export function printStoredProfile(whole: Profile, choices?: Choices): string {
  const { deliveries, duplicates, bad, settings, events } = redact(whole, choices);
  const members = [
    ...lines({ format: FORMAT_NAME, version: FORMAT_VERSION, deliveries, duplicates, bad }),
    ...lines({ settings: inOrder(FACTS, settings) }),
    ...lines({ omitValues: chosen(choices?.omitValues), keepValues: chosen(choices?.keepValues) }),
    `"events": ${block(
      [...events].sort(byKey).map(([name, event]) => `${JSON.stringify(name)}: ${printEvent(event)}`),
      1,
    )}`,
  ];
  return `${block(members, 0)}\n`;
}

function chosen(paths: readonly string[] = []): string[] | undefined {
  return paths.length > 0 ? paths.toSorted() : undefined;
}

function printEvent({ count, duplicates, found, timeRange, payload }: EventProfile): string {
  const places = FACTS.map((fact) => {
    const all = found[fact].map(({ at, by, count: times }) => ({ at, by, count: times }));
    const keyed = all.map((one) => [JSON.stringify(one), one] as const).sort(byKey);
    return [fact, keyed.map(([, one]) => one).sort((a, b) => b.count - a.count)] as const;
  });
  const fields = [{ path: [], field: payload }, ...fieldsOf(sorted(payload))];
  const members = lines({
    count,
    duplicates,
    found: Object.fromEntries(places),
    timeRange: timeRange && [timeRange.from, timeRange.to].map((time) => new Date(time).toJSON()),
  });
  const rows = fields.map(
    ({ path, field }) => `${JSON.stringify(printPath(path))}: ${JSON.stringify(storedField(field))}`,
  );
  return block([...members, `"fields": ${block(rows, 3)}`], 2);
}

function sorted(field: FieldProfile): FieldProfile {
  const { fields, items, entries } = field;
  return {
    ...field,
    fields: fields && new Map([...fields].sort(byKey).map(([key, inner]) => [key, sorted(inner)])),
    items: items && sorted(items),
    entries: entries && sorted(entries),
  };
}

/** What is 0 or follows from the rest is left out. */
function storedField({
  present,
  of,
  payloads,
  types,
  role,
  trues,
  numbers,
  strings,
  lists,
}: FieldProfile): StoredField {
  const some = (count: number | undefined): number | undefined => (count === 0 ? undefined : count);

  const formats = inOrder(FORMATS, strings?.formats ?? {});
  return {
    present,
    of,
    payloads: payloads === present ? undefined : payloads,
    types: inOrder(VALUE_TYPES, types),
    role: role === 'counter' ? undefined : role,
    true: some(trues),
    integers: some(numbers?.integers),
    long: some(numbers?.long),
    empty: some(strings?.empty),
    formats: Object.keys(formats).length > 0 ? formats : undefined,
    values: strings?.values && [...strings.values].sort(byKey),
    numberValues: numbers?.values && [...numbers.values].sort((a, b) => a[0] - b[0]),
    sizes: numbers?.distribution?.buckets,
    textSizes: strings?.distribution?.buckets,
    lengths: lists?.lengths?.buckets,
  };
}

function inOrder<Key extends string, Value>(
  keys: readonly Key[],
  record: Partial<Record<Key, Value>>,
): Partial<Record<Key, Value>> {
  const ordered: Partial<Record<Key, Value>> = {};
  for (const key of keys) if (record[key]) ordered[key] = record[key];
  return ordered;
}

function lines(members: Record<string, unknown>): string[] {
  return Object.entries(members).flatMap(([key, value]) =>
    value === undefined ? [] : `"${key}": ${JSON.stringify(value)}`,
  );
}

function block(members: readonly string[], depth: number): string {
  const indent = '  '.repeat(depth);
  return members.length === 0 ? '{}' : `{\n${members.map((member) => `${indent}  ${member}`).join(',\n')}\n${indent}}`;
}
