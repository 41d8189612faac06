import { basename } from 'node:path';
import {
  DidChangeTextDocumentNotification,
  DidChangeWatchedFilesNotification,
  DidCloseTextDocumentNotification,
  DidOpenTextDocumentNotification,
  TextDocumentSyncKind,
  type ClientCapabilities,
  type Connection,
} from 'vscode-languageserver/node';

/** An editor tells of these anyway. */
const KNOWN = /\.(?:json|jsonl|ndjson|ya?ml)$/i;

/** Asks the editor for news of a file that a run reads, on disk and as it is typed in. It asks once for each name. */
export function watcherOf(connection: Connection, abilities: ClientCapabilities): (path: string) => void {
  const patterns = new Set<string>();
  return (path) => {
    const pattern = `**/${basename(path).replace(/[*?[\]{}]/g, '?')}`;
    if (KNOWN.test(path) || patterns.has(pattern)) return;
    patterns.add(pattern);
    const { client } = connection;
    const documentSelector = [{ scheme: 'file', pattern }];
    const requests: Promise<unknown>[] = [];
    if (abilities.workspace?.didChangeWatchedFiles?.dynamicRegistration)
      requests.push(client.register(DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern: pattern }] }));
    if (abilities.textDocument?.synchronization?.dynamicRegistration) {
      const syncKind = TextDocumentSyncKind.Incremental;
      requests.push(
        client.register(DidOpenTextDocumentNotification.type, { documentSelector }),
        client.register(DidChangeTextDocumentNotification.type, { documentSelector, syncKind }),
        client.register(DidCloseTextDocumentNotification.type, { documentSelector }),
      );
    }
    // If the editor refuses, the file is still read afresh on each run.
    void Promise.allSettled(requests);
  };
}
