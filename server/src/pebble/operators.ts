import { Double, isNumeric, kindOf, toNumber, type Numeric, type Value } from '../data/value';
import type { KestraVersion } from './ast';
import { collectionKind, javaCollection, javaList } from './collections';
import { PebbleError } from './errors';
import { character, Float, javaClass, javaEquals, javaString, javaTrim, widened } from './java';

const MAX_RANGE = 1_000_000;

interface Operator {
  /** Pebble wraps any failure of the operands in "Could not perform…", which `??` does not catch. */
  readonly action?: string;
  readonly apply: (left: Value, right: Value, version: KestraVersion) => Value;
}

/** The binary operators that evaluate both sides. */
export const OPERATORS: Readonly<Record<string, Operator>> = {
  '==': { action: 'equals comparison', apply: areEqual },
  equals: { action: 'equals comparison', apply: areEqual },
  '!=': { action: 'not equals comparison', apply: (left, right) => !areEqual(left, right) },
  '>': comparison('greater than', (a, b) => a > b),
  '>=': comparison('greater than or equals', (a, b) => a >= b),
  '<': comparison('less than', (a, b) => a < b),
  '<=': comparison('less than or equals', (a, b) => a <= b),
  '+': { action: 'addition', apply: add },
  '-': { action: 'subtraction', apply: subtract },
  '*': { action: 'multiplication', apply: multiply },
  '/': {
    action: 'division',
    apply: (left, right) =>
      calculate(
        left,
        right,
        (a, b) => a / b,
        (a, b) => a / divisor(b),
      ),
  },
  '%': {
    action: 'greater modulus',
    apply: (left, right) =>
      calculate(
        left,
        right,
        (a, b) => a % b,
        (a, b) => a % divisor(b),
      ),
  },
  '~': { apply: (left, right) => concatenate([left, right]) },
  '..': { apply: (left, right) => range(left, right, 1n) },
  contains: { apply: contains },
  isIn: { apply: isIn },
};

/** Truth inside Pebble, in `if`, `not`, `and`, `or` and `? :`. Null, lists and maps have none. */
export function truthOf(value: Value): boolean {
  if (typeof value === 'boolean') return value;
  if (typeof value === 'string') return value !== '';
  if (isNumeric(value)) return Boolean(toNumber(value));
  throw new PebbleError(
    `Unsupported value type ${javaClass(value)}. Expected Boolean, String, Number in "if" statement`,
  );
}

/** Truth of a rendered condition, in `If`, `Fail` and `runIf`. So `[false]` and `null` are true. */
export function isTruthyText(rendered: string): boolean {
  return !['false', '0', '-0', ''].includes(javaTrim(rendered));
}

export function isEmpty(value: Value): boolean {
  if (typeof value === 'string') return javaTrim(value) === '';
  return value === null || javaCollection(value)?.length === 0 || (value instanceof Map && value.size === 0);
}

export function concatenate(values: readonly Value[]): string {
  return values.map((value) => (value === null ? '' : javaString(value))).join('');
}

export function multiply(left: Value, right: Value): Numeric {
  return calculate(
    left,
    right,
    (a, b) => a * b,
    (a, b) => a * b,
  );
}

export function range(from: Value, to: Value, increment: Value): Value[] {
  if (typeof from === 'string' && typeof to === 'string' && from.length === 1 && to.length === 1) {
    const codes = range(from.charCodeAt(0), to.charCodeAt(0), increment);
    return codes.map((code) => character(String.fromCharCode(Number(code))));
  }
  if (!isNumeric(from) || !isNumeric(to) || !isNumeric(increment)) {
    throw new PebbleError('Arguments of range function must be of type Number or String with a length of 1');
  }
  const [start, end, step] = [from, to, increment].map((value) => Math.trunc(toNumber(value))) as [
    number,
    number,
    number,
  ];
  if (step === 0) throw new PebbleError('The increment of the range function must be different than 0');
  const length = Math.max(0, Math.floor((end - start) / step) + 1);
  if (length > MAX_RANGE) throw new PebbleError(`The range function cannot produce more than ${MAX_RANGE} elements`);
  return Array.from({ length }, (_, index) => BigInt(start + index * step));
}

