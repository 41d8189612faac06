import type { Connection } from 'vscode-languageserver/node';
import { readAs } from '../payloads/captures';
import { describeProblem } from '../payloads/fixture';
import { count } from '../text/words';
import { Importer, type ImportResult } from '../workspace/captures/importing';
import type { Session } from '../workspace/session';
import { pathOf, refuse, refuseUnreadable, uriOf } from './convert';
import { invocationOf, writableFixtures } from './invocation';
import { IMPORT_FIXTURES, type ImportParams, type ImportReport } from './protocol/importing';

export function serveImporting(connection: Connection, session: Session): void {
  connection.onRequest(IMPORT_FIXTURES, (params: ImportParams): ImportReport => {
    const call = invocationOf(params, session, connection);
    const { folder } = writableFixtures(call);
    const paths = params.captures.map((uri) => pathOf(uri) ?? refuse('Save the capture to a file first.'));
    try {
      const result = new Importer(session.workspace, call.document.path ?? '', call.flow, params).import(paths);
      const unlisted = `The \`# fixtures:\` comment leaves out ${count(result.unlisted, 'new file')}`;
      return {
        written: result.written.map(({ path }) => uriOf(path)),
        summary: summaryOf(result),
        problems: [...result.problems.map(describeProblem), ...(result.unlisted > 0 ? [unlisted] : [])],
      };
    } catch (error) {
      refuseUnreadable(error);
    } finally {
      session.changedOnDisk(folder);
    }
  });
}

function summaryOf({ sources, written, skipped, leftOut }: ImportResult): string {
  const formats = [...new Set(sources.flatMap((source) => source.formats))];
  return [
    `Imported ${count(written.length, 'fixture')}${formats.length > 0 ? `, ${readAs(formats.join(', '))}` : ''}.`,
    ...(skipped.length > 0 ? [`${count(skipped.length, 'other')} already there.`] : []),
    ...(leftOut.size > 0 ? [`Left out: ${[...leftOut.keys()].join('; ')}.`] : []),
  ].join(' ');
}
