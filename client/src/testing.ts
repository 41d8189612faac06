import * as vscode from 'vscode';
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
import { FlowCoverage, TestRuns, type RunMode } from './testRuns';
import { TestTree } from './testTree';

const { Run, Coverage } = vscode.TestRunProfileKind;

/** A menu passes the tests that are selected, or the test of a message. */
type Accepted = vscode.TestItem | { readonly test?: vscode.TestItem };

export function registerTesting({ client }: Host): vscode.Disposable[] {
  const controller = vscode.tests.createTestController('jsonataFlows', 'JSONata Flows');
  const tree = new TestTree(controller);
  const runs = new TestRuns(client, controller, tree);
  const outdated = new vscode.EventEmitter<vscode.TestItem[]>();

  const find = async (uris: readonly vscode.Uri[], refresh = false): Promise<void> => {
    await client.sendRequest(FIND_TESTS, { uris: uris.map(String), refresh } satisfies FindTestsParams);
  };
  const findAll = async (refresh = false): Promise<void> =>
    find(await vscode.workspace.findFiles('**/*.{yaml,yml}', '**/node_modules/**'), refresh);
  controller.resolveHandler = () => findAll();
  controller.refreshHandler = () => findAll(true);

  const profileOf = (label: string, kind: vscode.TestRunProfileKind, mode: RunMode): vscode.TestRunProfile => {
    const handler = async (request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> => {
      if (request.continuous) return runContinuously(request, token, { tree, runs, outdated: outdated.event });
      // A command can run all tests before the view has looked for any.
      await (request.include ? find([]) : findAll());
      await runs.run(request, mode, token);
    };
    // With a second profile that can run continuously, VS Code would ask which one each time.
    return controller.createRunProfile(label, kind, handler, !mode.update, undefined, !mode.update && !mode.coverage);
  };
  const plain = profileOf('Run', Run, {});
  const updating = profileOf('Run and accept snapshots', Run, { update: true });
  const covering = profileOf('Run with coverage', Coverage, { coverage: true });
  covering.loadDetailedCoverage = (_, file) => Promise.resolve(file instanceof FlowCoverage ? file.details : []);

  const runFlow = async (target: Target & RunMode): Promise<unknown> => {
    const { uri, update, coverage } = target;
    await find([vscode.Uri.parse(uri)]);
    const item = tree.groupAt(uri, target);
    if (!item) throw new Error('There are no tests here. Each fixture of a saved flow is one.');
    void vscode.commands.executeCommand('vscode.revealTestInExplorer', item);
    const profile = update ? updating : coverage ? covering : plain;
    return runs.run(new vscode.TestRunRequest([item], undefined, profile, false, false), { update, coverage });
  };

  return [
    controller,
    outdated,
    client.onNotification(TEST_RESULTS, (params: TestResultsParams) => runs.accept(params)),
    client.onNotification(TESTS_CHANGED, (params: TestsChangedParams) => {
      if (params.groups) tree.set(params.uri, params.groups);
      const items = params.outdated.flatMap((selection) => tree.itemsOf(selection));
      if (items.length === 0) return;
      controller.invalidateTestResults(items);
      outdated.fire(items);
    }),
    registerFlowCommand<Target & RunMode>('test', runFlow),
    registerFlowCommand('acceptSnapshots', (target) => runFlow({ ...target, update: true })),
    vscode.commands.registerCommand('jsonataFlows.acceptSnapshot', (...given: Accepted[]) => {
      const items = given.flatMap((one) => ('id' in one ? one : (one.test ?? [])));
      return runs.run(new vscode.TestRunRequest(items, undefined, updating), { update: true });
    }),
    vscode.workspace.onDidChangeWorkspaceFolders(() => client.isRunning() && findAll(true)),
    onStarted(
      client,
      () =>
        void find(
          vscode.workspace.textDocuments.filter(({ languageId }) => languageId === 'yaml').map(({ uri }) => uri),
        ),
    ),
  ];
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
