import * as vscode from 'vscode';
import { commandId, type CostReport, type Target } from '../../server/src/lsp/protocol';
import { columnOf, toRange } from './places';
import type { Server } from './server';

const SCHEME = 'jsonata-flows-cost';
const APPLY = 'jsonataFlows.applyMeasuredFix';

/** What "Measure cost" found, as a read-only document with a lens on each fix. */
export class CostDocuments implements vscode.TextDocumentContentProvider, vscode.CodeLensProvider, vscode.Disposable {
  /** By the URI of the document. */
  private readonly reports = new Map<string, { readonly target: Target; readonly report: CostReport }>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly subscriptions = [
    this.changed,
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
    vscode.languages.registerCodeLensProvider({ scheme: SCHEME }, this),
    vscode.commands.registerCommand(APPLY, (key: string, index: number) => this.apply(key, index)),
  ];

  constructor(private readonly server: Server) {}

  async measure(target: Target): Promise<void> {
    const report = await this.server.execute('measureCost', target);
    if (!report) return;
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${report.task}.cost.txt`, query: target.uri });
    this.reports.set(uri.toString(), { target: { ...target, task: report.task }, report });
    this.changed.fire(uri);
    await vscode.window.showTextDocument(uri, {
      viewColumn: columnOf(uri) ?? vscode.ViewColumn.Beside,
      preserveFocus: true,
    });
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.reports.get(uri.toString())?.report.text ?? 'Measure the cost again to see it.\n';
  }

  provideCodeLenses({ uri }: vscode.TextDocument): vscode.CodeLens[] {
    const key = uri.toString();
    return (this.reports.get(key)?.report.fixes ?? []).map(
      ({ line }, index) =>
        new vscode.CodeLens(new vscode.Range(line, 0, line, 0), {
          title: 'Apply this fix',
          command: APPLY,
          arguments: [key, index],
        }),
    );
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  /** The report then shows the flow as it has become. */
  private async apply(key: string, index: number): Promise<void> {
    const { target, report } = this.reports.get(key) ?? {};
    const fix = report?.fixes[index];
    if (!target || !fix) return;
    const flow = await vscode.workspace.openTextDocument(vscode.Uri.parse(target.uri));
    if (flow.getText() === report.flowText) {
      const edit = new vscode.WorkspaceEdit();
      edit.replace(flow.uri, toRange(fix.edit.range), fix.edit.newText);
      await vscode.workspace.applyEdit(edit);
    } else {
      void vscode.window.showInformationMessage('The flow has changed, so nothing was applied. It is measured again.');
    }
    await vscode.commands.executeCommand(commandId('measureCost'), target);
  }
}
