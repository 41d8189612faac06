import { rowLine } from '../payloads/exports/lines';
import { UNTYPED } from '../payloads/profile/profile';
import { Deliveries } from '../workspace/captures/deliveries';
import { LineWriter, STDOUT } from '../workspace/captures/lineWriter';
import { inputOf, shownLocation, withProgress } from './captures';
import { eventSettingsOf } from './eventOptions';
import type { ExportOptions } from './export';
import { inert, UsageError } from './terminal';

/** Duplicates are rows too. Gives the exit status, which is 1 if a record could not be read. */
export async function exportRows(paths: readonly string[], options: ExportOptions): Promise<number> {
  const { captures } = await inputOf(paths, options);
  const out = new LineWriter<undefined>(STDOUT, 'standard output');
  let [rows, bad] = [0, 0];
  withProgress((onProgress) => {
    for (const arrival of new Deliveries(captures, { settings: eventSettingsOf(options), onProgress })) {
      if (arrival.cause !== undefined) {
        process.stderr.write(`skipped ${shownLocation(arrival.location)}: ${inert(arrival.cause)}.\n`);
        bad++;
      } else if (options.event === undefined || options.event === (arrival.facts.type ?? UNTYPED)) {
        if (out.add(rowLine(arrival, ++rows), undefined) && out.flush().length > 0) break;
      }
    }
  });
  out.flush();
  if (out.fault) throw new UsageError(`${out.fault.message}. Not all rows were written.`);
  return bad > 0 ? 1 : 0;
}
