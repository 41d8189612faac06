/** A way in which new payloads differ from a stored profile. */
import type { FieldPath } from '../profile/paths';
import type { ValueType } from '../profile/profile';

/** The gravest first. */
export const DRIFT_KINDS = [
  'field-removed',
  'type-changed',
  'presence-changed',
  'value-added',
  'event-added',
  'distribution-changed',
  'field-added',
] as const;
export type DriftKind = (typeof DRIFT_KINDS)[number];

export interface Drift {
  /** As the new payloads name it. */
  readonly event: string;
  /** Empty for the payload itself, and for a new event type. */
  readonly path: FieldPath;
  readonly kind: DriftKind;
  readonly message: string;
  /** Whether it is something that a flow which worked before cannot trip over, such as a field that is there more often. */
  readonly isHarmless?: boolean;
  /** What a new payload that shows it has at the path. */
  readonly shownBy?: ValueType | 'absent';
  /** The new values, of `value-added`. */
  readonly values?: readonly (string | number)[];
}
