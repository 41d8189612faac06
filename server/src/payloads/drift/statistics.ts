/** Tests of whether two samples come from one stream. Each gives the chance of so large a difference if they do. */
import { gammaln } from 'simple-statistics';
import type { Distribution } from '../profile/profile';

/** How often something happened, in how many observations. */
export interface Share {
  readonly some: number;
  readonly of: number;
}

export function rateOf({ some, of }: Share): number {
  return of > 0 ? some / of : 0;
}

export function opposite({ some, of }: Share): Share {
  return { some: of - some, of };
}

/** The items of one payload may all be alike, so `cluster` of them count as one. What was seen is never rounded away. */
export function thinned({ some, of }: Share, cluster: number): Share {
  const part = (count: number): number => (count === 0 ? 0 : Math.max(1, Math.round(count / cluster)));
  return { some: part(some), of: part(some) + part(of - some) };
}

/** Fisher's exact test, on the side to which the share has moved. */
export function chanceOfShift(before: Share, after: Share): number {
  if (rateOf(after) < rateOf(before)) return chanceOfShift(opposite(before), opposite(after));
  const [all, hits] = [before.of + after.of, before.some + after.some];
  let term = Math.exp(logChoose(after.of, after.some) + logChoose(before.of, before.some) - logChoose(all, hits));
  let chance = 0;
  for (let some = after.some; term > chance * 1e-9; some++) {
    chance += term;
    term *= ((after.of - some) * (hits - some)) / ((some + 1) * (before.of - hits + some + 1));
  }
  return Math.min(1, chance);
}

/**
 * How many things that the first sample missed the second would show this often, if the first saw one thing just once.
 * Rare things follow Fisher's log series: for each that is seen once there is half of one seen twice, a third of one
 * seen three times, and so on. Each of those is in the second sample alone by the chance of the exact test.
 */
export function expectedUnseen(before: Share, after: Share): number {
  const partBefore = before.of / (before.of + after.of);
  return chanceOfShift(before, after) / (1 + (after.some - 1) * partBefore);
}

/** The largest gap between the two cumulative distributions, and the size at which it is. */
export function widestGap(before: Distribution, after: Distribution): { gap: number; at: number } {
  const steps = new Map(before.buckets.map(([value, count]) => [value, count / before.count]));
  for (const [value, count] of after.buckets) steps.set(value, (steps.get(value) ?? 0) - count / after.count);
  let [apart, gap, at] = [0, 0, 0];
  for (const [value, step] of [...steps].sort((a, b) => a[0] - b[0]))
    if (Math.abs((apart += step)) > gap) [gap, at] = [Math.abs(apart), value];
  return { gap, at };
}

/** Kolmogorov and Smirnov's test for samples of these sizes. Ties only make it more cautious. */
export function chanceOfGap(gap: number, before: number, after: number): number {
  return Math.min(1, 2 * Math.exp((-2 * gap ** 2 * before * after) / (before + after)));
}

/** The length of the list that an item picked at random is in: Kish's design effect, if the items of a list agree. */
export function clusterOf({ buckets }: Distribution): number {
  const moment = (power: number): number => buckets.reduce((sum, [length, count]) => sum + length ** power * count, 0);
  return Math.max(1, moment(2) / Math.max(1, moment(1)));
}

function logChoose(all: number, some: number): number {
  return gammaln(all + 1) - gammaln(some + 1) - gammaln(all - some + 1);
}
