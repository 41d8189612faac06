/** Joins the lines of JSON values that are laid out over several, as `jq` prints them. A broken one takes no other with it. */
import { isSpace, JsonTape } from './jsonTape';
import { MAX_RECORD_LENGTH } from './splitRecords';

export interface RawRecord {
  readonly bytes: Buffer;
  /** From 1. */
  readonly line: number;
  readonly problem?: string;
}

export const TOO_LARGE = `it is larger than ${MAX_RECORD_LENGTH / 2 ** 20} MB; save it with one payload a line`;

const BREAK = Buffer.from('\n');
const [QUOTE, COMMA, COLON, BRACKET, BACKSLASH, END_BRACKET, BRACE, END_BRACE] = Buffer.from('",:[\\]{}');

const opens = (byte: number | undefined): boolean => byte === BRACE || byte === BRACKET;
const closes = (byte: number | undefined): boolean => byte === END_BRACE || byte === END_BRACKET;

/** Give it each line that it `wants`. Any other is a record by itself. */
export class LineJoiner {
  private readonly tape = new JsonTape();
  /** Of the value that is open. Past the limit only the first is kept. */
  private lines: RawRecord[] = [];
  private size = 0;
  private depth = 0;
  /** The last byte that is no space. */
  private last: number | undefined;

  wants(bytes: Buffer): boolean {
    if (this.lines.length > 0) return true;
    let end = bytes.length - 1;
    while (end > 0 && isSpace(bytes[end] as number)) end--;
    return (opens(bytes[end]) || bytes[end] === COMMA) && opens(bytes.find((byte) => !isSpace(byte)));
  }

  /** Gives the records that are complete with it. */
  *add({ bytes, line, problem }: RawRecord): Generator<RawRecord> {
    const awaitsValue = this.last === BRACKET || this.last === COMMA || this.last === COLON;
    if (opens(bytes[0]) && !awaitsValue) yield* this.end();
    if (!this.wants(bytes)) return yield { bytes, line, problem };
    const end = this.scan(bytes);
    // Files that were joined without a break have `}{`.
    const isShared = this.lines.length > 0 && opens(bytes[end]);
    this.size += bytes.length + 1;
    if (this.size > MAX_RECORD_LENGTH) this.lines.splice(1);
    else this.lines.push({ bytes: Buffer.from(isShared ? bytes.subarray(0, end) : bytes), line, problem });
    if (this.lines.length === 0) this.lines.push({ bytes: Buffer.alloc(0), line });
    if (this.depth === 0) yield* this.end();
    if (isShared) yield* this.add({ bytes: bytes.subarray(end), line, problem });
  }

  /** Gives what is open. If that is no JSON, each line that is not indented may start a record of its own. */
  *end(): Generator<RawRecord> {
    const { lines, size } = this;
    [this.lines, this.size, this.depth, this.last] = [[], 0, 0, undefined];
    if (!lines[0]) return;
    if (size > MAX_RECORD_LENGTH) return yield { bytes: Buffer.alloc(0), line: lines[0].line, problem: TOO_LARGE };
    const whole = joined(lines);
    if (this.tape.read(whole.bytes)) return yield whole;
    const starts = lines.flatMap(({ bytes: [first] }, index) =>
      index === 0 || (first !== undefined && !isSpace(first) && !closes(first)) ? index : [],
    );
    for (const [index, start] of starts.entries()) yield joined(lines.slice(start, starts[index + 1]));
  }

  /** Gives where the open value ends, or the length of the line. */
  private scan(bytes: Buffer): number {
    for (let at = 0; at < bytes.length; at++) {
      const byte = bytes[at] as number;
      if (isSpace(byte)) continue;
      this.last = byte;
      if (byte === QUOTE) {
        while (++at < bytes.length && bytes[at] !== QUOTE) if (bytes[at] === BACKSLASH) at++;
      } else if (opens(byte)) this.depth++;
      else if (closes(byte) && --this.depth === 0) return at + 1;
    }
    return bytes.length;
  }
}

/** The records in all the lines of a file. */
export function recordsAmong(lines: readonly RawRecord[]): RawRecord[] {
  const joiner = new LineJoiner();
  const records = lines.flatMap((one) => (joiner.wants(one.bytes) ? [...joiner.add(one)] : one));
  return [...records, ...joiner.end()].filter(hasText);
}

/** Without the blank lines at the end. There is at least one line. */
export function joined(lines: readonly RawRecord[]): RawRecord {
  const kept = lines.slice(0, Math.max(1, lines.findLastIndex(hasText) + 1));
  return {
    bytes: Buffer.concat(kept.flatMap(({ bytes }) => [bytes, BREAK]).slice(0, -1)),
    line: lines[0]?.line ?? 1,
    problem: lines.find(({ problem }) => problem !== undefined)?.problem,
  };
}

export function hasText({ bytes, problem }: RawRecord): boolean {
  return problem !== undefined || !(isSpace(bytes[0] ?? 0x20) && bytes.every(isSpace));
}
