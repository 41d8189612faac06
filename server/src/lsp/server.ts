import { dirname } from 'node:path';
import { TextDocument } from 'vscode-languageserver-textdocument';
import {
  DidChangeConfigurationNotification,
  DidChangeWatchedFilesNotification,
  ErrorCodes,
  MarkupKind,
  ResponseError,
  TextDocuments,
  TextDocumentSyncKind,
  type Connection,
  type InitializeParams,
  type InitializeResult,
} from 'vscode-languageserver/node';
import manifest from '../../../package.json' with { type: 'json' };
import { runHover, type PartLink } from '../features/hover';
import { typeHover } from '../features/typeHover';
import { isFixtureFile } from '../payloads/fixture';
import { isUnder } from '../workspace/files';
import { Session } from '../workspace/session';
import { DEFAULT_SETTINGS, GRADES } from '../workspace/settings';
import { Workspace } from '../workspace/workspace';
import { CODE_ACTION_KINDS, codeActions } from './codeActions';
import { COMMANDS } from './commands';
import { pathOf, toRange } from './convert';
import { answerEditingRequests, EDITING_CAPABILITIES } from './editing';
import {
  commandId,
  FOCUS,
  type CommandName,
  type FocusParams,
  type InitializationOptions,
  type Target,
} from './protocol';
import { inlayHints, Publisher } from './publisher';
import { serveImporting } from './importing';
import { invocationOf } from './invocation';
import { serveLenses } from './lenses';
import { serveProbing } from './probing';
import { serveProfiling } from './profiling';
import { serveTesting } from './testing';
import { watcherOf } from './watching';

const SECTION = 'jsonataFlows';
const COMMAND_NAMES = Object.keys(COMMANDS) as CommandName[];

/** Serves one client. */
export function startServer(connection: Connection): void {
  connection.onInitialize((params) => serve(connection, params));
  connection.listen();
}

function serve(connection: Connection, params: InitializeParams): InitializeResult {
  const options = (params.initializationOptions ?? {}) as InitializationOptions;
  const abilities = params.capabilities.workspace;
  const toPaths = (uris: readonly (string | null | undefined)[]): string[] =>
    uris.flatMap((uri) => (uri && pathOf(uri)) || []);
  let folders = toPaths(params.workspaceFolders?.map(({ uri }) => uri) ?? [params.rootUri]);
  // A flow that is opened from elsewhere has its own folder for a workspace.
  const workspace = new Workspace((flowPath) =>
    folders.some((folder) => isUnder(folder, flowPath)) ? folders : [...folders, dirname(flowPath)],
  );
  const publisher = new Publisher(connection, params.capabilities, options, workspace);
  const session = new Session(workspace, {
    onChange: (uri, snapshot) => publisher.publish(uri, snapshot),
    onRead: watcherOf(connection, params.capabilities),
    onError: (error) =>
      connection.console.error(error instanceof Error ? (error.stack ?? error.message) : String(error)),
  });

  const isWatching = abilities?.didChangeWatchedFiles?.dynamicRegistration === true;
  syncDocuments(connection, session, publisher, isWatching);
  answerRequests(connection, session, options);
  serveLenses(connection, session, params.capabilities, options, patience);
  answerEditingRequests(connection, session, options);
  for (const feature of [serveTesting, serveProbing, serveImporting, serveProfiling]) feature(connection, session);
  const configure = async (pushed?: unknown): Promise<void> => {
    applySettings(session, abilities?.configuration ? await connection.workspace.getConfiguration(SECTION) : pushed);
  };
  connection.onDidChangeConfiguration(
    ({ settings }) => void configure((settings as Record<string, unknown> | null)?.[SECTION]),
  );
  connection.onInitialized(() => {
    void configure();
    if (abilities?.didChangeConfiguration?.dynamicRegistration)
      void connection.client.register(DidChangeConfigurationNotification.type, { section: SECTION });
    // A folder that is moved or deleted is reported without its files.
    const watchers = ['**/*.{json,jsonl,ndjson,ion,har,http,yaml,yml}', '**/*.fixtures', '**/*.fixtures/**'].map(
      (globPattern) => ({
        globPattern,
      }),
    );
    if (isWatching) void connection.client.register(DidChangeWatchedFilesNotification.type, { watchers });
    if (!abilities?.workspaceFolders) return;
    connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
      const gone = toPaths(removed.map(({ uri }) => uri));
      folders = [...folders.filter((folder) => !gone.includes(folder)), ...toPaths(added.map(({ uri }) => uri))];
      session.settingsChanged();
    });
  });

  return {
    serverInfo: { name: manifest.name, version: manifest.version },
    capabilities: {
      textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental },
      ...EDITING_CAPABILITIES,
      hoverProvider: true,
      codeLensProvider: {},
      codeActionProvider: { codeActionKinds: CODE_ACTION_KINDS },
      workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
      ...(options.drawsRunThrough
        ? {}
        : { inlayHintProvider: true, executeCommandProvider: { commands: COMMAND_NAMES.map(commandId) } }),
    },
  };
}

