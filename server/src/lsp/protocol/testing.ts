import type { Range } from '.';

/**
 * Client to server: looks for tests in some YAML files. What is found comes as `TESTS_CHANGED` before the answer. From
 * the first request on, the server also tells of each YAML file that is opened or changes.
 */
export const FIND_TESTS = 'jsonataFlows/findTests';
/** Server to client, once typing pauses. */
export const TESTS_CHANGED = 'jsonataFlows/testsChanged';
/** Client to server; it can be cancelled. The results come as `TEST_RESULTS` before the answer. */
export const RUN_TESTS = 'jsonataFlows/runTests';
export const TEST_RESULTS = 'jsonataFlows/testResults';

export interface FindTestsParams {
  readonly uris: readonly string[];
  /** Also reads the files that are known, and their fixtures, from the disk again. */
  readonly refresh?: boolean;
}

/** The fixtures of a flow, or the cases of a Kestra test suite. */
export interface TestGroupInfo {
  /** It tells the groups of one file apart. */
  readonly key: string;
  readonly name: string;
  readonly line: number;
  readonly isSuite: boolean;
  readonly tests: readonly TestInfo[];
}

export interface TestInfo {
  readonly name: string;
  readonly uri: string;
  readonly line: number;
  readonly event?: string;
}

/** Some tests of a group, or all if `names` is absent. */
export interface TestSelection {
  readonly uri: string;
  readonly key: string;
  readonly names?: readonly string[];
}

export interface TestsChangedParams {
  readonly uri: string;
  /** All of the file's groups. Absent if they are as before. */
  readonly groups?: readonly TestGroupInfo[];
  /** The tests that are new, or may now give another result. */
  readonly outdated: readonly TestSelection[];
}

export interface RunTestsParams {
  /** The client's name for this run. */
  readonly run: number;
  readonly selections: readonly TestSelection[];
  /** Writes the snapshots that are missing or differ. If all of a group runs, those with no fixture are removed. */
  readonly update?: boolean;
  readonly coverage?: boolean;
}

export interface TestResultsParams {
  readonly run: number;
  readonly uri: string;
  readonly key: string;
  readonly results: readonly TestReport[];
}

export interface TestReport {
  readonly name: string;
  /** `errored`: the test could not be run or judged. */
  readonly status: 'passed' | 'failed' | 'errored' | 'skipped';
  /** Such as "rejected, snapshot written". */
  readonly summary: string;
  readonly caveats: readonly string[];
  readonly failures: readonly FailureReport[];
  readonly milliseconds: number;
}

export interface FailureReport {
  readonly message: string;
  /** The step, if it is about one. */
  readonly location?: { readonly uri: string; readonly range: Range };
  /** The lines from the first difference to the last. */
  readonly expected?: string;
  readonly actual?: string;
  /** To accept the snapshot would mend it. */
  readonly isOfSnapshot: boolean;
}

export interface RunTestsResult {
  /** What became of each group's fixtures, and of the snapshots that have none. */
  readonly notes: readonly string[];
  readonly coverage: readonly FileCoverageReport[];
}

export interface FileCoverageReport {
  readonly uri: string;
  /** Each with the number of tests that reach it. */
  readonly steps: readonly { readonly range: Range; readonly tests: number }[];
  /** The places where a task or its JSONata can go more than one way. */
  readonly choices: readonly {
    readonly range: Range;
    readonly ways: readonly { readonly label: string; readonly tests: number }[];
  }[];
}
