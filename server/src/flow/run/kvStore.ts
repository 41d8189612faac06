import type { Value, ValueMap } from '../../data/value';

/** What runs have written, by namespace and key. `until` is in milliseconds since 1970. */
export type KvEntries = Map<string, Map<string, { readonly value: Value; readonly until: number }>>;

/** The key-value store during a run. A value is `null` if the key does not exist, and `undefined` if that is not known. */
export class KvStore {
  private readonly written: KvEntries;

  constructor(
    /** What the scenario gives stands for every namespace. */
    private readonly given: ValueMap,
    private readonly now: Date,
    /** A store that outlasts the run is known in full: a key that is neither in it nor given does not exist. */
    private readonly lasting?: KvEntries,
  ) {
    this.written = lasting ?? (new Map() as KvEntries);
  }

  get(namespace: string, key: string): Value | undefined {
    const own = this.writtenAt(namespace, key);
    return own !== undefined ? own : this.lasting ? (this.given.get(key) ?? null) : this.given.get(key);
  }

  /** Also looks in the parent namespaces. */
  inherited(namespace: string, key: string): Value | undefined {
    const parts = namespace.split('.');
    const written = parts.map((_, up) => this.writtenAt(parts.slice(0, parts.length - up).join('.'), key));
    return written.find((value) => value !== undefined && value !== null) ?? this.get(namespace, key);
  }

  /** `ttl` is in milliseconds. */
  set(namespace: string, key: string, value: Value, ttl = Infinity): void {
    if (!this.written.has(namespace)) this.written.set(namespace, new Map());
    this.written.get(namespace)?.set(key, { value, until: this.now.getTime() + ttl });
  }

  /** Those that are known to exist. */
  keys(namespace: string): string[] {
    const named = new Set([...this.given.keys(), ...(this.written.get(namespace)?.keys() ?? [])]);
    return [...named].filter((key) => this.get(namespace, key) !== null).sort();
  }

  private writtenAt(namespace: string, key: string): Value | undefined {
    const entry = this.written.get(namespace)?.get(key);
    return entry && (entry.until < this.now.getTime() ? null : entry.value);
  }
}
