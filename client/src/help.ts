import * as vscode from 'vscode';

/** Opens a copy of the example that can be changed freely. It is kept apart from the user's projects. */
export function registerExample({ extensionUri, globalStorageUri }: vscode.ExtensionContext): vscode.Disposable {
  return vscode.commands.registerCommand('jsonataFlows.openExample', async () => {
    const { fs } = vscode.workspace;
    const folder = vscode.Uri.joinPath(vscode.Uri.file(globalStorageUri.fsPath), 'examples');
    const flow = vscode.Uri.joinPath(folder, 'orders.yaml');
    const isThere = await fs.stat(flow).then(Boolean, () => false);
    if (!isThere) await fs.copy(vscode.Uri.joinPath(extensionUri, 'examples'), folder, { overwrite: true });
    // The results are at the ends of the lines, so it needs the full width.
    await vscode.window.showTextDocument(flow, { preview: false });
  });
}

export function registerManual({ extensionUri }: vscode.ExtensionContext): vscode.Disposable {
  return vscode.commands.registerCommand('jsonataFlows.openManual', () =>
    vscode.commands.executeCommand('markdown.showPreview', vscode.Uri.joinPath(extensionUri, 'docs', 'editor.md')),
  );
}
