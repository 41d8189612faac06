import type { Connection } from 'vscode-languageserver/node';
import type { Session } from '../workspace/session';

export function serveImporting(connection: Connection, session: Session): void {
  void [connection, session];
}
