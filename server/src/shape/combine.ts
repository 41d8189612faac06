/** Shapes from other shapes. Objects are combined lazily, field by field. */
import {
  lazy,
  lazyFields,
  NEVER,
  shape,
  type Alternatives,
  type Arrays,
  type Builder,
  type Functions,
  type Kind,
  type Numbers,
  type Objects,
  type Scalars,
  type Sequence,
  type Shape,
  type Strings,
} from './shape';
import { GrowingMap } from './growingMap';
import type { Observed } from './observed';
import { NOWHERE, or, type Worlds } from './worlds';

/** Beyond this many, the values of a string or number are no longer listed. */
export const MAX_LITERALS = 48;
const MAX_ORIGINS = 8;

/** What a value is in some of the payloads. */
export function within(value: Shape, worlds: Worlds): Shape {
  const kept = value.worlds & worlds;
  if (kept === value.worlds) return value;
  const { string, number, array, object, function: callable, collapsed } = value;
  const only = (part: Worlds): Worlds => part && part & worlds;
  return shape({
    unknown: only(value.unknown),
    absent: only(value.absent),
    null: only(value.null),
    true: only(value.true),
    false: only(value.false),
    string: string && scalarsWithin(string, worlds),
    number: number && { ...scalarsWithin(number, worlds), long: only(number.long) },
    array: array && {
      ...sequenceWithin(array, worlds),
      parts: array.parts?.map((part) => sequenceWithin(part, worlds)),
    },
    object: object && { ...object, worlds: object.worlds & worlds },
    function: callable && { ...callable, worlds: callable.worlds & worlds },
    origins: value.origins,
    builders: value.builders,
    collapsed: collapsed && sequenceWithin(collapsed, worlds),
  });
}

export function sequenceWithin<Items extends Sequence>(items: Items, worlds: Worlds): Items {
  return { ...items, none: items.none & worlds, one: items.one & worlds, many: items.many & worlds };
}

/** The items, in the payloads in which there are any. */
export function itemOf({ item, one, many }: Sequence): Shape {
  return within(item, one | many);
}

export function union(...all: readonly Shape[]): Shape {
  let first = NEVER;
  for (const one of all) {
    if (!first.worlds) first = one;
    else if (one.worlds && one !== first) return unionOfSeveral(all);
  }
  return first.worlds ? first : NEVER;
}

/** The checker's hottest function, so it goes through the shapes once. */
function unionOfSeveral(all: readonly Shape[]): Shape {
  let unknown = NOWHERE,
    absent = NOWHERE,
    nulls = NOWHERE,
    trues = NOWHERE,
    falses = NOWHERE;
  const strings: Strings[] = [];
  const numbers: Numbers[] = [];
  const arrays: Arrays[] = [];
  const objects: Objects[] = [];
  const functions: Functions[] = [];
  const origins: (readonly Observed[])[] = [];
  const builders: (readonly Builder[])[] = [];
  const collapsed: Sequence[] = [];
  for (const one of all) {
    if (!one.worlds) continue;
    unknown = or(unknown, one.unknown);
    absent = or(absent, one.absent);
    nulls = or(nulls, one.null);
    trues = or(trues, one.true);
    falses = or(falses, one.false);
    if (one.string) strings.push(one.string);
    if (one.number) numbers.push(one.number);
    if (one.array) arrays.push(one.array);
    if (one.object) objects.push(one.object);
    if (one.function) functions.push(one.function);
    if (one.origins) origins.push(one.origins);
    if (one.builders) builders.push(one.builders);
    if (one.collapsed) collapsed.push(one.collapsed);
  }
  const places = distinct(origins);
  return shape({
    unknown,
    absent,
    null: nulls,
    true: trues,
    false: falses,
    string: stringsUnion(strings),
    number: numbersUnion(numbers),
    array: arraysUnion(arrays),
    object: objectsUnion(objects),
    function: functionsUnion(functions),
    origins: places && places.length <= MAX_ORIGINS ? places : undefined,
    builders: distinct(builders),
    collapsed: collapsed.length === 1 ? collapsed[0] : undefined,
  });
}

