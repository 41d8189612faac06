import { resolve } from 'node:path';
import { FileError } from '../workspace/files';
import type { Settings } from '../workspace/settings';
import { coverageByFlow } from '../workspace/testing/testCoverage';
import { testGroupsIn, type TestGroup } from '../workspace/testing/testGroups';
import { runGroup, snapshotsOf, type GroupResult } from '../workspace/testing/testRun';
import type { Workspace } from '../workspace/workspace';
import { workspaceFor, yamlFilesIn } from './sources';
import { inert, shownPath, tell, UsageError } from './terminal';
import { testsAsJson, testsAsJunit } from './testFormats';
import { describeCoverage, describeGroup, describeTotals } from './testText';

export interface TestCommandOptions {
  readonly format: 'text' | 'json' | 'junit';
  readonly update?: boolean;
  readonly coverage?: boolean;
  readonly filter?: string;
}

/** Gives the exit status. A file that cannot be read does not keep the others from being tested. */
export async function test(paths: readonly string[], options: TestCommandOptions, settings: Settings): Promise<number> {
  const { format, update, coverage, filter } = options;
  const workspace = workspaceFor(paths, settings);
  const { groups, faults } = groupsIn(paths, workspace);
  const ran: GroupResult[] = [];
  for (const group of groups) {
    const names = group.tests.map(({ name }) => name);
    const only = filter === undefined ? undefined : new Set(names.filter((name) => name.includes(filter)));
    const result = await runGroup(group, workspace, { update, coverage, only });
    if (result.results.length + result.stale.length === 0) continue;
    ran.push(result);
    if (format === 'text') process.stdout.write(`${describeGroup(result)}\n\n`);
  }
  if (ran.length === 0 && faults > 0) return 2;
  if (ran.length === 0) throw new UsageError(whyNoTests(groups, filter));
  const covered = coverage ? coverageByFlow(ran) : undefined;
  const untested = groups.filter(
    ({ tests, subject }) => tests.length === 0 && !ran.some(({ group }) => group.subject?.path === subject?.path),
  );
  if (format === 'json') process.stdout.write(inert(testsAsJson(ran, covered)));
  else if (format === 'junit') process.stdout.write(testsAsJunit(ran));
  else
    process.stdout.write(
      `${[...(covered ?? []).map(describeCoverage), describeTotals(ran, untested.length)].join('\n\n')}\n`,
    );
  // The report has no place for it.
  if (format === 'junit') for (const one of covered ?? []) process.stderr.write(`${describeCoverage(one)}\n`);
  return faults > 0 ? 2 : Number(ran.some(({ results }) => results.some(({ status }) => status === 'failed')));
}

function groupsIn(paths: readonly string[], workspace: Workspace): { groups: TestGroup[]; faults: number } {
  const named = new Set(paths.map((path) => resolve(path)));
  const groups: TestGroup[] = [];
  let faults = 0;
  for (const path of yamlFilesIn(paths)) {
    try {
      const found = testGroupsIn(path, workspace);
      if (found.length === 0 && named.has(path))
        tell(`${shownPath(path)}: skipped, since it is neither a flow nor a test suite.`);
      groups.push(...found);
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      tell(`error: ${shownPath(error.path)}: ${error.reason}.`);
      faults++;
    }
  }
  return { groups: withoutTwins(groups, workspace), faults };
}

/** Two flows with one name and one folder of fixtures would overwrite each other's snapshots. */
function withoutTwins(groups: readonly TestGroup[], workspace: Workspace): TestGroup[] {
  const owners = new Map<string, TestGroup>();
  return groups.map((group) => {
    const folder = group.tests.length > 0 ? snapshotsOf(group, workspace)?.folder : undefined;
    const owner = folder === undefined ? undefined : owners.get(folder);
    if (folder !== undefined && !owner) owners.set(folder, group);
    if (!owner) return group;
    const message = `${shownPath(owner.path)} would have the same snapshots. Give one of the two flows another id.`;
    return { ...group, problem: { message, line: group.line } };
  });
}

function whyNoTests(groups: readonly TestGroup[], filter: string | undefined): string {
  if (groups.some(({ tests }) => tests.length > 0)) return `No test has "${filter}" in its name.`;
  const folder = groups[0]?.set?.folder;
  if (folder === undefined) return 'There are no tests: the paths hold no flow and no test suite.';
  return `There are no tests. Each fixture is one: save a payload in ${shownPath(folder)}/.`;
}
