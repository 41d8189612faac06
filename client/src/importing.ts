import type * as vscode from 'vscode';
import type { Host } from './host';

export function registerImporting(host: Host): vscode.Disposable[] {
  void host;
  return [];
}
