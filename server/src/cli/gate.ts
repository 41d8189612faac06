import { dirname, resolve } from 'node:path';
import type { Arrival } from '../payloads/arrivals';
import { Door } from '../payloads/exports/door';
import { SchemaError } from '../payloads/exports/validate';
import type { Location } from '../payloads/profile/profile';
import { abbreviate, count, number } from '../text/words';
import { STDIN } from '../workspace/captures/byteLines';
import { Deliveries, type ReadProgress } from '../workspace/captures/deliveries';
import { FileError, readText } from '../workspace/files';
import { Gate } from '../workspace/captures/gating';
import { canBeReadAgain, identityOf, LineWriter, STDERR, STDOUT } from '../workspace/captures/lineWriter';
import { inputOf, shownCapture, shownLocation, withProgress } from './captures';
import { eventSettingsOf, type EventOptions } from './eventOptions';
import { inert, shownPath, tell, UsageError } from './terminal';

const MAX_LISTED = 10;

export interface GateCommandOptions extends EventOptions {
  readonly format: 'text' | 'json';
  readonly quarantine: string;
  readonly bodies?: boolean;
}

interface Summary {
  readonly passed: number;
  readonly quarantined: number;
  readonly quarantine: string;
  readonly reasons: readonly { message: string; records: number }[];
  readonly newEvents: readonly { event: string; records: number }[];
  readonly errors: readonly string[];
  readonly stoppedAt?: { file: string; line: number };
}

/** Gives the exit status. */
export async function gate(schema: string, paths: readonly string[], options: GateCommandOptions): Promise<number> {
  const door = doorOf(resolve(schema));
  const { captures } = await inputOf(paths);
  const inputs = captures.files.map(({ path }) => path);
  refuseLoops(schema, inputs, options.quarantine);
  const passed = new LineWriter<Arrival>(STDOUT, 'standard output');
  const quarantine = LineWriter.appendingTo<Location>(resolve(options.quarantine));
  const spill = new LineWriter<undefined>(STDERR, 'standard error');
  const isLive = !inputs.every(canBeReadAgain);
  const sorter = new Gate({
    door,
    passed,
    quarantine,
    isLive,
    isBodyOnly: options.bodies === true,
    nameOf: shownCapture,
    lastResort(line) {
      // The escapes that `inert` adds are JSON's too.
      spill.add(inert(line), undefined);
      spill.flush();
    },
  });
  const settings = { ...door.settings, ...eventSettingsOf(options) };
  const run = (onProgress?: (progress: ReadProgress) => void): void =>
    sorter.run(new Deliveries(captures, { settings, onProgress }));
  const errors: string[] = [];
  try {
    if (options.format === 'json' || isLive) run();
    else withProgress(run);
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    errors.push(`${shownCapture(error.path)}: ${error.reason}. The rest of the input was not read.`);
  }
  const { stoppedAt, diverted, spilled } = sorter;
  const rest = stoppedAt && ` The record at ${shownLocation(stoppedAt)} and all after it did not come out.`;
  if (passed.fault)
    errors.push(
      `${passed.fault.message}.${rest ?? ` ${count(diverted, 'valid record')} went to the quarantine instead.`}`,
    );
  if (quarantine.fault) {
    const instead = spilled > 0 ? ` ${count(spilled, 'record')} went to standard error instead.` : '';
    errors.push(`${shownPath(quarantine.fault.path)}: ${quarantine.fault.reason}.${rest ?? instead}`);
  }
  const mostFirst = (counts: Map<string, number>): [string, number][] => [...counts].sort((a, b) => b[1] - a[1]);
  const summary: Summary = {
    passed: passed.written,
    quarantined: quarantine.written,
    quarantine: options.quarantine,
    reasons: mostFirst(sorter.reasons).map(([message, records]) => ({ message, records })),
    newEvents: mostFirst(sorter.newEvents).map(([event, records]) => ({ event, records })),
    errors,
    stoppedAt: stoppedAt && { file: shownCapture(stoppedAt.path), line: stoppedAt.line },
  };
  tell(options.format === 'json' ? JSON.stringify(summary) : describe(summary));
  return errors.length > 0 ? 2 : quarantine.written > 0 ? 1 : 0;
}

function doorOf(path: string): Door {
  try {
    return new Door(readText(path), (relative) => readText(resolve(dirname(path), relative)));
  } catch (error) {
    throw error instanceof SchemaError ? new FileError(path, error.message) : error;
  }
}

/** A file that is both read and appended to never ends. */
function refuseLoops(schema: string, inputs: readonly string[], quarantine: string): void {
  if (quarantine === STDIN) throw new UsageError('The quarantine must be a file.');
  const read = new Set([resolve(schema), ...inputs].map(identityOf).filter((one) => one !== undefined));
  const [kept = '', out = ''] = [identityOf(quarantine), identityOf(STDOUT)];
  if (read.has(kept) || inputs.includes(resolve(quarantine)))
    throw new UsageError(`The quarantine file ${quarantine} is also an input. Name another.`);
  if (read.has(out)) throw new UsageError('Standard output goes to a file that is also an input.');
  if (kept && kept === out) throw new UsageError(`Standard output goes to the quarantine file ${quarantine}.`);
}

function describe({ passed, quarantined, quarantine, reasons, newEvents, errors }: Summary): string {
  const listed = (lines: string[], noun: string): string[] =>
    lines.length > MAX_LISTED
      ? [...lines.slice(0, MAX_LISTED), `  and ${count(lines.length - MAX_LISTED, `more ${noun}`)}`]
      : lines;
  const row = (records: number, text: string): string => `  ${number(records)} × ${abbreviate(text, 200)}`;
  return [
    `${number(passed)} passed, ${number(quarantined)} quarantined${quarantined > 0 ? ` in ${quarantine}` : ''}.`,
    ...listed(
      reasons.map(({ message, records }) => row(records, message)),
      'reason',
    ),
    ...(newEvents.length > 0 ? ['New event types, held only to what the known ones share:'] : []),
    ...listed(
      newEvents.map(({ event, records }) => row(records, event)),
      'type',
    ),
    ...errors.map((error) => `error: ${error}`),
  ].join('\n');
}
