/** Runs a flow on one fixture, and judges what it did. */
import type { Flow } from '../../flow/flow';
import { execute } from '../../flow/run/execution';
import type { RunHost } from '../../flow/run/host';
import { isFailure, type RunReport, type StepReport } from '../../flow/run/report';
import type { World } from '../../flow/run/world';
import type { Fixture } from '../../payloads/fixture';
import { outcomeOf, type Outcome } from '../outcome';
import { ownStepOf } from '../steps';
import { Asserter } from './assertions';
import { wayKey } from './coverage';
import type { TestFailure, TestResult } from './result';
import { printSnapshot, readSnapshot, RunSnapshot } from './snapshot';

/** Where a scenario does not set them, so that a snapshot is the same on every day. */
const PINS = { now: new Date('2026-01-01T12:00:00Z'), seed: 1 };

export interface Test {
  readonly name: string;
  readonly fixture: Fixture;
  /** A case of a Kestra test suite. It follows Kestra's rules, and has no snapshot. */
  readonly isOfSuite: boolean;
  readonly snapshot?: { readonly path: string; readonly text: string };
  readonly placeOfAssertion: (index: number) => TestFailure['place'];
}

export interface TestOptions {
  /** Gives the snapshot to write, in place of a failure for one that differs. */
  readonly update?: boolean;
  readonly coverage?: boolean;
}

interface Ran {
  readonly flow: Flow;
  readonly test: Test;
  readonly world: World;
  readonly report: RunReport;
  readonly outcome: Outcome;
}

type Judgement = Pick<TestResult, 'failures' | 'snapshot' | 'accepted'>;

export async function runTest(flow: Flow, test: Test, host: RunHost, options: TestOptions): Promise<TestResult> {
  const began = performance.now();
  const reached = options.coverage ? new Set<string>() : undefined;
  const onReach = reached && ((offset: number, way: string): void => void reached.add(wayKey(offset, way)));
  const { report, world } = await execute(flow, test.fixture, {
    host,
    pins: PINS,
    isQuick: true,
    isThorough: true,
    onReach,
  });
  const ran = { flow, test, world, report, outcome: outcomeOf(flow, report) };
  const { failures, snapshot, accepted } = await judge(ran, options.update === true);
  return {
    name: test.name,
    status: failures.length > 0 ? 'failed' : 'passed',
    outcome: ran.outcome.kind,
    failures,
    caveats: caveatsOf(ran, accepted !== undefined),
    snapshot,
    accepted,
    reached: reached && [...reached],
    milliseconds: performance.now() - began,
  };
}

async function judge(ran: Ran, update: boolean): Promise<Judgement> {
  const { flow, test, report, outcome } = ran;
  if (outcome.kind === 'incomplete') {
    const hint = report.need?.kind === 'task' ? ` Mock \`${report.need.id}\` under \`tasks\`.` : '';
    return {
      failures: [
        { kind: 'error', message: `The run is incomplete. ${outcome.reason}${hint}`, ...at(ran, outcome.step) },
      ],
    };
  }
  const { assertions } = test.fixture.scenario;
  const asserter = assertions.length > 0 ? new Asserter(ran.world, report.steps, !test.isOfSuite) : undefined;
  const failures: TestFailure[] = [];
  // Kestra 1.3 has no `expectedState`, and 2.0 has a default for it.
  const { expectedState = test.isOfSuite && flow.version === '2.0' ? 'SUCCESS' : undefined } = test.fixture.scenario;
  if (expectedState !== undefined && expectedState !== report.state) {
    const message = `Expected the state ${expectedState}, but it is ${report.state}${outcome.reason ? `: ${outcome.reason}` : '.'}`;
    failures.push({ kind: 'state', message, ...at(ran, outcome.step) });
  }
  for (const [index, assertion] of assertions.entries()) {
    for (const failure of (await asserter?.failuresOf(assertion)) ?? [])
      failures.push({ ...failure, span: spanOf(flow, failure.step), place: test.placeOfAssertion(index) });
  }
  if (test.isOfSuite) return { failures };

  if (test.snapshot || (update && failures.length === 0)) return compare(ran, failures, update);
  const isForeseen = expectedState !== undefined || assertions.some((one) => asserter?.readsState(one));
  // A scenario that makes a step fail, and asserts what follows, means it to.
  const isStaged = ({ id }: StepReport): boolean => assertions.length > 0 && test.fixture.scenario.tasks.has(id);
  const crash = outcome.crashes.find((step) => !isStaged(step));
  if (!isForeseen && (crash || (outcome.kind === 'failed' && !outcome.step)))
    failures.unshift({ kind: 'run', message: failureOf(ran, crash), ...at(ran, crash) });
  return { failures, snapshot: 'none' };
}

