import type * as vscode from 'vscode';
import type { Host } from './host';

export function registerProbing(host: Host): vscode.Disposable[] {
  void host;
  return [];
}
