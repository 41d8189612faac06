/** What every request about a flow starts with. */
import type { Connection } from 'vscode-languageserver/node';
import type { Flow } from '../flow/flow';
import { Lines } from '../text/lines';
import { confinedTo } from '../workspace/files';
import { UNSAVED_FLOW, type FixtureSet } from '../workspace/fixtures';
import type { OpenFlow } from '../workspace/openFlow';
import type { Session } from '../workspace/session';
import { writeWhole } from '../workspace/writing';
import { applyEdit, canOperate, workspaceEdit } from './abilities';
import { editBetween, refuse, uriOf } from './convert';
import type { FileLocation, Target } from './protocol';

export interface Invocation {
  readonly target: Target;
  readonly document: OpenFlow;
  readonly flow: Flow;
  readonly offset: number;
  readonly session: Session;
  readonly connection: Connection;
}

export function invocationOf(target: Target | undefined, session: Session, connection: Connection): Invocation {
  const document = (target && session.get(target.uri)) ?? refuse('Open a Kestra flow first.');
  const { file } = document.snapshot;
  const offset = file.lines.line(target?.line ?? 0).end;
  const flow = target?.flow === undefined ? file.flowAt(offset) : file.flows[target.flow];
  if (!target || !flow)
    refuse('This file is not a Kestra flow: it needs `id`, `namespace`, and `tasks` or `triggers`.');
  return { target, document, flow, offset, session, connection };
}

export function writableFixtures({ document, flow }: Invocation): FixtureSet {
  const set = document.fixturesOf(flow) ?? refuse(UNSAVED_FLOW);
  return set.isOutside ? refuse('The `# fixtures:` comment points outside the workspace.') : set;
}

/** Writes through the editor, so that unsaved edits are kept and the change can be undone. Not every editor can make a file. */
export async function write(
  { session, connection, document }: Invocation,
  path: string,
  change: (text: string) => string,
): Promise<FileLocation> {
  const { files, rootsOf } = session.workspace;
  if (!confinedTo(rootsOf(document.path ?? path))(path)) refuse(`${path} leads outside the workspace.`);
  const uri = uriOf(path);
  const exists = files.exists(path);
  const lines = new Lines(exists ? files.read(path) : '');
  const edit = editBetween(lines, change(lines.text));
  if (exists) await applyEdit(connection, workspaceEdit(connection, [{ uri, version: null, edits: [edit] }]));
  else if (!canOperate(connection, 'create')) writeWhole(path, edit.newText);
  else {
    const filling = { textDocument: { uri, version: null }, edits: [edit] };
    await applyEdit(connection, { documentChanges: [{ kind: 'create', uri }, filling] });
  }
  session.changedOnDisk(path);
  return { uri, line: edit.range.start.line };
}
