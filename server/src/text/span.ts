/** A half-open range of UTF-16 offsets. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Edit extends Span {
  readonly text: string;
}

/** What a parser reports beside its tree. */
export interface SyntaxProblem {
  readonly span: Span;
  readonly message: string;
  /** What was probably meant. */
  readonly repair?: { readonly title: string; readonly edits: readonly Edit[] };
}

export function span(start: number, end: number): Span {
  return { start, end };
}

export function textOf(source: string, { start, end }: Span): string {
  return source.slice(start, end);
}

export function covers(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

export function holds(outer: Span, offset: number): boolean {
  return outer.start <= offset && offset < outer.end;
}

/** Whether two spans overlap or meet. */
export function touches(a: Span, b: Span): boolean {
  return a.start <= b.end && b.start <= a.end;
}

export function replace({ start, end }: Span, text: string): Edit {
  return { start, end, text };
}

export function insert(offset: number, text: string): Edit {
  return { start: offset, end: offset, text };
}

/** Applies edits that do not overlap. Insertions at one offset keep their order. */
export function applyEdits(source: string, edits: readonly Edit[]): string {
  let result = '';
  let copied = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += source.slice(copied, edit.start) + edit.text;
    copied = edit.end;
  }
  return result + source.slice(copied);
}

/** How many leading items pass a test that is true for a prefix of them and false for the rest. */
export function countLeading<T>(items: ArrayLike<T>, passes: (item: T) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(items[middle] as T)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The text that a sticky pattern matches at an offset. */
export function matchAt(pattern: RegExp, source: string, offset: number): string | undefined {
  pattern.lastIndex = offset;
  return pattern.test(source) ? source.slice(offset, pattern.lastIndex) : undefined;
}
