import { Worker } from 'node:worker_threads';
import type { JobMessage, WorkerMessage } from './job';
import type { JobName, ProgressOf, RequestOf, ResultOf } from './jobs';
import { HEAP_LIMIT_MB, MEMORY_LIMIT_MB, watchMemory } from './memoryWatch';

const OUT_OF_MEMORY = `Stopped: it needs more than ${MEMORY_LIMIT_MB} MB of memory.`;
/** JSONata makes much short-lived garbage. More room for it saves a twentieth of the time, and an editor keeps it for good. */
const YOUNG_MEMORY_MB = 24;
/** A job that is no longer wanted gets this long to end by itself, which is cheaper than a new worker. */
const GRACE_MS = 150;
/** A worker that has had no job for this long gives its memory back. */
const IDLE_MS = 20_000;

export interface JobOptions<Progress> {
  /** In seconds, from the start or from when the job last renewed it. */
  readonly timeLimit: number;
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

export interface Stopped {
  readonly kind: 'stopped';
  readonly cause: 'time' | 'memory' | 'abort' | 'fault';
  /** Such as "Stopped after 10 s." */
  readonly message: string;
}

export type JobOutcome<Result> = { readonly kind: 'done'; readonly result: Result } | Stopped;

/** Does jobs in workers, and stops those that take too long or too much memory. */
export class Runner {
  private idle: Worker | undefined;
  /** The size in bytes of the idle worker's heap. */
  private held = 0;
  private retirement: NodeJS.Timeout | undefined;

  /** `onStopped` hears of each job that is stopped although it is still wanted. */
  constructor(private readonly onStopped?: (job: JobName, outcome: Stopped) => void) {}

  /** Never rejects. A job that is aborted may still end in time to give its result. */
  job<Name extends JobName>(
    name: Name,
    request: RequestOf<Name>,
    { timeLimit, signal, onProgress }: JobOptions<ProgressOf<Name>>,
  ): Promise<JobOutcome<ResultOf<Name>>> {
    if (signal?.aborted) return Promise.resolve({ kind: 'stopped', cause: 'abort', message: 'Stopped.' });
    const worker = this.idle ?? this.spawn();
    const held = this.idle ? this.held : 0;
    this.idle = undefined;
    const aborted = new Int32Array(new SharedArrayBuffer(4));
    return new Promise((resolve) => {
      let timer = setTimeout(() => stop('time', `Stopped after ${timeLimit} s.`), timeLimit * 1000);
      const unwatch = watchMemory(held, () => stop('memory', OUT_OF_MEMORY));
      const onExit = (): void => stop('fault', 'Stopped: its worker ended.');
      const onAbort = (): void => {
        Atomics.store(aborted, 0, 1);
        clearTimeout(timer);
        timer = setTimeout(() => stop('abort', 'Stopped.'), GRACE_MS);
      };
      const onError = (error: NodeJS.ErrnoException): void =>
        error.code === 'ERR_WORKER_OUT_OF_MEMORY'
          ? stop('memory', OUT_OF_MEMORY)
          : stop('fault', `Stopped: ${error.message.replace(/\.$/, '')}.`);
      const onMessage = (message: WorkerMessage<ResultOf<Name>, ProgressOf<Name>>): void => {
        if (message.kind === 'progress') return onProgress?.(message.progress);
        if (message.kind === 'renew') return void (signal?.aborted || timer.refresh());
        detach();
        if (this.idle) void worker.terminate();
        else this.keep(worker, message.heapSize);
        worker.unref();
        resolve({ kind: 'done', result: message.result });
      };
      const stop = (cause: Stopped['cause'], message: string): void => {
        detach();
        // Once it has ended, it writes no more to the files that the caller now clears away.
        const outcome = { kind: 'stopped', cause, message } as const;
        void worker.terminate().then(() => resolve(outcome));
        if (cause !== 'abort') this.onStopped?.(name, outcome);
      };
      const detach = (): void => {
        clearTimeout(timer);
        unwatch();
        signal?.removeEventListener('abort', onAbort);
        worker.off('message', onMessage).off('error', onError).off('exit', onExit);
      };
      signal?.addEventListener('abort', onAbort);
      worker.on('message', onMessage).on('error', onError).on('exit', onExit).ref();
      worker.postMessage({ name, request, aborted } satisfies JobMessage);
    });
  }

  private keep(worker: Worker, held: number): void {
    [this.idle, this.held] = [worker, held];
    clearTimeout(this.retirement);
    this.retirement = setTimeout(() => {
      void this.idle?.terminate();
      this.idle = undefined;
    }, IDLE_MS).unref();
  }

  private spawn(): Worker {
    const worker = ahead ?? newWorker();
    ahead = undefined;
    const forget = (): void => {
      if (this.idle === worker) this.idle = undefined;
    };
    return worker.on('error', forget).on('exit', forget);
  }
}

let ahead: Worker | undefined;

/** For a command, so that its first worker loads while the rest of it does. */
export function startWorkerAhead(): void {
  const worker = newWorker();
  const forget = (): void => {
    if (ahead === worker) ahead = undefined;
  };
  ahead = worker.on('error', forget).on('exit', forget);
}

function newWorker(): Worker {
  // It gets no environment variables, so nothing that it runs can read one.
  const worker = new Worker(new URL('./worker.mjs', import.meta.url), {
    env: {},
    resourceLimits: { maxOldGenerationSizeMb: HEAP_LIMIT_MB, maxYoungGenerationSizeMb: YOUNG_MEMORY_MB },
  });
  worker.unref();
  return worker;
}
