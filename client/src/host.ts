import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import type { Target } from '../../server/src/lsp/protocol';
import { withoutLinks } from './labels';
import type { RunThroughs } from './runThroughs';
import type { Server } from './server';

/** What a feature of the extension has to work with. */
export interface Host {
  readonly context: vscode.ExtensionContext;
  readonly client: LanguageClient;
  readonly server: Server;
  readonly runThroughs: RunThroughs;
}

/** A command about the flow that it is given, or else the one at the cursor. It shows what goes wrong. */
export function registerFlowCommand<Given extends Target = Target>(
  name: string,
  handler: (target: Target & Partial<Given>) => Promise<unknown>,
): vscode.Disposable {
  return vscode.commands.registerCommand(`jsonataFlows.${name}`, async (given?: Partial<Given> | vscode.Uri) => {
    // A menu passes a URI, and the palette nothing.
    const editor = vscode.window.activeTextEditor;
    const here = { uri: editor?.document.uri.toString() ?? '', line: editor?.selection.active.line };
    const own = given instanceof vscode.Uri ? undefined : given;
    try {
      return await handler((own?.uri === undefined ? { ...here, ...own } : own) as Target & Partial<Given>);
    } catch (error) {
      void vscode.window.showErrorMessage(withoutLinks((error as Error).message));
      return undefined;
    }
  });
}
