import type { Flow } from '../flow/flow';
import { isFailure, type Iteration, type RunReport, type StepReport } from '../flow/run/report';
import type { FixtureProblem } from '../payloads/fixture';
import type { Need } from '../pebble/errors';
import { abbreviate, number } from '../text/words';
import type { Diagnostic } from './diagnostics';
import { ownStepOf } from './steps';

export type RunResult =
  | { readonly kind: 'report'; readonly report: RunReport }
  | { readonly kind: 'broken-fixture'; readonly problem: FixtureProblem }
  /** Kestra would not load the flow. */
  | { readonly kind: 'refused'; readonly diagnostic: Diagnostic };

/** A flow in the editor, with its fixtures and what the last run gave. */
export interface FlowRun {
  readonly flow: Flow;
  readonly fixtureCount: number;
  /** The name of the current fixture. */
  readonly fixture: string | undefined;
  /** The kind of capture that it is read as. */
  readonly capture?: string;
  /** Why the `# fixtures:` comment cannot be followed. */
  readonly fixturesProblem: string | undefined;
  /** Absent while it runs, and if it is not to run. */
  readonly result: RunResult | undefined;
}

export function reportOf({ result }: FlowRun): RunReport | undefined {
  return result?.kind === 'report' ? result.report : undefined;
}

/** The runs of each of the flow's own tasks, by id. Only a task in a loop has several. */
export function runsByTask({ steps }: RunReport): Map<string, StepReport[]> {
  const runs = new Map<string, StepReport[]>();
  for (const step of steps) if (step.subflow === undefined && !runs.get(step.id)?.push(step)) runs.set(step.id, [step]);
  return runs;
}

/** The run that says most about a task: one that went wrong, else the first that was not skipped. */
export function mostTelling(runs: readonly StepReport[]): StepReport | undefined {
  return (
    runs.find(({ state, error }) => isFailure(state) || error !== undefined) ??
    runs.find(({ state }) => state === 'WARNING') ??
    runs.find(({ state }) => state !== 'SKIPPED') ??
    runs[0]
  );
}

export function stepOf(run: FlowRun, id: string): StepReport | undefined {
  const report = reportOf(run);
  return report && mostTelling(runsByTask(report).get(id) ?? []);
}

/** What an incomplete run lacks, and the step of the flow itself that lacks it. */
export function needOf({ need, steps }: RunReport): { need: Need; step: StepReport | undefined } | undefined {
  const lacking = steps.findLast((step) => step.need?.id === need?.id);
  return need && { need, step: ownStepOf(steps, lacking) };
}

/** Such as `#2 "eu"`. */
export function describeIteration({ index, key, value }: Iteration, width: number): string {
  const isData = value !== undefined && /^[[{]/.test(value);
  const item = value === undefined ? '' : isData ? abbreviate(value, width) : `"${abbreviate(value, width)}"`;
  return [`#${index}`, key === undefined ? '' : `${abbreviate(key, width)}:`, item].filter(Boolean).join(' ');
}

/** One line on what a step did. */
export function summaryOf({ summary, attempts }: StepReport): string {
  return attempts === undefined ? summary : `attempt ${attempts}: ${summary}`;
}

/** How a run ended, in a few words. */
export function verdictOf({ state, steps, error, reason }: RunReport): string {
  if (state === 'FILTERED') return `FILTERED, so no execution starts: ${reason}`;
  if (isFailure(state) || state === 'INCOMPLETE') {
    const cause =
      state === 'INCOMPLETE'
        ? steps.findLast((step) => step.state === 'UNSIMULATED' && step.error === error)
        : error === undefined
          ? causeOf(steps, state)
          : undefined;
    return cause ? `${state} at ${nameOf(cause)}` : `${state}: ${error}`;
  }
  const unsimulated = steps.filter((step) => step.state === 'UNSIMULATED');
  return unsimulated.length > 0
    ? `${state}, with ${number(runCount(unsimulated))} of ${number(runCount(steps))} steps not simulated`
    : state;
}

/** With the runs that the report leaves out. */
export function runCount(steps: readonly StepReport[]): number {
  return steps.reduce((sum, { omitted = 0 }) => sum + 1 + omitted, 0);
}

/** A parent fails because its child did, so the cause is found by going down from the first step that failed. */
function causeOf(steps: readonly StepReport[], state: RunReport['state']): StepReport | undefined {
  let cause: StepReport | undefined;
  for (const step of steps) {
    if (cause && (cause.error !== undefined || step.depth <= cause.depth)) break;
    if (step.state === state && step.depth === (cause?.depth ?? -1) + 1) cause = step;
  }
  return cause;
}

function nameOf({ id, subflow, iterations = [] }: StepReport): string {
  const rounds = iterations.map((iteration) => describeIteration(iteration, 24));
  return [subflow === undefined ? id : `${id} in ${subflow}`, ...rounds].join(', ');
}
