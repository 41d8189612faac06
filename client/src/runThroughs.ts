import * as vscode from 'vscode';
import type { RunThroughParams } from '../../server/src/lsp/protocol';

/** The latest run-through of each open flow. */
export class RunThroughs implements vscode.Disposable {
  private readonly latest = new Map<string, RunThroughParams>();
  private readonly changed = new vscode.EventEmitter<string>();
  private readonly subscriptions = [
    this.changed,
    vscode.workspace.onDidCloseTextDocument(({ uri }) => this.latest.delete(uri.toString())),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length > 0 && this.latest.has(document.uri.toString()))
        this.changed.fire(document.uri.toString());
    }),
  ];

  /** Fires with the URI of a flow whose run-through has changed, or has gone out of date. */
  readonly onDidChange = this.changed.event;

  accept(params: RunThroughParams): void {
    this.latest.set(params.uri, params);
    this.changed.fire(params.uri);
  }

  /** Even if it is out of date. */
  last(document: vscode.TextDocument): RunThroughParams | undefined {
    return this.latest.get(document.uri.toString());
  }

  /** Only if it is about the text as it is now, and no newer run is under way. */
  current(document: vscode.TextDocument): RunThroughParams | undefined {
    const last = this.last(document);
    return last?.version === document.version && !last.isRunning ? last : undefined;
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }
}
