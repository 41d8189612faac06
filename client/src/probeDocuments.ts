import * as vscode from 'vscode';
import type { Target } from '../../server/src/lsp/protocol';
import {
  SAVE_FINDING,
  type FindingTarget,
  type ProbedParams,
  type ProbeView,
} from '../../server/src/lsp/protocol/probing';
import { columnOf, targetOf, toRange } from './places';

const SCHEME = 'jsonata-flows-probe';
const REVEAL = 'jsonataFlows.revealFinding';
/** A verdict in a cell of the table, or at the start of a finding. */
const VERDICT =
  /(?<= {2})(?:CRASH|SILENT|SHAPE|rejected|tolerated|unknown|·)(?= {2}|$)|^(?:CRASH|SILENT|SHAPE)(?= {2})/gm;
const COLORS = [
  { words: ['CRASH'], color: 'editorError.foreground' },
  { words: ['SILENT', 'SHAPE'], color: 'editorWarning.foreground' },
  { words: ['rejected'], color: 'testing.iconPassed' },
  { words: ['tolerated', 'unknown', '·'], color: 'descriptionForeground' },
];

/** A probe's table and findings as a read-only document, with lenses on each finding. It follows the flow. */
export class ProbeDocuments implements vscode.TextDocumentContentProvider, vscode.CodeLensProvider, vscode.Disposable {
  /** By the URI of the flow's file. */
  private readonly views = new Map<string, readonly ProbeView[]>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly lensesChanged = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  readonly onDidChangeCodeLenses = this.lensesChanged.event;
  private readonly tints = COLORS.map(({ words, color }) => ({
    words,
    type: vscode.window.createTextEditorDecorationType({ color: new vscode.ThemeColor(color) }),
  }));
  private readonly subscriptions = [
    this.changed,
    this.lensesChanged,
    ...this.tints.map(({ type }) => type),
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
    vscode.languages.registerCodeLensProvider({ scheme: SCHEME }, this),
    vscode.commands.registerCommand(REVEAL, reveal),
    vscode.window.onDidChangeVisibleTextEditors(() => this.tint()),
    vscode.workspace.onDidChangeTextDocument(({ document }) => document.uri.scheme === SCHEME && this.tint()),
  ];

  accept({ uri, views }: ProbedParams): void {
    this.views.set(uri, views);
    for (const document of vscode.workspace.textDocuments)
      if (document.uri.scheme === SCHEME && targetOf(document.uri).uri === uri) this.changed.fire(document.uri);
    this.lensesChanged.fire();
  }

  async show({ uri: flowUri, flow }: Target): Promise<void> {
    const name = flowUri.slice(flowUri.lastIndexOf('/') + 1).replace(/\.ya?ml$/i, '');
    const query = JSON.stringify({ uri: flowUri, flow });
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${decodeURIComponent(name)}.probe.txt`, query });
    const editor = await vscode.window.showTextDocument(uri, {
      viewColumn: columnOf(uri) ?? vscode.ViewColumn.Beside,
      preserveFocus: true,
      preview: false,
    });
    // They would be taken for those of the flow.
    editor.options = { lineNumbers: vscode.TextEditorLineNumbersStyle.Off };
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.viewAt(uri)?.text ?? 'Probe the flow again to see its findings.\n';
  }

  provideCodeLenses({ uri }: vscode.TextDocument): vscode.CodeLens[] {
    const target = targetOf(uri);
    return (this.viewAt(uri)?.findings ?? []).flatMap(({ id, line, range }) => {
      const finding: FindingTarget = { ...target, finding: id };
      return [
        { title: `Go to line ${range.start.line + 1}`, command: REVEAL, arguments: [target.uri, toRange(range)] },
        { title: 'Save as fixture', command: SAVE_FINDING, arguments: [finding] },
      ].map((command) => new vscode.CodeLens(new vscode.Range(line, 0, line, 0), command));
    });
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private viewAt(uri: vscode.Uri): ProbeView | undefined {
    const target = targetOf(uri);
    return this.views.get(target.uri)?.find(({ flow }) => flow === target.flow);
  }

  private tint(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const { document } = editor;
      if (document.uri.scheme !== SCHEME) continue;
      const found = [...document.getText().matchAll(VERDICT)].map(({ 0: word, index }) => ({
        word,
        range: new vscode.Range(document.positionAt(index), document.positionAt(index + word.length)),
      }));
      for (const { words, type } of this.tints)
        editor.setDecorations(
          type,
          found.flatMap(({ word, range }) => (words.includes(word) ? range : [])),
        );
    }
  }
}

async function reveal(flowUri: string, selection: vscode.Range): Promise<void> {
  const uri = vscode.Uri.parse(flowUri);
  await vscode.window.showTextDocument(uri, { viewColumn: columnOf(uri) ?? vscode.ViewColumn.One, selection });
}
