/** What a flow did with a stream of deliveries. It is plain data. */
import type { Location } from '../../payloads/profile/profile';
import type { OutcomeKind } from '../outcome';

/**
 * `twice`: its event type and delivery id had been forwarded. `outOfOrder`: a newer one had been. `stale`: a newer one
 * about the same entity had been. `updatesBeforeCreate`: it creates an entity whose updates had been.
 */
export const MISSTEPS = ['twice', 'outOfOrder', 'stale', 'updatesBeforeCreate'] as const;
export type Misstep = (typeof MISSTEPS)[number];

export interface Forwarded extends Location {
  readonly event?: string;
  readonly deliveryId?: string;
  readonly entityId?: string;
  /** The first with its id, or the newest that had been forwarded. */
  readonly after?: Location;
}

/** The deliveries that were not forwarded, and that ended alike. */
export interface Ending {
  readonly outcome: OutcomeKind;
  readonly step?: string;
  count: number;
  /** Of the first. */
  readonly reason?: string;
  readonly first: Location;
}

/** A step that acts outside the flow, or that may. */
export interface Effect {
  readonly step: string;
  readonly kind: 'forwards' | 'notifies' | 'unsimulated';
  /** How many deliveries reached it. */
  count: number;
  /** Of those, the ones whose id had reached it before. */
  twice: number;
}

export interface Replay {
  /** Duplicates included. */
  readonly runs: number;
  readonly duplicates: number;
  readonly outcomes: Readonly<Record<OutcomeKind, number>>;
  readonly missteps: Readonly<Record<Misstep, number>>;
  /** How many of the forwarded have a delivery id, and how many a time and a place in the order of arrival. */
  readonly judged: { readonly byId: number; readonly byTime: number };
  /** The first few of each. */
  readonly examples: Readonly<Record<Misstep, readonly Forwarded[]>>;
  /** The most frequent first. */
  readonly endings: readonly Ending[];
  readonly effects: readonly Effect[];
  /** What limits the result. */
  readonly notes: readonly string[];
}
