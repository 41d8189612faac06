/** Finds the tests that a YAML file stands for. */
import { readSuites, type TestSuite } from '../../features/testing/suite';
import { FlowFile } from '../../flow/flow';
import { Lines } from '../../text/lines';
import type { FixtureRef, FixtureSet } from '../fixtures';
import { searchFlow, type FoundFlow } from '../running/flowSearch';
import type { SuiteSource } from './testJob';
import type { Workspace } from '../workspace';

/** The fixtures of a flow, or the cases of a Kestra test suite. */
export interface TestGroup {
  /** The id of the flow or the suite, and where that is. */
  readonly name: string;
  readonly path: string;
  readonly line: number;
  /** Such as `flow 0`. It tells the groups of one file apart. */
  readonly key: string;
  readonly tests: readonly FixtureRef[];
  /** The flow that is tested, unless it cannot be found. */
  readonly subject?: FoundFlow;
  readonly set?: FixtureSet;
  readonly suite?: SuiteSource & { readonly disabled: ReadonlySet<string> };
  /** Why none of it can run. The group then has at least one test, which fails for that. */
  readonly problem?: { readonly message: string; readonly line: number };
}

/** A flow with no fixtures gives a group with no tests. Throws `FileError`. */
export function testGroupsIn(path: string, workspace: Workspace): TestGroup[] {
  const text = workspace.files.read(path);
  const file = new FlowFile(text, workspace.settingsOf(path).kestraVersion);
  const suites = readSuites(text);
  // A suite that is not valid YAML can look like a flow.
  const flows = file.flows.filter(({ node }) => !suites.some(({ offset }) => offset === node.start));
  return [
    ...flows.map((flow) => groupOfFlow({ path, file, flow }, workspace)),
    ...suites.map((suite, index) => groupOfSuite(suite, { path, text, index }, workspace)),
  ];
}

export function groupOfFlow(subject: FoundFlow, { fixtures }: Workspace): TestGroup {
  const { path, file, flow } = subject;
  const set = fixtures.of(path, flow);
  const { line } = file.lines.positionAt(flow.node.start);
  const problem = set.problem === undefined ? undefined : { message: `${set.problem}.`, line };
  const tests = problem ? [{ name: 'fixtures', path, line }] : set.fixtures;
  return { name: flow.id, path, line, key: `flow ${file.flows.indexOf(flow)}`, tests, subject, set, problem };
}

function groupOfSuite(suite: TestSuite, source: SuiteSource, workspace: Workspace): TestGroup {
  const { path, text, index } = source;
  const { id, namespace, flowId, cases } = suite;
  const { files } = workspace;
  const lines = new Lines(text);
  const lineOf = (offset: number): number => lines.positionAt(offset).line;
  const line = lineOf(suite.offset);
  const place = { flowPath: path, roots: workspace.rootsOf(path), edited: files.edited };
  const wanted = { namespace, id: flowId, version: workspace.settingsOf(path).kestraVersion };
  const subject = suite.problem ? undefined : searchFlow(wanted, place, files, path);
  const problem = suite.problem
    ? { message: suite.problem.message, line: lineOf(suite.problem.span.start) }
    : { message: `The workspace has no flow \`${flowId}\` in the namespace \`${namespace}\`.`, line };
  const tests = cases.map(({ name, node }) => ({ name, path, line: lineOf(node.start) }));
  return {
    name: id,
    path,
    line,
    key: `suite ${index}`,
    tests: tests.length > 0 ? tests : [{ name: 'testCases', path, line }],
    subject,
    suite: { ...source, disabled: new Set(cases.filter(({ isDisabled }) => isDisabled).map(({ name }) => name)) },
    problem: subject ? undefined : problem,
  };
}
