/** Changes in the values of a field: new members of an enum, and shifts in shares and sizes. */
import { code, listed } from '../../text/words';
import { MAX_VALUES } from '../profile/counter';
import { quantileOf } from '../profile/distribution';
import { anyWordOf, snakeCase } from '../profile/names';
import type { Distribution, FieldProfile } from '../profile/profile';
import { isToken } from '../stored/personal';
import { natureAt } from '../stored/redact';
import { isRare, NEGLIGIBLE, novelty, shift } from './judge';
import { printShare, printShift, subjectOf, tested, type Place, type Test } from './place';
import { chanceOfGap, rateOf, widestGap, type Share } from './statistics';

/** How far two cumulative distributions have to be apart. */
const MIN_GAP = 0.1;
const AMOUNT_NAME = anyWordOf(
  'amount total subtotal price cost fee tax cent value quantity qty weight duration latency score',
  '$',
);

const TALLY_NAME = anyWordOf('count counter version revision', '$');

type Values = ReadonlyMap<string | number, number>;

export function valueTests(place: Place): Test[] {
  const [old, fresh] = [place.before.field, place.after.field];
  const tests = [...listTests(place)];
  const truths = ({ trues = 0, types }: FieldProfile): Share => ({ some: trues, of: types.boolean ?? 0 });
  const blanks = ({ strings, types }: FieldProfile): Share => ({ some: strings?.empty ?? 0, of: types.string ?? 0 });
  tests.push(...shareTest(place, 'true', truths(old), truths(fresh)));
  if (!old.strings?.values) tests.push(...shareTest(place, 'empty text', blanks(old), blanks(fresh)));
  // Ids, times and counters are expected to move on. An amount that keeps rising is none of them.
  if (old.role || (fresh.role === 'counter' && !AMOUNT_NAME.test(nameAt(place)))) return tests;
  if (old.strings?.distribution && !old.strings.values)
    tests.push(...sizeTests(place, old.strings.distribution, fresh.strings?.distribution));
  else tests.push(...enumTests(place, old.strings?.values, fresh.strings?.values, fresh.types.string));
  if (natureAt(place.path) === 'choice' && old.numbers?.values)
    tests.push(...enumTests(place, old.numbers.values, fresh.numbers?.values, fresh.types.number));
  else tests.push(...sizeTests(place, old.numbers?.distribution, fresh.numbers?.distribution));
  return tests;
}

function shareTest(place: Place, what: string, before: Share, after: Share): Test[] {
  const { path } = place;
  return tested(shift(place, before, after), () => ({
    path,
    kind: 'distribution-changed',
    message: `${subjectOf(path)} is ${what} ${printShift(before, after, path)}.`,
  }));
}

function listTests(place: Place): Test[] {
  const { path } = place;
  const [old, fresh] = [place.before.field.lists, place.after.field.lists];
  if (!old || !fresh) return [];
  const [before, after] = [old, fresh].map(({ nonEmpty, lengths: { count } }) => ({
    some: count - nonEmpty,
    of: count,
  })) as [Share, Share];
  const news = novelty('absence', place.rarities.absence, place, before, after);
  const emptiness = tested(news ?? shift(place, before, after), () => ({
    path,
    kind: 'presence-changed',
    message: `${subjectOf(path)} is an empty list ${printShift(before, after, path)}.`,
    isHarmless: rateOf(after) < rateOf(before),
  }));
  if (place.detail === 'counts') return emptiness;
  const filled = ({ nonEmpty, lengths }: typeof old): Distribution => ({
    count: nonEmpty,
    buckets: lengths.buckets.filter(([length]) => length > 0),
  });
  return [
    ...emptiness,
    ...gapTest(place, `The length of ${subjectOf(path).replace('The ', 'the ')}`, filled(old), filled(fresh)),
  ];
}

function enumTests(place: Place, known: Values | undefined, seen: Values | undefined, of = 0): Test[] {
  const { path } = place;
  if (!known || of === 0 || (!seen && place.detail !== 'whole')) return [];
  const none = { some: 0, of: [...known.values()].reduce((sum, count) => sum + count, 0) };
  const rarities = [...known.values()].filter(isRare).length;
  const had = `in the profile, it is ${listed([...known.keys()].map(printValue), 6, 'or')} in ${printShare({ ...none, some: none.of }, path)}`;
  if (!seen) {
    // There were too many to list, or one was too long.
    const more = { some: Math.max(1, Math.min(of, MAX_VALUES) - known.size), of };
    const isEstablished = rarities === 0 && known.size * 2 < MAX_VALUES;
    const message = `${subjectOf(path)} is no enum any more: it has over ${MAX_VALUES} values, or unusual ones; ${had}.`;
    const evidence = (isEstablished ? novelty('value', 0, place, none, more) : undefined) ?? shift(place, none, more);
    return tested(evidence, () => ({ path, kind: 'value-added', message }));
  }
  const added = [...seen].filter(([value]) => !known.has(value)).sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1));
  const news = { some: added.reduce((sum, [, count]) => sum + count, 0), of };
  const commonest = novelty('value', rarities, place, none, { some: added[0]?.[1] ?? 0, of });
  // Many rare ones count together, against the singletons: Good and Turing's estimate of how much is unseen.
  const singletons = { some: [...known.values()].filter((count) => count === 1).length, of: none.of };
  const together = added.length > 1 && rateOf(news) > rateOf(singletons) ? shift(place, singletons, news) : undefined;
  const additions = [commonest, together].flatMap((evidence) =>
    tested(evidence, () => {
      const values = added.map(([value]) => value);
      const names = [...new Set(values.map(printValue))];
      const what = values.length === 1 ? 'a new value' : `${values.length} new values`;
      const message = `${subjectOf(path)} has ${what}, ${listed(names, 6)}, in ${printShare(news, path)}; ${had}.`;
      return { path, kind: 'value-added', message, values };
    }),
  );
  // Among the known values, so that a new one is not also a shift of all the others.
  const shifts = [...known].flatMap(([value, some]) =>
    shareTest(place, printValue(value), { some, of: none.of }, { some: seen.get(value) ?? 0, of: of - news.some }),
  );
  return [...additions, ...shifts];
}

