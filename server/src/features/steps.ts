/** Steps of a run, some of which are those of subflows. */
import type { StepReport } from '../flow/run/report';

export function nameOf({ subflow, id }: StepReport): string {
  return subflow === undefined ? id : `${subflow}.${id}`;
}

/** The step itself, or for one of a subflow, the step of the flow that calls it. */
export function ownStepOf(steps: readonly StepReport[], step: StepReport | undefined): StepReport | undefined {
  return step && steps.slice(0, steps.indexOf(step) + 1).findLast(({ subflow }) => subflow === undefined);
}
