/** What a stream of payloads showed, per event type. It is plain data, and all counts leave out duplicates. */

export const VALUE_TYPES = ['object', 'array', 'string', 'number', 'boolean', 'null'] as const;
export type ValueType = (typeof VALUE_TYPES)[number];

/** `date-time` has a zone, and `local-date-time` has none. `integer` and `decimal` are numbers written as text. */
export const FORMATS = ['date-time', 'local-date-time', 'date', 'uuid', 'email', 'url', 'integer', 'decimal'] as const;
export type Format = (typeof FORMATS)[number];

/** The event type of payloads that tell none. */
export const UNTYPED = '(none)';

/** Where a record is. */
export interface Location {
  readonly path: string;
  /** From 1. */
  readonly line: number;
}

/** Two of them merge by adding their buckets. */
export interface Distribution {
  readonly count: number;
  /** How many values there are of each size, cut to two significant digits: 1234 counts as 1200. Ascending. */
  readonly buckets: readonly (readonly [value: number, count: number])[];
  /** A stored profile has none of these three, which could be one person's. */
  readonly min?: number;
  readonly max?: number;
  readonly mean?: number;
}

export interface NumberProfile {
  /** Written without a point or an exponent. The others are fractions, `5.0` too. */
  readonly integers: number;
  /** Integers that a double cannot hold. */
  readonly long: number;
  /** A stored profile has none for ids, times and personal fields. */
  readonly distribution?: Distribution;
  /** Every value with its count, if all are integers and there are few. See `enumOf`. */
  readonly values?: ReadonlyMap<number, number>;
}

export interface StringProfile {
  readonly empty: number;
  readonly formats: Readonly<Partial<Record<Format, number>>>;
  /** Of those that are numbers written as text, such as `"19.99"`. */
  readonly distribution?: Distribution;
  /** Every value with its count, if there are few and all are short. See `enumOf`. */
  readonly values?: ReadonlyMap<string, number>;
}

/** What was seen at one place: the payload itself, a field, the items of a list, or the entries of a map. */
export interface FieldProfile {
  /** How many values were here, nulls included. */
  readonly present: number;
  /** How often the object that could hold it was seen. For the payload, items and entries it equals `present`. */
  readonly of: number;
  /** How many payloads have it at least once. Outside lists and maps it equals `present`. */
  readonly payloads: number;
  /** They add up to `present`. */
  readonly types: Readonly<Partial<Record<ValueType, number>>>;
  /** Set if its values are expected to differ from sample to sample: ids, times, and numbers that keep rising. */
  readonly role?: 'id' | 'time' | 'counter';
  /** How many of the booleans are true. */
  readonly trues?: number;
  readonly numbers?: NumberProfile;
  readonly strings?: StringProfile;
  readonly lists?: { readonly nonEmpty: number; readonly lengths: Distribution };
  /** The items of its lists. */
  readonly items?: FieldProfile;
  readonly fields?: ReadonlyMap<string, FieldProfile>;
  /** The values of all keys that are data and not names, such as ids. They are not in `fields`. */
  readonly entries?: FieldProfile;
  /** The first record with each type here, and the first without the field. A stored profile has none. */
  readonly examples?: Readonly<Partial<Record<ValueType | 'absent', Location>>>;
}

/** The four things that place a delivery in its stream. */
export const FACTS = ['type', 'deliveryId', 'time', 'entityId'] as const;
export type Fact = (typeof FACTS)[number];

/** Where the user says they are: a field path, `header:<name>`, `@folder` or `@none`. The `events` of `_defaults.json`. */
export type EventSettings = Readonly<Partial<Record<Fact, string>>>;

/** Where a fact was found, and how often. */
export interface Found {
  /** As in `EventSettings`. If there are two, both make it up, as CloudEvents' `id` and `source` do. */
  readonly at: readonly string[];
  /** A sender such as `Stripe`, or `setting`, `folder`, or `name` for a field that is named like it. */
  readonly by: string;
  readonly count: number;
}

export interface EventProfile {
  readonly count: number;
  readonly duplicates: number;
  readonly payload: FieldProfile;
  /** The most used first. A list is empty if the fact was never found. */
  readonly found: Readonly<Record<Fact, readonly Found[]>>;
  /** The earliest and latest event time, in milliseconds. A stored profile widens it to whole hours. */
  readonly timeRange?: { readonly from: number; readonly to: number };
}

export interface BadRecord extends Location {
  readonly cause: string;
}

/** What can be wrong with the way that deliveries arrive. */
export const DISORDERS = ['duplicates', 'outOfOrder', 'stale', 'updatesBeforeCreate'] as const;
export type Disorder = (typeof DISORDERS)[number];

export interface Profile {
  /** The sum of the events' counts. */
  readonly deliveries: number;
  readonly duplicates: number;
  /** Older, by their own time, than a delivery that had arrived before. */
  readonly outOfOrder: number;
  /** Of those, the ones that are older than a delivery about the same entity. */
  readonly stale: number;
  /** Updates whose entity's create arrived later. */
  readonly updatesBeforeCreate: number;
  /** Records that could not be read. */
  readonly bad: number;
  /** The first few of them, and of each disorder. A stored profile has none. */
  readonly examples: { readonly bad: readonly BadRecord[] } & Readonly<Record<Disorder, readonly Location[]>>;
  /** By name. */
  readonly events: ReadonlyMap<string, EventProfile>;
  /** Captures that are compared with this profile should be read with the same. */
  readonly settings: EventSettings;
}
