/** The results of tests, for programs. */
import { isError, type TestFailure, type TestResult } from '../features/testing/result';
import type { FlowCoverage } from '../workspace/testing/testCoverage';
import type { TestGroup } from '../workspace/testing/testGroups';
import type { GroupResult } from '../workspace/testing/testRun';
import { inert, shownPath } from './terminal';
import { diffOf, placesOf, totalsOf } from './testText';

export function testsAsJson(ran: readonly GroupResult[], covered: readonly FlowCoverage[] | undefined): string {
  const tests = ran.flatMap(({ group, results }) =>
    results.map(({ name, status, outcome, snapshot, failures, caveats }) => ({
      file: shownPath(group.path),
      flow: group.subject?.flow.id,
      suite: group.suite && group.name,
      name,
      status,
      outcome,
      snapshot,
      failures: failures.map((failure) => failureRecord(group, failure)),
      caveats: caveats.length > 0 ? caveats : undefined,
    })),
  );
  const stale = ran
    .flatMap((group) => group.stale)
    .map(({ path, isRemoved }) => ({ file: shownPath(path), removed: isRemoved }));
  const coverage = covered?.map(({ path, file, flow, ways }) => ({
    file: shownPath(path),
    flow: flow.id,
    ways: ways.map(({ kind, task, label, span, tests: taken }) => {
      const { line, character } = file.lines.positionAt(span.start);
      return { kind, step: task, label, line: line + 1, column: character + 1, tests: taken };
    }),
  }));
  const totals = totalsOf(ran.flatMap(({ results }) => results));
  return `${JSON.stringify({ ...totals, tests, stale, coverage }, undefined, 2)}\n`;
}

function failureRecord({ subject }: TestGroup, failure: TestFailure): object {
  const { kind, message, step, span, place, expected, actual } = failure;
  const position = span && subject?.file.lines.positionAt(span.start);
  const places = [position && subject && { path: subject.path, line: position.line, column: position.character }, place]
    .filter((one) => one !== undefined)
    .map(({ path, line, column }) => ({ file: shownPath(path), line: line + 1, column: column + 1 }));
  return { kind, message, step, places, expected, actual };
}

export function testsAsJunit(ran: readonly GroupResult[]): string {
  const suites = ran.map(({ group, results, stale }) => {
    const { subject, suite, name, path } = group;
    const classname = suite || !subject ? name : `${subject.flow.namespace}.${name}`;
    const files = new Map(group.tests.map((test) => [test.name, test.path]));
    const cases = results.map((result) => {
      const about = {
        name: result.name,
        classname,
        file: shownPath(files.get(result.name) ?? path),
        time: secondsOf([result]),
      };
      return element('testcase', about, [...verdictOf(group, result), ...output(result.caveats)]);
    });
    const notes = output(stale.map((one) => `${shownPath(one.path)} has no fixture.`));
    return element('testsuite', { name: classname, file: shownPath(path), ...countsOf(results) }, [...cases, ...notes]);
  });
  const all = countsOf(ran.flatMap(({ results }) => results));
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element('testsuites', { name: 'jsonata-flows', ...all }, suites)}\n`;
}

/** A test case has one verdict, so that holds all its failures. */
function verdictOf(group: TestGroup, result: TestResult): string[] {
  const [first] = result.failures;
  if (!first) return result.status === 'skipped' ? [element('skipped', {})] : [];
  const rows = result.failures.flatMap((failure) => [
    failure.message,
    ...placesOf(group, failure).map((place) => `at ${place}`),
    ...diffOf(failure),
  ]);
  return [
    element(isError(result) ? 'error' : 'failure', { message: first.message, type: first.kind }, rows.join('\n')),
  ];
}

function output(rows: readonly string[]): string[] {
  return rows.length > 0 ? [element('system-out', {}, rows.join('\n'))] : [];
}

function countsOf(results: readonly TestResult[]): Record<string, string | number> {
  const { failed, skipped } = totalsOf(results);
  const errors = results.filter(isError).length;
  return { tests: results.length, failures: failed - errors, errors, skipped, time: secondsOf(results) };
}

function secondsOf(results: readonly TestResult[]): string {
  return (results.reduce((sum, { milliseconds }) => sum + milliseconds, 0) / 1000).toFixed(3);
}

/** `content` is text, or a list of elements. */
function element(
  name: string,
  attributes: Record<string, string | number>,
  content: string | readonly string[] = [],
): string {
  const pairs = Object.entries(attributes).map(
    ([key, value]) =>
      ` ${key}="${escaped(String(value))
        .replaceAll('"', '&quot;')
        .replace(/[\n\t]/g, (unit) => `&#${unit.charCodeAt(0)};`)}"`,
  );
  const inner = typeof content === 'string' ? escaped(content) : `\n${content.join('\n')}\n`;
  return `<${name}${pairs.join('')}${content.length === 0 ? '/>' : `>${inner}</${name}>`}`;
}

/** XML has no way to write most control characters. */
function escaped(text: string): string {
  return inert(text.toWellFormed().replace(/[\uFFFE\uFFFF]/g, '\uFFFD'))
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
}
