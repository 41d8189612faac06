/** Between the protocol's places and the editor's. */
import * as vscode from 'vscode';
import type { Range, Target } from '../../server/src/lsp/protocol';

export function toRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

/** What a read-only document is about. */
export function targetOf(uri: vscode.Uri): Target {
  return JSON.parse(uri.query) as Target;
}

export function columnOf(uri: vscode.Uri): vscode.ViewColumn | undefined {
  return vscode.window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri.toString())
    ?.viewColumn;
}