/** A run that goes against its own scenario is never accepted. */
function compare({ flow, test, report, outcome }: Ran, failures: TestFailure[], update: boolean): Judgement {
  const actual = new RunSnapshot(report, outcome);
  const accepted = { failures, snapshot: 'written', accepted: actual.text } as const;
  if (!test.snapshot) return accepted;
  const { path, text } = test.snapshot;
  if (text === actual.text) return { failures, snapshot: 'matches' };
  const stored = readSnapshot(text);
  // A formatter or git may have changed its layout.
  const expected = stored.kind === 'snapshot' ? printSnapshot(stored.value) : text;
  if (expected === actual.text) return { failures, snapshot: 'matches' };
  if (update && failures.length === 0 && stored.kind !== 'newer') return accepted;
  const place = { path, line: 0, column: 0 };
  if (stored.kind === 'snapshot') {
    const { step, words } = actual.differenceFrom(stored.value);
    const message = `The run differs from its snapshot: ${words}.`;
    failures.push({ kind: 'snapshot', message, step, span: spanOf(flow, step), place, expected, actual: actual.text });
  } else {
    const remedy = stored.kind === 'newer' ? 'Upgrade JSONata Flows.' : 'Mend it, or accept the run.';
    failures.push({ kind: 'error', message: `The snapshot cannot be read: ${stored.cause}. ${remedy}`, place });
  }
  return { failures, snapshot: 'differs' };
}

function failureOf({ outcome }: Ran, step: StepReport | undefined): string {
  return step ? `\`${step.id}\` fails: ${step.summary}` : (outcome.reason ?? 'The run fails.');
}

/** Where a step failed. One in a subflow is shown at the task that calls it. */
function at({ flow, report }: Ran, step: StepReport | undefined): Pick<TestFailure, 'step' | 'span'> {
  const own = ownStepOf(report.steps, step);
  return { step: own?.id, span: (own ?? report).mark?.span ?? spanOf(flow, own?.id) };
}

function spanOf(flow: Flow, id: string | undefined): TestFailure['span'] {
  const label = id === undefined ? undefined : flow.task(id)?.label;
  return label && { start: label.start, end: label.end };
}

function caveatsOf(ran: Ran, isAccepted: boolean): string[] {
  const { test, report, outcome } = ran;
  const caveats = new Set(report.caveats);
  const { tasks, expectedState } = test.fixture.scenario;
  for (const { id, state, error, summary, request, omitted, caveats: own } of report.steps) {
    for (const caveat of own) caveats.add(`\`${id}\`: ${caveat}`);
    if (state === 'UNSIMULATED' && error === undefined && summary !== '') caveats.add(`\`${id}\`: ${summary}.`);
    if (omitted) caveats.add(`\`${id}\` runs too often for a test to see each of its runs.`);
    if (test.isOfSuite && request && !tasks.has(id))
      caveats.add(`\`${id}\` is not mocked. Kestra would send its request, and here it gets 200.`);
  }
  if (
    isAccepted &&
    expectedState === undefined &&
    isFailure(report.state) &&
    (outcome.kind === 'failed' || outcome.crashes[0])
  )
    caveats.add(`The snapshot of ${test.name} accepts a failure. ${failureOf(ran, outcome.crashes[0])}`);
  return [...caveats];
}
