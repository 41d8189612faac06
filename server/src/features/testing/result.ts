/** What a test gives. It is plain data, because it crosses from the worker. */
import type { Span } from '../../text/span';
import { number } from '../../text/words';
import { OUTCOMES, type OutcomeKind } from '../outcome';

const AS_EXPECTED = 'failed as expected';

export interface TestFailure {
  /** The flow did something else than it should: `run`, `state`, `assertion`, `snapshot`. `error`: that is not known. */
  readonly kind: 'run' | 'state' | 'assertion' | 'snapshot' | 'error';
  readonly message: string;
  /** The task that it is about, and the place in the flow. */
  readonly step?: string;
  readonly span?: Span;
  /** The place in a fixture, a test suite or a snapshot, from 0. */
  readonly place?: { readonly path: string; readonly line: number; readonly column: number };
  readonly expected?: string;
  readonly actual?: string;
}

export interface TestResult {
  readonly name: string;
  readonly status: 'passed' | 'failed' | 'skipped';
  /** Absent if the flow did not run to an end. */
  readonly outcome?: OutcomeKind;
  readonly failures: readonly TestFailure[];
  /** Where Kestra may do otherwise. */
  readonly caveats: readonly string[];
  /** Absent if no snapshot was looked for. */
  readonly snapshot?: 'none' | 'matches' | 'differs' | 'written';
  /** The text of the snapshot that is to be written. */
  readonly accepted?: string;
  /** The keys of the ways through the flow that it took, if those were counted. */
  readonly reached?: readonly string[];
  readonly milliseconds: number;
}

export type Verdict = Pick<TestResult, 'status' | 'outcome'>;

/** What became of the fixtures of a flow. */
export interface Tally {
  /** Those that were not run have none. */
  readonly verdicts: readonly Verdict[];
  readonly total: number;
  /** A newer one is on its way. */
  readonly isOutdated: boolean;
}

/** Whether it is not known what the flow does. */
export function isError({ failures }: TestResult): boolean {
  return failures[0]?.kind === 'error';
}

/** Such as "rejected, snapshot written". */
export function noteOf(result: TestResult): string {
  return [wordFor(result), result.snapshot === 'written' && 'snapshot written'].filter(Boolean).join(', ');
}

/** A run that is meant to fail must not read as a test that fails. */
function wordFor({ status, outcome }: Verdict): string | undefined {
  return outcome === 'failed' && status === 'passed' ? AS_EXPECTED : outcome;
}

/** A test that could not be run. */
export function errorResult(name: string, failure: Omit<TestFailure, 'kind'>): TestResult {
  return { name, status: 'failed', failures: [{ kind: 'error', ...failure }], caveats: [], milliseconds: 0 };
}

/** Such as "5 of 6 forwarded, 1 rejected". */
export function sumUp(results: readonly Verdict[], total = results.length): string {
  const counts = [...OUTCOMES, AS_EXPECTED].map(
    (word) => [word, results.filter((one) => wordFor(one) === word).length] as const,
  );
  const rest = counts.reduce((left, [, amount]) => left - amount, total);
  return [...counts, ['not run', rest] as const]
    .filter(([, amount]) => amount > 0)
    .map(([word, amount], index) => `${number(amount)}${index === 0 ? ` of ${number(total)}` : ''} ${word}`)
    .join(', ');
}
