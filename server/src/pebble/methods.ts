/** The methods of Java's classes that templates call most, as in `name.toUpperCase()` and `list.size`. */
import { Double, isNumeric, type Value, type ValueMap } from '../data/value';
import { collection, javaCollection, javaList } from './collections';
import { MissingAttribute, NotSimulated, PebbleError } from './errors';
import {
  character,
  javaClass,
  javaEquals,
  javaMatches,
  javaReplaceAll,
  javaSplit,
  javaString,
  javaTrim,
  MapEntry,
  widened,
} from './java';

/** By name and parameters: `s` is a string, `i` an Integer and `o` any value. */
type Methods<Self> = Readonly<Record<string, (self: Self, ...args: never[]) => Value>>;

const ANY: Methods<Value> = { 'toString()': javaString };

const STRING: Methods<string> = {
  'length()': (text) => text.length,
  'isEmpty()': (text) => text === '',
  'isBlank()': (text) => strip(text) === '',
  'toUpperCase()': (text) => text.toUpperCase(),
  'toLowerCase()': (text) => text.toLowerCase(),
  'trim()': javaTrim,
  'strip()': strip,
  'startsWith(s)': (text, start: string) => text.startsWith(start),
  'endsWith(s)': (text, end: string) => text.endsWith(end),
  'equalsIgnoreCase(s)': (text, other: string) => text.toLowerCase() === other.toLowerCase(),
  'indexOf(s)': (text, part: string) => text.indexOf(part),
  'lastIndexOf(s)': (text, part: string) => text.lastIndexOf(part),
  'concat(s)': (text, other: string) => text + other,
  'replace(ss)': (text, from: string, to: string) => text.replaceAll(from, () => to),
  'replaceAll(ss)': javaReplaceAll,
  'matches(s)': javaMatches,
  'split(s)': (text, pattern: string) => javaSplit(text, pattern, 0),
  'charAt(i)': (text, index: number) => character(substring(text, index, index + 1)),
  'substring(i)': substring,
  'substring(ii)': substring,
};

const COLLECTION: Methods<Value[]> = {
  'size()': (items) => items.length,
  'isEmpty()': (items) => items.length === 0,
};

const LIST: Methods<Value[]> = {
  ...COLLECTION,
  'get(i)': item,
  'getFirst()': (list) => item(list, 0),
  'getLast()': (list) => item(list, list.length - 1),
  'indexOf(o)': (list, wanted: Value) => list.findIndex((held) => javaEquals(held, wanted)),
  'reversed()': (list) => list.toReversed(),
};

const MAP: Methods<ValueMap> = {
  'size()': (map) => map.size,
  'isEmpty()': (map) => map.size === 0,
  'get(o)': (map, key: string) => map.get(key) ?? null,
  'getOrDefault(oo)': (map, key: string, fallback: Value) => (map.has(key) ? (map.get(key) ?? null) : fallback),
  'containsKey(o)': (map, key: string) => map.has(key),
  'containsValue(o)': (map, wanted: Value) => [...map.values()].some((held) => javaEquals(held, wanted)),
  'keySet()': (map) => collection('set', [...map.keys()]),
  'values()': (map) => collection('values', [...map.values()]),
};

const ENTRY: Methods<ValueMap> = {
  'getKey()': (entry) => entry.get('key') ?? null,
  'getValue()': (entry) => entry.get('value') ?? null,
};

const NUMBER: Methods<number | bigint | Double> = {
  'intValue()': (number) => Number(narrowed(number, 32)),
  'longValue()': (number) => narrowed(number, 64),
  'doubleValue()': (number) => new Double(widened(number)),
};

/** The other getters that Pebble finds on Java's values, where a flow most likely means a field. */
const OTHER_GETTERS = /^(?:bytes|chars|lines|class|hashCode|stream|iterator|toArray|toCharArray|strip[A-Z]\w+)$/;

export function callMethod(self: Value, name: string, args: readonly Value[]): Value {
  if (self === null) throw new MissingAttribute(name);
  const given = args.map((arg) => (typeof arg === 'string' ? '[so]' : typeof arg === 'number' ? '[io]' : 'o')).join('');
  const method = find(self, name, given);
  if (method) return method(args);
  // Pebble does not narrow a Long, which is what a number in a template is.
  if (args.some((arg) => typeof arg === 'bigint') && find(self, name, `i{${args.length}}`)) {
    throw new MissingAttribute(name, `: it takes an Integer, and a number in a template is a Long`);
  }
  throw new NotSimulated(
    `The Java method \`${name}()\` of a ${javaClass(self)} is not simulated with these arguments.`,
  );
}

/** `value.name` for a value that is no map. `undefined` if Java has no such getter. */
export function readProperty(self: Value, name: string): Value | undefined {
  if (self === null || !/^\w+$/.test(name)) return undefined;
  if (OTHER_GETTERS.test(name)) throw new NotSimulated(`The Java property \`${name}\` is not simulated.`);
  return find(self, name, '')?.([]);
}

/** Pebble ignores the case of a method's name, and tries it as a getter's too. */
function find(self: Value, name: string, parameters: string): ((args: readonly Value[]) => Value) | undefined {
  const signature = new RegExp(`^(?:get|is)?${name}\\(${parameters}\\)$`, 'i');
  const among = <Self>(methods: Methods<Self>, receiver: Self): ReturnType<typeof find> => {
    const [, method] = Object.entries(methods).find(([key]) => signature.test(key)) ?? [];
    return method && ((args) => method(receiver, ...(args as never[])));
  };
  const general = among(ANY, self);
  if (typeof self === 'string') return general ?? among(STRING, self);
  if (Array.isArray(self))
    return general ?? among(javaList(self) ? LIST : javaCollection(self) ? COLLECTION : {}, self);
  if (self instanceof Map) return general ?? among(self instanceof MapEntry ? ENTRY : MAP, self);
  return isNumeric(self) ? (general ?? among(NUMBER, self)) : general;
}

/** Java's white space leaves out the spaces that do not break. */
function strip(text: string): string {
  const letters = [...text].map((letter) => /[\S\xa0\u2007\u202f\ufeff]/.test(letter));
  return [...text].slice(letters.indexOf(true), letters.lastIndexOf(true) + 1).join('');
}

function substring(text: string, from: number, to = text.length): string {
  if (from < 0 || from > to || to > text.length)
    throw new PebbleError(`${from} to ${to} is outside a length of ${text.length}`);
  return text.slice(from, to);
}

function item(list: readonly Value[], index: number): Value {
  const found = list[index];
  if (found === undefined) throw new PebbleError(`Index ${index} is outside a length of ${list.length}`);
  return found;
}

/** A decimal stops at the largest value of the type, and a whole number wraps around. */
function narrowed(number: number | bigint | Double, bits: number): bigint {
  if (!(number instanceof Double)) return BigInt.asIntN(bits, BigInt(number));
  const limit = 2n ** BigInt(bits - 1);
  const value = widened(number);
  return value >= limit ? limit - 1n : value < -limit ? -limit : BigInt(Math.trunc(value) || 0);
}
