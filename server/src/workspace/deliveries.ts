/** Streams the deliveries of captures, in the order in which they arrived. */
import { isSpace, JsonTape } from '../data/jsonTape';
import { MAX_RECORD_LENGTH, splitRecords } from '../data/splitRecords';
import { ArrivalReader, type Arrival } from '../payloads/arrivals';
import { isHttpFile } from '../payloads/capturedFixtures';
import { holdsRecords, isFixtureFile, isIonFile } from '../payloads/fixture';
import type { EventSettings } from '../payloads/profile/profile';
import { ByteLines } from './byteLines';
import { inArrivalOrder, type Captures } from './captureFiles';

export type { Arrival, BadArrival, GoodArrival } from '../payloads/arrivals';

const PROGRESS_STEP = 2 ** 20;
const BREAK = Buffer.from('\n');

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
      } finally {
        lines.close();
      }
      before += lines.bytesRead;
    }
  }

  /** A file of records has one a line. Any other is taken so too if its first line is whole JSON. */
  private *recordsIn(path: string, lines: ByteLines): Generator<RawRecord> {
    if (!nextWithText(lines)) {
      if (isFixtureFile(path) && !holdsRecords(path))
        yield { bytes: lines.bytes, line: 1, problem: 'the file is empty' };
    } else if (
      isIonFile(path) ||
      (!isFixtureFile(path) && /^\s*[[{]\s*$/.test(lines.bytes.toString('latin1', 0, 80)))
    ) {
      yield* valuesIn(lines);
    } else if (isFixtureFile(path) && !holdsRecords(path) && (isHttpFile(path) || !this.probe.read(lines.bytes))) {
      yield wholeOf(lines);
    } else {
      do yield lines;
      while (nextWithText(lines));
    }
  }
}

interface RawRecord {
  readonly bytes: Buffer;
  /** From 1. */
  readonly line: number;
  readonly problem?: string;
}

function nextWithText(lines: ByteLines): boolean {
  while (lines.next()) if (lines.problem !== undefined || !isBlank(lines.bytes)) return true;
  return false;
}

function isBlank(bytes: Buffer): boolean {
  return isSpace(bytes[0] ?? 0x20) && bytes.every(isSpace);
}

/** The rest of the file as one record. */
function wholeOf(lines: ByteLines): RawRecord {
  const { line } = lines;
  const parts: Buffer[] = [];
  lines.isFleeting = false;
  let { problem } = lines;
  do {
    if (lines.bytesRead > MAX_RECORD_LENGTH) {
      const limit = `it is larger than ${MAX_RECORD_LENGTH / 2 ** 20} MB; save it with one payload a line`;
      return { bytes: Buffer.alloc(0), line, problem: limit };
    }
    parts.push(lines.bytes, BREAK);
    problem ??= lines.problem;
  } while (lines.next());
  return { bytes: Buffer.concat(parts.slice(0, -1)), line, problem };
}

/** Values that may each take several lines: Ion, or what `jq` prints. */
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
