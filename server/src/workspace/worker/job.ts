/** What a job is, and what passes between the runner and its worker. All that passes is plain data. */

/** Unwinds a job whose result is no longer wanted. */
export class Aborted extends Error {}

export interface JobContext<Progress> {
  /** Tells the caller how far the job is. What was told stays with the caller if the job is stopped. */
  progress(progress: Progress): void;
  /** Starts the time limit afresh. A job of many parts calls it after each, so that the limit is for one part. */
  renew(): void;
  /** Whether its result is no longer wanted. A job that then ends soon saves the start of a new worker. */
  isAborted(): boolean;
}

export type Job<Request, Result, Progress = never> = (
  request: Request,
  context: JobContext<Progress>,
) => Result | Promise<Result>;

export interface JobMessage {
  readonly name: string;
  readonly request: unknown;
  /** Shared memory, since a busy worker hears no message. It is 1 once the job is aborted. */
  readonly aborted: Int32Array;
}

export type WorkerMessage<Result, Progress> =
  | { readonly kind: 'progress'; readonly progress: Progress }
  | { readonly kind: 'renew' }
  | { readonly kind: 'done'; readonly result: Result; readonly heapSize: number };

/** A message for each run would take longer than a small run does. */
const RENEW_EVERY_MS = 20;

/** For a job of many small runs, to call as they move on. It throws `Aborted`, and now and then renews the time limit. */
export function heartbeatOf(context: JobContext<never>, onRenew?: () => void): () => void {
  let renewedAt = performance.now();
  return () => {
    if (context.isAborted()) throw new Aborted();
    if (performance.now() - renewedAt < RENEW_EVERY_MS) return;
    renewedAt = performance.now();
    context.renew();
    onRenew?.();
  };
}
