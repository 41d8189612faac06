import * as vscode from 'vscode';

/** Opens a copy of the example that can be changed freely. It is kept apart from the user's projects. */
export function registerExample({ extensionUri, globalStorageUri }: vscode.ExtensionContext): vscode.Disposable {
  return vscode.commands.registerCommand('jsonataFlows.openExample', async () => {
    const { fs } = vscode.workspace;
    const folder = vscode.Uri.joinPath(vscode.Uri.file(globalStorageUri.fsPath), 'examples');
    const flow = vscode.Uri.joinPath(folder, 'orders.yaml');
    const isThere = await fs.stat(flow).then(Boolean, () => false);
    if (!isThere) await fs.copy(vscode.Uri.joinPath(extensionUri, 'examples'), folder, { overwrite: true });
    await vscode.window.showTextDocument(flow, { viewColumn: vscode.ViewColumn.Beside, preview: false });
  });
}
