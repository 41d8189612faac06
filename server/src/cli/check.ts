import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Diagnostic } from '../features/diagnostics';
import { fixAll } from '../features/fixAll';
import { count } from '../text/words';
import { FileError } from '../workspace/files';
import type { Settings } from '../workspace/settings';
import type { Workspace } from '../workspace/workspace';
import { writeWhole } from '../workspace/writing';
import type { CheckedFile } from './checkReport';
import { describe } from './diagnosticText';
import { annotationsOf } from './github';
import { sarifOf } from './sarif';
import { readSource, workspaceFor, yamlFilesIn, type FileSource } from './sources';
import { inert, shownPath, tell } from './terminal';

export interface CheckOptions {
  readonly format: 'text' | 'json' | 'sarif' | 'github';
  readonly fix?: boolean;
  readonly unsafeFixes?: boolean;
}

/** Gives the exit status. A file that cannot be read does not keep the others from being checked. */
export function check(paths: readonly string[], options: CheckOptions, settings: Settings): number {
  const workspace = workspaceFor(paths, settings);
  const named = new Set(paths.map((path) => resolve(path)));
  const diagnostics: Diagnostic[] = [];
  const records: unknown[] = [];
  const checked: CheckedFile[] = [];
  const faults: FileError[] = [];
  let [flows, fixes] = [0, 0];
  for (const path of yamlFilesIn(paths)) {
    try {
      let source = readSource(path, workspace);
      if (source.file.flows.length === 0 && named.has(path)) {
        tell(`${shownPath(path)}: skipped, since a flow has \`id\`, \`namespace\`, and \`tasks\` or \`triggers\`.`);
      }
      if (options.fix || options.unsafeFixes) {
        const fixed = fix(source, workspace, options.unsafeFixes === true);
        [source, fixes] = [fixed.source, fixes + fixed.count];
      }
      const found = workspace.diagnose(source);
      workspace.samples.keepOnly(new Set());
      flows += source.file.flows.length;
      diagnostics.push(...found);
      if (options.format === 'json') records.push(...found.map((diagnostic) => toRecord(source, diagnostic)));
      else if (found.length > 0 && options.format !== 'text') checked.push({ source, diagnostics: found });
      else if (found.length > 0)
        process.stdout.write(found.map((diagnostic) => `${describe(source, diagnostic)}\n\n`).join(''));
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      tell(`error: ${shownPath(error.path)}: ${error.reason}.`);
      faults.push(error);
    }
  }
  const print = (text: string): unknown => process.stdout.write(`${inert(text)}\n`);
  if (options.format === 'github') for (const line of annotationsOf(checked, faults, repositoryRoot())) print(line);
  if (options.format === 'json') print(JSON.stringify(records, undefined, 2));
  else if (options.format === 'sarif') print(JSON.stringify(sarifOf(checked, faults, repositoryRoot()), undefined, 2));
  else if (faults.length === 0 || flows > 0) print(summary(diagnostics, flows, fixes, settings));
  return faults.length > 0
    ? 2
    : Number(diagnostics.some(({ severity }) => severity === 'error' || severity === 'warning'));
}

/** CI services look for files from there, wherever the command runs. Outside a repository it is the working directory. */
function repositoryRoot(folder = process.cwd()): string {
  if (existsSync(join(folder, '.git'))) return folder;
  return folder === dirname(folder) ? process.cwd() : repositoryRoot(dirname(folder));
}

function fix(source: FileSource, workspace: Workspace, unsafe: boolean): { source: FileSource; count: number } {
  const fixed = fixAll(source.file, workspace.checking(source), { unsafe });
  if (fixed.count > 0) writeWhole(source.path, fixed.file.text);
  return { source: { path: source.path, file: fixed.file }, count: fixed.count };
}

function toRecord(
  { path, file: { lines } }: FileSource,
  { rule, severity, message, span, fixes = [] }: Diagnostic,
): unknown {
  const at = (offset: number): unknown => {
    const { line, character } = lines.positionAt(offset);
    return { line: line + 1, column: character + 1 };
  };
  const range = { start: at(span.start), end: at(span.end) };
  return {
    file: shownPath(path),
    rule,
    severity,
    message,
    range,
    fixes: fixes.map(({ title, safe }) => ({ title, safe })),
  };
}

function summary(diagnostics: readonly Diagnostic[], flows: number, applied: number, settings: Settings): string {
  const tallies = (['error', 'warning', 'info', 'hint'] as const).flatMap((severity) => {
    const amount = diagnostics.filter((diagnostic) => diagnostic.severity === severity).length;
    return amount > 0 ? [count(amount, severity === 'info' ? 'note' : severity)] : [];
  });
  const fixable = diagnostics.filter(({ fixes }) => fixes?.some(({ safe }) => safe)).length;
  const outdated = diagnostics.filter(({ rule, severity }) => rule === 'removed-in-kestra-2' && severity === 'warning');
  return [
    applied > 0 ? `Fixed ${count(applied, 'problem')}.` : '',
    `Checked ${count(flows, 'flow')}: ${tallies.join(', ') || 'no problems'}.`,
    fixable > 0 ? `--fix mends ${fixable}.` : '',
    outdated.length > 0 && settings.kestraVersion === 'auto'
      ? `If you stay on Kestra 1.3, --kestra 1.3 ends ${count(outdated.length, 'warning')}.`
      : '',
  ]
    .filter(Boolean)
    .join(' ');
}
