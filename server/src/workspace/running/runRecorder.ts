import type { RunResult } from '../../features/flowRun';
import { describeRecords, nameOfRecord, type RecordsReport } from '../../flow/run/records';
import type { RunReport, StepReport } from '../../flow/run/report';
import type { RunEnd, RunProgress } from './runJob';
import type { JobOutcome } from '../worker/runner';

const ENDLESS = 'It may never end: look for a recursion with no way out, or a slow pattern.';

/** A run while one of its steps works through a batch. */
export interface Preview {
  /** The steps that have started. */
  readonly report: RunReport;
  readonly step: StepReport;
  /** The share of the batch that is done. */
  readonly progress: number;
}

interface Listeners {
  readonly onPreview?: (preview: Preview) => void;
  readonly onRead?: (path: string) => void;
}

/** Gathers the steps that a worker tells of, so that a run that is stopped gives what it has so far. */
export class RunRecorder {
  private readonly steps: StepReport[] = [];
  private readonly running = new Set<number>();

  constructor(private readonly listeners: Listeners) {}

  readonly add = (progress: RunProgress): void => {
    if (progress.kind === 'read') return this.listeners.onRead?.(progress.path);
    const { index, step, hasEnded } = progress;
    this.steps[index] = step;
    if (hasEnded) this.running.delete(index);
    else this.running.add(index);
    if (step.records?.progress === undefined) return;
    const report = { state: 'INCOMPLETE' as const, caveats: [], steps: [...this.steps] };
    this.listeners.onPreview?.({ report, step, progress: step.records.progress });
  };

  resultOf(outcome: JobOutcome<RunEnd>): RunResult {
    const { steps } = this;
    const end = outcome.kind === 'done' ? outcome.result : outcome;
    if (end.kind === 'broken-fixture') return end;
    if (end.kind === 'ended') return { kind: 'report', report: { ...end.outcome, steps } };
    const running = steps.filter((_, index) => this.running.has(index));
    const stuck = running.at(-1);
    const isCancelled = end.kind === 'aborted' || end.cause === 'abort';
    const error = isCancelled ? cancelled(stuck?.records) : stopped(end.message, end.cause, stuck?.records);
    for (const step of running) step.state = isCancelled ? 'UNSIMULATED' : 'FAILED';
    if (stuck) Object.assign(stuck, { error, summary: error });
    if (stuck?.records) stuck.records = { ...stuck.records, progress: undefined, file: undefined };
    const state = isCancelled ? 'INCOMPLETE' : 'FAILED';
    return { kind: 'report', report: { state, error: stuck && !isCancelled ? undefined : error, caveats: [], steps } };
  }
}

function cancelled(records: RecordsReport | undefined): string {
  return records ? `Cancelled after ${describeRecords(records)}.` : 'Cancelled.';
}

export function stopped(message: string, cause: string, records?: RecordsReport): string {
  const subject = records?.cursor[0] ? `${nameOfRecord(records)}: ` : '';
  return subject + (cause === 'time' ? `${message} ${ENDLESS}` : message);
}
