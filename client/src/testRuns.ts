import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import {
  RUN_TESTS,
  type FailureReport,
  type FileCoverageReport,
  type RunTestsParams,
  type RunTestsResult,
  type TestReport,
  type TestResultsParams,
} from '../../server/src/lsp/protocol/testing';
import { withoutLinks } from './labels';
import { toRange } from './places';
import type { TestTree } from './testTree';

/** The menus in package.json offer "Accept Snapshot" for such a message. */
const OF_SNAPSHOT = 'jsonataFlows.snapshot';
const MARKS = { passed: '✓', failed: '✗', errored: '✗', skipped: '○' };

export type RunMode = Pick<RunTestsParams, 'update' | 'coverage'>;

/** What a command that runs tests answers. */
export interface RunReport extends RunTestsResult {
  readonly results: readonly TestReport[];
}

/** A file's coverage, with what is drawn in it. */
export class FlowCoverage extends vscode.FileCoverage {
  readonly details: vscode.StatementCoverage[];

  constructor({ uri, steps, choices }: FileCoverageReport) {
    const countOf = (all: readonly { tests: number }[]): vscode.TestCoverageCount =>
      new vscode.TestCoverageCount(all.filter(({ tests }) => tests > 0).length, all.length);
    super(vscode.Uri.parse(uri), countOf(steps), countOf(choices.flatMap(({ ways }) => ways)));
    this.details = [
      ...steps.map(({ range, tests }) => new vscode.StatementCoverage(tests, toRange(range))),
      ...choices.map(
        ({ range, ways }) =>
          new vscode.StatementCoverage(
            ways.some(({ tests }) => tests > 0),
            toRange(range),
            ways.map(({ label, tests }) => new vscode.BranchCoverage(tests, toRange(range), label.replaceAll('`', ''))),
          ),
      ),
    ];
  }
}

/** Has the server run tests, and shows the results as they come. */
export class TestRuns {
  private readonly active = new Map<number, { run: vscode.TestRun; results: TestReport[] }>();
  private count = 0;

  constructor(
    private readonly client: LanguageClient,
    private readonly controller: vscode.TestController,
    private readonly tree: TestTree,
  ) {}

  async run(request: vscode.TestRunRequest, mode: RunMode, token?: vscode.CancellationToken): Promise<RunReport> {
    const params: RunTestsParams = { run: ++this.count, selections: this.tree.selectionsOf(request), ...mode };
    const run = this.controller.createTestRun(request);
    const results: TestReport[] = [];
    const stopper = new vscode.CancellationTokenSource();
    const listeners = [run.token, token].map((one) => one?.onCancellationRequested(() => stopper.cancel()));
    this.active.set(params.run, { run, results });
    for (const selection of params.selections) for (const item of this.tree.itemsOf(selection)) run.enqueued(item);
    try {
      const answer = await this.client.sendRequest<RunTestsResult>(RUN_TESTS, params, stopper.token);
      run.appendOutput(terminalText(answer.notes));
      for (const file of answer.coverage) run.addCoverage(new FlowCoverage(file));
      return { ...answer, results };
    } catch (error) {
      const { message } = error as Error;
      if (!stopper.token.isCancellationRequested) void vscode.window.showErrorMessage(withoutLinks(message));
      return { notes: [message], coverage: [], results };
    } finally {
      this.active.delete(params.run);
      for (const listener of [...listeners, stopper]) listener?.dispose();
      run.end();
    }
  }

  accept({ run: id, uri, key, results }: TestResultsParams): void {
    const { run, results: all } = this.active.get(id) ?? {};
    if (!run) return;
    all?.push(...results);
    for (const { name, status, summary, caveats, failures, milliseconds } of results) {
      const [item] = this.tree.itemsOf({ uri, key, names: [name] });
      if (!item) continue;
      if ((item.description ?? '') !== summary) item.description = summary;
      if (caveats.length > 0) run.appendOutput(terminalText(caveats.map((one) => `${name}: ${one}`)), undefined, item);
      if (status === 'passed') run.passed(item, milliseconds);
      else if (status === 'skipped') run.skipped(item);
      else run[status](item, failures.map(messageOf), milliseconds);
    }
    const rows = results.flatMap(({ name, status, summary, failures }) => [
      `${MARKS[status]} ${name}  ${summary}`,
      ...failures.map(({ message }) => `    ${message}`),
    ]);
    run.appendOutput(terminalText(rows));
  }
}

function messageOf({ message: text, location, expected, actual, isOfSnapshot }: FailureReport): vscode.TestMessage {
  const hasDiff = expected !== undefined && actual !== undefined;
  // The button to accept lies over the last lines.
  const room = isOfSnapshot ? '\n\n\n' : '';
  const message = hasDiff
    ? vscode.TestMessage.diff(text, expected + room, actual + room)
    : new vscode.TestMessage(text);
  if (location) message.location = new vscode.Location(vscode.Uri.parse(location.uri), toRange(location.range));
  if (isOfSnapshot) message.contextValue = OF_SNAPSHOT;
  return message;
}

/** The output of a run is a terminal, which would obey control characters in a payload. */
function terminalText(rows: readonly string[]): string {
  return rows.map((row) => `${row.replace(/\p{Cc}/gu, ' ')}\r\n`).join('');
}
