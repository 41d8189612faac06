import { ArrivalReader } from '../../server/src/payloads/arrivals';
import { Profiler } from '../../server/src/payloads/profile/profiler';

/** The profile of some lines of JSON. `see` gets each delivery, duplicates too. */
export function profileOfLines(lines, see?) {
  const reader = new ArrivalReader({});
  const profiler = new Profiler(reader.message, {});
  reader.begin({ path: 'lines.jsonl', sequence: 1 });
  lines.forEach((line, index) => {
    const quick = reader.readQuickly(Buffer.from(line), index + 1);
    for (const arrival of quick ? [quick] : reader.readSlowly(Buffer.from(line), index + 1)) {
      profiler.add(arrival);
      if (arrival.cause === undefined) see?.(arrival);
    }
  });
  return profiler.profile;
}
