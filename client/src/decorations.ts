import * as vscode from 'vscode';
import type { MarkState, RunThroughParams } from '../../server/src/lsp/protocol';
import { toRange } from './places';
import type { RunThroughs } from './runThroughs';

/** Most runs end within this time, and replace the old marks without a flicker. After it, the old marks go. */
const STALE_AFTER_MS = 100;

const LOOKS: Record<MarkState | 'VALUE', { icon?: string; color: string }> = {
  SUCCESS: { icon: 'success', color: 'editorCodeLens.foreground' },
  WARNING: { icon: 'warning', color: 'editorWarning.foreground' },
  FAILED: { icon: 'failed', color: 'editorError.foreground' },
  SKIPPED: { icon: 'not-run', color: 'editorCodeLens.foreground' },
  NOT_RUN: { icon: 'not-run', color: 'editorCodeLens.foreground' },
  UNSIMULATED: { icon: 'unknown', color: 'editorInfo.foreground' },
  VALUE: { color: 'editorCodeLens.foreground' },
};

/** Draws the run-through: an icon and a summary for each step, values at the ends of lines, and dimmed steps. */
export class Decorations implements vscode.Disposable {
  private readonly types: Map<string, vscode.TextEditorDecorationType>;
  private readonly dimmed = vscode.window.createTextEditorDecorationType({ opacity: '0.5' });
  private readonly timers = new Map<string, NodeJS.Timeout>();
  private readonly subscriptions: vscode.Disposable[];

  constructor(
    private readonly runThroughs: RunThroughs,
    extensionUri: vscode.Uri,
  ) {
    this.types = new Map(
      Object.entries(LOOKS).map(([state, { icon, color }]) => [
        state,
        vscode.window.createTextEditorDecorationType({
          gutterIconPath: icon && vscode.Uri.joinPath(extensionUri, 'client', 'icons', `${icon}.svg`),
          gutterIconSize: '70%',
          after: {
            color: new vscode.ThemeColor(color),
            margin: '0 0 0 2.5ch',
            fontStyle: state === 'VALUE' ? 'normal' : 'italic',
          },
        }),
      ]),
    );
    this.subscriptions = [
      this.dimmed,
      ...this.types.values(),
      runThroughs.onDidChange((uri) => this.update(uri)),
      vscode.window.onDidChangeVisibleTextEditors((editors) => editors.forEach((editor) => this.draw(editor))),
    ];
  }

  dispose(): void {
    this.timers.forEach(clearTimeout);
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private update(uri: string): void {
    const editors = (): vscode.TextEditor[] =>
      vscode.window.visibleTextEditors.filter(({ document }) => document.uri.toString() === uri);
    const drawAll = (): void => {
      clearTimeout(this.timers.get(uri));
      this.timers.delete(uri);
      for (const editor of editors()) this.draw(editor);
    };
    if (editors().every(({ document }) => this.runThroughs.current(document))) drawAll();
    else if (!this.timers.has(uri)) this.timers.set(uri, setTimeout(drawAll, STALE_AFTER_MS));
  }

  private draw(editor: vscode.TextEditor): void {
    const { document } = editor;
    const last = this.runThroughs.last(document);
    if (!last) return;
    const current = this.runThroughs.current(document);
    const running: RunThroughParams['annotations'] = last.isRunning
      ? last.flows.map(({ line }) => ({ line, text: 'running…' }))
      : [];
    const annotations = (current?.annotations ?? running).filter(({ line }) => line < document.lineCount);
    for (const [state, type] of this.types) {
      const marks = annotations
        .filter((annotation) => (annotation.state ?? 'VALUE') === state)
        .map(({ line, text }) => {
          const { end } = document.lineAt(line).range;
          return { range: new vscode.Range(end, end), renderOptions: { after: { contentText: text } } };
        });
      editor.setDecorations(type, marks);
    }
    editor.setDecorations(this.dimmed, current?.dimmed.map(toRange) ?? []);
  }
}
