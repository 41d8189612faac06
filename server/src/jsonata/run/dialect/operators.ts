/** JSONata's operators as the Java engine has them. */
import { bounded } from '../../../data/size';
import { printNumber } from '../../../data/print';
import { Double } from '../../../data/value';
import { entriesOf, ExactNumber, isNumber, isObject, numericOf, plain } from '../engineValues';
import { EngineError } from './failure';
import { stringify } from './stringify';

type Operator = (left: unknown, right: unknown) => unknown;

export const OPERATORS: Readonly<Record<string, Operator>> = {
  '+': arithmetic('+', (a, b) => a + b),
  '-': arithmetic('-', (a, b) => a - b),
  '*': arithmetic('*', (a, b) => a * b),
  '/': arithmetic('/', (a, b) => a / b),
  '%': arithmetic('%', (a, b) => a % b),
  '<': comparison('<', (order) => order < 0),
  '<=': comparison('<=', (order) => order <= 0),
  '>': comparison('>', (order) => order > 0),
  '>=': comparison('>=', (order) => order >= 0),
  '=': (left, right) => left !== undefined && right !== undefined && areEqual(left, right),
  '!=': (left, right) => left !== undefined && right !== undefined && !areEqual(left, right),
  in: (left, right) =>
    left !== undefined && (Array.isArray(right) ? right.some((item) => areEqual(left, item)) : areEqual(left, right)),
  '&': (left, right) =>
    bounded((left === undefined ? '' : stringify(left)) + (right === undefined ? '' : stringify(right))),
  '..': range,
};

export function negate(value: unknown): unknown {
  if (value !== undefined && !isNumber(value)) throw new EngineError('D1002', { value });
  return value === undefined ? undefined : computed(-Number(value));
}

/** What becomes of any result of arithmetic: not-a-number is nothing, and infinity fails. */
export function computed(number: number): number | undefined {
  if (Number.isFinite(number)) return number + 0;
  if (Number.isNaN(number)) return undefined;
  throw new EngineError(`Number out of range: the result is ${number}, as after a division by zero`);
}

export function isTrue(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return typeof value !== 'function' && Boolean(value);
  if (Array.isArray(value)) return value.some(isTrue);
  return isNumber(value) ? Number(value) !== 0 : isObject(value) && Object.keys(value).length > 0;
}

/** Two numbers of one class compare exactly, and others as doubles. */
export function compare(left: string | number | ExactNumber, right: string | number | ExactNumber): number {
  if (typeof left === 'string' || typeof right === 'string') return left < right ? -1 : Number(left > right);
  const exact = left instanceof ExactNumber || right instanceof ExactNumber;
  const [a, b] = exact ? [numericOf(left), numericOf(right)] : [];
  if (typeof a === 'bigint' && typeof b === 'bigint') return a < b ? -1 : Number(a > b);
  return Math.sign(Number(left) - Number(right));
}

/**
 * The same text for two values if Java's `equals` holds. It tells `5.0` from `5`, and a null of the input from the
 * literal; the order of keys does not count.
 */
export function identityOf(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (isNumber(value)) return printNumber(numericOf(value));
  if (Array.isArray(value)) return `[${value.map(identityOf).join()}]`;
  if (!isObject(value)) return value === null || typeof value === 'boolean' ? String(value) : typeof value;
  const members = entriesOf(value).map(([key, member]) => `${JSON.stringify(key)}:${identityOf(member)}`);
  return `{${members.sort().join()}}`;
}

/** At the top, numbers compare as doubles. */
function areEqual(left: unknown, right: unknown): boolean {
  if (left === right) return true;
  if (isNumber(left) || isNumber(right)) return isNumber(left) && isNumber(right) && Number(left) === Number(right);
  if (Array.isArray(left))
    return Array.isArray(right) && left.length === right.length && identityOf(left) === identityOf(right);
  return isObject(left) && isObject(right) && identityOf(left) === identityOf(right);
}

function arithmetic(token: string, compute: (left: number, right: number) => number): Operator {
  return (left, right) => {
    if (left !== undefined && !isNumber(left)) throw new EngineError('T2001', { token, value: left });
    if (right !== undefined && !isNumber(right)) throw new EngineError('T2002', { token, value: right });
    return left === undefined || right === undefined ? undefined : computed(compute(Number(left), Number(right)));
  };
}

function comparison(token: string, holds: (order: number) => boolean): Operator {
  const isComparable = (value: unknown): value is string | number | ExactNumber | undefined =>
    value === undefined || typeof value === 'string' || isNumber(value);
  return (left, right) => {
    if (!isComparable(left) || !isComparable(right)) throw new EngineError('T2010', { token });
    if (left === undefined || right === undefined) return undefined;
    if ((typeof left === 'string') === (typeof right === 'string')) return holds(compare(left, right));
    throw new EngineError('T2009', { token, value: left.valueOf(), value2: right.valueOf() });
  };
}

function range(first: unknown, last: unknown): unknown {
  const isInteger = (end: unknown): boolean =>
    end === undefined || (isNumber(end) && !(numericOf(end) instanceof Double));
  if (!isInteger(first)) throw new EngineError('T2003', { value: first });
  if (!isInteger(last)) throw new EngineError('T2004', { value: last });
  const length = Number(last) - Number(first) + 1;
  if (length > 1e7) throw new EngineError('D2014', { value: length });
  return length > 0 ? plain(Array.from({ length }, (_, index) => Number(first) + index)) : undefined;
}
