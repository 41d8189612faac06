/** What the editor at the other end can do, and edits in the form that it takes. */
import type { ClientCapabilities, Connection, TextEdit, WorkspaceEdit } from 'vscode-languageserver/node';
import { refuse } from './convert';

export interface DocumentEdits {
  readonly uri: string;
  /** Of the text that the edits were made for, or null to take the file as it is. */
  readonly version: number | null;
  readonly edits: TextEdit[];
}

const declared = new WeakMap<Connection, ClientCapabilities>();

export function declareAbilities(connection: Connection, abilities: ClientCapabilities): void {
  declared.set(connection, abilities);
}

export function abilitiesOf(connection: Connection): ClientCapabilities {
  return declared.get(connection) ?? {};
}

/** With versions, an editor refuses edits to a text that has changed since. Not every editor takes them. */
export function workspaceEdit(connection: Connection, changes: readonly DocumentEdits[]): WorkspaceEdit {
  return abilitiesOf(connection).workspace?.workspaceEdit?.documentChanges
    ? { documentChanges: changes.map(({ uri, version, edits }) => ({ textDocument: { uri, version }, edits })) }
    : { changes: Object.fromEntries(changes.map(({ uri, edits }) => [uri, edits])) };
}

export function canOperate(connection: Connection, operation: 'create' | 'rename'): boolean {
  return abilitiesOf(connection).workspace?.workspaceEdit?.resourceOperations?.includes(operation) === true;
}

/** Refuses the request at hand if the editor does not apply it. */
export async function applyEdit(connection: Connection, edit: WorkspaceEdit): Promise<void> {
  const { applied, failureReason } = await connection.workspace
    .applyEdit(edit)
    .catch((error: Error) => ({ applied: false, failureReason: error.message }));
  if (!applied) refuse(`The editor did not apply the edit${failureReason ? `: ${failureReason}` : '. Try again.'}`);
}
