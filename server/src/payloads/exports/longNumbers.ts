/** JSON for a validator that knows only doubles, but must tell long ids apart. */
import { readJson } from '../../data/readJson';
import { Double, type Value } from '../../data/value';

export const HAS_LONG_NUMBER = /(?:^|[:,[])\s*-?\d{16}/;

/** Gives each long integer a double of its own, on the right side of one that it would be rounded to. */
export class LongNumbers {
  private readonly taken: Map<number, bigint>;

  constructor(earlier?: LongNumbers) {
    this.taken = new Map(earlier?.taken);
  }

  /** Throws `JsonError`. */
  parse(text: string): unknown {
    return this.plain(readJson(text));
  }

  private plain(value: Value): unknown {
    if (typeof value === 'bigint') return this.place(value);
    if (value instanceof Double) return value.value;
    if (Array.isArray(value)) return value.map((item) => this.plain(item));
    return value instanceof Map ? Object.fromEntries([...value].map(([key, one]) => [key, this.plain(one)])) : value;
  }

  private place(integer: bigint): number {
    let double = Number(integer);
    if (Number.isSafeInteger(double) || !Number.isFinite(double)) return double;
    const step = Math.abs(double) * Number.EPSILON * (integer < (this.taken.get(double) ?? integer) ? -1 : 1);
    while ((this.taken.get(double) ?? integer) !== integer) double += step;
    this.taken.set(double, integer);
    return double;
  }
}
