import type { Distribution } from './profile';

/** Smaller and larger sizes share the first and last bucket. */
const MAX_EXPONENT = 30;
const POWERS = Array.from({ length: MAX_EXPONENT * 2 + 1 }, (_, index) => Number(`1e${index - MAX_EXPONENT}`));
const [LEAST, MOST] = [Number(`1e${1 - MAX_EXPONENT}`), Number(`9.9e${MAX_EXPONENT - 1}`)];

export class DistributionCounter {
  count = 0;
  /** How often a value was the largest so far, and when that last was. */
  private records = 0;
  private lastRecord = 0;
  private min = Infinity;
  private max = -Infinity;
  private sum = 0.0;
  /** For each sign and power of ten, the count of each pair of leading digits. */
  private readonly decades = new Map<number, number[]>();
  /** Those of the last value. */
  private place = -1;
  private counts: number[] = [];
  private zeros = 0;
  private decade = MAX_EXPONENT;

  add(given: number): void {
    const value = Math.max(-Number.MAX_VALUE, Math.min(given, Number.MAX_VALUE));
    this.count++;
    this.sum += value;
    if (value < this.min) this.min = value;
    if (value > this.max) {
      this.max = value;
      this.records++;
      this.lastRecord = this.count;
    }
    if (value === 0) return void this.zeros++;
    const size = Math.min(Math.max(Math.abs(value), LEAST), MOST);
    // The next value is mostly about as large as the last, so this beats a logarithm.
    let { decade } = this;
    while (size < (POWERS[decade] as number)) decade--;
    while (size >= (POWERS[decade + 1] as number)) decade++;
    this.decade = decade;
    const digits = Math.min(99, Math.floor(size / (POWERS[decade - 1] as number) + 1e-9));
    const place = decade * 2 + (value < 0 ? 1 : 0);
    if (place !== this.place) this.moveTo(place);
    const { counts } = this;
    counts[digits - 10] = (counts[digits - 10] as number) + 1;
  }

  private moveTo(place: number): void {
    const known = this.decades.get(place);
    this.place = place;
    this.counts = known ?? new Array<number>(90).fill(0);
    if (!known) this.decades.set(place, this.counts);
  }

  /** Values in random order set about ln(n) records, and those that go round and round set theirs early. */
  get keepsRising(): boolean {
    return this.records > 3 * Math.log(this.count) + 4 && this.lastRecord > this.count * 0.75;
  }

  get distribution(): Distribution {
    const buckets: [number, number][] = this.zeros > 0 ? [[0, this.zeros]] : [];
    this.decades.forEach((counts, index) =>
      counts.forEach((count, digits) => {
        if (count > 0)
          buckets.push([Number(`${index % 2 ? '-' : ''}${digits + 10}e${(index >> 1) - MAX_EXPONENT - 1}`), count]);
      }),
    );
    const { count, min, max, sum } = this;
    return { count, buckets: buckets.sort((a, b) => a[0] - b[0]), min, max, mean: sum / count };
  }
}

export function mergeDistributions(all: readonly Distribution[]): Distribution {
  const buckets = new Map<number, number>();
  for (const one of all)
    for (const [value, count] of one.buckets) buckets.set(value, (buckets.get(value) ?? 0) + count);
  const count = all.reduce((sum, one) => sum + one.count, 0);
  const merged = { count, buckets: [...buckets].sort((a, b) => a[0] - b[0]) };
  if (all.some(({ mean }) => mean === undefined)) return merged;
  return {
    ...merged,
    min: all.reduce((least, { min = least }) => Math.min(least, min), Infinity),
    max: all.reduce((most, { max = most }) => Math.max(most, max), -Infinity),
    mean: all.reduce((sum, one) => sum + (one.mean ?? 0) * one.count, 0) / count,
  };
}

/** To two significant digits. `share` is from 0 to 1. */
export function quantileOf({ count, buckets }: Distribution, share: number): number {
  let below = 0;
  return buckets.find((bucket) => (below += bucket[1]) >= share * count)?.[0] ?? NaN;
}
