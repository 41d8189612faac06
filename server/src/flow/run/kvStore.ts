import type { Value, ValueMap } from '../../data/value';

/** The key-value store during a run. A value is `null` if the key does not exist, and `undefined` if that is not known. */
export class KvStore {
  private readonly written = new Map<string, ValueMap>();

  /** What the scenario gives stands for every namespace. */
  constructor(private readonly given: ValueMap) {}

  get(namespace: string, key: string): Value | undefined {
    const own = this.written.get(namespace);
    return (own?.has(key) ? own : this.given).get(key);
  }

  /** Also looks in the parent namespaces. */
  inherited(namespace: string, key: string): Value | undefined {
    const parts = namespace.split('.');
    const written = parts.map((_, up) => this.written.get(parts.slice(0, parts.length - up).join('.'))?.get(key));
    return written.find((value) => value !== undefined && value !== null) ?? this.get(namespace, key);
  }

  set(namespace: string, key: string, value: Value): void {
    this.written.set(namespace, (this.written.get(namespace) ?? new Map<string, Value>()).set(key, value));
  }

  /** Those that are known to exist. */
  keys(namespace: string): string[] {
    const named = new Set([...this.given.keys(), ...(this.written.get(namespace)?.keys() ?? [])]);
    return [...named].filter((key) => this.get(namespace, key) !== null).sort();
  }
}
