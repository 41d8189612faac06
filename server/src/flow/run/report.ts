/** What a run gives. It is plain data with JSON as text, because it crosses from the worker. */
import type { Need } from '../../pebble/errors';
import type { Span } from '../../text/span';
import type { RecordsReport } from './records';

export type StepState = 'SUCCESS' | 'WARNING' | 'FAILED' | 'SKIPPED' | 'UNSIMULATED';
export type RunState = 'SUCCESS' | 'WARNING' | 'FAILED' | 'INCOMPLETE';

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
  state: StepState;
  /** One line on what happened. */
  summary: string;
  input?: string;
  outputs?: string;
  /** Which of the outputs is the step's result, if one is. */
  resultKey?: string;
  request?: HttpRequest;
  records?: RecordsReport;
  error?: string;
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
  readonly need?: Need;
  readonly caveats: readonly string[];
}

export interface RunReport extends RunOutcome {
  /** The steps that started, in order. */
  readonly steps: readonly StepReport[];
}