export function sequenceUnion(all: readonly Sequence[]): Sequence {
  const any = (count: 'none' | 'one' | 'many'): Worlds =>
    all.reduce((worlds, items) => or(worlds, items[count]), NOWHERE);
  return { none: any('none'), one: any('one'), many: any('many'), item: union(...all.map(itemOf)) };
}

/** The same value, with some things about it changed. */
export function changed(value: Shape, parts: Partial<Alternatives>): Shape {
  return shape({ ...value, ...parts });
}

/** What is left if it is known not to be of these kinds. The unknown stays. */
export function without(value: Shape, ...kinds: Kind[]): Shape {
  let left: Partial<Record<keyof Alternatives, unknown>> | undefined;
  for (const kind of kinds) {
    if (kind !== 'boolean' && value[kind]) (left ??= { ...value })[kind] = undefined;
    else if (kind === 'boolean' && (value.true || value.false))
      left = { ...(left ?? value), true: NOWHERE, false: NOWHERE };
  }
  return left ? shape(left as Partial<Alternatives>) : value;
}

/** A field of the objects that a value can be: absent where they lack it, and nothing where it is no object. */
export function fieldOf(object: Objects, key: string): Shape {
  const field =
    object.field(key) ?? (object.rest && union(withoutSource(object.rest()), shape({ absent: object.worlds })));
  return field ? within(field, object.worlds) : shape({ absent: object.worlds });
}

/** What JSON text is known to hold. */
export function decoded({ string }: Shape): Shape {
  return string?.encodes && !string.role ? within(string.encodes, string.worlds) : NEVER;
}

/** The values of all fields. */
export function valuesOf(object: Objects): Shape {
  const values = [...object.keys().map((key) => object.field(key) ?? NEVER), object.rest?.() ?? NEVER];
  return withoutSource(without(within(union(...values), object.worlds), 'absent'));
}

export function withField(object: Objects, key: string, value: Shape): Objects {
  return withFields(object, new Map([[key, value]]));
}

export function withFields(object: Objects, fields: ReadonlyMap<string, Shape>): Objects {
  const { base, laid } =
    object.overlay?.field === object.field ? object.overlay : { base: object, laid: GrowingMap.EMPTY };
  const all = laid.with(fields);
  const field = (name: string): Shape | undefined => all.get(name) ?? base.field(name);
  const keys = lazy(() => [...new Set([...base.keys(), ...all.keys()])]);
  return {
    worlds: object.worlds,
    basis: object.basis,
    keys,
    field,
    rest: object.rest,
    overlay: { base, laid: all, field },
  };
}

/** A value that is no longer one place in a payload, nor one key. */
export function withoutSource(value: Shape): Shape {
  return value.origins || value.builders || value.collapsed
    ? changed(value, { origins: undefined, builders: undefined, collapsed: undefined })
    : value;
}

export function nullAsNothing(value: Shape): Shape {
  return value.null ? changed(value, { null: NOWHERE, absent: value.absent | value.null }) : value;
}

const stored = new WeakMap<Shape, Shape>();

/** What is left once Kestra has stored or printed a value: a member that was null is absent, at any depth. */
export function withoutNullMembers(value: Shape): Shape {
  const { array, object } = value;
  if (!array && !object) return value;
  let result = stored.get(value);
  if (!result) {
    const member = (field: Shape): Shape => withoutNullMembers(nullAsNothing(field));
    const { rest } = object ?? {};
    result = changed(value, {
      array: array && { none: array.none, one: array.one, many: array.many, item: withoutNullMembers(array.item) },
      object: object && {
        ...object,
        field: lazyFields((key) => {
          const field = object.field(key);
          return field && member(field);
        }),
        rest: rest && lazy(() => member(rest())),
      },
    });
    stored.set(value, result).set(result, result);
  }
  return result;
}

