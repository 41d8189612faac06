/** What Java's own classes do to values, where it shows through Pebble. */
import { JavaPattern } from '../data/javaPattern';
import { RegexError, UntranslatedRegex } from '../data/javaRegex';
import { printNumber } from '../data/print';
import { Double, isNumeric, toNumber, type Numeric, type Value, type ValueMap } from '../data/value';
import { collection, collectionKind, javaList } from './collections';
import { NotSimulated, PebbleError } from './errors';

/** What `{% for %}` gives for each member of a map. */
export class MapEntry extends Map<string, Value> {
  constructor(key: string, value: Value) {
    super(Object.entries({ key, value }));
  }
}

/** What `number` makes of a short decimal. `value` is the decimal that Java prints for it. */
export class Float extends Double {
  constructor(exact: number) {
    const single = Math.fround(exact);
    const decimals = [2, 3, 4, 5, 6, 7, 8, 9].map((digits) => Number(single.toPrecision(digits)));
    super(single === 0 ? single : (decimals.find((decimal) => Math.fround(decimal) === single) ?? single));
  }
}

/** `doubleValue`, by which the Float 0.1 is not the Double 0.1. */
export function widened(number: Numeric): number {
  return number instanceof Float ? Math.fround(number.value) : toNumber(number);
}

class Character extends String {}

/**
 * Java's `char`, which prints as text and is no string to anything else. A boxed string behaves just so. It lives only
 * while a template is rendered, so `Value` does not list it.
 */
export function character(letter: string): Value {
  return new Character(letter) as string;
}

export function isCharacter(value: unknown): boolean {
  return value instanceof Character;
}

/** `String.valueOf`, which is what `~`, `join` and the text filters see. */
export function javaString(value: Value): string {
  if (isNumeric(value)) return printNumber(value);
  if (collectionKind(value) === 'array') {
    throw new NotSimulated('As text, what `split` gives is a memory address in Kestra. Use `join` or `toJson` on it.');
  }
  if (Array.isArray(value)) return `[${value.map(javaString).join(', ')}]`;
  if (value instanceof MapEntry) return [...value.values()].map(javaString).join('=');
  if (!(value instanceof Map)) return String(value);
  return `{${[...value].map(([key, member]) => `${key}=${javaString(member)}`).join(', ')}}`;
}

/** `equals`, for which an Integer, a Long and a Double are never the same. */
export function javaEquals(a: Value, b: Value | undefined): boolean {
  if (a instanceof Double) return b instanceof Double && javaClass(a) === javaClass(b) && Object.is(a.value, b.value);
  if (isCharacter(a)) return isCharacter(b) && javaString(a) === javaString(b ?? null);
  if (Array.isArray(a) && Array.isArray(b) && a.length === b.length) {
    if (javaList(a) && javaList(b)) return a.every((item, i) => javaEquals(item, b[i]));
    if (collectionKind(a) === 'set' && collectionKind(b) === 'set') return a.every((key) => b.includes(key));
  }
  if (!(a instanceof Map)) return a === b;
  return b instanceof Map && a.size === b.size && [...a].every(([key, member]) => javaEquals(member, b.get(key)));
}

export function javaClass(value: Value): string {
  if (value instanceof Double) return value instanceof Float ? 'Float' : 'Double';
  if (isCharacter(value)) return 'Character';
  if (Array.isArray(value)) return 'ArrayList';
  if (value instanceof Map) return 'LinkedHashMap';
  if (typeof value === 'bigint') return 'Long';
  if (typeof value === 'number') return 'Integer';
  return value === null ? 'null' : typeof value === 'string' ? 'String' : 'Boolean';
}

/** `String.trim`, which leaves Unicode spaces alone. */
export function javaTrim(text: string): string {
  let [start, end] = [0, text.length];
  while (start < end && text.charCodeAt(start) <= 32) start++;
  while (end > start && text.charCodeAt(end - 1) <= 32) end--;
  return text.slice(start, end);
}

/** The order in which a `HashMap` made with this capacity gives its keys back. */
export function inHashOrder(map: ValueMap, initialCapacity = 16): ValueMap {
  let capacity = 1;
  while (capacity < initialCapacity || capacity * 0.75 < map.size) capacity *= 2;
  const bucket = (key: string): number => {
    let hash = 0;
    for (let index = 0; index < key.length; index++) hash = (Math.imul(31, hash) + key.charCodeAt(index)) | 0;
    return (hash ^ (hash >>> 16)) & (capacity - 1);
  };
  return new Map([...map].sort(([a], [b]) => bucket(a) - bucket(b)));
}

/** Uses a Java pattern in a template. */
export function withPattern<Result>(source: string, use: (pattern: JavaPattern) => Result): Result {
  try {
    const pattern = JavaPattern.of(source);
    if (pattern.translation.mayLoopOnNothing) throw new UntranslatedRegex();
    return use(pattern);
  } catch (error) {
    if (error instanceof UntranslatedRegex) throw new NotSimulated(`The Java pattern \`${source}\` is not simulated.`);
    throw error instanceof RegexError ? new PebbleError(`${error.message}, with the pattern \`${source}\``) : error;
  }
}

export function javaReplaceAll(text: string, source: string, replacement: string): string {
  return withPattern(source, (pattern) => pattern.replace(text, () => replacement));
}

/** Whether the pattern matches the whole text. */
export function javaMatches(text: string, source: string): boolean {
  return withPattern(source, () => JavaPattern.of(`\\A(?:${source})\\z`).test(text));
}

export function javaSplit(text: string, source: string, limit: number): Value[] {
  const parts = withPattern(source, (pattern) => pattern.split(text, limit > 0 ? limit : Infinity));
  while (limit === 0 && text !== '' && parts.at(-1) === '') parts.pop();
  return collection('array', parts);
}

/** `URLEncoder.encode`. */
export function formEncode(text: string): string {
  return new URLSearchParams({ '': text }).toString().slice(1);
}
