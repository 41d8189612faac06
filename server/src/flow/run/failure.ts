import type { Mark } from './report';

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
    } = {},
  ) {
    super(message);
  }
}
