/** The job that runs tests of one flow, one after another. */
import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import { errorResult, type TestFailure, type TestResult } from '../../features/testing/result';
import { runTest, type Test, type TestOptions } from '../../features/testing/runTest';
import { nodeAt, readSuites, scenarioOfCase, type SuiteCase, type TestSuite } from '../../features/testing/suite';
import { FlowFile } from '../../flow/flow';
import {
  FixtureError,
  isScenarioFile,
  readFixture,
  type FixtureProblem,
  type FixtureSource,
} from '../../payloads/fixture';
import { ScenarioError } from '../../payloads/scenario';
import { Lines } from '../../text/lines';
import { textMemo } from '../../text/memo';
import { FileError } from '../files';
import { requestedFlow, type FlowRequest } from '../worker/flowRequest';
import { Aborted, heartbeatOf, type JobContext } from '../worker/job';
import { WorkspaceHost, type Surroundings } from '../running/runHost';

/** Which of the test suites in a file. */
export interface SuiteSource {
  readonly path: string;
  readonly text: string;
  readonly index: number;
}

export type TestSource = { readonly name: string } & (
  | { readonly fixture: FixtureSource; readonly snapshot?: Test['snapshot'] }
  | { readonly suite: SuiteSource }
  /** It is known without a run. */
  | { readonly result: TestResult }
);

export interface TestRequest extends FlowRequest, TestOptions {
  readonly tests: readonly TestSource[];
  readonly surroundings: Surroundings;
  /** Shared memory with the index of the test at work, so that the caller knows which one a stop has hit. */
  readonly cursor: Int32Array;
}

/** A flow's tests come in several jobs. */
const flowFiles = textMemo<FlowFile>(1_000_000);
const suites = textMemo<TestSuite[]>(8_000_000);

/** Its progress is the results, in order. It gives the places at which they looked for flows and files. */
export async function testJob(request: TestRequest, context: JobContext<TestResult[]>): Promise<Set<string>> {
  const { text, version, tests, surroundings, cursor } = request;
  const file = flowFiles(version + text, () => new FlowFile(text, version));
  const { flow } = requestedFlow(request, file);
  const results: TestResult[] = [];
  const onMove = heartbeatOf(context, () => {
    if (results.length > 0) context.progress(results.splice(0));
  });
  const reads = new Set<string>();
  const onRead = (path: string): void => void reads.add(path);
  const host = new WorkspaceHost({ file, flow, payload: undefined, isAlone: false, onRead, onMove }, surroundings);
  for (const [index, source] of tests.entries()) {
    Atomics.store(cursor, 0, index);
    try {
      onMove();
      host.takePayload('fixture' in source ? source.fixture.own : undefined);
      results.push('result' in source ? source.result : await runTest(flow, testOf(source), host, request));
    } catch (error) {
      if (error instanceof Aborted) break;
      results.push(unreadable(source.name, error));
    }
  }
  context.progress(results);
  return reads;
}

/** The result of a test whose files cannot be used. Any other error is thrown on. */
export function unreadable(name: string, error: unknown): TestResult {
  const problem: FixtureProblem | undefined =
    error instanceof FixtureError
      ? error.problem
      : error instanceof FileError
        ? { path: error.path, line: 0, column: 0, cause: error.reason }
        : undefined;
  if (!problem) throw error;
  const { cause, ...place } = problem;
  return errorResult(name, { message: `The file cannot be used: ${cause.replace(/(?<![.?])$/, '.')}`, place });
}

function testOf(source: Exclude<TestSource, { result: TestResult }>): Test {
  const { name } = source;
  if ('fixture' in source) {
    const placeOfAssertion = (index: number): TestFailure['place'] => assertionIn(source.fixture, index);
    return {
      name,
      fixture: readFixture(source.fixture),
      isOfSuite: false,
      snapshot: source.snapshot,
      placeOfAssertion,
    };
  }
  const { path, text, index } = source.suite;
  const found = suites(text, () => readSuites(text))[index]?.cases.find((one) => one.name === name) as SuiteCase;
  const placeOf = (keys: readonly (string | number)[]): Omit<FixtureProblem, 'cause'> => {
    const { line, character } = new Lines(text).positionAt(nodeAt(found, keys).start);
    return { path, line, column: character };
  };
  try {
    const fixture = { scenario: scenarioOfCase(found) };
    return { name, fixture, isOfSuite: true, placeOfAssertion: (at) => placeOf(['assertions', at]) };
  } catch (error) {
    throw error instanceof ScenarioError ? new FixtureError({ ...placeOf(error.path), cause: error.message }) : error;
  }
}

/** Those of the defaults come first. */
function assertionIn({ defaults, own }: FixtureSource, index: number): TestFailure['place'] {
  const scenarios = [defaults, own && isScenarioFile(own.path) ? own : undefined].filter((one) => one !== undefined);
  return scenarios.flatMap(({ path, text }) => {
    const [tree, lines] = [parseTree(text), new Lines(text)];
    const positions =
      (tree && findNodeAtLocation(tree, ['assertions'])?.children?.map(({ offset }) => lines.positionAt(offset))) ?? [];
    return positions.map(({ line, character }) => ({ path, line, column: character }));
  })[index];
}
