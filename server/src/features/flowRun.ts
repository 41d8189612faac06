import type { Flow } from '../flow/flow';
import type { RunReport, StepReport } from '../flow/run/report';
import type { FixtureProblem } from '../payloads/fixture';
import type { Need } from '../pebble/errors';
import type { Diagnostic } from './diagnostics';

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
  /** Why the `# fixtures:` comment cannot be followed. */
  readonly fixturesProblem: string | undefined;
  /** Absent while it runs, and if it is not to run. */
  readonly result: RunResult | undefined;
}

export function reportOf({ result }: FlowRun): RunReport | undefined {
  return result?.kind === 'report' ? result.report : undefined;
}

export function stepOf(run: FlowRun, id: string): StepReport | undefined {
  return reportOf(run)?.steps.find((step) => step.id === id);
}

/** What an incomplete run lacks, and the step that lacks it. */
export function needOf(report: RunReport): { need: Need; step: StepReport | undefined } | undefined {
  return report.need && { need: report.need, step: report.steps.find((step) => step.need) };
}

/** How a run ended, in a few words. */
export function verdictOf({ state, steps, error }: RunReport): string {
  if (state === 'FAILED') {
    // A parent fails because its child did, so the first step with an error of its own is the cause.
    const cause = steps.find((step) => step.state === 'FAILED' && step.error !== undefined);
    return cause ? `FAILED at ${cause.id}` : `FAILED: ${error}`;
  }
  if (state === 'INCOMPLETE') return steps.length > 0 ? `INCOMPLETE at ${steps.at(-1)?.id}` : `INCOMPLETE: ${error}`;
  const unsimulated = steps.filter((step) => step.state === 'UNSIMULATED').length;
  return unsimulated > 0 ? `${state}, with ${unsimulated} of ${steps.length} steps not simulated` : state;
}
