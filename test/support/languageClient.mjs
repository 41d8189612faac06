import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { pathToFileURL } from 'node:url';
import { createProtocolConnection } from 'vscode-languageserver/node';

/** Talks to a language server over stdio, as an editor would. */
export async function startLanguageServer(
  args,
  folder,
  { capabilities = {}, initializationOptions, settings = {}, requests = {} } = {},
) {
  const child = spawn(process.execPath, args, { stdio: ['pipe', 'pipe', 'inherit'] });
  const connection = createProtocolConnection(child.stdout, child.stdin);
  const events = new EventEmitter();
  const received = [];
  connection.onNotification((method, params) => {
    received.push({ method, params });
    events.emit('notification');
  });
  connection.onRequest('client/registerCapability', () => null);
  connection.onRequest('workspace/configuration', ({ items }) => items.map(({ section }) => settings[section] ?? {}));
  for (const [method, answer] of Object.entries(requests)) connection.onRequest(method, answer);
  connection.listen();
  const rootUri = pathToFileURL(folder).href;
  const initialized = await connection.sendRequest('initialize', {
    processId: null,
    rootUri,
    capabilities,
    initializationOptions,
  });
  await connection.sendNotification('initialized', {});

  const versions = new Map();
  return {
    connection,
    child,
    received,
    capabilities: initialized.capabilities,
    /** Opens a document, or replaces its text. Gives its new version. */
    setText(uri, text, languageId = 'yaml') {
      const version = (versions.get(uri) ?? 0) + 1;
      versions.set(uri, version);
      if (version === 1)
        connection.sendNotification('textDocument/didOpen', { textDocument: { uri, languageId, version, text } });
      else
        connection.sendNotification('textDocument/didChange', {
          textDocument: { uri, version },
          contentChanges: [{ text }],
        });
      return version;
    },
    /** The next notification that passes a test. */
    async next(method, passes = () => true) {
      for (let index = received.length; ; await once(events, 'notification')) {
        for (; index < received.length; index++) {
          if (received[index].method === method && passes(received[index].params)) return received[index].params;
        }
      }
    },
    async stop() {
      await connection.sendRequest('shutdown');
      const exited = once(child, 'exit');
      await connection.sendNotification('exit');
      const [code] = await exited;
      connection.dispose();
      return code;
    },
  };
}
