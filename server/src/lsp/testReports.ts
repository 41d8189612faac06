/** Tests and their results in the terms of the protocol. */
import { basename, dirname, relative } from 'node:path';
import type { Way } from '../features/testing/coverage';
import { isError, noteOf, sumUp, type TestFailure, type TestResult } from '../features/testing/result';
import { coverageByFlow } from '../workspace/testing/testCoverage';
import type { TestGroup } from '../workspace/testing/testGroups';
import type { ListedGroup } from '../workspace/testing/testIndex';
import type { GroupResult } from '../workspace/testing/testRun';
import { sharedEnds, toRange, uriOf } from './convert';
import type { FailureReport, FileCoverageReport, TestGroupInfo, TestReport } from './protocol/testing';

/** Making thousands takes a while, and an edit to the flow leaves them as they are. */
const uris = new WeakMap<object, string>();

export function groupInfo({ group, events }: ListedGroup): TestGroupInfo {
  const { key, name, line, suite } = group;
  const tests = group.tests.map((test) => {
    const uri = uris.get(test) ?? uriOf(test.path);
    uris.set(test, uri);
    return { name: test.name, uri, line: test.line ?? 0, event: events.get(test.name) };
  });
  return { key, name, line, isSuite: suite !== undefined, tests };
}

export function testReport(group: TestGroup, result: TestResult): TestReport {
  const { name, status, caveats, milliseconds } = result;
  const failures = result.failures.map((failure) => failureReport(group, failure));
  return {
    name,
    status: isError(result) ? 'errored' : status,
    summary: noteOf(result),
    caveats,
    failures,
    milliseconds,
  };
}

function failureReport({ subject }: TestGroup, failure: TestFailure): FailureReport {
  const { kind, message, span, place, expected, actual } = failure;
  const atStep = subject && span && { uri: uriOf(subject.path), range: toRange(subject.file.lines, span) };
  const start = { line: place?.line ?? 0, character: place?.column ?? 0 };
  const inFile = place && { uri: uriOf(place.path), range: { start, end: start } };
  const source = atStep && place && kind === 'assertion' ? ` (${basename(place.path)}, line ${place.line + 1})` : '';
  const sides = expected === undefined || actual === undefined ? {} : changedLines(expected, actual);
  return { message: message + source, location: atStep ?? inFile, ...sides, isOfSnapshot: kind === 'snapshot' };
}

/**
 * From the first line that differs to the last. VS Code opens a diff at its start, puts its buttons after its end, and
 * shows the two ends of each side at the step.
 */
function changedLines(expected: string, actual: string): Pick<FailureReport, 'expected' | 'actual'> {
  const [left, right] = [expected.split('\n'), actual.split('\n')];
  const { head, tail } = sharedEnds(left, right);
  // Lines that were only added or removed are shown after the one before them.
  const start = head + tail < Math.min(left.length, right.length) ? head : Math.max(0, head - 1);
  const cut = (lines: readonly string[]): string => lines.slice(start, lines.length - tail).join('\n');
  return { expected: cut(left), actual: cut(right) };
}

export function notesOf({ group, results, stale }: GroupResult): string[] {
  return [
    ...(results.length > 0 ? [`${group.name}: ${sumUp(results)}.`] : []),
    ...stale.map(
      ({ path, isRemoved }) =>
        `${relative(dirname(group.path), path)} has no fixture${isRemoved ? ', and was removed' : ''}.`,
    ),
  ];
}

export function coverageReports(ran: readonly GroupResult[]): FileCoverageReport[] {
  const reports = new Map<string, FileCoverageReport>();
  for (const { path, file, ways } of coverageByFlow(ran)) {
    const { uri, steps, choices } = reports.get(path) ?? { uri: uriOf(path), steps: [], choices: [] };
    const bySpan = new Map<string, [Way, ...Way[]]>();
    for (const way of ways.filter(({ kind }) => kind !== 'steps')) {
      const key = `${way.span.start} ${way.span.end}`;
      if (!bySpan.get(key)?.push(way)) bySpan.set(key, [way]);
    }
    const ownSteps = ways
      .filter(({ kind }) => kind === 'steps')
      .map(({ span, tests }) => ({ range: toRange(file.lines, span), tests }));
    const ownChoices = [...bySpan.values()].map((some) => ({
      range: toRange(file.lines, some[0].span),
      ways: some.map(({ label, tests }) => ({ label, tests })),
    }));
    reports.set(path, { uri, steps: [...steps, ...ownSteps], choices: [...choices, ...ownChoices] });
  }
  return [...reports.values()];
}
