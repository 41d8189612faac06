import { costJob } from './costJob';
import type { Job, JobContext } from './job';
import { probeJob } from './probeJob';
import { profileJob } from './profileJob';
import { replayJob } from './replayJob';
import { runJob } from './runJob';
import { testJob } from './testJob';

/** What a worker can do. Only the worker imports the table; `Runner.job` takes its types from it. */
export const JOBS = {
  run: runJob,
  cost: costJob,
  test: testJob,
  probe: probeJob,
  profile: profileJob,
  replay: replayJob,
} satisfies Record<string, Job<never, unknown, unknown>>;

export type JobName = keyof typeof JOBS;
export type RequestOf<Name extends JobName> = Parameters<(typeof JOBS)[Name]>[0];
export type ResultOf<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>;
export type ProgressOf<Name extends JobName> =
  Parameters<(typeof JOBS)[Name]> extends [unknown, JobContext<infer Progress>] ? Progress : never;
