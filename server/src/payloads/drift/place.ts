/** One place in the payloads as both samples show it, and the words for what differs there. */
import { count, number } from '../../text/words';
import { isRepeated, printPath, type FieldPath } from '../profile/paths';
import type { ValueType } from '../profile/profile';
import type { Drift } from './drift';
import type { Evidence, raritiesIn, Sides } from './judge';
import { rateOf, type Share } from './statistics';

/** How much is known of the new sample. If it is `stored`, some values are withheld. The checker's `counts` also lack formats, sizes and lengths. */
export type Detail = 'whole' | 'stored' | 'counts';

export interface Place extends Sides {
  readonly path: FieldPath;
  /** Whether all payloads of both samples have it. Only then does a difference that is too small to test mean much. */
  readonly isEverywhere: boolean;
  readonly detail: Detail;
  readonly rarities: ReturnType<typeof raritiesIn>;
}

/** A test that was made. If it proves significant, `describe` says what changed. */
export interface Test extends Evidence {
  readonly describe: () => Omit<Drift, 'event'>;
}

export const TYPE_NAMES: Record<ValueType, string> = {
  object: 'an object',
  array: 'an array',
  string: 'a string',
  number: 'a number',
  boolean: 'a boolean',
  null: 'null',
};

export const TOO_FEW = ' The samples are too small to rule out chance.';

export function tested(evidence: Evidence | undefined, describe: Test['describe']): Test[] {
  return evidence ? [{ ...evidence, describe }] : [];
}

export function subjectOf(path: FieldPath): string {
  return path.length === 0 ? 'The payload' : `\`${printPath(path)}\``;
}

/** Such as "12 of 600 payloads (2%)". */
export function printShare(share: Share, path: FieldPath): string {
  const all = count(share.of, isRepeated(path) ? 'item' : 'payload');
  if (share.of === 1) return `${share.some} of ${all}`;
  if (share.some === 0 || share.some === share.of) return `${share.some === 0 ? 'none of' : 'all'} ${all}`;
  const percent = rateOf(share) * 100;
  const digits = Math.max(0, Math.ceil(-Math.log10(Math.min(percent, 100 - percent))));
  return `${number(share.some)} of ${all} (${percent.toFixed(digits)}%)`;
}

/** Such as "in 12 of 600 payloads (2%); in the profile, none of 500 payloads". */
export function printShift(before: Share, after: Share, path: FieldPath): string {
  return `in ${printShare(after, path)}; in the profile, ${printShare(before, path)}`;
}
