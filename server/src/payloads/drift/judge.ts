/** Decides which of the differences in a comparison are more than chance. */
import { fieldsOf } from '../profile/paths';
import type { FieldProfile } from '../profile/profile';
import { OBSERVATIONS_TO_PROVE } from '../profile/verdict';
import { chanceOfShift, opposite, rateOf, thinned, type Share } from './statistics';

/** The chance that any of the shifts in one comparison is a false alarm. Each test gets an equal part of it. */
const ALPHA = 0.005;
/** For what the profile never saw, in a profile too small to prove that. A field seldom has two types by chance. */
const NOVELTY_ALPHA = { field: 0.002, absence: 0.002, value: 0.002, type: 0.02 };
/** For what enough items prove, though in too few payloads. */
const ITEMS_ALPHA = 0.05;
/** What was seen this seldom might as well have been missed. */
const RARE = 3;
/** A share has to move by this much, or to double or halve. */
const MIN_SHIFT = 0.05;

export type Novelty = keyof typeof NOVELTY_ALPHA;

/** One place in one of the two samples. */
export interface Side {
  readonly field: FieldProfile;
  /** How many of its observations are worth one that is independent. */
  readonly cluster: number;
}

export interface Sides {
  readonly before: Side;
  readonly after: Side;
}

/** The result of a test. A test that could never have failed has none. */
export interface Evidence {
  /** 0 for what stands however many tests there are, and 1 for what is too small to matter. */
  readonly chance: number;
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
  return { chance: Math.min(1, 2 * chanceOf(sides, before, after)) };
}

/**
 * Whether something that the profile never saw is news. It is, even once, if the profile is large enough to prove a
 * field and saw nothing of the sort only rarely. Each such rarity hints at others that it missed.
 */
export function isNews(sort: Novelty, rarities: number, sides: Sides, before: Share, after: Share): boolean {
  if (before.some > 0 || after.some === 0 || before.of === 0) return false;
  const isProven = before.of >= OBSERVATIONS_TO_PROVE && rarities === 0;
  if (isProven && sides.before.field.payloads >= OBSERVATIONS_TO_PROVE) return true;
  return chanceOf(sides, before, after) * (1 + rarities) < (isProven ? ITEMS_ALPHA : NOVELTY_ALPHA[sort]);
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

function chanceOf(sides: Sides, before: Share, after: Share): number {
  return chanceOfShift(thinned(before, sides.before.cluster), thinned(after, sides.after.cluster));
}
