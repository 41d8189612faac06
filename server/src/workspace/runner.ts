import { Worker } from 'node:worker_threads';
import type { RunResult } from '../features/flowRun';
import type { StepReport } from '../flow/run/report';
import type { RunRequest, WorkerMessage } from './runMessages';

const MEMORY_LIMIT_MB = 1024;
/** A run that is no longer wanted gets this long to end by itself, which is cheaper than a new worker. */
const GRACE_MS = 150;

/** Runs flows in workers, and stops those that take too long. */
export class Runner {
  private idle: Worker | undefined;

  /** Starts a worker before it is needed. */
  warmUp(): void {
    this.idle ??= this.spawn();
  }

  /** A run that is aborted and has to be stopped gives what it has so far. */
  run(request: RunRequest, timeLimitSeconds: number, signal?: AbortSignal): Promise<RunResult> {
    const worker = this.idle ?? this.spawn();
    this.idle = undefined;
    const steps: StepReport[] = [];
    const running = new Set<StepReport>();
    return new Promise((resolve) => {
      let timer = setTimeout(
        () =>
          stop(
            `Stopped after ${timeLimitSeconds} s. It may never end: look for a recursion with no way out, or a slow pattern.`,
          ),
        timeLimitSeconds * 1000,
      );
      const onAbort = (): void => {
        clearTimeout(timer);
        timer = setTimeout(() => stop('Stopped.'), GRACE_MS);
      };
      const onError = (error: NodeJS.ErrnoException): void =>
        stop(
          error.code === 'ERR_WORKER_OUT_OF_MEMORY'
            ? `Stopped: it needs more than ${MEMORY_LIMIT_MB} MB of memory.`
            : `Stopped: ${error.message}.`,
        );
      const onMessage = (message: WorkerMessage): void => {
        if (message.kind !== 'step')
          return finish(
            message.kind === 'done' ? { kind: 'report', report: { ...message.outcome, steps } } : message,
            true,
          );
        const earlier = steps[message.index];
        if (earlier) running.delete(earlier);
        if (!message.hasEnded) running.add(message.step);
        steps[message.index] = message.step;
      };
      const stop = (error: string): void => {
        for (const step of running) step.state = 'FAILED';
        const stuck = [...running].at(-1);
        if (stuck) Object.assign(stuck, { error, summary: error });
        finish(
          { kind: 'report', report: { state: 'FAILED', error: stuck ? undefined : error, caveats: [], steps } },
          false,
        );
      };
      const finish = (result: RunResult, isReusable: boolean): void => {
        clearTimeout(timer);
        signal?.removeEventListener('abort', onAbort);
        worker.off('message', onMessage).off('error', onError);
        if (isReusable && !this.idle) this.idle = worker;
        else void worker.terminate();
        worker.unref();
        resolve(result);
      };
      signal?.addEventListener('abort', onAbort);
      worker.on('message', onMessage).on('error', onError);
      worker.postMessage(request);
    });
  }

  private spawn(): Worker {
    // It gets no environment variables, so nothing that it runs can read one.
    const worker = new Worker(new URL('./worker.mjs', import.meta.url), {
      env: {},
      resourceLimits: { maxOldGenerationSizeMb: MEMORY_LIMIT_MB },
    });
    worker.on('error', () => {
      if (this.idle === worker) this.idle = undefined;
    });
    worker.unref();
    return worker;
  }
}
