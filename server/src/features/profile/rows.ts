/** The fields of one event type, as they are shown. */
import { quantileOf } from '../../payloads/profile/distribution';
import { ENTRIES, fieldsOf, isRepeated, ITEMS, printPath, type FieldPath } from '../../payloads/profile/paths';
import type { Distribution, EventProfile, FieldProfile, ValueType } from '../../payloads/profile/profile';
import { enumOf, printBound, verdictOf, type Verdict } from '../../payloads/profile/verdict';
import { abbreviate, number } from '../../text/words';
import { histogramOf, printAmount, type Bin } from './histogram';

const [MAX_SHOWN_VALUES, MAX_VALUE_WIDTH] = [6, 32];

export interface FieldRow {
  /** Such as `line_items[].sku`. */
  readonly name: string;
  readonly path: FieldPath;
  readonly present: number;
  /** How often the object that could hold it was seen. */
  readonly of: number;
  /** Inside a list or a map, how many payloads have it at least once. */
  readonly payloads?: number;
  /** The items of a list and the entries of a map have none, since they cannot be absent. */
  readonly verdict?: Verdict;
  /** The 95% upper bound on how often it is absent, if it never was. Such as "9.6%". */
  readonly bound?: string;
  /** The most frequent first. Null is one of them, and absent is not. */
  readonly types: readonly (readonly [ValueType, number])[];
  /** Of an enum or a boolean, the most frequent first. */
  readonly values?: readonly (readonly [string | number | boolean, number])[];
  /** Of its numbers, its numbers in text, or the lengths of its lists. */
  readonly histogram?: { readonly of: 'numbers' | 'numeric texts' | 'lengths'; readonly bins: readonly Bin[] };
  /** What its values are like, in a few phrases. */
  readonly details: readonly string[];
  readonly examples: FieldProfile['examples'];
}

/** The payload itself has a row only if it is not always an object. */
export function rowsOf({ payload, count }: EventProfile): FieldRow[] {
  const own = payload.types.object === payload.present ? [] : [rowOf([], payload, count)];
  return [...own, ...[...fieldsOf(payload)].map(({ path, field }) => rowOf(path, field, count))];
}

function rowOf(path: FieldPath, field: FieldProfile, payloads: number): FieldRow {
  const { present, of, examples } = field;
  const verdict = typeof path.at(-1) === 'string' ? verdictOf(field) : undefined;
  const values = valuesOf(field);
  const spread = values ? undefined : spreadOf(field);
  return {
    name: printPath(path),
    path,
    present,
    of,
    payloads: isRepeated(path) ? field.payloads : undefined,
    verdict,
    bound: verdict && verdict !== 'optional' ? printBound(of) : undefined,
    types: (Object.entries(field.types) as [ValueType, number][]).sort((a, b) => b[1] - a[1]),
    values,
    histogram: spread && { of: spread.of, bins: histogramOf(spread.distribution) },
    details: [
      ...(path.at(-1) === ENTRIES ? ['keys are data, such as ids'] : []),
      ...describeLists(field, isRepeated(path) ? undefined : payloads),
      ...describeKind(field),
      ...(values ? [describeValues(values)] : []),
      ...(spread && spread.of !== 'lengths' ? [describeSpread(spread.distribution)] : []),
    ],
    examples,
  };
}

/** Whether a row says nothing that those of its list and its fields do not. */
export function isImplied({ path, types }: FieldRow): boolean {
  return path.at(-1) === ITEMS && types.length === 1 && types[0]?.[0] === 'object';
}

/** Such as "99.6%". It is 0% or 100% only if that is exact. */
export function printShare(part: number, whole: number): string {
  const percent = (part / whole) * 100;
  if (part === 0 || part === whole) return `${percent}%`;
  if (percent < 0.1) return '<0.1%';
  return `${percent > 99 ? Math.floor(percent * 10) / 10 : percent < 1 ? percent.toFixed(1) : Math.round(percent)}%`;
}

