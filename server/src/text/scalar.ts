import type { CST } from 'yaml';
import { countLeading, matchAt, span, type Span } from './span';

export type ScalarStyle = 'plain' | 'single' | 'double' | 'block';

/** Where a scalar stands, which decides what it may hold without quotes. */
export interface ScalarPlace {
  /** The indentation of the block collection around it. */
  readonly indent: number;
  /** Whether it is inside `[ ]` or `{ }`. */
  readonly inBrackets: boolean;
}

/** The file range of each UTF-16 unit of a value. */
interface Alignment {
  readonly starts: Int32Array;
  readonly ends: Int32Array;
}

/** A piece of the file that stands for white space. */
interface Blank extends Span {
  readonly character: string;
}

const ESCAPE = /\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|\r?\n[ \t]*|[^])/y;
const ESCAPED_BLANKS: Record<string, string> = { n: '\n', r: '\r', t: '\t', '\t': '\t', ' ': ' ' };

/** The value of a YAML scalar, with a two-way map between its offsets and those of its file. */
export class ScalarText {
  readonly style: ScalarStyle;
  /** The scalar in its file, with quotes or block header. */
  readonly outer: Span;
  /** The scalar in its file, without them. */
  readonly body: Span;
  private alignment: Alignment | undefined;

  constructor(
    readonly file: string,
    token: CST.FlowScalar | CST.BlockScalar,
    readonly value: string,
    readonly place: ScalarPlace,
  ) {
    if (token.type === 'block-scalar') {
      const last = token.props.at(-1) as CST.SourceToken;
      const start = last.offset + last.source.length;
      this.style = 'block';
      this.body = span(start, start + token.source.length);
      this.outer = span(token.offset, this.body.end);
    } else {
      this.style = token.type === 'scalar' ? 'plain' : token.type === 'single-quoted-scalar' ? 'single' : 'double';
      const quote = this.style === 'plain' ? 0 : 1;
      this.outer = span(token.offset, token.offset + token.source.length);
      this.body = span(this.outer.start + quote, Math.max(this.outer.start + quote, this.outer.end - quote));
    }
  }

  toFile({ start, end }: Span): Span {
    const { starts, ends } = this.aligned();
    const after = (index: number): number => ends[Math.min(index, ends.length) - 1] ?? starts[0] ?? this.body.start;
    if (start < end) return span(starts[start] ?? after(start), after(end));
    // A cursor sticks to the visible character beside it, so that it never lands in indentation.
    const offset = isBlank(this.value[start] ?? ' ') ? after(start) : (starts[start] ?? after(start));
    return span(offset, offset);
  }

  /** The offset in the value of a cursor in the file, if it is inside this scalar. */
  fromFile(offset: number): number | undefined {
    if (offset < this.body.start || offset > this.body.end) return undefined;
    return countLeading(this.aligned().ends, (end) => end <= offset);
  }

  private aligned(): Alignment {
    return (this.alignment ??= align(this));
  }
}

function isBlank(character: string): boolean {
  return character === ' ' || character === '\n' || character === '\t' || character === '\r';
}

/** Folding and indentation change only white space, so the other characters of both sides pair up in order. */
function align({ file, body, style, value }: ScalarText): Alignment {
  const starts = new Int32Array(value.length).fill(body.end);
  const ends = new Int32Array(value.length).fill(body.end);
  let index = 0;
  let blanks: Blank[] = [];
  const settleBlanks = (fallback: number): void => {
    const first = index;
    while (index < value.length && isBlank(value.charAt(index))) index++;
    if (index > first) {
      pairBlanks(value.slice(first, index), blanks, fallback).forEach(({ start, end }, offset) => {
        starts[first + offset] = start;
        ends[first + offset] = end;
      });
    }
    if (blanks.length > 0) blanks = [];
  };

  for (let start = body.start, end; start < body.end; start = end) {
    let character = file.charAt(start);
    end = start + 1;
    if (style === 'double' && character === '\\') {
      const escape = matchAt(ESCAPE, file, start) ?? character;
      [character, end] = [decodeEscape(escape), start + escape.length];
    } else if (style === 'single' && character === "'") {
      end++;
    } else if (character === '\r' && file[end] === '\n') {
      [character, end] = ['\n', end + 1];
    }
    if (isBlank(character)) {
      blanks.push({ start, end, character });
    } else if (character !== '') {
      settleBlanks(start);
      for (const last = index + character.length; index < last; index++) {
        starts[index] = start;
        ends[index] = end;
      }
    }
  }
  settleBlanks(body.end);
  return { starts, ends };
}

/** Only the length of the result matters, and whether it is white space. */
function decodeEscape(escape: string): string {
  const letter = escape.charAt(1);
  if (letter === '\n' || letter === '\r') return '';
  if (escape.length <= 2) return ESCAPED_BLANKS[letter] ?? '?';
  return String.fromCodePoint(Math.min(parseInt(escape.slice(2), 16), 0x10ffff));
}

/** Finds the place of each character of a run of white space among the file's, which has more. */
function pairBlanks(wanted: string, blanks: readonly Blank[], fallback: number): Span[] {
  // Spaces after the last line break come from the end of that line's indentation, so they pair from the right.
  let kept = 0;
  if (wanted.includes('\n') || blanks[0]?.character !== '\n') {
    while (kept < wanted.length && wanted.at(-1 - kept) !== '\n') {
      if (wanted.at(-1 - kept) !== blanks.at(-1 - kept)?.character) break;
      kept++;
    }
  }
  const head = blanks.slice(0, blanks.length - kept);
  const paired: Span[] = [];
  let next = 0;
  for (const character of wanted.slice(0, wanted.length - kept)) {
    let found = next;
    // A line break may have been folded into a space.
    while (found < head.length && head[found]?.character !== character && head[found]?.character !== '\n') found++;
    const offset = paired.at(-1)?.end ?? blanks[0]?.start ?? fallback;
    paired.push(head[found] ?? span(offset, offset));
    next = found + 1;
  }
  const tail = blanks.slice(blanks.length - kept);
  // Indentation belongs to the line break before it, so that they are deleted together.
  const last = paired.at(-1);
  const isBreak = head.some(({ start, character }) => start === last?.start && character === '\n');
  if (last && isBreak) paired[paired.length - 1] = span(last.start, head.at(-1)?.end ?? last.end);
  return [...paired, ...tail];
}
