import type { Shape } from '../../shape/shape';
import type { FlowState } from '../types/flowState';
import type { TypedStep } from '../types/typedStep';
import type { EndState } from '../run/report';
import type { Step } from '../run/step';

export interface TaskType {
  /** The current name. Older ones are in `typeNames.ts`. */
  readonly type: string;
  /** Kestra refuses to save a task without these. */
  readonly required: readonly string[];
  /** The shape of `outputs.<id>`. Absent if that is not known. */
  readonly outputs?: (step: TypedStep) => Shape;
  /** For a task that branches or stops the flow: the state in which the tasks after it start. */
  readonly paths?: (step: TypedStep) => FlowState;
  /** For a task without children; a worker unless it says so. Only a worker has `errorLogs()`, and the executor retries nothing. */
  readonly runsIn?: 'executor' | 'subflow';
  /** Whether it runs although the fixture mocks it, and takes its answer from the mock. */
  readonly rendersWhenMocked?: boolean;
  /**
   * It throws `StepFailure` to fail, and gives a state if it has one of its own.
   * It leaves what there is to show in `step.report`.
   */
  readonly run: (step: Step) => Promise<EndState | 'UNSIMULATED' | void>;
}
