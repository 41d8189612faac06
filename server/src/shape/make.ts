/** Shapes from scratch. */
import { isNumeric, toNumber, type Value } from '../data/value';
import { union } from './combine';
import { NEVER, shape, type Numbers, type Objects, type Sequence, type Shape, type Strings } from './shape';
import { NOWHERE, type Worlds } from './worlds';

/** Most nodes of a flow are reached by the same payloads. To share their shapes also makes unions of them free. */
function shared(make: (worlds: Worlds) => Shape): (worlds: Worlds) => Shape {
  let last = NEVER;
  return (worlds) => (worlds === NOWHERE ? NEVER : last.worlds === worlds ? last : (last = make(worlds)));
}

export const unknownIn = shared((worlds) => shape({ unknown: worlds }));
export const absentIn = shared((worlds) => shape({ absent: worlds }));
const anyBoolean = shared((worlds) => shape({ true: worlds, false: worlds }));
const anyString = shared((worlds) => stringIn(worlds, {}));

export function booleanIn(trues: Worlds, falses: Worlds = trues): Shape {
  return trues === falses ? anyBoolean(trues) : shape({ true: trues, false: falses });
}

export function stringIn(worlds: Worlds, about?: Pick<Strings, 'encodes' | 'role'>): Shape {
  if (!about) return anyString(worlds);
  const { encodes, role } = about;
  return shape({
    string: { worlds, literals: new Map<string, Worlds>().set('', worlds), other: worlds, encodes, role },
  });
}

export function numberIn(worlds: Worlds, least = -Infinity): Shape {
  const literals = new Map<number, Worlds>();
  if (least <= 0) literals.set(0, worlds);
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
  if (isNumeric(value)) return literalIn(worlds, toNumber(value));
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
