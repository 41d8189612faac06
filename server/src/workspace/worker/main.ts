/** Does jobs off the main thread, where one that never ends can be stopped. */
import { getHeapStatistics } from 'node:v8';
import { parentPort } from 'node:worker_threads';
import { ageMemos } from '../../text/memo';
import type { Job, JobMessage, WorkerMessage } from './job';
import { JOBS, type JobName } from './jobs';

// What a library prints, as jq does when it aborts, is not for the user, and would garble the protocol.
console.log = console.warn = console.error = () => undefined;

function post(message: WorkerMessage<unknown, unknown>): void {
  parentPort?.postMessage(message);
}

async function perform({ name, request, aborted }: JobMessage): Promise<void> {
  ageMemos();
  const job = JOBS[name as JobName] as Job<unknown, unknown, unknown>;
  const result = await job(request, {
    progress: (progress) => post({ kind: 'progress', progress }),
    renew: () => post({ kind: 'renew' }),
    isAborted: () => Atomics.load(aborted, 0) === 1,
  });
  post({ kind: 'done', result, heapSize: getHeapStatistics().total_physical_size });
}

// An error ends the worker, and the runner reports it.
parentPort?.on('message', (message: JobMessage) => void perform(message));
