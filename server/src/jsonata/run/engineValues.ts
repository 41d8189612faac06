/** How Kestra's values travel through the `jsonata` package, which knows fewer kinds of them than Java does. */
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
}

export type Num = number | ExactNumber;

/**
 * Kestra's engine has two nulls. The literal, and a null field that is read by name, are JSONata's null. Any other
 * null of the input is Java's, which is JSONata's "nothing". In a list we hold that as `undefined`. An object must
 * give null for it by name, so it lists the keys that have it under this symbol.
 */
const JAVA_NULLS = Symbol('keys with a Java null');
/** Marks a list that the Java engine has not built as a sequence or with `[…]`. */
const PLAIN = Symbol('plain list');
/** Goes before a key that JavaScript would sort as an index, or that the package would take for a mark of its own. */
const KEY_ESCAPE = '\uE001';
const RESERVED_KEYS = new Set([
  '__proto__',
  '_jsonata_function',
  '_jsonata_lambda',
  'outerWrapper',
  'tupleStream',
  'then',
]);

export interface EngineObject {
  [key: string]: unknown;
  [JAVA_NULLS]?: string[];
}

/** With what `jsonata` marks its arrays with. */
export interface List extends Array<unknown> {
  sequence?: boolean;
  keepSingleton?: boolean;
  tupleStream?: boolean;
  outerWrapper?: boolean;
  [PLAIN]?: boolean;
}

export function encodeKey(key: string): string {
  const first = key.charCodeAt(0);
  const isSpecial = (first >= 48 && first <= 57) || first === 0xe001 || RESERVED_KEYS.has(key);
  return isSpecial ? KEY_ESCAPE + key : key;
}

function decodeKey(key: string): string {
  return key.charCodeAt(0) === 0xe001 ? key.slice(1) : key;
}

/** As Java iterates over them: a null of the input is `undefined`. */
export function entriesOf(object: EngineObject): [string, unknown][] {
  const nulls = object[JAVA_NULLS];
  return Object.keys(object).map((key) => [
    decodeKey(key),
    object[key] === null && nulls?.includes(key) ? undefined : object[key],
  ]);
}

export function objectOf(entries: Iterable<readonly [string, unknown]>): EngineObject {
  const object: EngineObject = {};
  for (const [key, member] of entries) put(object, key, member);
  return object;
}

function put(object: EngineObject, name: string, member: unknown): void {
  const key = encodeKey(name);
  object[key] = member ?? null;
  if (member === undefined) (object[JAVA_NULLS] ??= []).push(key);
  else if (member === null) object[JAVA_NULLS] &&= object[JAVA_NULLS].filter((other) => other !== key);
}

/** A list that collapses to its item if it has one, and to nothing if it has none. */
export function sequence(items: List): List {
  items.sequence = true;
  return items;
}

export function plain(items: List): List {
  items[PLAIN] = true;
  return items;
}

export function isPlain(items: List): boolean {
  return items[PLAIN] === true && !items.keepSingleton;
}

/** A list for input is the one item of a wrapper. */
export function unwrapped(value: unknown): unknown {
  return Array.isArray(value) && (value as List).outerWrapper ? value[0] : value;
}

export function isFunction(value: unknown): boolean {
  const marks = value as { _jsonata_function?: unknown; _jsonata_lambda?: unknown } | null | undefined;
  return typeof value === 'function' || marks?._jsonata_function === true || marks?._jsonata_lambda === true;
}

export function isNumber(value: unknown): value is number | ExactNumber {
  return typeof value === 'number' || value instanceof ExactNumber;
}

export function isObject(value: unknown): value is EngineObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !isNumber(value) && !isFunction(value);
}

/** The number with its Java class: the engine makes an Integer or a Long of a computed number that fits one. */
export function numericOf(number: number | ExactNumber): Numeric {
  if (typeof number !== 'number') return number.value;
  if ((number | 0) === number) return number | 0;
  return isWhole(number) ? BigInt(number) : new Double(number);
}

/** Converts between our values and the engine's, for one evaluation. */
export class EngineValues {
  /** Whether a function was among the values, which JSON cannot hold. */
  hasMetFunction = false;
  private readonly emptyLists: unknown[][] = [];

  constructor(
    /** What each object was converted from or to, if it is worth remembering and no transform changes objects. */
    private originals?: WeakMap<object, Value>,
    /** The engine adds an item to an empty list that is the context of a constructor. This makes it fail there. */
    private readonly freezesEmptyLists = false,
  ) {}

  toEngine(value: Value | undefined): unknown {
    if (typeof value !== 'object' && typeof value !== 'bigint') return value;
    if (value === null) return undefined;
    if (typeof value === 'bigint' || value instanceof Double) {
      const number = toNumber(value);
      return (typeof value === 'bigint' ? Number.isSafeInteger(number) : !isWhole(number))
        ? number
        : new ExactNumber(value);
    }
    let converted: object;
    if (Array.isArray(value)) {
      const items = (converted = plain(value.map((item) => this.toEngine(item))));
      if (items.length === 0) this.emptyLists.push(items);
      if (items.length === 0) return this.freezesEmptyLists ? Object.freeze(items) : items;
    } else {
      const object: EngineObject = (converted = {});
      value.forEach((member, key) => put(object, key, this.toEngine(member)));
    }
    this.originals?.set(converted, value);
    return converted;
  }

  /** The result of the evaluation, which may have changed an empty list of the input. */
  resultOf(value: unknown): Value | undefined {
    if (this.emptyLists.some(({ length }) => length > 0)) this.originals = undefined;
    this.hasMetFunction = false;
    return this.fromEngine(value);
  }

  /** `undefined` stays so at the top, and is null further in. */
  fromEngine(value: unknown): Value | undefined {
    if (typeof value === 'string' || typeof value === 'boolean' || value === null || value === undefined) return value;
    if (isNumber(value)) return numericOf(value);
    if (isFunction(value)) {
      this.hasMetFunction = true;
      return '';
    }
    const original = this.originals?.get(value);
    if (original !== undefined) return original;
    if (Array.isArray(value)) return value.map((item) => this.fromEngine(item) ?? null);
    const members: ValueMap = new Map();
    for (const key in value) members.set(decodeKey(key), this.fromEngine((value as EngineObject)[key]) ?? null);
    if (!this.hasMetFunction) this.originals?.set(value, members);
    return members;
  }
}

/** A result as the engine hands it on: a sequence of one is that item, and one of none is nothing. */
export function collapsed(result: unknown, keepsArray: boolean): unknown {
  if (!Array.isArray(result)) return result;
  const { sequence: isSequence, keepSingleton, tupleStream } = result as List;
  const items = tupleStream ? result.map((tuple: Record<string, unknown>) => tuple['@']) : (result as unknown[]);
  if (!isSequence || items.length > 1) return items;
  return items.length === 1 && (keepsArray || keepSingleton) ? items : items[0];
}

function isWhole(number: number): boolean {
  return Number.isInteger(number) && Math.abs(number) <= 2 ** 63 && number !== 2 ** 63;
}
