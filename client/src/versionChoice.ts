import * as vscode from 'vscode';

const COMMAND = 'jsonataFlows.stayOnKestra1';

/** Those who stay on Kestra 1.3 can say so at any warning about 2.0, which ends them all. */
export function registerVersionChoice(): vscode.Disposable[] {
  const settingsOf = (uri: vscode.Uri): vscode.WorkspaceConfiguration =>
    vscode.workspace.getConfiguration('jsonataFlows', uri);
  const provider: vscode.CodeActionProvider = {
    provideCodeActions({ uri }, _, context) {
      const diagnostics = context.diagnostics.filter(
        ({ code }) => (typeof code === 'object' ? code.value : code) === 'removed-in-kestra-2',
      );
      if (diagnostics.length === 0 || settingsOf(uri).get('kestraVersion') !== 'auto') return [];
      const scope = vscode.workspace.getWorkspaceFolder(uri) ? 'this folder' : 'all flows';
      const title = `Set the Kestra version to 1.3 for ${scope}`;
      const command = { title, command: COMMAND, arguments: [uri] };
      return [{ title, kind: vscode.CodeActionKind.QuickFix, diagnostics, command }];
    },
  };
  return [
    vscode.languages.registerCodeActionsProvider('yaml', provider, {
      providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
    }),
    vscode.commands.registerCommand(COMMAND, (uri: vscode.Uri) => {
      const { WorkspaceFolder, Global } = vscode.ConfigurationTarget;
      const target = vscode.workspace.getWorkspaceFolder(uri) ? WorkspaceFolder : Global;
      return settingsOf(uri).update('kestraVersion', '1.3', target);
    }),
  ];
}
