/** What Java's own classes do to values, where it shows through Pebble. */
import { printNumber } from '../data/print';
import { Double, isNumeric, toNumber, type Numeric, type Value, type ValueMap } from '../data/value';
import { collection, collectionKind, javaList } from './collections';
import { NotSimulated } from './errors';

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

/** A Java pattern, if it keeps to the syntax that means the same in JavaScript. */
export function javaRegex(pattern: string): RegExp {
  const refusal = new NotSimulated(`The Java pattern \`${pattern}\` is not simulated.`);
  if (/\\[AEGHPQRVXZahpvz]|&&/.test(pattern.replaceAll('\\\\', ''))) throw refusal;
  const [, flags = '', rest = pattern] = /^\(\?([ims]+)\)([^]*)/.exec(pattern) ?? [];
  // Java's `\s` is ASCII, and its `$` also matches before a last line break.
  const source = rest.replace(/\[(?:\\[^]|[^\]])*\]|\\[^]|\$/g, (piece) => {
    if (piece === '$') return flags.includes('m') ? piece : '(?=(?:\\r\\n?|(?<!\\r)\\n)?$)';
    if (piece === '\\s' || piece === '\\S') return `[${piece === '\\S' ? '^' : ''}\\t-\\r ]`;
    return piece.replace(/\\[^]/g, (escape) => (escape === '\\s' ? ' \\t-\\r' : escape));
  });
  try {
    return new RegExp(source, `g${flags}`);
  } catch {
    throw refusal;
  }
}

export function javaReplaceAll(text: string, pattern: string, replacement: string): string {
  const translated = replacement.replace(/\\([^])|\$\{(\w+)\}|\$0/g, (_, escaped?: string, group?: string) =>
    escaped === undefined ? (group ? `$<${group}>` : '$&') : escaped.replace('$', '$$$$'),
  );
  return text.replace(javaRegex(pattern), translated);
}

export function javaSplit(text: string, pattern: string, limit: number): Value[] {
  const parts: string[] = [];
  let start = 0;
  for (const match of text.matchAll(javaRegex(pattern))) {
    if (limit > 0 && parts.length === limit - 1) break;
    if (match.index === 0 && match[0] === '') continue;
    parts.push(text.slice(start, match.index));
    start = match.index + match[0].length;
  }
  if (parts.length === 0) return collection('array', [text]);
  parts.push(text.slice(start));
  while (limit === 0 && parts.at(-1) === '') parts.pop();
  return collection('array', parts);
}

/** `URLEncoder.encode`. */
export function formEncode(text: string): string {
  return new URLSearchParams({ '': text }).toString().slice(1);
}
