/** Adds up arrivals to a profile. */
import type { Arrival, GoodArrival } from '../arrivals';
import type { Way } from '../eventType';
import type { TapeMessage } from '../tapeMessage';
import { Counter, type Visit } from './counter';
import { byKey } from './paths';
import { FACTS, UNTYPED } from './profile';
import type { BadRecord, Disorder, EventProfile, EventSettings, Found, Location, Profile } from './profile';
import { summarize } from './summarize';

export const MAX_EXAMPLES = 20;
/** More than this are no event types, but the values of a field that was taken for one. */
export const MAX_EVENTS = 1000;
/** The event type of all that come after those. */
export const FURTHER_EVENTS = '(further types)';

class EventCounter {
  readonly payload = new Counter();
  /** In the order of `FACTS`. */
  readonly ways = FACTS.map(() => new Map<Way, { count: number }>());
  duplicates = 0;
  from = Infinity;
  to = -Infinity;

  get profile(): EventProfile {
    const { payload, duplicates, from, to } = this;
    const [type = [], deliveryId = [], time = [], entityId = []] = this.ways.map((ways) =>
      mergeFound([...ways].map(([{ at, by }, { count }]) => ({ at, by, count }))),
    );
    return {
      count: payload.present,
      duplicates,
      payload: summarize(payload),
      found: { type, deliveryId, time, entityId },
      timeRange: from <= to ? { from, to } : undefined,
    };
  }
}

/** Adds up those of the same place. The most used is first. */
export function mergeFound(all: readonly Found[]): Found[] {
  const merged = new Map<string, Found>();
  for (const found of all) {
    const key = JSON.stringify([found.at, found.by]);
    merged.set(key, { ...found, count: found.count + (merged.get(key)?.count ?? 0) });
  }
  return [...merged.values()].sort((a, b) => b.count - a.count);
}

export class Profiler {
  private readonly events = new Map<string, EventCounter>();
  private readonly totals = { duplicates: 0, outOfOrder: 0, stale: 0, updatesBeforeCreate: 0, bad: 0 };
  private readonly examples: { bad: BadRecord[] } & Record<Disorder, Location[]> = {
    bad: [],
    duplicates: [],
    outOfOrder: [],
    stale: [],
    updatesBeforeCreate: [],
  };
  private readonly visit: Visit;

  /** `message` is that of the reader which the arrivals come from. */
  constructor(
    private readonly message: TapeMessage,
    private readonly settings: EventSettings,
  ) {
    this.visit = { tape: message.tape, location: { path: '', line: 0 }, serial: 0, places: 0 };
  }

  get profile(): Profile {
    const events = new Map([...this.events].sort(byKey).map(([name, { profile }]) => [name, profile]));
    const deliveries = [...events.values()].reduce((sum, { count }) => sum + count, 0);
    return { deliveries, ...this.totals, examples: this.examples, events, settings: this.settings };
  }

  /** It must be the reader's latest. */
  add(arrival: Arrival): void {
    const { location } = arrival;
    if (arrival.cause !== undefined) {
      if (++this.totals.bad <= MAX_EXAMPLES) this.examples.bad.push({ ...location, cause: arrival.cause });
      return;
    }
    const event = this.counterOf(arrival.facts.type ?? UNTYPED);
    const { isDuplicate, isOutOfOrder, isStale, overtakenBy } = arrival.standing;
    if (isOutOfOrder) this.note('outOfOrder', location);
    if (isStale) this.note('stale', location);
    if (overtakenBy > 0) this.note('updatesBeforeCreate', location, overtakenBy);
    if (!isDuplicate) return this.count(event, arrival);
    event.duplicates++;
    this.note('duplicates', location);
  }

  private count(event: EventCounter, { facts: { ways, time }, location }: GoodArrival): void {
    for (let index = 0; index < ways.length; index++) {
      const way = ways[index];
      const known = way && event.ways[index]?.get(way);
      if (known) known.count++;
      else if (way) event.ways[index]?.set(way, { count: 1 });
    }
    if (time !== undefined && time < event.from) event.from = time;
    if (time !== undefined && time > event.to) event.to = time;
    this.visit.location = location;
    this.visit.serial++;
    event.payload.add(this.visit, this.message.root);
  }

  private counterOf(type: string): EventCounter {
    let event = this.events.get(type);
    if (!event && this.events.size >= MAX_EVENTS && type !== FURTHER_EVENTS) return this.counterOf(FURTHER_EVENTS);
    if (!event) this.events.set(type, (event = new EventCounter()));
    return event;
  }

  private note(disorder: Disorder, location: Location, times = 1): void {
    this.totals[disorder] += times;
    if (this.examples[disorder].length < MAX_EXAMPLES) this.examples[disorder].push(location);
  }
}
