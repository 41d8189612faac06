import { costJob } from '../running/costJob';
import type { Job, JobContext } from './job';
import { probeJob } from '../probing/probeJob';
import { profileJob } from '../captures/profileJob';
import { replayJob } from '../captures/replayJob';
import { runJob } from '../running/runJob';
import { testJob } from '../testing/testJob';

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
