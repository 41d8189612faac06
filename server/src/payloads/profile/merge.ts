/** Adds up what was seen at several places, or in several samples. */
import { MAX_VALUES } from './counter';
import { mergeDistributions } from './distribution';
import type { Distribution, FieldProfile } from './profile';

/** `payloads` is exact if no payload is counted in two of them. It is never more than `limit`. */
export function mergeFields(all: readonly FieldProfile[], limit = Infinity, of?: number): FieldProfile {
  const each = <Part>(part: (one: FieldProfile) => Part | undefined): Part[] => all.flatMap((one) => part(one) ?? []);
  const merged = (fields: FieldProfile[]): FieldProfile | undefined =>
    fields.length > 0 ? mergeFields(fields, limit) : undefined;
  const [numbers, strings, lists] = [each((one) => one.numbers), each((one) => one.strings), each((one) => one.lists)];
  const present = sum(all, (one) => one.present);
  const types = addRecords(all.map((one) => one.types));
  const fields = new Map<string, FieldProfile[]>();
  for (const [key, field] of all.flatMap((one) => [...(one.fields ?? [])]))
    if (!fields.get(key)?.push(field)) fields.set(key, [field]);
  const roles = each((one) => one.role);
  return {
    present,
    of: of ?? present,
    payloads: Math.min(
      limit,
      sum(all, (one) => one.payloads),
    ),
    types,
    role: roles.length * 2 > all.length ? roles[0] : undefined,
    trues: types.boolean ? sum(all, (one) => one.trues ?? 0) : undefined,
    numbers: numbers[0] && {
      integers: sum(numbers, (one) => one.integers),
      long: sum(numbers, (one) => one.long),
      distribution: addDistributions(numbers),
      values: addValues(numbers),
    },
    strings: strings[0] && {
      empty: sum(strings, (one) => one.empty),
      formats: addRecords(strings.map((one) => one.formats)),
      distribution: addDistributions(strings),
      values: addValues(strings),
    },
    lists: lists[0] && {
      nonEmpty: sum(lists, (one) => one.nonEmpty),
      lengths: mergeDistributions(lists.map((one) => one.lengths)),
    },
    items: merged(each((one) => one.items)),
    entries: merged(each((one) => one.entries)),
    fields: types.object
      ? new Map([...fields].map(([key, same]) => [key, mergeFields(same, limit, types.object)]))
      : undefined,
    examples: each((one) => one.examples).reduceRight((later, earlier) => ({ ...later, ...earlier }), {}),
  };
}

function sum<Item>(items: readonly Item[], part: (item: Item) => number): number {
  return items.reduce((total, item) => total + part(item), 0);
}

function addRecords<Key extends string>(all: readonly Partial<Record<Key, number>>[]): Partial<Record<Key, number>> {
  const total: Partial<Record<Key, number>> = {};
  for (const counts of all) for (const key in counts) total[key] = (total[key] ?? 0) + (counts[key] ?? 0);
  return total;
}

function addDistributions(all: readonly { distribution?: Distribution }[]): Distribution | undefined {
  const known = all.flatMap(({ distribution }) => distribution ?? []);
  return known.length > 0 ? mergeDistributions(known) : undefined;
}

function addValues<Key>(all: readonly { values?: ReadonlyMap<Key, number> }[]): Map<Key, number> | undefined {
  const total = new Map<Key, number>();
  for (const { values } of all) {
    for (const [value, count] of values ?? []) total.set(value, (total.get(value) ?? 0) + count);
    if (!values || total.size > MAX_VALUES) return undefined;
  }
  return total;
}
