/** Workflow commands, which GitHub Actions shows as annotations. */
import type { Severity } from '../rules/rule';
import { pathFrom, type FileError } from '../workspace/files';
import { placeIn, relatedPlaces, type CheckedFile } from './checkReport';
import { inert } from './terminal';

const COMMANDS: Record<Severity, string> = { error: 'error', warning: 'warning', info: 'notice', hint: 'notice' };

/** Paths are written from `root`. */
export function annotationsOf(files: readonly CheckedFile[], faults: readonly FileError[], root: string): string[] {
  const found = files.flatMap(({ source, diagnostics }) =>
    diagnostics.map((diagnostic) => {
      const { severity, rule, message, span, fixes = [] } = diagnostic;
      const { start, end } = placeIn(source, span);
      const properties = {
        file: pathFrom(root, source.path),
        line: start.line + 1,
        endLine: end.line + 1,
        // GitHub takes columns only within one line.
        ...(start.line === end.line && { col: start.character + 1, endColumn: end.character + 1 }),
        title: rule,
      };
      return command(COMMANDS[severity], properties, [
        message,
        ...relatedPlaces(source, diagnostic).map(
          ({ place, message }) => `${pathFrom(root, place.path)}:${place.start.line + 1}: ${message}`,
        ),
        ...fixes.map(({ title, safe }) => `${safe ? 'Safe fix' : 'Fix'}: ${title}`),
      ]);
    }),
  );
  const unread = faults.map(({ path, reason }) =>
    command('error', { file: pathFrom(root, path) }, [`Not checked: ${reason}.`]),
  );
  return [...found, ...unread];
}

function command(name: string, properties: Record<string, string | number>, lines: readonly string[]): string {
  const escaped = (text: string, special: RegExp): string => inert(text.replace(special, encodeURIComponent));
  const written = Object.entries(properties).map(([key, value]) => `${key}=${escaped(String(value), /[%\r\n:,]/g)}`);
  return `::${name} ${written.join(',')}::${escaped(lines.join('\n'), /[%\r\n]/g)}`;
}
