import { nameAmong } from '../../payloads/eventType';
import type { Profile } from '../../payloads/profile/profile';
import { MAX_EXAMPLES, Profiler } from '../../payloads/profile/profiler';
import type { Captures } from './captureFiles';
import { Deliveries, type GoodArrival, type ReadOptions } from './deliveries';

export interface ProfileOptions extends ReadOptions {
  /** The event types of a stored profile. A delivery that has two names is counted under the one that is there. */
  readonly named?: Profile['events'];
  /** Sees each delivery that was counted, for whoever needs more of it than the profile has. */
  readonly onDelivery?: (arrival: GoodArrival) => void;
  /** Sees each that was left out as a duplicate. */
  readonly onDuplicate?: (arrival: GoodArrival) => void;
}

/** Throws `FileError` for a file that cannot be read at all. */
export function profileCaptures(captures: Captures, options: ProfileOptions = {}): Profile {
  const deliveries = new Deliveries(captures, {
    ...options,
    skipsFiles: true,
    maxCauses: MAX_EXAMPLES,
    isFleeting: !(options.onDelivery ?? options.onDuplicate),
  });
  const profiler = new Profiler(deliveries.reader.message, deliveries.settings);
  for (const arrival of deliveries) {
    if (options.named && arrival.cause === undefined && arrival.facts.alias !== undefined)
      arrival.facts.type = nameAmong(options.named, arrival.facts) ?? arrival.facts.type;
    profiler.add(arrival);
    if (arrival.cause === undefined)
      (arrival.standing.isDuplicate ? options.onDuplicate : options.onDelivery)?.(arrival);
  }
  return profiler.profile;
}
