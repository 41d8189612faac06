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
