import type { Span } from '../../text/span';
import type { EndState, Mark } from './report';

/** A step fails as it would in Kestra. */
export class StepFailure extends Error {
  constructor(
    /** Kestra's own words. */
    message: string,
    readonly details: {
      /** What Kestra logs as a second entry. */
      readonly cause?: string;
      /** Shorter words for the line of the step. */
      readonly summary?: string;
      readonly mark?: Mark;
      /** It is the task's job to fail here. */
      readonly isRejection?: boolean;
    } = {},
  ) {
    super(message);
  }

  static at({ start, end }: Span, message: string, details: { cause?: string; summary?: string } = {}): StepFailure {
    const mark = { span: { start, end }, message: details.summary ?? message, isDeliberate: false };
    return new StepFailure(message, { ...details, mark });
  }

  get summary(): string {
    return this.details.summary ?? this.message;
  }
}

/** An `Exit` ends the execution, with every task around it. */
export class EarlyExit extends Error {
  constructor(readonly state: EndState) {
    super('The execution has ended.');
  }
}

/** The result of an action, or how it failed. */
export async function attempted<Result>(action: Promise<Result>): Promise<Result | StepFailure> {
  try {
    return await action;
  } catch (error) {
    if (error instanceof StepFailure) return error;
    throw error;
  }
}

/** Puts the words with which Kestra introduces a failure before it. */
export async function failingAs<Result>(words: string, action: Promise<Result>): Promise<Result> {
  const result = await attempted(action);
  if (!(result instanceof StepFailure)) return result;
  throw new StepFailure(words + result.message, { ...result.details, summary: result.summary });
}

/** For what a task with children renders to choose among them. */
export function resolvingState<Result>(action: Promise<Result>): Promise<Result> {
  return failingAs('Unable to resolve state from the Flowable task: ', action);
}
