/** The functions on lists and objects. */
import {
  encodeKey,
  entriesOf,
  isFunction,
  isNumber,
  isObject,
  isPlain,
  objectOf,
  plain,
  sequence,
  unwrapped,
  type EngineObject,
  type List,
} from '../engineValues';
import { EngineError, given } from './failure';
import { arityOf, callBack, invoke, stateOf, type Builtins, type Callable, type Focus } from './native';
import { identityOf, isTrue } from './operators';
import { sort } from './sort';
import { numberText } from './stringify';

export const COLLECTION_FUNCTIONS: Builtins = {
  count: { signature: '<a:n>', takesNothing: true, apply: (items?: List) => items?.length ?? 0 },
  append: { signature: '<xx:a>', takesNothing: true, apply: append },
  reverse: { signature: '<a:a>', apply: (items: List) => (items.length <= 1 ? items : plain(items.toReversed())) },
  sort: { signature: '<af?:a>', apply: sort },
  shuffle: {
    signature: '<a:a>',
    apply(items: List) {
      const drawn = items.map((item) => ({ item, rank: stateOf(this).random() }));
      return items.length <= 1 ? items : plain(drawn.sort((a, b) => a.rank - b.rank).map(({ item }) => item));
    },
  },
  distinct: { signature: '<x:x>', apply: distinct },
  zip: {
    signature: '<a+>',
    takesNothing: true,
    apply(...lists: (List | undefined)[]) {
      const length = Math.min(...lists.map((items) => items?.length ?? 0));
      return plain(Array.from({ length }, (_, index) => plain(lists.map((items) => items?.[index]))));
    },
  },
  map: {
    signature: '<af>',
    async apply(items: List, transform: Callable) {
      return sequence(present(await resultsOf(this, transform, items.entries(), items)));
    },
  },
  filter: {
    signature: '<af>',
    async apply(items: List, test: Callable) {
      const results = await resultsOf(this, test, items.entries(), items);
      return sequence(items.filter((_, index) => isTrue(results[index])));
    },
  },
  single: {
    signature: '<af?>',
    async apply(items: List, test?: Callable) {
      const results = test && (await resultsOf(this, test, items.entries(), items));
      const found = items.filter((_, index) => !results || isTrue(results[index]));
      if (found.length !== 1) throw new EngineError(found.length === 0 ? 'D3139' : 'D3138');
      return found[0];
    },
  },
  reduce: {
    signature: '<afj?:j>',
    async apply(items: List, combine: Callable, initial: unknown) {
      const arity = arityOf(combine);
      if (arity < 2) throw new EngineError('D3050', { index: 2 });
      let result = initial === undefined ? items[0] : initial;
      for (let index = initial === undefined ? 1 : 0; index < items.length; index++)
        result = await invoke(this, combine, [result, items[index], index, items].slice(0, arity));
      return result;
    },
  },

  keys: {
    signature: '<x-:a<s>>',
    takesNothing: true,
    apply: (value: unknown) => sequence([...new Set(keysOf(value))]),
  },
  lookup: { signature: '<x-s:x>', apply: (value: unknown, key?: string) => lookUp(value, key) },
  spread: { signature: '<x-:a<o>>', apply: spread },
  merge: { signature: '<a<o>:o>', apply: (objects: EngineObject[]) => objectOf(objects.flatMap(entriesOf)) },
  each: {
    signature: '<o-f:a>',
    async apply(object: EngineObject, transform: Callable) {
      return sequence(present(await resultsOf(this, transform, entriesOf(object), object)));
    },
  },
  sift: {
    signature: '<o-f?:o>',
    async apply(object: EngineObject, test?: Callable) {
      const entries = entriesOf(object);
      const results = entries.length > 0 ? await resultsOf(this, given(test, 2), entries, object) : [];
      const kept = entries.filter((_, index) => isTrue(results[index]));
      return kept.length === 0 ? undefined : objectOf(kept);
    },
  },
  clone: { signature: '<(oa)-:o>', apply: (value: unknown) => clone(unwrapped(value)) },
};

function append(first: unknown, second: unknown): unknown {
  if (first === undefined || second === undefined) return first === undefined ? second : first;
  return ([] as unknown[]).concat(first, second);
}

/** `*` */
export function membersOf(context: unknown): List {
  const value = unwrapped(context);
  const members = isObject(value) ? entriesOf(value).map(([, member]) => member) : Array.isArray(value) ? value : [];
  // A list among them makes the result a list, which does not collapse.
  return members.some(Array.isArray) ? (members as unknown[]).flat(Infinity) : sequence([...(members as unknown[])]);
}

/** `**` */
export function descendantsOf(context: unknown): List {
  const found: unknown[] = [];
  const visit = (value: unknown): void => {
    if (Array.isArray(value)) return value.forEach(visit);
    found.push(value);
    if (isObject(value)) for (const [, member] of entriesOf(value)) visit(member);
  };
  if (context !== undefined) visit(context);
  return sequence(found);
}

/** A function gets the value, then the key and the whole, as far as it has parameters. */
async function resultsOf(
  focus: Focus,
  callable: Callable,
  entries: Iterable<[unknown, unknown]>,
  whole: unknown,
): Promise<unknown[]> {
  const results: unknown[] = [];
  for (const [key, value] of entries) {
    const arity = arityOf(callable);
    results.push(await callBack(focus, callable, arity < 2 ? [value] : arity < 3 ? [value, key] : [value, key, whole]));
  }
  return results;
}

function present(values: unknown[]): unknown[] {
  return values.filter((value) => value !== undefined);
}

function distinct(value: unknown): unknown {
  if (!Array.isArray(value) || value.length <= 1) return value;
  const firsts = new Map<string, unknown>();
  for (const item of value) {
    const identity = identityOf(item);
    if (!firsts.has(identity)) firsts.set(identity, item);
  }
  return (isPlain(value) ? plain : sequence)([...firsts.values()]);
}

function keysOf(value: unknown): string[] {
  return Array.isArray(value) ? value.flatMap(keysOf) : isObject(value) ? entriesOf(value).map(([key]) => key) : [];
}

function lookUp(value: unknown, key: string | undefined): unknown {
  if (Array.isArray(value)) return sequence(present(value.map((item) => lookUp(item, key))).flat());
  const name = key === undefined ? undefined : encodeKey(key);
  return isObject(value) && name !== undefined && Object.hasOwn(value, name) ? value[name] : undefined;
}

function spread(value: unknown): unknown {
  if (isObject(value)) return sequence(entriesOf(value).map((entry) => objectOf([entry])));
  if (!Array.isArray(value)) return value;
  const parts = present(value.map(spread));
  return parts.length === 0 ? sequence([]) : parts.flat();
}

/** Java prints the value and reads it again, so numbers keep 15 digits, and long ids become doubles. */
function clone(value: unknown): unknown {
  if (isNumber(value)) return Number(numberText(value));
  if (Array.isArray(value)) return plain(value.map(clone));
  if (isObject(value)) return objectOf(entriesOf(value).map(([key, member]) => [key, clone(member)]));
  return isFunction(value) ? '' : (value ?? undefined);
}