function valuesOf(field: FieldProfile): FieldRow['values'] {
  const { trues = 0, types } = field;
  const booleans = [[true, trues] as const, [false, (types.boolean ?? 0) - trues] as const].filter((one) => one[1] > 0);
  const known = enumOf(field);
  // Many different numbers are amounts.
  const listed = known && (field.strings || known.length <= MAX_SHOWN_VALUES) ? known : undefined;
  if (!listed && (types.number ?? types.string)) return undefined;
  const all = [...(listed ?? []), ...booleans].sort((a, b) => b[1] - a[1]);
  return all.length > 0 ? all : undefined;
}

/** How ids and times are spread says nothing. */
function spreadOf({
  role,
  numbers,
  strings,
  lists,
  types,
}: FieldProfile): { of: NonNullable<FieldRow['histogram']>['of']; distribution: Distribution } | undefined {
  if (role === 'id' || role === 'time') return lists && { of: 'lengths', distribution: lists.lengths };
  const [own, inText] = [numbers?.distribution, strings?.distribution];
  if (inText && inText.count > (own?.count ?? ((types.string ?? 0) - (strings?.empty ?? 0)) * 0.9))
    return { of: 'numeric texts', distribution: inText };
  return own ? { of: 'numbers', distribution: own } : lists && { of: 'lengths', distribution: lists.lengths };
}

/** `payloads` is given if each has the list at most once. */
function describeLists({ lists, types }: FieldProfile, payloads: number | undefined): string[] {
  if (!lists) return [];
  if (lists.nonEmpty === 0) return ['always empty'];
  const whole = payloads === undefined ? `${number(types.array ?? 0)} lists` : `${number(payloads)} payloads`;
  return [`has items in ${number(lists.nonEmpty)} of ${whole}`, `length ${describeSpread(lists.lengths)}`];
}

function describeKind({ role, types, strings, numbers }: FieldProfile): string[] {
  const texts = types.string ?? 0;
  const share = (part: number): string => (part === texts ? '' : ` ${printShare(part, texts)}`);
  const formats = Object.entries(strings?.formats ?? {}).map(
    ([format, part]) => `${format}${format === 'integer' || format === 'decimal' ? ' as text' : ''}${share(part)}`,
  );
  return [
    ...(role === 'counter' ? ['keeps rising'] : role === 'id' ? ['id'] : role && types.number ? ['Unix time'] : []),
    ...formats,
    ...(strings?.empty ? [`${number(strings.empty)} empty`] : []),
    ...(numbers?.long ? [`${number(numbers.long)} too long for a double`] : []),
  ];
}

function describeValues(values: NonNullable<FieldRow['values']>): string {
  const total = values.reduce((sum, [, count]) => sum + count, 0);
  const shown = values.slice(0, MAX_SHOWN_VALUES).map(([value, count]) => {
    const text = typeof value === 'string' ? JSON.stringify(abbreviate(value, MAX_VALUE_WIDTH)) : String(value);
    return values.length === 1 ? `always ${text}` : `${text} ${printShare(count, total)}`;
  });
  return [...shown, ...(values.length > shown.length ? [`${values.length - shown.length} more`] : [])].join(', ');
}

function describeSpread(distribution: Distribution): string {
  const { min = quantileOf(distribution, 0), max = quantileOf(distribution, 1) } = distribution;
  if (min === max) return printAmount(min);
  const median = Math.min(Math.max(quantileOf(distribution, 0.5), min), max);
  // Buckets keep two digits, which is all that a small whole number has.
  const isExact = Math.abs(median) < 100 && distribution.buckets.every(([value]) => Number.isInteger(value));
  const about = isExact && Number.isInteger(min) && Number.isInteger(max) ? '' : 'about ';
  return `${printAmount(min)} to ${printAmount(max)}, median ${about}${printAmount(median)}`;
}
