/** Kestra's readers refuse lists and objects that are nested deeper. */
export const MAX_DEPTH = 1000;

/** A number with a fraction or an exponent. Kestra keeps `5.0` apart from `5`, and prints it so. */
export class Double {
  constructor(readonly value: number) {}
}

/**
 * A JSON value as Kestra holds it. `number` is Java's 32-bit Integer and `bigint` any wider integer; Pebble can tell
 * the two apart. Objects are maps, which keep the order of all keys and give `__proto__` no meaning.
 */
export type Value = null | boolean | string | Numeric | Value[] | ValueMap;
export type Numeric = number | bigint | Double;
export type ValueMap = Map<string, Value>;

export function isNumeric(value: Value | undefined): value is Numeric {
  return typeof value === 'number' || typeof value === 'bigint' || value instanceof Double;
}

export function toNumber(value: Numeric): number {
  return value instanceof Double ? value.value : Number(value);
}

/** The value of a number written in JSON or YAML. */
export function readNumber(text: string): Numeric {
  const value = Number(text);
  if (/[.eE]/.test(text)) return new Double(value);
  return (value | 0) === value ? value | 0 : BigInt(text);
}

/** A map of the members that are not `undefined`. */
export function mapOf(members: Readonly<Record<string, Value | undefined>>): ValueMap {
  return new Map(Object.entries(members).filter((entry): entry is [string, Value] => entry[1] !== undefined));
}

export function valueAt(root: Value | undefined, path: readonly string[]): Value | undefined {
  return path.reduce((value, key) => (value instanceof Map ? value.get(key) : undefined), root);
}

/** What is left of a value once Kestra has stored it: no member is null, at any depth. */
export function withoutNulls(value: Value): Value {
  if (!hasNullMember(value)) return value;
  if (Array.isArray(value)) return value.map(withoutNulls);
  const kept: ValueMap = new Map();
  for (const [key, member] of value as ValueMap) if (member !== null) kept.set(key, withoutNulls(member));
  return kept;
}

function hasNullMember(value: Value): boolean {
  if (Array.isArray(value)) return value.some(hasNullMember);
  if (value instanceof Map)
    for (const member of value.values()) if (member === null || hasNullMember(member)) return true;
  return false;
}

/** Maps merge at every depth; for anything else `over` wins. */
export function merged(under: ValueMap, over: ValueMap): ValueMap {
  const result = new Map(under);
  for (const [key, value] of over) {
    const below = result.get(key);
    result.set(key, below instanceof Map && value instanceof Map ? merged(below, value) : value);
  }
  return result;
}

/** The kind of a value, with its article, for messages. */
export function kindOf(value: Value): string {
  if (value === null) return 'null';
  if (isNumeric(value)) return 'a number';
  if (Array.isArray(value)) return 'a list';
  return value instanceof Map ? 'an object' : `a ${typeof value}`;
}
