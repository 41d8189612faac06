import * as vscode from 'vscode';
import type { Target } from '../../server/src/lsp/protocol';
import { targetOf } from './places';
import type { RunThroughs } from './runThroughs';
import type { Server } from './server';

const SCHEME = 'jsonata-flows';

/** A step's input, output or request as a read-only JSON document, which follows each run. */
export class StepDocuments implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly subscriptions: vscode.Disposable[];
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly server: Server,
    private readonly runThroughs: RunThroughs,
  ) {
    this.subscriptions = [
      this.changed,
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
      runThroughs.onDidChange((flowUri) => {
        for (const { uri } of vscode.workspace.textDocuments) {
          if (uri.scheme === SCHEME && targetOf(uri).uri === flowUri) this.changed.fire(uri);
        }
      }),
    ];
  }

  async show({ uri: flowUri, flow, task, part = 'output' }: Target): Promise<void> {
    const uri = vscode.Uri.from({
      scheme: SCHEME,
      path: `/${task}.${part}.json`,
      query: JSON.stringify({ uri: flowUri, flow, task, part }),
    });
    this.changed.fire(uri);
    await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });
  }

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const target = targetOf(uri);
    const answer = this.server.execute('openStep', target).then(
      ({ text }) => text,
      (error: Error) => JSON.stringify({ error: error.message }),
    );
    // A slow run must not leave the result of an earlier one standing. Its end asks for the text again.
    const flow = vscode.workspace.textDocuments.find((document) => document.uri.toString() === target.uri);
    const placeholder = new Promise<string>((resolve) => {
      setTimeout(() => flow && !this.runThroughs.current(flow) && resolve('"running…"\n'), 300);
    });
    return Promise.race([answer, placeholder]);
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }
}
