/** The results of tests, for a terminal. */
import { structuredPatch } from 'diff';
import { WAY_KINDS } from '../features/testing/coverage';
import { noteOf, sumUp, type TestFailure, type TestResult } from '../features/testing/result';
import { count, number } from '../text/words';
import type { FlowCoverage } from '../workspace/testing/testCoverage';
import type { TestGroup } from '../workspace/testing/testGroups';
import type { GroupResult } from '../workspace/testing/testRun';
import { inert, paint, placeOf, shownPath } from './terminal';

/** Of a larger group, only the tests that did not pass are listed. */
const MAX_LISTED = 30;
/** Later failures of a group are shown without their diff. */
const MAX_DIFFS = 10;
const [MAX_DIFF_LINES, MAX_DIFF_WIDTH, MAX_EDITS] = [40, 240, 1000];

const MARKS = { passed: paint.green('✓'), failed: paint.red('✗'), skipped: paint.dim('○') };

export function describeGroup({ group, results, stale }: GroupResult): string {
  const rows = [`${paint.bold(inert(shownPath(group.path)))}  ${paint.dim(sumUp(results))}`];
  let failed = 0;
  for (const result of results) {
    if (result.status === 'passed' && results.length > MAX_LISTED) continue;
    rows.push(`  ${MARKS[result.status]} ${inert(result.name)}  ${paint.dim(noteOf(result))}`.trimEnd());
    if (result.status === 'failed') failed++;
    for (const failure of result.failures) {
      const diff = failed > MAX_DIFFS ? [] : diffOf(failure).map(tinted);
      const places = placesOf(group, failure).map((place) => paint.dim(`at ${place}`));
      rows.push(...[...inert(failure.message).split('\n'), ...places, ...diff].map((row) => `      ${row}`));
    }
  }
  const passed = results.filter(({ status }) => status === 'passed').length;
  if (results.length > MAX_LISTED && passed > 0) rows.push(`  ${MARKS.passed} ${number(passed)} passed`);
  const caveats = [...new Set(results.flatMap((result) => result.caveats))];
  for (const caveat of caveats.slice(0, MAX_LISTED)) rows.push(`  ${paint.yellow('note:')} ${inert(caveat)}`);
  if (caveats.length > MAX_LISTED) rows.push(`  ${count(caveats.length - MAX_LISTED, 'more note')} in --format json`);
  for (const { path, isRemoved } of stale)
    rows.push(`  ${paint.yellow(isRemoved ? 'removed:' : 'stale:')} ${inert(shownPath(path))} has no fixture.`);
  return rows.join('\n');
}

export function describeTotals(ran: readonly GroupResult[], untestedFlows: number): string {
  const results = ran.flatMap((group) => group.results);
  const stale = ran.flatMap((group) => group.stale);
  const listed = (counts: Record<string, number>): string =>
    Object.entries(counts)
      .flatMap(([words, amount]) => (amount > 0 ? `${number(amount)} ${words}` : []))
      .join(', ');
  const having = (state: TestResult['snapshot']): number => results.filter(({ snapshot }) => snapshot === state).length;
  const [differ, unchecked, left] = [
    having('differs'),
    having('none'),
    stale.filter(({ isRemoved }) => !isRemoved).length,
  ];
  const snapshots = listed({
    matched: having('matches'),
    written: having('written'),
    removed: stale.length - left,
    different: differ,
    missing: unchecked,
    stale: left,
  });
  return [
    `${count(results.length, 'test')}: ${listed(totalsOf(results)) || 'none run'}.`,
    snapshots &&
      `Snapshots: ${snapshots}.${differ + unchecked + left > 0 ? ' --update accepts the runs as they are.' : ''}`,
    untestedFlows > 0 && `${count(untestedFlows, 'flow')} without fixtures.`,
  ]
    .filter(Boolean)
    .join('\n');
}

export function totalsOf(results: readonly TestResult[]): Record<TestResult['status'], number> {
  const totals = { passed: 0, failed: 0, skipped: 0 };
  for (const { status } of results) totals[status]++;
  return totals;
}

export function describeCoverage({ path, file, ways }: FlowCoverage): string {
  const shares = WAY_KINDS.flatMap((kind) => {
    const all = ways.filter((way) => way.kind === kind);
    return all.length === 0 ? [] : `${kind} ${all.filter(({ tests }) => tests > 0).length} of ${all.length}`;
  });
  const missed = ways
    .filter(({ tests }) => tests === 0)
    .map(
      ({ span, label }) => `  ${paint.dim(placeOf(path, file.lines, span.start))}  no test in which ${inert(label)}`,
    );
  return [`${paint.bold(`Coverage of ${inert(shownPath(path))}`)}  ${shares.join(', ')}`, ...missed].join('\n');
}

/** The step in the flow, then the assertion or file. */
export function placesOf({ subject }: TestGroup, { span, place }: TestFailure): string[] {
  return [
    ...(subject && span ? [placeOf(subject.path, subject.file.lines, span.start)] : []),
    ...(place ? [inert(`${shownPath(place.path)}:${place.line + 1}:${place.column + 1}`)] : []),
  ];
}

/** What was expected has `-`, and what came has `+`. The message already shows values of one line. */
export function diffOf({ expected, actual }: TestFailure): string[] {
  if (expected === undefined || actual === undefined || !(expected + actual).includes('\n')) return [];
  const patch = structuredPatch('', '', expected, actual, '', '', { context: 3, maxEditLength: MAX_EDITS });
  if (!patch) return ['The two differ in too many lines to show.'];
  const rows = patch.hunks
    .flatMap(({ oldStart, lines }) => [`@@ line ${oldStart}`, ...lines.filter((line) => !line.startsWith('\\'))])
    .map((row) => inert(row.length > MAX_DIFF_WIDTH ? `${row.slice(0, MAX_DIFF_WIDTH)}…` : row));
  const rest = rows.length - MAX_DIFF_LINES;
  return rest > 0 ? [...rows.slice(0, MAX_DIFF_LINES), `…${count(rest, 'more line')}`] : rows;
}

function tinted(row: string): string {
  return (row.startsWith('-') ? paint.red : row.startsWith('+') ? paint.green : paint.dim)(row);
}
