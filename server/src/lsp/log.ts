import { MessageType, ShowMessageNotification, type Connection } from 'vscode-languageserver/node';
import { URI, Utils } from 'vscode-uri';

const shown = new Set<string>();

/** For what would else be said again at each keystroke. */
export function warnOnce(connection: Connection, message: string): void {
  if (shown.has(message)) return;
  shown.add(message);
  void connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Warning, message });
}

/** A file's name for a message, in which `[text](command:…)` would be a link. */
export function nameOf(uri: string): string {
  return Utils.basename(URI.parse(uri)).replaceAll('](', '] (');
}

/** The cause is for the user. The stack is for a bug report, so it shows only at the level "debug". */
export function logFault({ console }: Connection, subject: string, error: unknown): void {
  try {
    console.error(`${subject}: ${error instanceof Error ? error.message : String(error)}`);
    if (error instanceof Error && error.stack) console.debug(error.stack);
  } catch {
    // The editor has gone, and the process is about to end.
  }
}
