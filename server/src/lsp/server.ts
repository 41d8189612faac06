import {
  DidChangeConfigurationNotification,
  ErrorCodes,
  PositionEncodingKind,
  ResponseError,
  TextDocumentSyncKind,
  type Connection,
  type InitializeParams,
  type InitializeResult,
} from 'vscode-languageserver/node';
import manifest from '../../../package.json' with { type: 'json' };
import { TOO_LARGE } from '../flow/flow';
import { FileError } from '../workspace/files';
import { Session } from '../workspace/session';
import { Workspace } from '../workspace/workspace';
import { declareAbilities } from './abilities';
import { CODE_ACTION_KINDS } from './codeActions';
import { COMMANDS } from './commands';
import { Configuration, SECTION } from './configuration';
import { refuse } from './convert';
import { syncDocuments } from './documents';
import { answerEditingRequests, editingCapabilities } from './editing';
import { Folders } from './folders';
import { serveImporting } from './importing';
import { invocationOf } from './invocation';
import { serveLenses } from './lenses';
import { logFault, nameOf, warnOnce } from './log';
import { PROBE_COMMANDS, Probing } from './probing';
import { serveProfiling } from './profiling';
import { commandId, type CommandName, type InitializationOptions, type Target } from './protocol';
import { Publisher } from './publisher';
import { FILE_OPERATIONS, moveFixturesWithFlows } from './renamedFlows';
import { showResult } from './showing';
import { serveTesting } from './testing';
import { answerViewRequests } from './views';
import { briefly, unlessCancelled } from './waiting';
import { Watcher } from './watching';

const COMMAND_NAMES = Object.keys(COMMANDS) as CommandName[];

/** Answers `initialize`, and from then on serves that client. */
export function serve(connection: Connection, params: InitializeParams): InitializeResult {
  const options = (params.initializationOptions ?? {}) as InitializationOptions;
  const { capabilities } = params;
  declareAbilities(connection, capabilities);
  const folders = new Folders(params);
  const watcher = new Watcher(connection, folders);
  const workspace = new Workspace(folders.rootsOf);
  workspace.onStopped = (job, { message }) => connection.console.warn(`A ${job} job did not finish. ${message}`);
  const publisher = new Publisher(connection, capabilities, options, workspace);
  const session: Session = new Session(workspace, {
    onChange(uri, snapshot) {
      if (snapshot.file.isTooLarge) warnOnce(connection, `${nameOf(uri)} is not checked: ${TOO_LARGE}.`);
      publisher.publish(uri, snapshot, probing.moveTo(uri, snapshot));
    },
    onRead: (path) => watcher.watchRead(path),
    onFixtures: (folder) => watcher.watchFixtures(folder),
    onError(error, uri) {
      const subject = `${uri === undefined ? 'A flow' : nameOf(uri)} could not be checked or run`;
      logFault(connection, subject, error);
      warnOnce(connection, `${subject}. The log of JSONata Flows has the cause.`);
    },
  });
  const probing: Probing = new Probing(connection, session, publisher, options);
  const configuration = new Configuration(connection, session, () => folders.paths);

  syncDocuments(connection, session, publisher, watcher);
  moveFixturesWithFlows(connection, workspace.files);
  answerViewRequests(connection, session, probing, options);
  serveLenses(connection, session, capabilities, options);
  answerEditingRequests(connection, session, options);
  answerCommands(connection, session, probing, options);
  for (const feature of [serveTesting, serveImporting, serveProfiling]) feature(connection, session);
  connection.onInitialized(() => {
    // Else a rule that is off would flash up, and a flow would run that is not to.
    void session.holdUntil(briefly(configuration.update()));
    watcher.start();
    if (capabilities.workspace?.didChangeConfiguration?.dynamicRegistration)
      // The library logs a refusal.
      connection.client.register(DidChangeConfigurationNotification.type, { section: SECTION }).catch(() => undefined);
    if (!capabilities.workspace?.workspaceFolders) return;
    connection.workspace.onDidChangeWorkspaceFolders((change) => {
      folders.change(change);
      session.settingsChanged();
      void configuration.update();
    });
  });
  connection.onShutdown(() => session.end());

  return {
    serverInfo: { name: manifest.name, version: manifest.version },
    capabilities: {
      positionEncoding: PositionEncodingKind.UTF16,
      textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental },
      ...editingCapabilities(capabilities),
      hoverProvider: true,
      codeLensProvider: {},
      codeActionProvider: capabilities.textDocument?.codeAction?.codeActionLiteralSupport
        ? { codeActionKinds: CODE_ACTION_KINDS }
        : true,
      workspace: { workspaceFolders: { supported: true, changeNotifications: true }, fileOperations: FILE_OPERATIONS },
      ...(options.drawsRunThrough
        ? {}
        : {
            inlayHintProvider: true,
            executeCommandProvider: { commands: [...COMMAND_NAMES.map(commandId), ...PROBE_COMMANDS] },
          }),
    },
  };
}

function answerCommands(
  connection: Connection,
  session: Session,
  probing: Probing,
  options: InitializationOptions,
): void {
  const execute = async (name: CommandName, target: Target | undefined): Promise<unknown> => {
    const call = invocationOf(target, session, connection);
    try {
      const result = await COMMANDS[name](call);
      const fixture = options.drawsRunThrough ? undefined : await showResult(call, result);
      return fixture === undefined ? result : await execute(name, { ...call.target, fixture });
    } catch (error) {
      if (error instanceof FileError) refuse(`${error.message}.`);
      throw error;
    }
  };
  connection.onExecuteCommand(({ command, arguments: given }, token, progress) => {
    if (PROBE_COMMANDS.includes(command))
      return probing.execute(command, given?.[0] as Target | undefined, token, progress);
    const name = COMMAND_NAMES.find((candidate) => commandId(candidate) === command);
    if (!name) throw new ResponseError(ErrorCodes.InvalidParams, `There is no command ${command}.`);
    return unlessCancelled(token, () => execute(name, given?.[0] as Target | undefined));
  });
}