/** A report may end up in a public log. */
function printValue(value: string | number): string {
  if (value === '') return 'empty text';
  return typeof value === 'number' || isToken(value) ? code(String(value)) : 'text that may be personal';
}

function sizeTests(place: Place, old: Distribution | undefined, fresh: Distribution | undefined): Test[] {
  if (!old || !fresh || old.count === 0 || fresh.count === 0 || isRunningOn(place, old, fresh)) return [];
  const { path } = place;
  const [least, most] = [quantileOf(old, 0), quantileOf(old, 1)];
  // A few values far outside what was seen hardly move the whole.
  const outside = (where: string, holds: (value: number) => boolean): Test[] => {
    const some = fresh.buckets.reduce((sum, [value, count]) => sum + (holds(value) ? count : 0), 0);
    return some === 0 ? [] : shareTest(place, where, { some: 0, of: old.count }, { some, of: fresh.count });
  };
  return [
    ...gapTest(place, subjectOf(path), old, fresh),
    ...outside(`far above ${printSize(most)}`, (value) => value > most + Math.abs(most) / 2),
    ...outside(`${least === 0 ? '' : 'far '}below ${printSize(least)}`, (value) => value < least - Math.abs(least) / 2),
  ];
}

function gapTest({ path, before, after }: Place, subject: string, old: Distribution, fresh: Distribution): Test[] {
  const { gap, at } = old.count > 0 && fresh.count > 0 ? widestGap(old, fresh) : { gap: 0, at: 0 };
  if (gap === 0) return [];
  const chance = chanceOfGap(gap, old.count / before.cluster, fresh.count / after.cluster);
  return tested(gap < MIN_GAP ? NEGLIGIBLE : { chance }, () => {
    const [was, is] = [old, fresh].map((one) => {
      const [low, median, high] = [0.1, 0.5, 0.9].map((share) => printSize(quantileOf(one, share)));
      return low === high ? `about ${median}` : `about ${median} (mostly ${low} to ${high})`;
    });
    const above = ({ buckets, count }: Distribution): Share => ({
      some: buckets.reduce((sum, [value, times]) => sum + (value > at ? times : 0), 0),
      of: count,
    });
    const message =
      was === is
        ? `${subject} is above ${printSize(at)} ${printShift(above(old), above(fresh), path)}.`
        : `${subject} is typically ${is}; in the profile, ${was}.`;
    return { path, kind: 'distribution-changed', message };
  });
}

/**
 * Whether the new numbers carry on a sequence that the old ones began. The profiler tells that by their order, which
 * files with random names, or a stored profile, do not have.
 */
function isRunningOn(place: Place, old: Distribution, fresh: Distribution): boolean {
  const { before, after } = place;
  const isWhole = ({ numbers, strings, types }: FieldProfile): boolean =>
    (numbers?.integers ?? 0) + (strings?.formats.integer ?? 0) >=
    (types.number ?? 0) + (strings?.distribution?.count ?? 0);
  const name = nameAt(place);
  if (AMOUNT_NAME.test(name) || !isWhole(before.field) || !isWhole(after.field)) return false;
  if (quantileOf(fresh, 0.05) < quantileOf(old, 0.95)) return false;
  // A running tally, such as a repository's stars, can stand still for many payloads.
  if (TALLY_NAME.test(name) && quantileOf(fresh, 0) <= quantileOf(old, 1) * 1.25 && quantileOf(old, 0) >= 10)
    return true;
  // Each range is known only to within a bucket.
  const [[slowest, fastest], [newSlowest, newFastest]] = [old, fresh].map((one) => {
    const [least, most] = [quantileOf(one, 0), quantileOf(one, 1)];
    const bucket = 10 ** Math.max(0, Math.floor(Math.log10(Math.max(1, most))) - 1);
    return [(most - least - bucket) / one.count, (most - least + bucket) / one.count];
  }) as [[number, number], [number, number]];
  return Math.min(fastest, newFastest) >= 0.5 && newSlowest <= fastest * 4 && slowest <= newFastest * 4;
}

function nameAt({ path }: Place): string {
  return snakeCase(path.findLast((step) => typeof step === 'string') ?? '');
}

function printSize(value: number): string {
  return value.toLocaleString('en-US', { maximumSignificantDigits: 2 });
}
