/** What a run gives. It is plain data with JSON as text, because it crosses from the worker. */
import type { Need } from '../../pebble/errors';
import type { Span } from '../../text/span';
import type { RecordsReport } from './records';

/** The states in which Kestra ends an execution. */
export const END_STATES = ['SUCCESS', 'WARNING', 'FAILED', 'KILLED', 'CANCELLED'] as const;
export type EndState = (typeof END_STATES)[number];
export type StepState = EndState | 'SKIPPED' | 'UNSIMULATED';
/** `FILTERED`: the trigger turned the event away, so there is no execution. */
export type RunState = EndState | 'INCOMPLETE' | 'FILTERED';

export function isFailure(state: RunState | StepState): state is 'FAILED' | 'KILLED' | 'CANCELLED' {
  return state === 'FAILED' || state === 'KILLED' || state === 'CANCELLED';
}

/** The state of a list of tasks. */
export function worstOf(states: readonly (StepState | undefined)[]): EndState {
  return (['KILLED', 'FAILED', 'WARNING'] as const).find((state) => states.includes(state)) ?? 'SUCCESS';
}

/** Whether the tasks after one that ended so do not start. */
export function stops(state: StepState | undefined): boolean {
  return state === 'FAILED' || state === 'KILLED';
}

/** One round of a loop. */
export interface Iteration {
  /** The id of the loop's task. */
  readonly loop: string;
  /** From 0. */
  readonly index: number;
  /** The item, which may be cut short. `LoopUntil` has none. */
  readonly value?: string;
  readonly key?: string;
}

export interface HttpRequest {
  readonly method: string;
  readonly uri: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: string;
}

/** The values that a piece of the flow had. */
export interface Observation {
  readonly span: Span;
  readonly count: number;
  /** The first few, as JSON that may be cut short. `null` is JSONata's "nothing". */
  readonly samples: readonly (string | null)[];
  /** Whether they are text that Pebble printed, rather than JSON. */
  readonly isPrinted?: boolean;
}

/** The value of a binding or an output key, for the line that it starts on. */
export interface InlineValue {
  readonly offset: number;
  readonly name: string;
  readonly text: string;
}

/** The place in the flow at which a step failed. */
export interface Mark {
  readonly span: Span;
  readonly message: string;
  /** Whether the flow's author raised it on purpose. */
  readonly isDeliberate: boolean;
}

export interface StepReport {
  readonly id: string;
  readonly type: string;
  /** How many steps it runs inside. Its parent is the last step before it that is less deep. */
  readonly depth: number;
  /** The loops that it runs in, outermost first, also those of a calling flow. */
  readonly iterations?: readonly Iteration[];
  /** `namespace.id` of its flow, if that is a subflow. Such a step has no places in the text. */
  readonly subflow?: string;
  state: StepState;
  /** If it was tried more than once. The rest is about the last attempt. */
  attempts?: number;
  /** How many more runs of the task ended in this state and are left out of the report. */
  omitted?: number;
  /** One line on what happened. */
  summary: string;
  input?: string;
  outputs?: string;
  /** Which of the outputs is the step's result, if one is. */
  resultKey?: string;
  request?: HttpRequest;
  records?: RecordsReport;
  error?: string;
  /** Whether it stopped the run because that is its job: a Fail, an Assert or an Exit. */
  isRejection?: boolean;
  mark?: Mark;
  /** What a scenario has to supply for this step to run. */
  need?: Need;
  readonly logs: string[];
  readonly caveats: string[];
  readonly observations: Observation[];
  readonly inlineValues: InlineValue[];
}

export interface RunOutcome {
  readonly state: RunState;
  /** What went wrong outside any step. */
  readonly error?: string;
  /** Why the run is `FILTERED`. */
  readonly reason?: string;
  /** The place of that error or reason. */
  readonly mark?: Mark;
  readonly need?: Need;
  /** The flow's outputs. */
  readonly outputs?: string;
  readonly caveats: readonly string[];
}

export interface RunReport extends RunOutcome {
  /** The steps that started, in order. */
  readonly steps: readonly StepReport[];
}
