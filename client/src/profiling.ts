import type * as vscode from 'vscode';
import type { Host } from './host';

export function registerProfiling(host: Host): vscode.Disposable[] {
  void host;
  return [];
}
