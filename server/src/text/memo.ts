import { LRUCache } from 'lru-cache';

/** An entry goes when this many edits or jobs in a row have had no use for it. */
const MAX_AGE = 16;

let now = 0;
const sweepers: (() => void)[] = [];

/**
 * Remembers what was computed from a text. One keystroke changes one scalar, so the work on all the others is reused.
 * The oldest entries go once their keys hold more than `capacity` characters.
 */
export function textMemo<Result>(capacity: number): (key: string, compute: () => Result) => Result {
  const cache = new LRUCache<string, { result: Result; used: number }>({
    maxSize: capacity,
    sizeCalculation: (_, key) => key.length + 32,
  });
  sweepers.push(() => {
    for (const [key, entry] of [...cache]) if (now - entry.used > MAX_AGE) cache.delete(key);
  });
  return (key, compute) => {
    let entry = cache.get(key);
    if (!entry) cache.set(key, (entry = { result: compute(), used: now }));
    entry.used = now;
    return entry.result;
  };
}

/** Marks an edit or a job. Each keystroke leaves a version of a scalar behind, which would else stay until a memo is full. */
export function ageMemos(): void {
  if (++now % MAX_AGE === 0) for (const sweep of sweepers) sweep();
}

/** Remembers what was computed from an object, for as long as that lives. */
export function objectMemo<Key extends object, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  const known = new WeakMap<Key, Result>();
  return (key) => {
    let result = known.get(key);
    if (result === undefined) known.set(key, (result = compute(key)));
    return result;
  };
}
