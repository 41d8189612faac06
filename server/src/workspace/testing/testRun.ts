/** Runs the tests of a group in a worker. One that hangs or cannot be read fails alone. */
import { refusalOf } from '../../features/diagnostics';
import { errorResult, type TestResult } from '../../features/testing/result';
import type { TestOptions } from '../../features/testing/runTest';
import { FileError } from '../files';
import type { FixtureRef } from '../fixtures';
import type { FoundFlow } from '../running/flowSearch';
import { stopped } from '../running/runRecorder';
import { Scratch } from '../running/scratch';
import { flowRequestOf } from '../worker/flowRequest';
import { Snapshots } from './snapshots';
import type { TestGroup } from './testGroups';
import { unreadable, type TestSource } from './testJob';
import type { Workspace } from '../workspace';

/** The size of one job. The next is read while it runs, and an editor's requests get their turn in between. */
const [MAX_TESTS, MAX_LENGTH] = [100, 4 * 2 ** 20];

export interface TestRunOptions extends TestOptions {
  /** The names of the tests to run, if not all. */
  readonly only?: ReadonlySet<string>;
  readonly signal?: AbortSignal;
  readonly onResult?: (result: TestResult, group: TestGroup) => void;
  /** Hears of each place at which a run has looked for a namespace file or a flow. */
  readonly onRead?: (path: string) => void;
}

export interface GroupResult {
  readonly group: TestGroup;
  /** In order. Those after an abort are missing. */
  readonly results: readonly TestResult[];
  /** The snapshots that have no fixture. They are looked for only after all tests have run. */
  readonly stale: readonly { readonly path: string; readonly isRemoved: boolean }[];
}

export function snapshotsOf({ subject, set }: TestGroup, workspace: Workspace): Snapshots | undefined {
  return subject && set && new Snapshots(subject, set, workspace.files, workspace.rootsOf(subject.path));
}

export async function runGroup(
  group: TestGroup,
  workspace: Workspace,
  options: TestRunOptions = {},
): Promise<GroupResult> {
  const { only, update, signal, onResult } = options;
  const tests = group.tests.filter(({ name }) => !only || only.has(name));
  const snapshots = snapshotsOf(group, workspace);
  const results: TestResult[] = [];
  const add = (given: TestResult): void => {
    const result = snapshots && given.accepted !== undefined ? written(given, given.accepted, snapshots) : given;
    results.push(result);
    onResult?.(result, group);
  };
  const { subject, problem } = group;
  const obstacle = problem
    ? { message: problem.message, place: { path: group.path, line: problem.line, column: 0 } }
    : subject && tests.length > 0 && refusal(subject);
  if (obstacle) for (const { name } of tests) add(skipped(group, name) ?? errorResult(name, obstacle));
  else if (subject)
    await runAll(subject, jobsOf(tests, readerOf(group, subject, snapshots, workspace)), workspace, options, add);
  if (!snapshots || only || obstacle || signal?.aborted) return { group, results, stale: [] };
  const unread = results.filter(({ outcome }) => outcome === undefined).map(({ name }) => name);
  const stale = snapshots.stale(unread).map((path) => ({ path, isRemoved: update === true && snapshots.remove(path) }));
  return { group, results, stale };
}

async function runAll(
  { path, file, flow }: FoundFlow,
  jobs: Iterator<TestSource[], undefined>,
  workspace: Workspace,
  { update, coverage, signal, onRead }: TestRunOptions,
  add: (result: TestResult) => void,
): Promise<void> {
  const shared = { ...flowRequestOf(file, flow), update, coverage };
  const waiting = [jobs.next().value];
  for (let tests; (tests = waiting.shift()) && !signal?.aborted;) {
    const scratch = new Scratch();
    const payloads = tests.map((test) => ('fixture' in test ? test.fixture.own : undefined));
    const surroundings = { ...workspace.placeOf(path, flow, payloads), scratch: scratch.path };
    let done = 0;
    const onProgress = (results: TestResult[]): void => {
      done += results.length;
      for (const result of results) add(result);
    };
    const cursor = new Int32Array(new SharedArrayBuffer(4));
    const limits = { timeLimit: workspace.settings.timeLimit, signal, onProgress };
    const job = workspace.testRunner.job('test', { ...shared, tests, surroundings, cursor }, limits);
    if (waiting.length === 0) waiting.push(jobs.next().value);
    const outcome = await job;
    scratch.remove();
    if (outcome.kind === 'done') for (const read of outcome.result) onRead?.(read);
    const at = Math.max(done, Atomics.load(cursor, 0));
    const name = tests[at]?.name;
    if (outcome.kind === 'done' || outcome.cause === 'abort' || name === undefined) continue;
    // Those before it whose results were lost run again.
    const stuck = { name, result: errorResult(name, { message: stopped(outcome.message, outcome.cause) }) };
    if (at === done) add(stuck.result);
    const rest = at === done ? tests.slice(at + 1) : tests.with(at, stuck).slice(done);
    if (rest.length > 0) waiting.unshift(rest);
  }
}

function* jobsOf(
  tests: readonly FixtureRef[],
  read: (test: FixtureRef) => TestSource,
): Generator<TestSource[], undefined> {
  let [job, length] = [[] as TestSource[], 0];
  for (const test of tests) {
    const source = read(test);
    if ('fixture' in source) length += (source.fixture.own?.text.length ?? 0) + (source.snapshot?.text.length ?? 0);
    if (job.push(source) < MAX_TESTS && length < MAX_LENGTH) continue;
    yield job;
    [job, length] = [[], 0];
  }
  if (job.length > 0) yield job;
}

function readerOf(
  group: TestGroup,
  { path }: FoundFlow,
  snapshots: Snapshots | undefined,
  { fixtures }: Workspace,
): (test: FixtureRef) => TestSource {
  const { set, suite } = group;
  const reader = set && fixtures.reader(path, set);
  return (test) => {
    const { name } = test;
    const result = skipped(group, name);
    if (suite) return result ? { name, result } : { name, suite };
    try {
      return { name, fixture: reader?.(test) ?? {}, snapshot: snapshots?.read(name) };
    } catch (error) {
      return { name, result: unreadable(name, error) };
    }
  };
}

function skipped({ suite }: TestGroup, name: string): TestResult | undefined {
  return suite?.disabled.has(name)
    ? { name, status: 'skipped', failures: [], caveats: [], milliseconds: 0 }
    : undefined;
}

function refusal({ flow }: FoundFlow): Parameters<typeof errorResult>[1] | undefined {
  const found = refusalOf(flow);
  if (!found) return undefined;
  const { start, end } = found.span;
  return { message: `Kestra would refuse to load the flow. ${found.message}`, span: { start, end } };
}

function written(result: TestResult, text: string, snapshots: Snapshots): TestResult {
  try {
    snapshots.write(result.name, text);
    return { ...result, accepted: undefined };
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    const place = { path: error.path, line: 0, column: 0 };
    return errorResult(result.name, { message: `The snapshot cannot be written: ${error.reason}.`, place });
  }
}
