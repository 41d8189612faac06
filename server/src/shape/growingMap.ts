/**
 * A map that is never changed, and from which a larger one can be made cheaply. Each task of a flow sees the outputs of
 * those before it, so copies would take quadratic time and memory.
 *
 * It is a stack of layers, each less than half the size of the one below, which keeps the stack short.
 */
export class GrowingMap<Value> {
  static readonly EMPTY = new GrowingMap<never>(new Map<string, never>(), undefined, 0);

  private constructor(
    private readonly own: ReadonlyMap<string, Value>,
    private readonly below: GrowingMap<Value> | undefined,
    readonly size: number,
  ) {}

  get(key: string): Value | undefined {
    return this.own.get(key) ?? this.below?.get(key);
  }

  has(key: string): boolean {
    return this.get(key) !== undefined;
  }

  with<Added>(entries: Iterable<readonly [string, Added]>): GrowingMap<Value | Added> {
    const own = new Map<string, Value | Added>(entries);
    let { size } = this;
    for (const key of own.keys()) if (!this.has(key)) size++;
    return GrowingMap.stacked(own, this, size);
  }

  /** In the order in which they were first added, leaving out the first `skipped`. */
  keys(skipped = 0): string[] {
    if (skipped >= this.size) return [];
    const { own, below } = this;
    const added = [...own.keys()].filter((key) => !below?.has(key));
    return [...(below?.keys(skipped) ?? []), ...added.slice(Math.max(0, skipped - (below?.size ?? 0)))];
  }

  private static stacked<Value>(
    own: Map<string, Value>,
    below: GrowingMap<Value> | undefined,
    size: number,
  ): GrowingMap<Value> {
    if (!below || own.size * 2 < below.own.size) return new GrowingMap(own, below, size);
    const merged = new Map(below.own);
    for (const [key, value] of own) merged.set(key, value);
    return GrowingMap.stacked(merged, below.below, size);
  }
}
