import * as vscode from 'vscode';
import { LanguageClient, RevealOutputChannelOn, State, TransportKind } from 'vscode-languageclient/node';
import { commandId, mayBeForKestra, type InitializationOptions } from '../../server/src/lsp/protocol';

export const FIXTURE_FILES = { scheme: 'file', pattern: '**/*.{json,jsonl,ndjson,ion,har,http}' };

/** Its server starts with the first flow, or with the first request. Other YAML starts no process. */
export function createClient(context: vscode.ExtensionContext): LanguageClient {
  const log = vscode.window.createOutputChannel('JSONata Flows', { log: true });
  const initializationOptions: InitializationOptions = {
    drawsRunThrough: true,
    hasYamlChecker: vscode.extensions.getExtension('redhat.vscode-yaml') !== undefined,
    hasKestraExtension: vscode.extensions.getExtension('kestra-io.kestra') !== undefined,
  };
  // `kestra` is the file system of Kestra's own extension. Other schemes, such as git's, show old versions.
  const ofFolders = vscode.workspace.workspaceFolders?.map(({ uri }) => uri.scheme) ?? [];
  const schemes = new Set(['file', 'untitled', 'kestra', 'vscode-vfs', ...ofFolders]);
  const flows = [...schemes].map((scheme) => ({ scheme, language: 'yaml' }));
  const client = new LanguageClient(
    'jsonataFlows',
    'JSONata Flows',
    { module: context.asAbsolutePath('dist/server.mjs'), transport: TransportKind.ipc },
    {
      documentSelector: [...flows, FIXTURE_FILES],
      initializationOptions,
      markdown: { isTrusted: { enabledCommands: [commandId('openStep')] } },
      outputChannel: log,
      // A hover that fails is for the log. A server that does not start, or keeps ending, is still announced.
      revealOutputChannelOn: RevealOutputChannelOn.Never,
    },
  );

  const look = (document: vscode.TextDocument): void => {
    if (!vscode.languages.match(flows, document) || !mayBeForKestra(document.getText())) return;
    lookout.dispose();
    // The client reports a failure itself.
    client.start().catch(() => undefined);
  };
  const lookout = vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(look),
    vscode.workspace.onDidChangeTextDocument(({ document }) => look(document)),
  );
  context.subscriptions.push(
    log,
    lookout,
    onStarted(client, () => log.info('The server has started.')),
    vscode.commands.registerCommand('jsonataFlows.showLog', () => log.show()),
    vscode.commands.registerCommand('jsonataFlows.restart', () =>
      client.isRunning() ? client.restart() : client.start(),
    ),
  );
  const { version } = context.extension.packageJSON as { version: string };
  log.info(`JSONata Flows ${version} in ${vscode.env.appName} ${vscode.version} on ${process.platform}.`);
  vscode.workspace.textDocuments.forEach(look);
  return client;
}

/** Calls back each time that the server has started, and so knows nothing yet. */
export function onStarted(client: LanguageClient, listener: () => void): vscode.Disposable {
  return client.onDidChangeState(({ newState }) => newState === State.Running && listener());
}
