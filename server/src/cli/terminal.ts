import { relative } from 'node:path';
import colors from 'picocolors';
import type { FixtureProblem } from '../payloads/fixture';
import type { Lines } from '../text/lines';
import type { Span } from '../text/span';
import { unicodeEscape } from '../text/words';
import { isUnder } from '../workspace/files';

export const CLEAR_LINE = '\r\x1b[K';
const MAX_FRAME_LINES = 3;
const MAX_FRAME_WIDTH = 160;

/** Colours only on a terminal, although a CI log could show them, so that piped output is plain. */
export const paint = colors.createColors(
  colors.isColorSupported && (process.stdout.isTTY || 'FORCE_COLOR' in process.env),
);

/** The job could not be done. */
export class UsageError extends Error {}

/** Text from a file, with nothing left in it that a terminal would act on. JSON keeps its meaning. */
export function inert(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, unicodeEscape);
}

export function shownPath(path: string): string {
  return isUnder(process.cwd(), path) ? relative(process.cwd(), path) || '.' : path;
}

export function shownProblem({ path, line, column, cause }: FixtureProblem): string {
  return `${shownPath(path)}:${line + 1}:${column + 1}: ${cause}.`;
}

/** `path:line:column`, from 1. */
export function placeOf(path: string, lines: Lines, offset: number): string {
  const { line, character } = lines.positionAt(offset);
  return inert(`${shownPath(path)}:${line + 1}:${character + 1}`);
}

/** The lines of a span, with carets under it. */
export function codeFrame(lines: Lines, { start, end }: Span, tint: (text: string) => string): string {
  const first = lines.positionAt(start).line;
  const last = Math.min(lines.positionAt(Math.max(start, end - 1)).line, first + MAX_FRAME_LINES - 1);
  const width = String(last + 1).length;
  const shown = (from: number, to: number): string => inert(lines.text.slice(from, to)).replaceAll('\t', '  ');
  const rows: string[] = [];
  for (let number = first; number <= last; number++) {
    const line = lines.line(number);
    const from = Math.max(
      start,
      line.start + (number === first ? 0 : Math.max(0, shown(line.start, line.end).search(/\S/))),
    );
    const left = Math.max(line.start, from - MAX_FRAME_WIDTH / 2);
    const right = Math.min(line.end, left + MAX_FRAME_WIDTH);
    const carets = '^'.repeat(Math.max(1, columnsOf(shown(from, Math.min(end, right)))));
    rows.push(`${paint.dim(` ${String(number + 1).padStart(width)} |`)} ${shown(left, right)}`);
    rows.push(`${paint.dim(` ${' '.repeat(width)} |`)} ${' '.repeat(columnsOf(shown(left, from)))}${tint(carets)}`);
  }
  return rows.join('\n');
}

/** Emoji and East Asian characters take two columns, and combining marks none. */
export function columnsOf(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  return [
    ...text
      .replace(/\p{M}/gu, '')
      .replace(/[\p{Emoji_Presentation}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu, '  '),
  ].length;
}

/** A line on standard error. */
export function tell(line: string): void {
  process.stderr.write(`${inert(line)}\n`);
}
