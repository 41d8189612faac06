import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { ExecuteCommandRequest, WorkDoneProgress, type LanguageClient } from 'vscode-languageclient/node';
import type { FileLocation, Target } from '../../server/src/lsp/protocol';
import {
  CLEAR_FINDINGS,
  PROBE,
  PROBED,
  SAVE_FINDING,
  SHOW_PROBE,
  type FindingTarget,
  type ProbedParams,
  type ProbeView,
} from '../../server/src/lsp/protocol/probing';
import { show } from './commands';
import { registerFlowCommand, type Host } from './host';
import { columnOf } from './places';
import { ProbeDocuments } from './probeDocuments';

export function registerProbing({ client }: Host): vscode.Disposable[] {
  const documents = new ProbeDocuments();
  const execute = (command: string, target: Target): Promise<unknown> =>
    client.sendRequest(ExecuteCommandRequest.type, { command, arguments: [target] });
  return [
    documents,
    client.onNotification(PROBED, (params: ProbedParams) => documents.accept(params)),
    registerFlowCommand('probe', async (target) => {
      const view = await probe(client, target);
      if (view) await documents.show({ uri: target.uri, flow: view.flow });
      return view;
    }),
    registerFlowCommand<FindingTarget>('saveFinding', async (target) => {
      const location = (await execute(SAVE_FINDING, target)) as FileLocation;
      // From the report too, the fixture opens beside the flow.
      const flow = vscode.Uri.parse(target.uri);
      await vscode.window.showTextDocument(flow, { viewColumn: columnOf(flow) });
      await show(location, { save: true });
      return location;
    }),
    registerFlowCommand('clearFindings', (target) => execute(CLEAR_FINDINGS, target)),
    vscode.commands.registerCommand(SHOW_PROBE, (target: Target) => documents.show(target)),
  ];
}

/** Nothing if it is cancelled. */
function probe(client: LanguageClient, target: Target): Thenable<ProbeView | undefined> {
  const options = { location: vscode.ProgressLocation.Notification, title: 'Probing the flow', cancellable: true };
  return vscode.window.withProgress(options, async (progress, token) => {
    const workDoneToken = randomUUID();
    let shown = 0;
    const listener = client.onProgress(WorkDoneProgress.type, workDoneToken, (value) => {
      const percentage = (value.kind === 'report' && value.percentage) || 0;
      if (percentage > shown) progress.report({ increment: percentage - shown });
      shown = Math.max(shown, percentage);
    });
    try {
      const params = { command: PROBE, arguments: [target], workDoneToken };
      return ((await client.sendRequest(ExecuteCommandRequest.type, params, token)) as ProbeView | null) ?? undefined;
    } catch (error) {
      if (token.isCancellationRequested) return undefined;
      throw error;
    } finally {
      listener.dispose();
    }
  });
}
