/** Shapes from scratch. */
import { Double, isNumeric, toNumber, type Value } from '../data/value';
import { union } from './combine';
import { NEVER, shape, type Numbers, type Objects, type Sequence, type Shape, type Strings } from './shape';
import { NOWHERE, type Worlds } from './worlds';

export const unknownIn = (worlds: Worlds): Shape => shape({ unknown: worlds });
export const absentIn = (worlds: Worlds): Shape => shape({ absent: worlds });
export const booleanIn = (trues: Worlds, falses: Worlds = trues): Shape => shape({ true: trues, false: falses });

export function stringIn(worlds: Worlds, about: Pick<Strings, 'encodes' | 'role'> = {}): Shape {
  return shape({ string: { worlds, literals: new Map([['', worlds]]), other: worlds, ...about } });
}

export function numberIn(worlds: Worlds, least = -Infinity): Shape {
  const literals = new Map(least <= 0 ? [[0, worlds]] : []);
  return shape({ number: { worlds, literals, other: worlds, least, long: NOWHERE } });
}

export function literalIn(worlds: Worlds, value: string | number | boolean | null): Shape {
  if (value === null) return shape({ null: worlds });
  if (typeof value === 'boolean') return shape(value ? { true: worlds } : { false: worlds });
  if (typeof value === 'string')
    return shape({ string: { worlds, literals: new Map([[value, worlds]]), other: NOWHERE } });
  const long = Number.isInteger(value) && !Number.isSafeInteger(value) && Math.abs(value) < 2 ** 63 ? worlds : NOWHERE;
  const number: Numbers = { worlds, literals: new Map([[value, worlds]]), other: NOWHERE, least: Infinity, long };
  return shape({ number });
}

/** A list of any length. */
export function listIn(worlds: Worlds, item: Shape): Shape {
  return shape({ array: anyNumberOf(worlds, item) });
}

export function anyNumberOf(worlds: Worlds, item: Shape): Sequence {
  return { none: worlds, one: worlds & item.worlds, many: worlds & item.worlds, item };
}

export function objectIn(
  worlds: Worlds,
  fields: ReadonlyMap<string, Shape> | Readonly<Record<string, Shape>>,
  rest?: Shape,
  basis: Objects['basis'] = 'fixed',
): Shape {
  const map =
    fields instanceof Map
      ? (fields as ReadonlyMap<string, Shape>)
      : new Map(Object.entries(fields as Record<string, Shape>));
  return shape({
    object: { worlds, basis, keys: () => [...map.keys()], field: (key) => map.get(key), rest: rest && (() => rest) },
  });
}

/** The shape of data that is written in the flow. `ofText` can say more, or less, about a string. */
export function shapeOfValue(value: Value, worlds: Worlds, ofText?: (text: string) => Shape | undefined): Shape {
  if (isNumeric(value)) return literalIn(worlds, value instanceof Double ? value.value : toNumber(value));
  if (typeof value === 'string') return ofText?.(value) ?? literalIn(worlds, value);
  if (value === null || typeof value === 'boolean') return literalIn(worlds, value);
  if (value instanceof Map)
    return objectIn(worlds, new Map([...value].map(([key, member]) => [key, shapeOfValue(member, worlds, ofText)])));
  const at = (isSo: boolean): Worlds => (isSo ? worlds : NOWHERE);
  const item = union(NEVER, ...value.map((member) => shapeOfValue(member, worlds, ofText)));
  return shape({
    array: { none: at(value.length === 0), one: at(value.length === 1), many: at(value.length > 1), item },
  });
}
