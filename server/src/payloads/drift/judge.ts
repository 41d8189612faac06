/** Decides which of the differences in a comparison are more than chance. */
import { fieldsOf } from '../profile/paths';
import type { FieldProfile } from '../profile/profile';
import { OBSERVATIONS_TO_PROVE } from '../profile/verdict';
import { chanceOfShift, expectedUnseen, opposite, rateOf, thinned, type Share } from './statistics';

/** The chance that any of the shifts in one comparison is a false alarm. Each test gets an equal part of it. */
const ALPHA = 0.005;
/** The false alarms that are put up with for what the profile never saw: more, if it is too common for a proven profile to miss. */
const [UNSEEN_ALPHA, COMMON_ALPHA, LEAST_ALPHA] = [0.015, 0.07, 0.0002];
const COMMON = 0.01;
/** How many singletons of each sort a stream is taken to have before any is seen. A field seldom has two types by chance. */
const PRIOR = { field: 0.5, absence: 0.5, value: 0.5, type: 0.1 };
/** What was seen this seldom might as well have been missed. */
const RARE = 3;
/** By the log series, so many things are rare for each that is seen once. */
const RARE_PER_SINGLETON = 1 + 1 / 2 + 1 / 3;
/** A share has to move by this much, or to double or halve. */
const MIN_SHIFT = 0.05;

export type Novelty = keyof typeof PRIOR;

/** One place in one of the two samples. */
export interface Side {
  readonly field: FieldProfile;
  /** How many of its observations are worth one that is independent. */
  readonly cluster: number;
}

export interface Sides {
  readonly before: Side;
  readonly after: Side;
  /** How many event types are compared. Each is another chance of a false alarm. */
  readonly events: number;
}

/** The result of a test. A test that could never have failed has none. */
export interface Evidence {
  /** 0 for what stands however many tests there are, and 1 for what is too small to matter. */
  readonly chance: number;
  /** Whether it is something that the profile never saw. It is then worth a mention, even if it may be chance. */
  readonly isFaint?: boolean;
}

export const CERTAIN: Evidence = { chance: 0 };
export const NEGLIGIBLE: Evidence = { chance: 1 };

/** Bonferroni's correction. */
export function significant<Test extends Evidence>(tests: readonly Test[]): Test[] {
  return tests.filter(({ chance }) => chance * tests.length < ALPHA);
}

export function shift(sides: Sides, before: Share, after: Share): Evidence | undefined {
  const [was, is] = [rateOf(before), rateOf(after)];
  if (before.of === 0 || after.of === 0 || (was === is && was % 1 === 0)) return undefined;
  const isDoubled = (a: number, b: number): boolean => Math.max(a, b) >= Math.min(a, b) * 2;
  if (Math.abs(is - was) < MIN_SHIFT && !isDoubled(was, is) && !isDoubled(1 - was, 1 - is)) return NEGLIGIBLE;
  const chance = chanceOfShift(thinned(before, sides.before.cluster), thinned(after, sides.after.cluster));
  return { chance: Math.min(1, 2 * chance) };
}

/**
 * Judges something that the profile never saw. It is news if so much of it is unlikely to have been missed, given the
 * `rarities` of its sort that the profile did see. Nothing if it is not unseen.
 */
export function novelty(
  sort: Novelty,
  rarities: number,
  sides: Sides,
  before: Share,
  after: Share,
): Evidence | undefined {
  if (before.some > 0 || after.some === 0 || before.of === 0) return undefined;
  const [was, is] = [inPayloads(before, sides.before), inPayloads(after, sides.after)];
  const expected = (PRIOR[sort] + rarities / RARE_PER_SINGLETON) * expectedUnseen(was, is);
  // A small profile misses more than its rarities let on, though seldom a type.
  const trust = Math.min(1, was.of / OBSERVATIONS_TO_PROVE) ** (sort === 'type' ? 1 : 2);
  const isCommon = is.some >= Math.floor(is.of * COMMON);
  const alpha = (isCommon ? COMMON_ALPHA : UNSEEN_ALPHA) / sides.events;
  if (expected < Math.max(LEAST_ALPHA, trust * alpha)) return CERTAIN;
  return { ...(shift(sides, before, after) ?? NEGLIGIBLE), isFaint: true };
}

/** A share of items as one of payloads, since the items of a payload may all be new at once. */
function inPayloads({ some, of }: Share, { field: { present, payloads } }: Side): Share {
  const scaled = (count: number): number => Math.ceil((count * Math.min(payloads, present)) / present);
  return { some: scaled(some), of: scaled(of) };
}

export function isRare(count: number): boolean {
  return count > 0 && count <= RARE;
}

/** How many things of each sort an event type showed only a few times in many. */
export function raritiesIn(payload: FieldProfile): Record<Exclude<Novelty, 'value'>, number> {
  const rarities = { field: 0, absence: 0, type: 0 };
  const isSeldom = (share: Share): boolean =>
    isRare(share.some) && rateOf(share) <= 0.1 && share.of * 2 >= payload.present;
  for (const { field } of fieldsOf(payload)) {
    const { present, of, payloads, types } = field;
    if (isSeldom({ some: payloads, of })) rarities.field++;
    if (isSeldom(opposite({ some: present, of }))) rarities.absence++;
    for (const [type, some] of Object.entries(types))
      if (isSeldom({ some, of: present }) && some !== present - (types.null ?? 0))
        rarities[type === 'null' ? 'absence' : 'type']++;
  }
  return rarities;
}
