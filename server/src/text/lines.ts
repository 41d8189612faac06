import { countLeading, matchAt, span, type Span } from './span';

/** Both count from 0; `character` is in UTF-16 units. */
export interface Position {
  readonly line: number;
  readonly character: number;
}

/** Converts between offsets and lines. */
export class Lines {
  private readonly starts: number[];

  constructor(readonly text: string) {
    // A byte order mark takes no column.
    this.starts = [text.startsWith('\uFEFF') ? 1 : 0];
    for (const lineBreak of text.matchAll(/\r\n?|\n/g)) this.starts.push(lineBreak.index + lineBreak[0].length);
  }

  get count(): number {
    return this.starts.length;
  }

  positionAt(offset: number): Position {
    const line = Math.max(0, countLeading(this.starts, (start) => start <= offset) - 1);
    // No position is between the two halves of a line break.
    const at = this.text[offset] === '\n' && this.text[offset - 1] === '\r' ? offset - 1 : offset;
    return { line, character: Math.max(0, at - (this.starts[line] ?? 0)) };
  }

  offsetAt({ line, character }: Position): number {
    const { start, end } = this.line(line);
    return Math.min(start + character, end);
  }

  /** A line without its line break. */
  line(index: number): Span {
    const start = this.starts[index] ?? this.text.length;
    return span(start, lineEnd(this.text, start));
  }
}

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

export function lineEnd(text: string, offset: number): number {
  return offset + (matchAt(/[^\r\n]*/y, text, offset)?.length ?? 0);
}

/** The leading white space of the line that holds an offset. */
export function indentationAt(text: string, offset: number): string {
  return matchAt(/[ \t]*/y, text, lineStart(text, offset)) ?? '';
}

export function lineBreakOf(text: string): string {
  return /\r?\n/.exec(text)?.[0] ?? '\n';
}
