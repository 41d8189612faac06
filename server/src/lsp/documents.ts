import { TextDocument } from 'vscode-languageserver-textdocument';
import { TextDocuments, type Connection } from 'vscode-languageserver/node';
import { isFixtureFile } from '../payloads/fixture';
import type { Session } from '../workspace/session';
import { pathOf } from './convert';
import { FOCUS, type FocusParams } from './protocol';
import type { Publisher } from './publisher';
import type { Watcher } from './watching';

/** Tells the session what the editor has open, and what changes on disk. */
export function syncDocuments(connection: Connection, session: Session, publisher: Publisher, watcher: Watcher): void {
  const documents = new TextDocuments(TextDocument);
  documents.onDidChangeContent(({ document }) => {
    const path = pathOf(document.uri);
    if (path !== undefined && isFixtureFile(path)) return session.setFixtureText(path, document.getText());
    // Even an editor that watches says nothing of the files in a folder that is moved.
    if (path === undefined || watcher.covers(path)) session.workspace.fixtures.revalidate();
    else session.pollDisk();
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
    for (const path of new Set(changes.flatMap(({ uri }) => pathOf(uri) ?? []))) session.changedOnDisk(path);
  });
  connection.onNotification(FOCUS, ({ uri, line }: FocusParams) => {
    const path = pathOf(uri);
    if (path !== undefined && isFixtureFile(path)) session.visit(path, line);
  });
}