function areEqual(left: Value, right: Value): boolean {
  return isNumeric(left) && isNumeric(right) ? widened(left) === widened(right) : javaEquals(left, right);
}

function comparison(name: string, holds: <T>(a: T, b: T) => boolean): Operator {
  return {
    action: `${name} comparison`,
    apply: (left, right, version) => {
      if (left === null || right === null) return false;
      if (isNumeric(left) && isNumeric(right)) return holds(widened(left), widened(right));
      if (version === '2.0' && typeof left === 'string' && typeof right === 'string') return holds(left, right);
      throw new PebbleError(`${kindOf(left)} and ${kindOf(right)} cannot be compared`);
    },
  };
}

function add(left: Value, right: Value): Value {
  if (typeof left === 'string' || typeof right === 'string') return javaString(left) + javaString(right);
  const list = javaList(left);
  if (list) return [...list, ...(javaCollection(right) ?? [right])];
  return calculate(
    left,
    right,
    (a, b) => a + b,
    (a, b) => a + b,
  );
}

function subtract(left: Value, right: Value): Value {
  const list = javaList(left);
  if (!list)
    return calculate(
      left,
      right,
      (a, b) => a - b,
      (a, b) => a - b,
    );
  const removed = javaCollection(right);
  if (removed) return list.filter((item) => !removed.some((other) => javaEquals(item, other)));
  const found = list.findIndex((item) => javaEquals(item, right));
  return list.filter((_, index) => index !== found);
}

function calculate(
  left: Value,
  right: Value,
  onDoubles: (a: number, b: number) => number,
  onIntegers: (a: bigint, b: bigint) => bigint,
): Numeric {
  const [a, b] = [operand(left), operand(right)];
  if (a instanceof Double || b instanceof Double) {
    if (javaClass(a) === 'Double' || javaClass(b) === 'Double') return new Double(onDoubles(widened(a), widened(b)));
    return new Float(onDoubles(Math.fround(toNumber(a)), Math.fround(toNumber(b))));
  }
  // Two Integers overflow at 32 bits, although the result is a Long.
  return BigInt.asIntN(typeof a === 'number' && typeof b === 'number' ? 32 : 64, onIntegers(BigInt(a), BigInt(b)));
}

function operand(value: Value): Numeric {
  if (isNumeric(value)) return value;
  if (typeof value === 'string') {
    if (/^[-+]?\d+$/.test(value)) return BigInt(value);
    if (/[.eE]/.test(value) && !Number.isNaN(Number(value))) return new Double(Number(value));
  }
  throw new PebbleError(`${typeof value === 'string' ? JSON.stringify(value) : kindOf(value)} is not a number`);
}

function divisor(value: bigint): bigint {
  if (value === 0n) throw new PebbleError('division by zero');
  return value;
}

function contains(container: Value, item: Value): boolean {
  if (container === null) return false;
  if (typeof container === 'string') return container.includes(javaString(item));
  if (container instanceof Map) return typeof item === 'string' && container.has(item);
  if (!Array.isArray(container)) {
    throw new PebbleError(
      `Contains operator can only be used on Collections, Maps and arrays. Actual type was: java.lang.${javaClass(container)}`,
    );
  }
  const all = collectionKind(container) === 'array' ? undefined : javaCollection(item);
  return (all ?? [item]).every((wanted) => container.some((held) => javaEquals(held, wanted)));
}

function isIn(item: Value, container: Value): boolean {
  const members = container instanceof Map ? [...container].flat() : (javaCollection(container) ?? []);
  if (item === null) return false;
  if (Array.isArray(container) && container.includes(null))
    throw new PebbleError('`isIn` fails on a list that holds null');
  return members.some((member) => javaString(member) === javaString(item));
}