function distinct<Item>(lists: readonly (readonly Item[])[]): readonly Item[] | undefined {
  if (lists.length < 2) return lists[0];
  const items = new Set<Item>();
  for (const list of lists) for (const item of list) items.add(item);
  return [...items];
}

function scalarsWithin<Values extends Scalars<string | number>>(values: Values, worlds: Worlds): Values {
  const literals = new Map<string | number, Worlds>();
  for (const [literal, where] of values.literals) if (where & worlds) literals.set(literal, where & worlds);
  return { ...values, worlds: values.worlds & worlds, other: values.other & worlds, literals };
}

function scalarsUnion<Literal>(all: readonly Scalars<Literal>[]): Scalars<Literal> {
  const literals = new Map<Literal, Worlds>();
  let worlds = NOWHERE;
  let other = NOWHERE;
  for (const values of all) {
    worlds = or(worlds, values.worlds);
    other = or(other, values.other);
    for (const [literal, where] of values.literals) {
      if (literals.size < MAX_LITERALS || !literal || literals.has(literal))
        literals.set(literal, or(where, literals.get(literal)));
      else other |= where;
    }
  }
  return { worlds, literals, other };
}

function stringsUnion(strings: readonly Strings[]): Strings | undefined {
  if (strings.length < 2) return strings[0];
  const { worlds, literals, other } = scalarsUnion(strings);
  const encodes = strings.every((one) => one.encodes)
    ? union(...strings.map((one) => within(one.encodes ?? NEVER, one.worlds)))
    : undefined;
  const role = strings.find(({ role }) => role === 'label' || strings.every((one) => one.role === role))?.role;
  return { worlds, literals, other, encodes, role };
}

function numbersUnion(numbers: readonly Numbers[]): Numbers | undefined {
  if (numbers.length < 2) return numbers[0];
  const { worlds, literals, other } = scalarsUnion(numbers);
  const long = numbers.reduce((all, one) => or(all, one.long), NOWHERE);
  return { worlds, literals, other, least: leastOf(numbers), long };
}

function functionsUnion(functions: readonly Functions[]): Functions | undefined {
  if (functions.length < 2) return functions[0];
  return {
    worlds: functions.reduce((all, one) => or(all, one.worlds), NOWHERE),
    callables: distinct(functions.map((one) => one.callables)) ?? [],
  };
}

function leastOf(numbers: readonly Numbers[]): number {
  const overflows = numbers.reduce((sum, { literals }) => sum + literals.size, 0) > MAX_LITERALS;
  return overflows
    ? -Infinity
    : numbers.reduce((lowest, { least, other }) => (other ? Math.min(lowest, least) : lowest), Infinity);
}

function arraysUnion(arrays: readonly Arrays[]): Arrays | undefined {
  if (arrays.length < 2) return arrays[0];
  return {
    ...sequenceUnion(arrays),
    mayBeKept: arrays.some((one) => one.mayBeKept),
    mayBeNested: arrays.some((one) => one.mayBeNested),
  };
}

function objectsUnion(objects: readonly Objects[]): Objects | undefined {
  const [first] = objects;
  if (!first || objects.length === 1) return first;
  const worlds = objects.reduce((all, one) => all | one.worlds, NOWHERE);
  if (objects.every(({ field }) => field === first.field)) return { ...first, worlds };
  const open = objects.filter(({ rest }) => rest);
  return {
    worlds,
    basis: (['observed', 'declared'] as const).find((basis) => objects.some((one) => one.basis === basis)) ?? 'fixed',
    keys: lazy(() => [...new Set(objects.flatMap((one) => one.keys()))]),
    field: lazyFields((key) =>
      objects.some((one) => one.field(key)) ? union(...objects.map((one) => fieldOf(one, key))) : undefined,
    ),
    rest:
      open.length > 0 ? lazy(() => union(...open.map((one) => within(one.rest?.() ?? NEVER, one.worlds)))) : undefined,
  };
}