function applySettings(session: Session, given: unknown): void {
  const { kestraVersion, timeLimit, autoRun, rules } = (given ?? {}) as Record<string, unknown>;
  const { workspace } = session;
  const before = JSON.stringify([workspace.settings, session.autoRun]);
  workspace.settings = {
    kestraVersion: kestraVersion === '1.3' || kestraVersion === '2.0' ? kestraVersion : 'auto',
    timeLimit: typeof timeLimit === 'number' && timeLimit > 0 ? Math.min(timeLimit, 3600) : DEFAULT_SETTINGS.timeLimit,
    rules: Object.fromEntries(
      Object.entries(rules ?? {}).filter(([, grade]) => GRADES.some((known) => known === grade)),
    ),
  };
  session.autoRun = autoRun !== false;
  if (JSON.stringify([workspace.settings, session.autoRun]) !== before) session.settingsChanged();
}

function syncDocuments(connection: Connection, session: Session, publisher: Publisher, isWatching: boolean): void {
  const documents = new TextDocuments(TextDocument);
  documents.onDidChangeContent(({ document }) => {
    const path = pathOf(document.uri);
    if (path !== undefined && isFixtureFile(path)) return session.setFixtureText(path, document.getText());
    if (!isWatching) session.pollDisk();
    session.setFlowText(document.uri, path, document.getText(), document.version);
  });
  documents.onDidClose(({ document: { uri } }) => {
    const path = pathOf(uri);
    if (path !== undefined && isFixtureFile(path)) return session.setFixtureText(path, undefined);
    session.closeFlow(uri);
    publisher.withdraw(uri);
  });
  documents.listen(connection);
  connection.onDidChangeWatchedFiles(({ changes }) => {
    for (const path of changes.flatMap(({ uri }) => pathOf(uri) ?? [])) session.changedOnDisk(path);
  });
  connection.onNotification(FOCUS, ({ uri, line }: FocusParams) => {
    const path = pathOf(uri);
    if (path !== undefined && isFixtureFile(path)) session.visit(path, line);
  });
}

function answerRequests(connection: Connection, session: Session, options: InitializationOptions): void {
  connection.onCodeAction((params) => {
    const snapshot = session.get(params.textDocument.uri)?.snapshot;
    return snapshot && codeActions(snapshot, params, session.workspace.checking(snapshot));
  });
  connection.languages.inlayHint.on(async ({ textDocument, range }) => {
    const snapshot = await session.get(textDocument.uri)?.settledSnapshot();
    // Not every editor asks again, so a short batch is waited for.
    await Promise.race([snapshot?.batch?.ended, patience()]);
    return (
      snapshot &&
      inlayHints(snapshot).filter(({ position: { line } }) => range.start.line <= line && line <= range.end.line)
    );
  });
  connection.onHover(async ({ textDocument: { uri }, position }) => {
    const document = session.get(uri);
    // The type does not wait for a slow run.
    await Promise.race([document?.settledSnapshot(), patience()]);
    if (!document) return null;
    const { file, runs, types } = document.snapshot;
    const offset = file.lines.offsetAt(position);
    const flow = runs.findIndex((run) => run.flow === file.flowAt(offset));
    const linkTo: PartLink = (task, part) =>
      options.drawsRunThrough ? commandLink({ uri, flow, task, part }) : undefined;
    const hovers = [
      types[flow] && typeHover(types[flow], offset),
      runs[flow] && runHover(file, runs[flow], offset, linkTo),
    ].filter((hover) => hover !== undefined);
    const value = hovers.map(({ markdown }) => markdown).join('\n\n---\n\n');
    const last = hovers.at(-1);
    return last && { range: toRange(file.lines, last.span), contents: { kind: MarkupKind.Markdown, value } };
  });
  connection.onExecuteCommand(({ command, arguments: [target] = [] }) => {
    const name = COMMAND_NAMES.find((candidate) => commandId(candidate) === command);
    if (!name) throw new ResponseError(ErrorCodes.InvalidParams, `There is no command ${command}.`);
    return COMMANDS[name](invocationOf(target as Target | undefined, session, connection));
  });
}

/** How long an answer waits for a run. */
function patience(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, 300).unref());
}

function commandLink(target: Target): string {
  const query = encodeURIComponent(JSON.stringify([target])).replace(/[()]/g, (bracket) =>
    bracket === '(' ? '%28' : '%29',
  );
  return `command:${commandId('openStep')}?${query}`;
}
