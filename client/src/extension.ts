import * as vscode from 'vscode';
import { LanguageClient, TransportKind } from 'vscode-languageclient/node';
import {
  commandId,
  FOCUS,
  RUN_THROUGH,
  type FocusParams,
  type InitializationOptions,
  type RunThroughParams,
} from '../../server/src/lsp/protocol';
import { registerCommands } from './commands';
import { CostDocuments } from './costDocuments';
import { Decorations } from './decorations';
import { registerExample } from './example';
import { registerImporting } from './importing';
import { registerProbing } from './probing';
import { registerProfiling } from './profiling';
import { RunThroughs } from './runThroughs';
import { Server } from './server';
import { StatusBar } from './statusBar';
import { StepDocuments } from './stepDocuments';
import { registerTesting } from './testing';

const FIXTURE_FILES = { scheme: 'file', pattern: '**/*.{json,jsonl,ndjson,ion,har,http}' };

/** For other extensions and for tests. */
export interface Api {
  /** What is drawn in a flow, if it is up to date. */
  runThroughOf(document: vscode.TextDocument): RunThroughParams | undefined;
}

let client: LanguageClient | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<Api> {
  const initializationOptions: InitializationOptions = {
    drawsRunThrough: true,
    hasYamlChecker: vscode.extensions.getExtension('redhat.vscode-yaml') !== undefined,
    hasKestraExtension: vscode.extensions.getExtension('kestra-io.kestra') !== undefined,
  };
  const languageClient = (client = new LanguageClient(
    'jsonataFlows',
    'JSONata Flows',
    { module: context.asAbsolutePath('dist/server.mjs'), transport: TransportKind.ipc },
    {
      // `kestra` is the file system of Kestra's own extension. Other schemes, such as git's, show old versions.
      documentSelector: [
        ...['file', 'untitled', 'kestra'].map((scheme) => ({ scheme, language: 'yaml' })),
        FIXTURE_FILES,
      ],
      initializationOptions,
      markdown: { isTrusted: { enabledCommands: [commandId('openStep')] } },
    },
  ));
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
    ...registerCommands(server, stepDocuments, costDocuments),
    languageClient.onNotification(RUN_THROUGH, (params: RunThroughParams) => runThroughs.accept(params)),
    vscode.window.onDidChangeActiveTextEditor(reportFocus),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
      // Only a cursor that the user moves picks a record. An edit from elsewhere moves it too.
      if (kind !== undefined && textEditor === vscode.window.activeTextEditor) reportFocus(textEditor);
    }),
  );
  await languageClient.start();
  for (const register of [registerTesting, registerProbing, registerImporting, registerProfiling])
    context.subscriptions.push(...register({ context, client: languageClient, server, runThroughs }));
  reportFocus(vscode.window.activeTextEditor);
  return { runThroughOf: (document) => runThroughs.current(document) };
}

export async function deactivate(): Promise<void> {
  await client?.dispose();
}
