import { LRUCache } from 'lru-cache';

/**
 * Remembers what was computed from a text. One keystroke changes one scalar, so the work on all the others is reused.
 * The oldest entries go once their keys hold more than `capacity` characters.
 */
export function textMemo<Result>(capacity: number): (key: string, compute: () => Result) => Result {
  const cache = new LRUCache<string, { result: Result }>({
    maxSize: capacity,
    sizeCalculation: (_, key) => key.length + 32,
  });
  return (key, compute) => {
    let entry = cache.get(key);
    if (!entry) cache.set(key, (entry = { result: compute() }));
    return entry.result;
  };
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
