/** It counts garbage too. A plain run on a fixture of 60 MB comes close. */
export const MEMORY_LIMIT_MB = 1536;
/** From 2 GB on, V8 lets much more garbage gather. */
export const HEAP_LIMIT_MB = 2000;
const INTERVAL_MS = 20;

let watches = 0;

/**
 * Tells when a job has taken too much memory, on top of the bytes that its worker `held` before. Gives what ends the watch.
 *
 * A worker's own heap limit will not do. It leaves out jq's memory, and one large allocation near it aborts the whole
 * process. So that limit is set higher, and the growth of the process is watched from outside.
 */
export function watchMemory(held: number, onExcess: () => void): () => void {
  const base = process.memoryUsage.rss() - held;
  const timer = setInterval(() => {
    // Jobs that run side by side share the process.
    if (process.memoryUsage.rss() - base > watches * MEMORY_LIMIT_MB * 2 ** 20) onExcess();
  }, INTERVAL_MS);
  watches++;
  return () => {
    clearInterval(timer);
    watches--;
  };
}
