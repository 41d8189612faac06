import type { RunResult } from '../features/flowRun';
import type { StepReport } from '../flow/run/report';
import type { RunEnd, RunProgress } from './runJob';
import type { JobOutcome } from './runner';

const ENDLESS = 'It may never end: look for a recursion with no way out, or a slow pattern.';

/** Gathers the steps that a worker tells of, so that a run that is stopped gives what it has so far. */
export class RunRecorder {
  private readonly steps: StepReport[] = [];
  private readonly running = new Set<number>();

  readonly add = ({ index, step, hasEnded }: RunProgress): void => {
    this.steps[index] = step;
    if (hasEnded) this.running.delete(index);
    else this.running.add(index);
  };

  resultOf(outcome: JobOutcome<RunEnd>): RunResult {
    const { steps } = this;
    if (outcome.kind === 'done') {
      const { result } = outcome;
      return result.kind === 'ended' ? { kind: 'report', report: { ...result.outcome, steps } } : result;
    }
    const error = outcome.cause === 'time' ? `${outcome.message} ${ENDLESS}` : outcome.message;
    const running = steps.filter((_, index) => this.running.has(index));
    for (const step of running) step.state = 'FAILED';
    const stuck = running.at(-1);
    if (stuck) Object.assign(stuck, { error, summary: error });
    return { kind: 'report', report: { state: 'FAILED', error: stuck ? undefined : error, caveats: [], steps } };
  }
}
