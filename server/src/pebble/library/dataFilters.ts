import { printJson } from '../../data/print';
import { Double, isNumeric, toNumber, type Value } from '../../data/value';
import { collection, collectionKind, javaList } from '../collections';
import { NotSimulated, PebbleError } from '../errors';
import { character, Float, inHashOrder, isCharacter, javaClass, javaEquals, javaString } from '../java';
import { jq } from '../jq/run';
import { isEmpty } from '../operators';
import type { Builtin, Builtins, Call } from './builtin';
import { toYaml } from './yaml';

const toJson: Builtin = { takesNull: true, apply: (input) => printJson(input, { dropNulls: true }) };

export const DATA_FILTERS: Builtins = {
  jq: {
    parameters: ['expression'],
    required: 1,
    apply: (input, call) => jq(input, call.text('expression'), call.environment.now),
  },
  toJson,
  json: { ...toJson, only: '1.3', successor: 'toJson' },
  default: {
    parameters: ['default'],
    takesNull: true,
    apply: (input, call) => (isEmpty(input) ? call.value('default') : input),
  },
  first: element(0),
  last: element(-1),
  length: {
    takesNull: true,
    apply: (input) =>
      typeof input === 'string' || Array.isArray(input) ? input.length : input instanceof Map ? input.size : 0,
  },
  join: { parameters: ['separator'], apply: join },
  slice: { parameters: ['fromIndex', 'toIndex'], apply: slice },
  keys: {
    apply: (input, call) =>
      input instanceof Map
        ? collection('set', [...input.keys()])
        : collection('fixed', [...asIndexed(input, call).keys()]),
  },
  values: {
    apply: (input, call) =>
      input instanceof Map ? collection('values', [...input.values()]) : call.refuse(input, 'a map'),
  },
  flatten: {
    apply: (input, call) =>
      collection(
        'fixed',
        call.asList(input).flatMap((item) => javaList(item) ?? [item]),
      ),
  },
  reverse: { apply: (input, call) => (call.asList(input).length < 2 ? input : asChangeable(input, call).toReversed()) },
  sort: {
    apply: (input, call) =>
      sort(collectionKind(input) === 'array' ? call.asItems(input) : asChangeable(input, call), call),
  },
  rsort: { apply: (input, call) => sort(asChangeable(input, call), call).reverse() },
  distinct: { takesNull: true, apply: (input, call) => (input === null ? 'null' : distinct(call.asList(input))) },
  chunk: { parameters: ['size'], required: 1, apply: chunk },
  merge: { parameters: ['items'], takesNull: true, apply: merge },
  abs: { takesNull: true, apply: absolute },
  className: { apply: className },
  yaml: { takesNull: true, apply: (input) => (input === null ? 'null' : toYaml(input)) },
};

function asIndexed(input: Value, call: Call): Value[] {
  return collectionKind(input) === 'array' ? call.asItems(input) : call.asList(input);
}

function asChangeable(input: Value, call: Call): Value[] {
  return collectionKind(input) === 'fixed' ? call.refuse(input, 'a list to change') : call.asList(input);
}

function element(index: number): Builtin {
  return {
    apply: (input, call) => {
      if (input === '') throw new PebbleError(`\`${call.name}\` fails on an empty string`);
      return typeof input === 'string' ? character(input.at(index) ?? '') : (call.asItems(input).at(index) ?? null);
    },
  };
}

function join(input: Value, call: Call): string {
  if (Array.isArray(input)) return input.map(javaString).join(call.text('separator', ''));
  throw new PebbleError("The 'join' filter expects that the input is either a collection or an array.");
}

function slice(input: Value, call: Call): Value {
  const whole = typeof input === 'string' ? input : asIndexed(input, call);
  const from = call.integer('fromIndex', 0);
  const to = call.integer('toIndex', whole.length);
  if (from < 0) throw new PebbleError('fromIndex must be greater than 0');
  if (to > whole.length) throw new PebbleError(`toIndex must be smaller than input size: ${whole.length}`);
  if (from > to || (from === to && call.value('toIndex') !== null)) {
    throw new PebbleError('toIndex must be greater than fromIndex');
  }
  return typeof whole === 'string' ? whole.slice(from, to) : collection(collectionKind(whole), whole.slice(from, to));
}

function sort(items: readonly Value[], call: Call): Value[] {
  const key = (item: Value): string | number =>
    isNumeric(item)
      ? toNumber(item)
      : typeof item === 'boolean'
        ? Number(item)
        : isCharacter(item)
          ? javaString(item)
          : call.asText(item);
  return items.toSorted((a, b) => {
    if (javaClass(a) !== javaClass(b))
      throw new PebbleError(`${javaClass(a)} and ${javaClass(b)} cannot be sorted together`);
    return key(a) < key(b) ? -1 : Number(key(a) > key(b));
  });
}

function distinct(items: readonly Value[]): Value[] {
  return items.filter((item, index) => items.findIndex((other) => javaEquals(item, other)) === index);
}

function chunk(input: Value, call: Call): Value {
  const [items, size] = [call.asList(input), call.integer('size')];
  if (size <= 0) throw new PebbleError('`chunk` needs a size above 0');
  const starts = Array.from({ length: Math.ceil(items.length / size) }, (_, part) => part * size);
  return collection(
    'fixed',
    starts.map((start) => items.slice(start, start + size)),
  );
}

function merge(input: Value, call: Call): Value {
  const other = call.value('items');
  if (input === null && other === null) throw new PebbleError('The two arguments to be merged are null');
  if (input === null || other === null) return input ?? other;
  if (input instanceof Map && other instanceof Map) {
    return inHashOrder(new Map([...input, ...other]), input.size + other.size + 16);
  }
  if (input instanceof Map && Array.isArray(other)) {
    if (call.asList(other).some((item) => typeof item !== 'string'))
      throw new NotSimulated('A key that is no string is not simulated.');
    return inHashOrder(
      new Map([...input, ...other.map((item) => [javaString(item), item] as const)]),
      input.size + other.length + 16,
    );
  }
  if (Array.isArray(input) && other instanceof Map)
    throw new NotSimulated('Merging a map into a list is not simulated.');
  if (collectionKind(input) === 'array' && collectionKind(other) === 'array') {
    return collection('array', [...call.asItems(input), ...call.asItems(other)]);
  }
  return [...call.asList(input), ...call.asList(other)];
}

function absolute(input: Value, call: Call): Value {
  if (input instanceof Double) return new (input instanceof Float ? Float : Double)(Math.abs(input.value));
  return isNumeric(input) ? (input < 0 ? -input : input) : call.refuse(input, 'a number');
}

function className(input: Value): string {
  if (Array.isArray(input) || input instanceof Map) {
    throw new NotSimulated('The Java class of a list or a map is not simulated: it depends on what made it.');
  }
  const isHuge = typeof input === 'bigint' && BigInt.asIntN(64, input) !== input;
  return isHuge ? 'java.math.BigInteger' : `java.lang.${javaClass(input)}`;
}
