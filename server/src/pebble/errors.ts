import type { Value, ValueMap } from '../data/value';
import type { Span } from '../text/span';

/** A failure that Kestra would have too. */
export class PebbleError extends Error {
  /** The innermost expression that failed. */
  span: Span | undefined;
}

/** The one kind of failure that `??`, `default` and `is defined` catch. */
export class MissingAttribute extends PebbleError {
  constructor(name: string, reason = '') {
    super(`Unable to find \`${name}\`${reason}`);
  }
}

/** A value that a scenario could supply. */
export type Need =
  | { readonly kind: 'task'; readonly id: string; readonly output?: string }
  | { readonly kind: 'input' | 'kv' | 'trigger'; readonly id: string };

/** Kestra would have a result here, but it cannot be known offline. */
export class NotSimulated extends Error {
  constructor(
    message: string,
    readonly need?: Need,
  ) {
    super(message);
  }
}

/** A map with keys that are not known in advance. `lookUp` answers for them, or throws `NotSimulated`. */
export class OpenMap extends Map<string, Value> {
  constructor(
    known: Iterable<[string, Value]>,
    /** Without a key, the whole map is asked for. */
    readonly lookUp: (key?: string) => Value | undefined,
  ) {
    super(known);
  }
}

export function memberOf(map: ValueMap, key: string): Value | undefined {
  return map instanceof OpenMap && !map.has(key) ? map.lookUp(key) : map.get(key);
}

/** Rendering is synchronous, so it is broken off to load a heavy library, and started again. */
export class LibraryNeeded extends Error {
  constructor(readonly load: () => Promise<void>) {
    super('A library has to be loaded first.');
  }
}

export function loadedOnFirstUse<Library>(load: () => Promise<Library>): () => Library {
  let library: Library | undefined;
  return () => {
    if (library) return library;
    throw new LibraryNeeded(async () => {
      library = await load();
    });
  };
}
