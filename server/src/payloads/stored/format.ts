/** The JSON form of a stored profile. */
import type { Format, ValueType } from '../profile/profile';

export const PROFILE_FILE = '_profile.json';
export const FORMAT_NAME = 'jsonata-flows-profile';
export const FORMAT_VERSION = 1;

/** Each value with its count. */
export type Counts<Value> = readonly (readonly [value: Value, count: number])[];

export interface StoredField {
  readonly present: number;
  readonly of: number;
  readonly payloads?: number;
  readonly types: Partial<Record<ValueType, number>>;
  readonly role?: 'id' | 'time';
  readonly true?: number;
  readonly integers?: number;
  readonly long?: number;
  readonly empty?: number;
  readonly formats?: Partial<Record<Format, number>>;
  readonly values?: Counts<string>;
  readonly numberValues?: Counts<number>;
  readonly sizes?: Counts<number>;
  readonly textSizes?: Counts<number>;
  readonly lengths?: Counts<number>;
}
