import type { Connection } from 'vscode-languageserver/node';
import type { Session } from '../workspace/session';

export function serveProfiling(connection: Connection, session: Session): void {
  void [connection, session];
}
