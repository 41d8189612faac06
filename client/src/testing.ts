import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import type { Target } from '../../server/src/lsp/protocol';
import {
  FIND_TESTS,
  TEST_RESULTS,
  TESTS_CHANGED,
  type FindTestsParams,
  type TestResultsParams,
  type TestsChangedParams,
} from '../../server/src/lsp/protocol/testing';
import { registerFlowCommand, type Host } from './host';
import { onStarted } from './languageClient';
import { FlowCoverage, TestRuns, type RunMode, type RunReport } from './testRuns';
import { TestTree } from './testTree';

const IGNORED = '**/node_modules/**';
const { Run, Coverage } = vscode.TestRunProfileKind;

/** A menu passes the tests that are selected, or the test of a message. */
type Accepted = vscode.TestItem | { readonly test?: vscode.TestItem };

/** The view comes with the server, so that a workspace with only other YAML gets none. */
export function registerTesting({ client, context }: Host): vscode.Disposable[] {
  let made: TestingView | undefined;
  const view = (): TestingView => {
    if (!made) context.subscriptions.push((made = new TestingView(client)));
    return made;
  };
  // The client reports a failure to start itself.
  void vscode.workspace
    .findFiles('**/*.fixtures/**', IGNORED, 1)
    .then((found) => (found.length > 0 ? client.start().catch(() => undefined) : undefined));
  return [
    onStarted(client, () => void view().findAll()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => made?.findAll(true)),
    registerFlowCommand<Target & RunMode>('test', (target) => view().runFlow(target)),
    registerFlowCommand('acceptSnapshots', (target) => view().runFlow({ ...target, update: true })),
    vscode.commands.registerCommand('jsonataFlows.acceptSnapshot', (...given: Accepted[]) =>
      view().accept(given.flatMap((one) => ('id' in one ? one : (one.test ?? [])))),
    ),
  ];
}

class TestingView implements vscode.Disposable {
  private readonly controller = vscode.tests.createTestController('jsonataFlows', 'JSONata Flows');
  private readonly tree = new TestTree(this.controller);
  private readonly outdated = new vscode.EventEmitter<vscode.TestItem[]>();
  private readonly plain = this.profileOf('Run', Run, {});
  private readonly updating = this.profileOf('Run and accept snapshots', Run, { update: true });
  private readonly covering = this.profileOf('Run with coverage', Coverage, { coverage: true });
  private readonly runs: TestRuns;
  private readonly listeners: vscode.Disposable[];
  private found = Promise.resolve();

  constructor(private readonly client: LanguageClient) {
    this.runs = new TestRuns(client, this.controller, this.tree);
    this.controller.refreshHandler = () => this.findAll(true);
    this.covering.loadDetailedCoverage = (_, file) => Promise.resolve(file instanceof FlowCoverage ? file.details : []);
    this.listeners = [
      client.onNotification(TEST_RESULTS, (params: TestResultsParams) => this.runs.accept(params)),
      client.onNotification(TESTS_CHANGED, (params: TestsChangedParams) => this.change(params)),
    ];
  }

  dispose(): void {
    for (const one of [this.controller, this.outdated, ...this.listeners]) one.dispose();
  }

  /** An open flow may be outside the workspace. A request fails only if the server has ended, which its client tells. */
  findAll(refresh = false): Promise<void> {
    const open = vscode.workspace.textDocuments.filter(({ languageId }) => languageId === 'yaml').map(({ uri }) => uri);
    return (this.found = Promise.resolve(vscode.workspace.findFiles('**/*.{yaml,yml}', IGNORED))
      .then((uris) => this.find([...open, ...uris], refresh))
      .catch(() => undefined));
  }

  async runFlow(target: Target & RunMode): Promise<RunReport> {
    const { uri, update, coverage } = target;
    await this.find([vscode.Uri.parse(uri)]);
    const item = this.tree.groupAt(uri, target);
    if (!item) throw new Error('There are no tests here. Each fixture of a saved flow is one.');
    void vscode.commands.executeCommand('vscode.revealTestInExplorer', item);
    const profile = update ? this.updating : coverage ? this.covering : this.plain;
    return this.runs.run(new vscode.TestRunRequest([item], undefined, profile, false, false), { update, coverage });
  }

  accept(items: readonly vscode.TestItem[]): Promise<RunReport> {
    return this.runs.run(new vscode.TestRunRequest(items, undefined, this.updating), { update: true });
  }

  private async find(uris: readonly vscode.Uri[], refresh = false): Promise<void> {
    await this.client.sendRequest(FIND_TESTS, { uris: uris.map(String), refresh } satisfies FindTestsParams);
  }

  private change({ uri, groups, outdated }: TestsChangedParams): void {
    if (groups) this.tree.set(uri, groups);
    const items = outdated.flatMap((selection) => this.tree.itemsOf(selection));
    if (items.length === 0) return;
    this.controller.invalidateTestResults(items);
    this.outdated.fire(items);
  }

  private profileOf(label: string, kind: vscode.TestRunProfileKind, mode: RunMode): vscode.TestRunProfile {
    const handler = async (request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> => {
      const { tree, runs, outdated } = this;
      if (request.continuous) return runContinuously(request, token, { tree, runs, outdated: outdated.event });
      // The list may still be on its way, or a change may not be in it yet.
      await this.found;
      await this.find([]);
      await runs.run(request, mode, token);
    };
    // With a second profile that can run continuously, VS Code would ask which one each time.
    const canContinue = !mode.update && !mode.coverage;
    return this.controller.createRunProfile(label, kind, handler, !mode.update, undefined, canContinue);
  }
}

interface Continuous {
  readonly tree: TestTree;
  readonly runs: TestRuns;
  readonly outdated: vscode.Event<vscode.TestItem[]>;
}

/** Runs the tests now, and then those that each change concerns. A change stops the run that it makes useless. */
function runContinuously(
  request: vscode.TestRunRequest,
  token: vscode.CancellationToken,
  { tree, runs, outdated }: Continuous,
): void {
  const isWanted = tree.filterOf(request);
  const due = new Map<string, vscode.TestItem>();
  let stopper: vscode.CancellationTokenSource | undefined;
  const start = async (items: readonly vscode.TestItem[]): Promise<void> => {
    if (items.length === 0) return;
    for (const item of items) due.set(item.id, item);
    stopper?.cancel();
    const own = (stopper = new vscode.CancellationTokenSource());
    await runs.run(new vscode.TestRunRequest([...due.values()], undefined, request.profile, true), {}, own.token);
    if (stopper === own) due.clear();
  };
  const listener = outdated((items) => void start(items.filter(isWanted)));
  token.onCancellationRequested(() => {
    listener.dispose();
    stopper?.cancel();
  });
  void start(tree.selectionsOf(request).flatMap((selection) => tree.itemsOf(selection)));
}
