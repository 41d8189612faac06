import { basename } from 'node:path';
import type { CancellationToken, Connection } from 'vscode-languageserver/node';
import { lazy } from '../shape/shape';
import { FileError } from '../workspace/files';
import type { Session } from '../workspace/session';
import { TestIndex } from '../workspace/testing/testIndex';
import type { GroupResult } from '../workspace/testing/testRun';
import { pathOf, refuse, uriOf } from './convert';
import {
  FIND_TESTS,
  RUN_TESTS,
  TEST_RESULTS,
  TESTS_CHANGED,
  type FindTestsParams,
  type RunTestsParams,
  type RunTestsResult,
  type TestReport,
  type TestResultsParams,
  type TestsChangedParams,
} from './protocol/testing';
import { coverageReports, groupInfo, notesOf, testReport } from './testReports';
import { signalOf } from './waiting';

/** Results that come within this time are sent together. */
const GATHER_MS = 50;

export function serveTesting(connection: Connection, session: Session): void {
  const sent = new Map<string, string>();
  const index = lazy(
    () =>
      new TestIndex(session, {
        onError: (error) => session.fault(error),
        onListed(path, listed) {
          const uri = uriOf(path);
          const groups = listed.map(groupInfo);
          const text = JSON.stringify(groups);
          const outdated = listed
            .filter((one) => one.outdated.length > 0)
            .map(({ group: { key }, outdated: names }) => ({ uri, key, names: names === 'all' ? undefined : names }));
          const params: TestsChangedParams = { uri, groups: sent.get(uri) === text ? undefined : groups, outdated };
          sent.set(uri, text);
          if (params.groups || outdated.length > 0) void connection.sendNotification(TESTS_CHANGED, params);
        },
      }),
  );
  connection.onRequest(FIND_TESTS, async ({ uris, refresh }: FindTestsParams) => {
    const paths = uris.flatMap((uri) => pathOf(uri) ?? []);
    if (refresh) sent.clear();
    await (refresh ? index().refresh(paths) : index().update(paths));
    return null;
  });
  connection.onRequest(RUN_TESTS, (params: RunTestsParams, token: CancellationToken) =>
    runTests(params, index(), connection, token).catch((error: unknown) => {
      if (error instanceof FileError) refuse(`${basename(error.path)}: ${error.reason}.`);
      throw error;
    }),
  );
}

async function runTests(
  { run, selections, update, coverage }: RunTestsParams,
  index: TestIndex,
  connection: Connection,
  token: CancellationToken,
): Promise<RunTestsResult> {
  const signal = signalOf(token);
  const ran: GroupResult[] = [];
  for (const { uri, key, names } of selections) {
    if (token.isCancellationRequested) break;
    const results: TestReport[] = [];
    const flush = (): void => {
      const params: TestResultsParams = { run, uri, key, results: results.splice(0) };
      if (params.results.length > 0) void connection.sendNotification(TEST_RESULTS, params);
    };
    const result = await index.run(pathOf(uri) ?? '', key, {
      update,
      coverage,
      only: names && new Set(names),
      signal,
      onResult(one, group) {
        if (results.push(testReport(group, one)) === 1) setTimeout(flush, GATHER_MS);
      },
    });
    flush();
    if (result) ran.push(result);
  }
  return { notes: ran.flatMap(notesOf), coverage: coverage ? coverageReports(ran) : [] };
}
