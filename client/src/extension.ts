import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { FOCUS, RUN_THROUGH, type FocusParams, type RunThroughParams } from '../../server/src/lsp/protocol';
import { registerCommands } from './commands';
import { CostDocuments } from './costDocuments';
import { Decorations } from './decorations';
import { registerExample, registerManual } from './help';
import { registerImporting } from './importing';
import { createClient, FIXTURE_FILES, onStarted } from './languageClient';
import { registerProbing } from './probing';
import { registerProfiling } from './profiling';
import { RunThroughs } from './runThroughs';
import { Server } from './server';
import { StatusBar } from './statusBar';
import { StepDocuments } from './stepDocuments';
import { registerTesting } from './testing';
import { registerVersionChoice } from './versionChoice';

/** For other extensions and for tests. */
export interface Api {
  /** What is drawn in a flow, if it is up to date. */
  runThroughOf(document: vscode.TextDocument): RunThroughParams | undefined;
}

let client: LanguageClient | undefined;

export function activate(context: vscode.ExtensionContext): Api {
  const languageClient = (client = createClient(context));
  const server = new Server(languageClient);
  const runThroughs = new RunThroughs();
  const stepDocuments = new StepDocuments(server, runThroughs);
  const costDocuments = new CostDocuments(server);

  const reportFocus = (editor: vscode.TextEditor | undefined): void => {
    if (!editor || !vscode.languages.match(FIXTURE_FILES, editor.document) || !languageClient.isRunning()) return;
    const params: FocusParams = { uri: editor.document.uri.toString(), line: editor.selection.active.line };
    void languageClient.sendNotification(FOCUS, params);
  };
  context.subscriptions.push(
    runThroughs,
    stepDocuments,
    costDocuments,
    new Decorations(runThroughs, context.extensionUri),
    new StatusBar(runThroughs),
    registerExample(context),
    registerManual(context),
    ...registerVersionChoice(),
    ...registerCommands(server, stepDocuments, costDocuments),
    languageClient.onNotification(RUN_THROUGH, (params: RunThroughParams) => runThroughs.accept(params)),
    onStarted(languageClient, () => reportFocus(vscode.window.activeTextEditor)),
    vscode.window.onDidChangeActiveTextEditor(reportFocus),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
      // Only a cursor that the user moves picks a record. An edit from elsewhere moves it too.
      if (kind !== undefined && textEditor === vscode.window.activeTextEditor) reportFocus(textEditor);
    }),
  );
  for (const register of [registerTesting, registerProbing, registerImporting, registerProfiling])
    context.subscriptions.push(...register({ context, client: languageClient, server, runThroughs }));
  return { runThroughOf: (document) => runThroughs.current(document) };
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.dispose();
}
