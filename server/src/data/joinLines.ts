/** Joins the lines of JSON values that are laid out over several, as `jq` prints them. A broken one takes no other with it. */
import { GatheredLines, hasText, type RawRecord } from './gatheredLines';
import { isSpace, JsonTape } from './jsonTape';

const [QUOTE, COMMA, COLON, BRACKET, BACKSLASH, END_BRACKET, BRACE, END_BRACE] = Buffer.from('",:[\\]{}');

const opens = (byte: number | undefined): boolean => byte === BRACE || byte === BRACKET;
const closes = (byte: number | undefined): boolean => byte === END_BRACE || byte === END_BRACKET;

/** Give it each line that it `wants`. Any other is a record by itself. */
export class LineJoiner {
  private readonly tape = new JsonTape();
  /** Of the value that is open. */
  private lines: GatheredLines | undefined;
  private depth = 0;
  /** The last byte that is no space. */
  private last: number | undefined;

  wants(bytes: Buffer): boolean {
    if (this.lines) return true;
    let end = bytes.length - 1;
    while (end > 0 && isSpace(bytes[end] as number)) end--;
    return (opens(bytes[end]) || bytes[end] === COMMA) && opens(bytes.find((byte) => !isSpace(byte)));
  }

  /** Gives the records that are complete with it. */
  *add({ bytes, line, problem }: RawRecord): Generator<RawRecord, void, undefined> {
    const awaitsValue = this.last === BRACKET || this.last === COMMA || this.last === COLON;
    if (opens(bytes[0]) && !awaitsValue) yield* this.end();
    if (!this.wants(bytes)) return yield { bytes, line, problem };
    const end = this.scan(bytes);
    // Files that were joined without a break have `}{`.
    const isShared = this.lines !== undefined && opens(bytes[end]);
    (this.lines ??= new GatheredLines(line)).add({ bytes: isShared ? bytes.subarray(0, end) : bytes, line, problem });
    if (this.depth === 0) yield* this.end();
    if (isShared) yield* this.add({ bytes: bytes.subarray(end), line, problem });
  }

  /** Gives what is open. If that is no JSON, each line that is not indented may start a record of its own. */
  *end(): Generator<RawRecord, void, undefined> {
    const { lines } = this;
    [this.lines, this.depth, this.last] = [undefined, 0, undefined];
    if (!lines) return;
    if (lines.isTooLarge || this.tape.read(lines.whole.bytes)) return yield lines.whole;
    let part: GatheredLines | undefined;
    for (const one of lines) {
      const [first] = one.bytes;
      if (part && first !== undefined && !isSpace(first) && !closes(first)) {
        yield part.whole;
        part = undefined;
      }
      (part ??= new GatheredLines(one.line)).add(one);
    }
    if (part) yield part.whole;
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
export function recordsAmong(lines: Iterable<RawRecord>): RawRecord[] {
  const joiner = new LineJoiner();
  const records: RawRecord[] = [];
  for (const one of lines) for (const record of joiner.wants(one.bytes) ? joiner.add(one) : [one]) records.push(record);
  return [...records, ...joiner.end()].filter(hasText);
}
