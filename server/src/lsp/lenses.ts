import type { ClientCapabilities, CodeLens, Connection } from 'vscode-languageserver/node';
import { lensesOf, TOOLTIPS } from '../features/lenses';
import type { Session } from '../workspace/session';
import { Tallies } from '../workspace/testing/tallies';
import { COMMANDS } from './commands';
import { toRange } from './convert';
import type { InitializationOptions, Target } from './protocol';
import { patience } from './waiting';

export function serveLenses(
  connection: Connection,
  session: Session,
  { workspace }: ClientCapabilities,
  { drawsRunThrough }: InitializationOptions,
): void {
  const tallies = new Tallies(session, {
    onError: (error) => session.fault(error),
    onChange() {
      // A refresh is a hint, so a client may turn it down.
      if (workspace?.codeLens?.refreshSupport) connection.sendRequest('workspace/codeLens/refresh').catch(() => {});
    },
  });
  connection.onCodeLens(async ({ textDocument: { uri } }): Promise<CodeLens[] | undefined> => {
    const waited = patience();
    // Lenses that come and go with each quick run would make the text jump. A slow run does not hold them up.
    await Promise.race([session.get(uri)?.snapshot.settled, waited]);
    const snapshot = session.get(uri)?.snapshot;
    if (!snapshot) return undefined;
    const sums = await tallies.of(uri, snapshot, waited);
    return snapshot.runs.flatMap((run, flow) =>
      lensesOf(run, sums[flow], Boolean(snapshot.types[flow]?.samples.profile)).flatMap(
        ({ offset, title, action, task }) => {
          // Some commands are the extension's own. Elsewhere the sum of the fixtures is only text.
          const isOffered = drawsRunThrough || action in COMMANDS || action === 'probe';
          if (!isOffered && !(action === 'test' && sums[flow])) return [];
          return {
            range: toRange(snapshot.file.lines, { start: offset, end: offset }),
            command: {
              // In a lens, `$(name)` would be an icon.
              title: title.replaceAll('$(', '\\$('),
              tooltip: TOOLTIPS[action],
              command: isOffered ? `jsonataFlows.${action}` : '',
              arguments: [{ uri, flow, task } satisfies Target],
            },
          };
        },
      ),
    );
  });
}
