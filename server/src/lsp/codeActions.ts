import { CodeActionKind, type CodeAction, type CodeActionParams, type TextEdit } from 'vscode-languageserver/node';
import type { Checking } from '../features/diagnostics';
import { fixAll } from '../features/fixAll';
import { formatTransform } from '../features/formatting';
import { refactoringsAt } from '../features/refactorings';
import type { Fix } from '../rules/rule';
import { touches } from '../text/span';
import type { Snapshot } from '../workspace/openFlow';
import { editBetween, toDiagnostic, toSpan, toTextEdit } from './convert';

const FIX_ALL = `${CodeActionKind.SourceFixAll}.jsonataFlows`;

const FORMAT = `${CodeActionKind.Source}.formatJsonata`;

export const CODE_ACTION_KINDS = [CodeActionKind.QuickFix, CodeActionKind.RefactorRewrite, FIX_ALL, FORMAT];

export function codeActions(
  { file, diagnostics }: Snapshot,
  params: CodeActionParams,
  checking: Checking,
): CodeAction[] {
  const { uri } = params.textDocument;
  const { lines } = file;
  const selection = toSpan(lines, params.range);
  const { only } = params.context;
  const isWanted = (kind: string): boolean => only?.some((wanted) => `${kind}.`.startsWith(`${wanted}.`)) ?? true;
  const action = (kind: string, title: string, edits: TextEdit[]): CodeAction => ({
    kind,
    title,
    edit: { changes: { [uri]: edits } },
  });
  const fromFix = (kind: string, { title, edits }: Fix): CodeAction =>
    action(
      kind,
      title,
      edits.map((edit) => toTextEdit(lines, edit)),
    );

  const actions: CodeAction[] = [];
  for (const diagnostic of isWanted(CodeActionKind.QuickFix) ? diagnostics : []) {
    const { fixes = [], reach, span } = diagnostic;
    if (!touches(reach ?? span, selection) && !touches(span, selection)) continue;
    const preferred = fixes.find(({ safe }) => safe);
    const resolved = [toDiagnostic(uri, lines, diagnostic)];
    actions.push(
      ...fixes.map((fix) => ({
        ...fromFix(CodeActionKind.QuickFix, fix),
        diagnostics: resolved,
        isPreferred: fix === preferred,
      })),
    );
  }
  if (isWanted(CodeActionKind.RefactorRewrite)) {
    actions.push(
      ...refactoringsAt(file, selection.start, checking).map((fix) => fromFix(CodeActionKind.RefactorRewrite, fix)),
    );
  }
  // Source actions are asked for by name, and this one costs another check of the whole file.
  if (only && isWanted(FIX_ALL) && diagnostics.some(({ fixes }) => fixes?.some(({ safe }) => safe))) {
    actions.push(
      action(FIX_ALL, 'Apply all safe JSONata Flows fixes', [editBetween(lines, fixAll(file, checking).file.text)]),
    );
  }
  if (only && isWanted(FORMAT)) {
    const results = file.flows.flatMap(({ transforms }) => transforms.map(formatTransform));
    const edits = results.flatMap((result) => (typeof result === 'string' ? [] : result));
    if (edits.length > 0) actions.push(fromFix(FORMAT, { title: 'Format all JSONata expressions', edits, safe: true }));
  }
  return actions;
}
