import type { Diagnostic } from '../features/diagnostics';
import type { Severity } from '../rules/rule';
import type { FileSource } from './sources';
import { codeFrame, inert, paint, placeOf, shownPath, UsageError } from './terminal';

const TINTS: Record<Severity, (text: string) => string> = {
  error: paint.red,
  warning: paint.yellow,
  info: paint.blue,
  hint: paint.cyan,
};

export function describe(
  { path, file: { lines } }: FileSource,
  { span, severity, rule, message, fixes = [], related = [] }: Diagnostic,
): string {
  const tint = TINTS[severity];
  return [
    `${paint.bold(placeOf(path, lines, span.start))}: ${tint(`${severity}[${rule}]`)}: ${inert(message)}`,
    codeFrame(lines, span, tint),
    ...related.flatMap((other) =>
      'place' in other
        ? [
            paint.dim(
              inert(
                `   ${shownPath(other.place.path)}:${other.place.start.line + 1}:${other.place.start.character + 1}: ${other.message}`,
              ),
            ),
          ]
        : [],
    ),
    ...fixes.map(({ title, safe }) => paint.dim(`   ${safe ? 'safe fix' : 'fix'}: ${inert(title)}`)),
  ].join('\n');
}

export function refusalError(source: FileSource, refusal: Diagnostic): UsageError {
  return new UsageError('Kestra would refuse to load this flow.', { cause: describe(source, refusal) });
}
