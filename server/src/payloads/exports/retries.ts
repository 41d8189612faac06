/** Counts what duplicates hold, which a profile leaves out. A retry need not have the body of the first attempt. */
import { JsonTape } from '../../data/jsonTape';
import type { GoodArrival } from '../arrivals';
import { Counter, type Visit } from '../profile/counter';
import { UNTYPED, type FieldProfile } from '../profile/profile';
import { summarize } from '../profile/summarize';

export class Retries {
  private readonly counters = new Map<string, Counter>();
  private readonly visit: Visit = { tape: new JsonTape(), location: { path: '', line: 0 }, serial: 0, places: 0 };

  /** By event type. */
  get payloads(): Map<string, FieldProfile> {
    return new Map([...this.counters].map(([event, counter]) => [event, summarize(counter)]));
  }

  add({ facts: { type = UNTYPED }, payloadJson }: GoodArrival): void {
    const counter = this.counters.get(type) ?? new Counter();
    this.counters.set(type, counter);
    this.visit.serial++;
    this.visit.tape.read(Buffer.from(payloadJson));
    counter.add(this.visit, 0);
  }
}
