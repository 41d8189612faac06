import { readAs } from '../payloads/captures';
import { FixtureError } from '../payloads/fixture';
import { count } from '../text/words';
import { Importer, type ImportOptions, type ImportResult } from '../workspace/captures/importing';
import { DEFAULT_SETTINGS } from '../workspace/settings';
import { chooseFlow, readSource, workspaceFor } from './sources';
import { inert, paint, shownPath, shownProblem, tell, UsageError } from './terminal';

export interface ImportCommandOptions extends ImportOptions {
  readonly format: 'text' | 'json';
  readonly flow?: string;
}

/** Gives the exit status. */
export function importCaptures(flowPath: string, captures: readonly string[], options: ImportCommandOptions): number {
  const workspace = workspaceFor([flowPath], DEFAULT_SETTINGS);
  const source = readSource(flowPath, workspace);
  const flow = chooseFlow(source, options);
  const set = workspace.fixtures.of(source.path, flow);
  if (set.isOutside) throw new UsageError('The `# fixtures:` comment points outside the workspace.');
  let result;
  try {
    result = new Importer(workspace, source.path, flow, options).import(captures);
  } catch (error) {
    throw error instanceof FixtureError ? new UsageError(shownProblem(error.problem)) : error;
  }
  for (const problem of result.problems) tell(`error: ${shownProblem(problem)}`);
  if (result.unlisted > 0) {
    const pattern = flow.fixturesPattern() ?? '';
    tell(`warning: \`# fixtures: ${pattern}\` leaves out ${count(result.unlisted, 'new file')}.`);
  }
  if (options.format === 'json') process.stdout.write(`${inert(JSON.stringify(toRecord(result), undefined, 2))}\n`);
  else if (result.problems.length === 0 || result.written.length + result.skipped.length > 0)
    process.stdout.write(`${describe(result, options).join('\n')}\n`);
  return result.problems.length > 0 ? 2 : 0;
}

function describe({ sources, written, skipped, leftOut }: ImportResult, options: ImportOptions): string[] {
  const there = skipped.length > 0 ? `; ${count(skipped.length, 'other')} already there` : '';
  return [
    ...sources.flatMap(({ path, formats }) =>
      formats.length > 0 ? [inert(`${shownPath(path)} is ${readAs(formats.join(', '))}.`)] : [],
    ),
    ...written.map(({ path }) => `${paint.green('+')} ${inert(shownPath(path))}`),
    ...(leftOut.size > 0 ? ['Left out, unless you give --keep-credentials:'] : []),
    ...[...leftOut].map(([what, times]) => inert(`  ${what} (${count(times, 'request')})`)),
    `${options.dryRun ? 'Would import' : 'Imported'} ${count(written.length, 'fixture')}${there}.`,
    ...(options.keepCredentials && written.length > 0 ? ['Credentials were kept: look before you commit.'] : []),
  ];
}

function toRecord({ sources, written, skipped, leftOut, problems }: ImportResult): unknown {
  return {
    sources: sources.map(({ path, formats }) => ({ file: shownPath(path), formats })),
    written: written.map(({ path, event }) => ({ file: shownPath(path), event })),
    skipped: skipped.map((path) => ({ sameAs: shownPath(path) })),
    leftOut: [...leftOut].map(([what, requests]) => ({ what, requests })),
    problems: problems.map(({ path, line, column, cause }) => ({
      file: shownPath(path),
      line: line + 1,
      column: column + 1,
      message: cause,
    })),
  };
}
