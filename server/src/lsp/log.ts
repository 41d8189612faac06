import type { Connection } from 'vscode-languageserver/node';

/** The cause is for the user. The stack is for a bug report, so it shows only at the level "debug". */
export function logFault({ console }: Connection, subject: string, error: unknown): void {
  try {
    console.error(`${subject}: ${error instanceof Error ? error.message : String(error)}`);
    if (error instanceof Error && error.stack) console.debug(error.stack);
  } catch {
    // The editor has gone, and the process is about to end.
  }
}
