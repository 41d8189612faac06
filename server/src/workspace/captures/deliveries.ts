/** Streams the deliveries of captures, in the order in which they arrived. */
import { GatheredLines, hasText, type RawRecord } from '../../data/gatheredLines';
import { LineJoiner, recordsAmong } from '../../data/joinLines';
import { JsonTape } from '../../data/jsonTape';
import { splitRecords } from '../../data/splitRecords';
import { ArrivalReader, type Arrival } from '../../payloads/arrivals';
import { isHttpFile } from '../../payloads/capturedFixtures';
import { holdsRecords, isFixtureFile, isIonFile } from '../../payloads/fixture';
import type { EventSettings } from '../../payloads/profile/profile';
import { ByteLines } from './byteLines';
import { inArrivalOrder, type Captures } from './captureFiles';
import { FileError } from '../files';

export type { Arrival, BadArrival, GoodArrival } from '../../payloads/arrivals';

const PROGRESS_STEP = 2 ** 20;

export interface ReadProgress {
  readonly bytes: number;
  /** It is 0 if it is not known, as for a pipe. */
  readonly totalBytes: number;
  readonly records: number;
}

export interface ReadOptions {
  /** They outrank those of the captures' `_defaults.json`. */
  readonly settings?: EventSettings;
  /** For how many records that are not JSON it is said why. */
  readonly maxCauses?: number;
  /** Whether each arrival is done with before the next is asked for. Its bytes may then be overwritten. */
  readonly isFleeting?: boolean;
  /** Whether a file of one payload that is no text, among other files, is a bad record. Else it ends the reading. */
  readonly skipsFiles?: boolean;
  /** Is called about once a megabyte. It may throw to stop the reading. */
  readonly onProgress?: (progress: ReadProgress) => void;
}

/** Iterate it once. That throws `FileError` for a file that cannot be read at all; a bad record is an arrival. */
export class Deliveries implements Iterable<Arrival> {
  readonly settings: EventSettings;
  readonly reader: ArrivalReader;
  private readonly probe = new JsonTape();

  constructor(
    private readonly captures: Captures,
    private readonly options: ReadOptions = {},
  ) {
    const given = Object.entries(options.settings ?? {}).filter(([, place]) => place !== undefined);
    this.settings = { ...captures.settings, ...Object.fromEntries(given) };
    this.reader = new ArrivalReader(this.settings, options.maxCauses);
  }

  *[Symbol.iterator](): Generator<Arrival> {
    const { reader } = this;
    const files = inArrivalOrder(this.captures);
    const totalBytes = files.reduce((sum, { size }) => sum + size, 0);
    let [before, told, records] = [0, 0, 0];
    for (const file of files) {
      const { path } = file;
      reader.begin(file);
      const { copies, unsaved } = this.captures;
      const lines = new ByteLines(copies?.get(path) ?? path, unsaved?.get(path), this.options.isFleeting);
      try {
        for (const { bytes, line, problem } of this.recordsIn(path, lines)) {
          const arrival =
            problem === undefined
              ? reader.readQuickly(bytes, line)
              : { location: { path, line }, cause: problem, bytes };
          if (arrival) yield arrival;
          else yield* reader.readSlowly(bytes, line);
          records++;
          if (before + lines.bytesRead < told + PROGRESS_STEP) continue;
          told = before + lines.bytesRead;
          this.options.onProgress?.({ bytes: told, totalBytes, records });
        }
      } catch (error) {
        const isSkipped = this.options.skipsFiles && files.length > 1 && /\.json$/i.test(path);
        if (!isSkipped || !(error instanceof FileError)) throw error;
        yield { location: { path, line: 1 }, cause: error.reason, bytes: Buffer.alloc(0) };
      } finally {
        lines.close();
      }
      before += lines.bytesRead;
    }
  }

  /** A file of records has one a line, or one after the other. A `.json` file is taken so too if its first line is whole JSON. */
  private *recordsIn(path: string, lines: ByteLines): Generator<RawRecord> {
    if (!nextWithText(lines)) {
      if (isFixtureFile(path) && !holdsRecords(path))
        yield { bytes: lines.bytes, line: 1, problem: 'the file is empty' };
    } else if (isIonFile(path)) {
      yield* valuesIn(lines);
    } else if (isFixtureFile(path) && !holdsRecords(path) && (isHttpFile(path) || !this.probe.read(lines.bytes))) {
      yield* this.documentIn(path, lines);
    } else {
      const joiner = new LineJoiner();
      do {
        if (joiner.wants(lines.bytes)) yield* joiner.add(lines);
        else if (hasText(lines)) yield lines;
      } while (lines.next());
      yield* joiner.end();
    }
  }

  /** The rest of the file as one record, unless it turns out to be a run of values. */
  private documentIn(path: string, lines: ByteLines): RawRecord[] {
    const all = new GatheredLines(lines.line);
    do all.add(lines);
    while (!all.isTooLarge && lines.next());
    const { whole } = all;
    if (all.isTooLarge || isHttpFile(path) || this.probe.read(whole.bytes)) return [whole];
    const records = recordsAmong(all);
    const sound = records.filter(({ bytes }) => this.probe.read(bytes)).length;
    return sound > 1 && sound * 2 > records.length ? records : [whole];
  }
}

function nextWithText(lines: ByteLines): boolean {
  while (lines.next()) if (hasText(lines)) return true;
  return false;
}

/** Ion values, which may each take several lines. */
function* valuesIn(lines: ByteLines): Generator<RawRecord> {
  const first = lines.line;
  const broken: RawRecord[] = [];
  lines.isFleeting = false;
  function* texts(): Generator<string> {
    do {
      const { bytes, line, problem } = lines;
      if (problem !== undefined) broken.push({ bytes, line, problem });
      yield problem === undefined ? `${bytes.toString()}\n` : '\n';
    } while (lines.next());
  }
  for (const { text, line } of splitRecords(texts())) {
    yield* broken.splice(0);
    yield { bytes: Buffer.from(text), line: first + line };
  }
  yield* broken;
}
