/** What a probe gives. It is plain data, because it crosses from the worker. */
import type { Span } from '../../text/span';

export const CHANGE_NAMES = ['removed', 'null', 'as-text', 'empty', 'one-item', 'quoted', 'long-id'] as const;
export type ChangeName = (typeof CHANGE_NAMES)[number];

export type FindingKind = 'crash' | 'silent' | 'shape';

/** What became of a damaged payload, the worst first. `unknown`: the run needs something that no fixture gives. */
export const VERDICTS = ['crash', 'silent', 'shape', 'unknown', 'tolerated', 'rejected'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** A file for the folder of fixtures. */
export interface FixtureFile {
  readonly ending: '.json' | '.jsonl' | '.case.json';
  readonly text: string;
}

export interface Damage {
  /** Such as `order.line_items[].qty`. The payload itself is `$`. */
  readonly path: string;
  readonly change: ChangeName;
}

export interface ProbeFinding extends Damage {
  readonly finding: FindingKind;
  /** The id of the task that fails or forwards, or `outputs` or `inputs` for those of the flow. */
  readonly step: string;
  readonly message: string;
  readonly span: Span;
  /** The name of the fixture that was damaged. */
  readonly fixture: string;
  /** As JSON. */
  readonly payload: string;
  /** What shows the fault again. */
  readonly file: FixtureFile;
  /** The subfolder in which that file has the fixture's event type. */
  readonly subfolder?: string;
  /** Other damage that meets the same fault. */
  readonly also: readonly Damage[];
}

export interface ProbedField {
  readonly path: string;
  /** The worst over all fixtures, for each change that fits the field. */
  readonly verdicts: Readonly<Partial<Record<ChangeName, Verdict>>>;
}

export interface ProbeReport {
  readonly findings: readonly ProbeFinding[];
  readonly fields: readonly ProbedField[];
  /** How many fixtures were damaged. */
  readonly probed: number;
  /** How many damaged payloads were run. */
  readonly trials: number;
  /** What was left out, and why, in sentences. */
  readonly omissions: readonly string[];
}

/** The name under which a finding is graded and ignored. */
export function ruleOf(kind: FindingKind): string {
  return `probe-${kind}`;
}
