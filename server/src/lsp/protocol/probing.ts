import type { Range, Target } from '.';

/** Commands, through `workspace/executeCommand`. `PROBE` gives a `ProbeView`, or null if it is cancelled. */
export const PROBE = 'jsonataFlows.probe';
/** Takes a `FindingTarget`, and gives the `FileLocation` of the fixture. */
export const SAVE_FINDING = 'jsonataFlows.saveFinding';
export const CLEAR_FINDINGS = 'jsonataFlows.clearFindings';
/** The extension's own. */
export const SHOW_PROBE = 'jsonataFlows.showProbe';

/** Server to client: the findings of a file are new, have moved, or are gone. */
export const PROBED = 'jsonataFlows/probed';

export interface FindingTarget extends Target {
  readonly finding?: string;
}

export interface ProbeView {
  /** Which of the file's flows. */
  readonly flow: number;
  readonly summary: string;
  /** The table and the findings. */
  readonly text: string;
  readonly findings: readonly {
    readonly id: string;
    readonly message: string;
    /** In the flow. */
    readonly range: Range;
    /** The line of `text` at which it starts. */
    readonly line: number;
  }[];
}

export interface ProbedParams {
  readonly uri: string;
  readonly views: readonly ProbeView[];
}
