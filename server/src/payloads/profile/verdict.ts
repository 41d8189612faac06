/** How far counts can be trusted. */
import type { FieldProfile } from './profile';

export type Verdict = 'required' | 'unproven' | 'optional';

const [ALPHA, TOLERANCE] = [0.05, 0.01];

/** The fewest observations that prove a field. */
export const OBSERVATIONS_TO_PROVE = Math.ceil(Math.log(ALPHA) / Math.log(1 - TOLERANCE));

/** The exact 95% upper bound on the rate of what never happened in so many observations. */
export function absenceBound(observations: number): number {
  return observations > 0 ? 1 - ALPHA ** (1 / observations) : 1;
}

/** A null counts as present. For "never null", ask with the nulls taken off `present`. */
export function verdictOf({ present, of }: Pick<FieldProfile, 'present' | 'of'>): Verdict {
  return present < of ? 'optional' : of >= OBSERVATIONS_TO_PROVE ? 'required' : 'unproven';
}

/** Such as "9.6%". It is rounded up, so that it stays a bound. */
export function printBound(observations: number): string {
  const percent = absenceBound(observations) * 100;
  const scale = 10 ** (percent >= 0.99 && percent < 1.1 ? 3 : 1 - Math.floor(Math.log10(percent)));
  return `${Number((Math.ceil(percent * scale) / scale).toPrecision(4))}%`;
}

/** The values of a field that behaves like an enum: there are few, and they repeat. The most frequent first. */
export function enumOf(field: FieldProfile): [value: string | number, count: number][] | undefined {
  const { strings, numbers, role } = field;
  if (role || (strings && !strings.values) || (numbers && !numbers.values) || strings?.distribution) return undefined;
  const values = [...(strings?.values ?? []), ...(numbers?.values ?? [])];
  const total = values.reduce((sum, [, count]) => sum + count, 0);
  return total > 0 && total >= values.length * 3 ? values.sort((a, b) => b[1] - a[1]) : undefined;
}
