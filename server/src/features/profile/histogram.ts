import type { Distribution } from '../../payloads/profile/profile';
import { withCommas } from '../../text/words';

const MAX_BINS = 12;

export interface Bin {
  /** Such as "3" or "20 to 30", which does not include 30. */
  readonly label: string;
  readonly count: number;
}

export function printAmount(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e21 || (size > 0 && size < 1e-6)) return value.toExponential(2);
  return Number.isInteger(value) && size < 1000 ? String(value) : withCommas(String(Number(value.toPrecision(15))));
}

/** A dozen bins at most, ascending. They are equally wide, unless nearly all values would then share the first. */
export function histogramOf({ buckets, count }: Distribution): Bin[] {
  const [least = 0, most = 0] = [buckets[0]?.[0], buckets.at(-1)?.[0]];
  if (least > -100 && most < 100 && most - least < MAX_BINS && buckets.every(([value]) => Number.isInteger(value))) {
    const counts = new Map(buckets);
    return Array.from({ length: most - least + 1 }, (_, at) => ({
      label: String(least + at),
      count: counts.get(least + at) ?? 0,
    }));
  }
  const even = binsBetween(evenEdges(least, most), buckets);
  const isSkewed = least >= 0 && even.length > 4 && (even[0]?.count ?? 0) > count * 0.8;
  return isSkewed ? binsBetween(growingEdges(buckets.find(([value]) => value > 0)?.[0] ?? 1, most), buckets) : even;
}

/** No bin is narrower than a bucket, or some would always be empty. */
function evenEdges(least: number, most: number): number[] {
  const bucket = 10 ** (Math.floor(Math.log10(Math.max(-least, most))) - 1);
  const power = Math.max(bucket, 10 ** Math.floor(Math.log10((most - least) / MAX_BINS)));
  const indexOf = (value: number, step: number): number => Math.floor(value / step + 1e-9);
  const steps = [1, 2, 5, 10, 20].map((factor) => factor * power);
  const step = steps.find((one) => indexOf(most, one) - indexOf(least, one) < MAX_BINS) ?? power * 20;
  const first = indexOf(least, step);
  return Array.from({ length: indexOf(most, step) - first + 2 }, (_, at) => (first + at) * step);
}

function growingEdges(least: number, most: number): number[] {
  const [first, last] = [Math.floor(Math.log10(least)), Math.floor(Math.log10(most)) + 1];
  const stride = Math.ceil((last - first) / (MAX_BINS - 1));
  const powers = Array.from({ length: Math.ceil((last - first) / stride) + 1 }, (_, at) => 10 ** (first + at * stride));
  const factors = last - first <= 3 ? [1, 2, 5] : last - first <= 5 ? [1, 3] : [1];
  return [0, ...powers.flatMap((power) => factors.map((factor) => factor * power))];
}

function binsBetween(rough: readonly number[], buckets: Distribution['buckets']): Bin[] {
  const edges = rough.map((edge) => Number(edge.toPrecision(10)));
  const bins = edges
    .slice(1)
    .map((to, at) => ({ label: `${printAmount(edges[at] ?? 0)} to ${printAmount(to)}`, count: 0 }));
  for (const [value, count] of buckets) {
    // A negative bucket is named by its upper end.
    const bin =
      bins[
        Math.max(
          0,
          edges.findLastIndex((edge) => (value < 0 ? edge < value : edge <= value)),
        )
      ];
    if (bin) bin.count += count;
  }
  const isUsed = ({ count }: Bin): boolean => count > 0;
  return bins.slice(bins.findIndex(isUsed), bins.findLastIndex(isUsed) + 1);
}
