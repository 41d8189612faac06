import type * as vscode from 'vscode';
import type { Host } from './host';

export function registerTesting(host: Host): vscode.Disposable[] {
  void host;
  return [];
}
