/** From counters to the profile of a field. */
import { ARRAY, FALSE, FRACTION, INTEGER, NULL, OBJECT, STRING, TRUE } from '../../data/jsonTape';
import { textMemo } from '../../text/memo';
import { isIdLike } from '../../shape/idLike';
import type { Counter } from './counter';
import type { DistributionCounter } from './distribution';
import { foldMap } from './maps';
import { ID_NAME, snakeCase, TIME_NAME } from './names';
import { FORMATS, type FieldProfile, type Format, type Location, type StringProfile, type ValueType } from './profile';
import { epochOf } from './scalars';

const TYPES = new Map<number, ValueType>([
  [OBJECT, 'object'],
  [ARRAY, 'array'],
  [STRING, 'string'],
  [INTEGER, 'number'],
  [FRACTION, 'number'],
  [TRUE, 'boolean'],
  [FALSE, 'boolean'],
  [NULL, 'null'],
]);
/** From 2001 to 2049. */
const [FIRST_TIME, LAST_TIME] = [1e12, 2.5e12];

/** `name` is its key, or that of the list that it is an item of. */
export function summarize(counter: Counter, name = '', of = counter.present): FieldProfile {
  const { present, payloads, kinds, numbers, lengths, items, integers, texts, formats } = counter;
  const types: Partial<Record<ValueType, number>> = {};
  const examples: Partial<Record<ValueType | 'absent', Location>> = {};
  kinds.forEach((count, kind) => {
    const type = TYPES.get(kind);
    if (!type || count === 0) return;
    types[type] = (types[type] ?? 0) + count;
    examples[type] ??= counter.examples[kind];
  });
  if (counter.firstAbsence) examples.absent = counter.firstAbsence;
  const values = new Map<string, number>();
  for (const { text, count } of texts ?? []) values.set(text, (values.get(text) ?? 0) + count);
  const members = types.object ? membersOf(counter, types.object) : undefined;
  const field: { -readonly [Key in keyof FieldProfile]: FieldProfile[Key] } = {
    present,
    of,
    payloads,
    types,
    trues: types.boolean && kinds[TRUE],
    numbers: numbers && {
      integers: kinds[INTEGER] ?? 0,
      long: counter.long,
      distribution: numbers.distribution,
      values: integers ? new Map([...integers].map(([value, { count }]) => [value, count])) : undefined,
    },
    strings: types.string
      ? {
          empty: counter.empty,
          formats: formats ? formatsOf(formats) : {},
          distribution: counter.numericTexts?.distribution,
          values: texts ? values : undefined,
        }
      : undefined,
    lists: lengths && { nonEmpty: counter.nonEmpty, lengths: lengths.distribution },
    items: items && summarize(items, name),
    fields: members?.fields,
    entries: members?.entries,
    examples,
    role: undefined,
  };
  field.role = roleOf(field, name, numbers ?? counter.numericTexts);
  return field;
}

function formatsOf(counts: readonly number[]): StringProfile['formats'] {
  const formats: Partial<Record<Format, number>> = {};
  FORMATS.forEach((format, at) => counts[at] && (formats[format] = counts[at]));
  return formats;
}

function membersOf(counter: Counter, objects: number): Pick<FieldProfile, 'fields' | 'entries'> {
  const fields = new Map([...(counter.fields ?? [])].map(([key, field]) => [key, summarize(field, key, objects)]));
  const entries = counter.entries && summarize(counter.entries);
  return foldMap({ fields, entries }, objects, counter.payloads, counter.isFull);
}

/** Most names are in many event types. */
const meaningOf = (name: string): { isId: boolean; isTime: boolean } =>
  meanings(name, () => ({ isId: ID_NAME.test(snakeCase(name)), isTime: TIME_NAME.test(snakeCase(name)) }));
const meanings = textMemo<ReturnType<typeof meaningOf>>(100_000);

function roleOf(field: FieldProfile, name: string, trend: DistributionCounter | undefined): FieldProfile['role'] {
  const { numbers, strings, types } = field;
  const scalars = (types.number ?? 0) + (types.string ?? 0) - (strings?.empty ?? 0);
  if (scalars === 0) return undefined;
  const { formats = {} } = strings ?? {};
  const isMost = (...counts: (number | undefined)[]): boolean =>
    counts.reduce((sum: number, count = 0) => sum + count, 0) * 2 > scalars;
  if (isMost(formats['date-time'], formats['local-date-time'], formats.date)) return 'time';
  const { isId, isTime } = meaningOf(name);
  if (isId || isMost(formats.uuid, numbers?.long)) return 'id';
  if (strings?.values && !isMost(formats.url, formats.email)) {
    let ids = 0;
    for (const [text, count] of strings.values)
      if (/[a-z]/i.test(text) && !/[@/]/.test(text) && isIdLike(text)) ids += count;
    if (isMost(ids, numbers?.long)) return 'id';
  }
  if (!trend || !isMost(trend.count)) return undefined;
  const buckets = (numbers ?? strings)?.distribution?.buckets ?? [];
  const inEra = buckets.filter(([value]) => epochOf(value) >= FIRST_TIME && epochOf(value) < LAST_TIME);
  const times = inEra.reduce((sum, [, count]) => sum + count, 0);
  if (isMost(times) && (isTime || (times === trend.count && inEra.length <= 3))) return 'time';
  return trend.keepsRising ? 'counter' : undefined;
}
