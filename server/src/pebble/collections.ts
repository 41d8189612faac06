/** Some filters give what prints as a list, but is none to Java. So `keys | sort` fails, and nothing `isIn` a `split`. */
import type { Value } from '../data/value';

const KINDS = {
  array: 'the Java array that `split` gives',
  set: 'the Java set that `keys` gives',
  values: 'the Java collection that `values` gives',
  fixed: 'a list that Java does not let it change',
};

export type CollectionKind = keyof typeof KINDS;

const kinds = new WeakMap<readonly Value[], CollectionKind>();

export function collection(kind: CollectionKind | undefined, items: Value[]): Value[] {
  if (kind) kinds.set(items, kind);
  return items;
}

/** `undefined` for an ordinary list, and for any other value. */
export function collectionKind(value: Value | undefined): CollectionKind | undefined {
  return Array.isArray(value) ? kinds.get(value) : undefined;
}

export function describeCollection(value: Value): string | undefined {
  const kind = collectionKind(value);
  return kind && KINDS[kind];
}

/** The items, if Java counts the value as a `List`. */
export function javaList(value: Value | undefined): Value[] | undefined {
  return Array.isArray(value) && (kinds.get(value) ?? 'fixed') === 'fixed' ? value : undefined;
}

/** The items, if Java counts the value as a `Collection`. */
export function javaCollection(value: Value): Value[] | undefined {
  return Array.isArray(value) && kinds.get(value) !== 'array' ? value : undefined;
}
