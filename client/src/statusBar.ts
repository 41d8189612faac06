import * as vscode from 'vscode';
import { commandId, type MarkState } from '../../server/src/lsp/protocol';
import { withoutIcons } from './labels';
import type { RunThroughs } from './runThroughs';

const ICONS: Partial<Record<MarkState, string>> = {
  SUCCESS: 'pass',
  WARNING: 'warning',
  FAILED: 'error',
  UNSIMULATED: 'question',
};

/** Shows the current fixture of the flow under the cursor, and lets the user pick another. */
export class StatusBar implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem('jsonataFlows.fixture', vscode.StatusBarAlignment.Left);
  private readonly subscriptions: vscode.Disposable[];
  private isFlow = false;

  constructor(private readonly runThroughs: RunThroughs) {
    this.item.name = 'JSONata Flows fixture';
    this.item.command = commandId('pickFixture');
    const update = (): void => this.update();
    this.subscriptions = [
      this.item,
      runThroughs.onDidChange(update),
      vscode.window.onDidChangeActiveTextEditor(update),
      vscode.window.onDidChangeTextEditorSelection(update),
    ];
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private update(): void {
    const editor = vscode.window.activeTextEditor;
    const flows = (editor && this.runThroughs.last(editor.document)?.flows) ?? [];
    const flow = flows.findLast(({ line }) => line <= (editor?.selection.active.line ?? 0)) ?? flows[0];
    if (this.isFlow !== (flow !== undefined)) {
      this.isFlow = flow !== undefined;
      void vscode.commands.executeCommand('setContext', 'jsonataFlows.isFlow', this.isFlow);
    }
    if (!editor || !flow?.takesFixtures) return this.item.hide();
    const status = this.runThroughs.current(editor.document) && flow.status;
    this.item.text = `$(${(status && ICONS[status.state]) ?? 'beaker'}) ${withoutIcons(flow.fixture ?? 'No fixture')}`;
    this.item.tooltip = [status?.text, flow.fixture ? 'Pick the fixture that this flow runs on' : 'Add a fixture']
      .filter(Boolean)
      .join('\n');
    this.item.show();
  }
}
