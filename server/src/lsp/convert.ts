import {
  DiagnosticSeverity,
  LSPErrorCodes,
  ResponseError,
  type Diagnostic as LspDiagnostic,
  type Range,
  type TextEdit,
} from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import type { Diagnostic } from '../features/diagnostics';
import { RUN_FAILURE } from '../features/runThrough';
import { describeProblem, FixtureError } from '../payloads/fixture';
import { withoutMark } from '../text/byteOrderMark';
import type { Lines } from '../text/lines';
import { span, type Edit, type Span } from '../text/span';
import { FileError } from '../workspace/files';

export const SOURCE = 'JSONata Flows';

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
};

/** `undefined` for a document that is not a file on disk. */
export function pathOf(uri: string): string | undefined {
  const parsed = URI.parse(uri);
  return parsed.scheme === 'file' ? parsed.fsPath : undefined;
}

export function uriOf(path: string): string {
  return URI.file(path).toString();
}

export function toRange(lines: Lines, { start, end }: Span): Range {
  return { start: lines.positionAt(start), end: lines.positionAt(end) };
}

export function toSpan(lines: Lines, { start, end }: Range): Span {
  return span(lines.offsetAt(start), lines.offsetAt(end));
}

export function toTextEdit(lines: Lines, edit: Edit): TextEdit {
  return { range: toRange(lines, edit), newText: edit.text };
}

/** How many lines are the same at the start, and how many more at the end. */
export function sharedEnds(before: readonly string[], after: readonly string[]): { head: number; tail: number } {
  let [head, tail] = [0, 0];
  const shared = Math.min(before.length, after.length);
  while (head < shared && before[head] === after[head]) head++;
  while (head + tail < shared && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { head, tail };
}

/** One edit that replaces the lines in which two texts differ. */
export function editBetween(lines: Lines, changed: string): TextEdit {
  const [before, after] = [lines.text, changed].map((text) => text.split(/(?<=\n)/)) as [string[], string[]];
  const { head, tail } = sharedEnds(before, after);
  const start = before.slice(0, head).join('').length;
  const end = start + before.slice(head, before.length - tail).join('').length;
  const text = after.slice(head, after.length - tail).join('');
  // Positions leave a byte order mark out, so the edit does too.
  return toTextEdit(lines, { start, end, text: start === 0 ? withoutMark(text) : text });
}

export function toDiagnostic(
  uri: string,
  lines: Lines,
  { span: where, severity, rule, message, related }: Diagnostic,
): LspDiagnostic {
  return {
    range: toRange(lines, where),
    severity: SEVERITIES[severity],
    code: rule,
    // The pages are installed with the program, so the link works offline.
    codeDescription: {
      href: new URL(`../docs/${pageOf(rule)}.md`, import.meta.url).href,
    },
    source: SOURCE,
    message,
    relatedInformation: related?.map((other) => ({
      location:
        'span' in other
          ? { uri, range: toRange(lines, other.span) }
          : { uri: uriOf(other.place.path), range: { start: other.place.start, end: other.place.end } },
      message: other.message,
    })),
  };
}

function pageOf(rule: string): string {
  if (rule.startsWith('probe-')) return 'probe';
  return rule === RUN_FAILURE ? 'editor' : `rules/${rule}`;
}

/** Ends a request with a message for the user. */
export function refuse(message: string): never {
  throw new ResponseError(LSPErrorCodes.RequestFailed, message);
}

/** Refuses the request at hand with what is wrong with a file. Any other error is thrown on. */
export function refuseUnreadable(error: unknown): never {
  if (error instanceof FixtureError) refuse(`${describeProblem(error.problem)}.`);
  if (error instanceof FileError) refuse(`${error.message}.`);
  throw error;
}
