/** Finds where each top-level value of an Ion text ends, without parsing it. JSON and JSON Lines are Ion too. */

export const MAX_RECORD_LENGTH = 64 * 2 ** 20;

/** The text of one value. If the file is broken there, it is enough text for a parser to say why. */
export interface Piece {
  readonly text: string;
  /** Where it starts, from 0. */
  readonly line: number;
  /** Whether it may be JSON whose fractions are all decimals that a double holds. A JSON reader does for those. */
  readonly isPlain: boolean;
}

const BREAK = 0xa;
const SPACE = 0x20;
const QUOTE = 0x22;
const APOSTROPHE = 0x27;
const PARENTHESIS = 0x28;
const END_PARENTHESIS = 0x29;
const POINT = 0x2e;
const SLASH = 0x2f;
const ZERO = 0x30;
const NINE = 0x39;
const COLON = 0x3a;
const CAPITAL_E = 0x45;
const BRACKET = 0x5b;
const BACKSLASH = 0x5c;
const END_BRACKET = 0x5d;
const SMALL_E = 0x65;
const BRACE = 0x7b;
const END_BRACE = 0x7d;
/** Stands for a `'''` string, which the next one continues. */
const LONG_STRING = -1;
/** A double holds any decimal of this many digits. */
const SAFE_DIGITS = 15;

/** Holds about one chunk or one record in memory, whichever is larger. A piece that is too long ends the list. */
export function* splitRecords(chunks: Iterable<string>): Generator<Piece> {
  const scanner = new Scanner();
  let wanted = 0;
  for (const chunk of chunks) {
    scanner.add(chunk);
    // An unfinished record is scanned again only once the text has doubled.
    if (scanner.left < Math.min(wanted, MAX_RECORD_LENGTH + 1)) continue;
    for (let piece; (piece = scanner.next(false));) yield piece;
    if (scanner.left > MAX_RECORD_LENGTH) break;
    wanted = scanner.left * 2;
  }
  for (let piece; (piece = scanner.next(true));) yield piece;
}

class Scanner {
  private text = '';
  private at = 0;
  private line = 0;
  /** The first line break that `line` does not count yet, or -1 if the text has none. Unknown after `add`. */
  private nextBreak: number | undefined;
  private start = -1;
  private isPlain = true;

  get left(): number {
    return this.text.length - this.at;
  }

  add(chunk: string): void {
    if (this.at > 0) this.countLinesTo(this.at);
    // `join` makes one flat string, which is scanned faster than the pair that `+` makes.
    [this.text, this.at, this.nextBreak] = [[this.text.slice(this.at), chunk].join(''), 0, undefined];
  }

  next(isLast: boolean): Piece | undefined {
    const found = this.scan();
    const { start, isPlain } = this;
    if (start < 0 || (found < 0 && !isLast)) return undefined;
    this.at = found < 0 ? this.text.length : found;
    this.countLinesTo(start);
    const text = this.text.slice(start, this.at);
    return text === '$ion_1_0' ? this.next(isLast) : { text, line: this.line, isPlain };
  }

  private countLinesTo(offset: number): void {
    let next = this.nextBreak ?? this.text.indexOf('\n');
    for (; next >= 0 && next < offset; next = this.text.indexOf('\n', next + 1)) this.line++;
    this.nextBreak = next;
  }

  /** Gives the end of the next value, or -1 if the text ends first. One read past the end would slow it for good. */
  private scan(): number {
    const { text } = this;
    let depth = 0;
    let expressions = 0;
    let last = 0;
    this.start = -1;
    this.isPlain = true;
    for (let at = this.at; at < text.length; at++) {
      let code = text.charCodeAt(at);
      if (code <= SPACE) {
        if (depth === 0 && last !== 0 && last !== COLON && last !== LONG_STRING) return at;
        continue;
      }
      if (code === SLASH && (at + 1 === text.length || '/*'.includes(text.charAt(at + 1)))) {
        const isBlock = text.charAt(at + 1) === '*';
        if (last !== 0) this.isPlain = false;
        at = text.indexOf(isBlock ? '*/' : '\n', at + 2);
        if (at < 0) return -1;
        at += isBlock ? 1 : -1;
        continue;
      }
      if (last === 0) this.start = at;
      else if (depth === 0 && last === LONG_STRING && code !== APOSTROPHE) return at;
      else if (last === BRACE && code !== QUOTE && code !== END_BRACE) this.isPlain = false;

      if (code === APOSTROPHE && text.startsWith("'''", at)) {
        at = endOf(text, at + 3, "'''");
        if (at < 0) return -1;
        code = LONG_STRING;
      } else if (code === QUOTE || code === APOSTROPHE) {
        let inner = 0;
        while (++at < text.length && (inner = text.charCodeAt(at)) !== code && inner !== BREAK)
          if (inner === BACKSLASH) at += text.startsWith('\r\n', at + 1) ? 2 : 1;
        if (at >= text.length) return -1;
        if (inner === BREAK) return at;
      } else if (code >= ZERO && code <= NINE) {
        at = this.endOfNumber(at) - 1;
      } else if (code === BRACE && at + 1 < text.length && text.charCodeAt(at + 1) === BRACE) {
        at = endOf(text, at + 2, '}}');
        if (at < 0 || depth === 0) return at < 0 ? -1 : at + 1;
        code = QUOTE;
      } else if (code === BRACE || code === BRACKET || code === PARENTHESIS) {
        // A line that was cut short would otherwise swallow all that follow it.
        if (expressions === 0 && (last === END_BRACE || last === END_BRACKET)) return at + 1;
        if (code === PARENTHESIS) expressions++;
        depth++;
      } else if (code === END_BRACE || code === END_BRACKET || code === END_PARENTHESIS) {
        if (code === END_PARENTHESIS) expressions--;
        if (--depth <= 0) return at + 1;
      }
      last = code;
    }
    return -1;
  }

  private endOfNumber(start: number): number {
    const { text } = this;
    let end = start;
    let hasPoint = false;
    let code = 0;
    for (; end < text.length && (((code = text.charCodeAt(end)) >= ZERO && code <= NINE) || code === POINT); end++)
      if (code === POINT) hasPoint = true;
    const isRounded =
      hasPoint && end - start > SAFE_DIGITS + 1 && String(Number(text.slice(start, end))) !== text.slice(start, end);
    if (isRounded || code === SMALL_E || code === CAPITAL_E) this.isPlain = false;
    return end;
  }
}

/** The last character of the next mark that no backslash escapes, or -1. */
function endOf(text: string, from: number, mark: string): number {
  for (let at = from; at < text.length; at += text.charCodeAt(at) === BACKSLASH ? 2 : 1)
    if (text.startsWith(mark, at)) return at + mark.length - 1;
  return -1;
}
