/** The requests that show a flow and its run: actions, hints and hovers. */
import { MarkupKind, type Connection, type MarkupContent } from 'vscode-languageserver/node';
import { runHover, type PartLink } from '../features/hover';
import { withoutMarkup } from '../features/markdown';
import { typeHover } from '../features/typeHover';
import type { Session } from '../workspace/session';
import { abilitiesOf, workspaceEdit } from './abilities';
import { codeActions } from './codeActions';
import { toRange } from './convert';
import { commandId, type InitializationOptions, type Target } from './protocol';
import type { Probing } from './probing';
import { inlayHints } from './publisher';
import { briefly, unlessCancelled } from './waiting';

export function answerViewRequests(
  connection: Connection,
  session: Session,
  probing: Probing,
  options: InitializationOptions,
): void {
  connection.onCodeAction((params) => {
    const { uri } = params.textDocument;
    const snapshot = session.get(uri)?.snapshot;
    if (!snapshot) return null;
    const actions = codeActions(snapshot, params, session.workspace.checking(snapshot));
    return [...actions, ...probing.actions(params, snapshot)].map((action) => {
      const edits = action.edit?.changes?.[uri];
      return edits
        ? { ...action, edit: workspaceEdit(connection, [{ uri, version: snapshot.version, edits }]) }
        : action;
    });
  });
  connection.languages.inlayHint.on(async ({ textDocument, range }, token) => {
    const snapshot = await unlessCancelled(token, () => session.get(textDocument.uri)?.settledSnapshot());
    // Not every editor asks again, so a short batch is waited for.
    await briefly(snapshot?.batch?.ended);
    return (
      snapshot &&
      inlayHints(snapshot).filter(({ position: { line } }) => range.start.line <= line && line <= range.end.line)
    );
  });
  connection.onHover(async ({ textDocument: { uri }, position }, token) => {
    // The type does not wait for a slow run.
    await unlessCancelled(token, () => briefly(session.get(uri)?.settledSnapshot()));
    const document = session.get(uri);
    if (!document) return null;
    const { file, runs, types } = document.snapshot;
    const offset = file.lines.offsetAt(position);
    const flow = runs.findIndex((run) => run.flow === file.flowAt(offset));
    const linkTo: PartLink = (task, part) =>
      options.drawsRunThrough ? commandLink({ uri, flow, task, part }) : undefined;
    const hovers = [
      types[flow] && typeHover(types[flow], offset),
      runs[flow] && runHover(file, runs[flow], offset, linkTo),
    ].filter((hover) => hover !== undefined);
    const markdown = hovers.map((hover) => hover.markdown).join('\n\n---\n\n');
    const last = hovers.at(-1);
    return last && { range: toRange(file.lines, last.span), contents: contentsOf(markdown, connection) };
  });
}

function contentsOf(markdown: string, connection: Connection): MarkupContent {
  return abilitiesOf(connection).textDocument?.hover?.contentFormat?.includes(MarkupKind.Markdown) === false
    ? { kind: MarkupKind.PlainText, value: withoutMarkup(markdown) }
    : { kind: MarkupKind.Markdown, value: markdown };
}

function commandLink(target: Target): string {
  const query = encodeURIComponent(JSON.stringify([target])).replace(/[()]/g, (bracket) =>
    bracket === '(' ? '%28' : '%29',
  );
  return `command:${commandId('openStep')}?${query}`;
}
