import { printNumber } from '../../data/print';
import { Double, toNumber, type Numeric, type Value, type ValueMap } from '../../data/value';

/**
 * A number from the input that a JavaScript number cannot stand for: an id above 2^53, or `5.0`. Kestra's engine
 * copies those unchanged, so they travel through ours in a box, which is opened wherever a number is computed with.
 */
export class ExactNumber {
  readonly #value: Numeric;

  constructor(value: Numeric) {
    this.#value = value;
  }

  get value(): Numeric {
    return this.#value;
  }

  valueOf(): number {
    return toNumber(this.#value);
  }

  toJSON(): number {
    return this.valueOf();
  }

  toString(): string {
    return typeof this.#value === 'bigint' ? printNumber(this.#value) : String(this.valueOf());
  }
}

/** What `jsonata` marks its arrays with. */
interface Sequence extends Array<unknown> {
  sequence?: boolean;
  keepSingleton?: boolean;
  tupleStream?: boolean;
  outerWrapper?: boolean;
}

/** Converts between our values and the engine's, for one evaluation. */
export class EngineValues {
  hasExactNumbers = false;
  private readonly originals = new WeakMap<object, Value>();
  private readonly unboxed = new WeakMap<object, unknown>();

  /** A transform changes objects in place, so with one, what an object was converted to earlier may no longer hold. */
  constructor(private readonly objectsChange: boolean) {}

  toEngine(value: Value): unknown {
    if (value === null || (typeof value !== 'object' && typeof value !== 'bigint')) return value;
    if (typeof value === 'bigint' || value instanceof Double) {
      const number = toNumber(value);
      if (typeof value === 'bigint' ? Number.isSafeInteger(number) : !isWhole(number)) return number;
      this.hasExactNumbers = true;
      return new ExactNumber(value);
    }
    const converted = Array.isArray(value)
      ? value.map((item) => this.toEngine(item))
      : objectOf(value, (member) => this.toEngine(member));
    this.originals.set(converted, value);
    return converted;
  }

  /** `undefined` stays so at the top; the engine's own printing decides the rest. */
  fromEngine(value: unknown): Value | undefined {
    if (typeof value === 'number')
      return isWhole(value) ? ((value | 0) === value ? value | 0 : BigInt(value)) : new Double(value);
    if (value instanceof ExactNumber) return value.value;
    if (isFunction(value)) return '';
    if (typeof value !== 'object' || value === null) return value as Value | undefined;
    // The engine adds an element to an empty array that is the context of a constructor.
    const original = Array.isArray(value) && value.length === 1 ? undefined : this.originals.get(value);
    if (original !== undefined) return original;
    if (Array.isArray(value)) return value.map((item) => this.fromEngine(item) ?? null);
    const members: ValueMap = new Map();
    for (const key of Object.keys(value))
      members.set(key, this.fromEngine((value as Record<string, unknown>)[key]) ?? null);
    if (!this.objectsChange) this.originals.set(value, members);
    return members;
  }

  /** The same value with plain numbers. It is the same object if there is no box in it, and for each call. */
  readonly unbox = (value: unknown): unknown => {
    if (typeof value !== 'object' || value === null || isFunction(value)) return value;
    if (value instanceof ExactNumber) return value.valueOf();
    let plain = this.unboxed.get(value);
    if (plain === undefined) this.unboxed.set(value, (plain = replaceBoxes(value, this.unbox)));
    return plain;
  };
}

/** A copy of a list or object with each member changed, or the same one if none changes. */
export function replaceBoxes(container: object, change: (member: unknown) => unknown): object {
  const entries = Object.entries(container);
  const copy = Array.isArray(container) ? [] : (Object.create(null) as object);
  Object.assign(copy, objectOf(entries, change));
  return entries.every(([key, member]) => (copy as Record<string, unknown>)[key] === member) ? container : copy;
}

/** A result as the engine hands it on: a sequence of one is that item, and one of none is nothing. */
export function collapsed(result: unknown, keepsArray: boolean): unknown {
  if (!Array.isArray(result)) return result;
  const { sequence, keepSingleton, tupleStream } = result as Sequence;
  const items = tupleStream ? result.map((tuple: Record<string, unknown>) => tuple['@']) : (result as unknown[]);
  if (!sequence || items.length > 1) return items;
  return items.length === 1 && (keepsArray || keepSingleton) ? items : items[0];
}

export function isFunction(value: unknown): boolean {
  const marks = value as { _jsonata_function?: unknown; _jsonata_lambda?: unknown } | null | undefined;
  return typeof value === 'function' || marks?._jsonata_function === true || marks?._jsonata_lambda === true;
}

/** Kestra's engine makes a Long of a computed number that fits one. */
function isWhole(number: number): boolean {
  return Number.isInteger(number) && Math.abs(number) < 2 ** 63;
}

function objectOf<Member>(entries: Iterable<[string, Member]>, change: (member: Member) => unknown): object {
  const object = Object.create(null) as Record<string, unknown>;
  for (const [key, member] of entries) object[key] = change(member);
  return object;
}
