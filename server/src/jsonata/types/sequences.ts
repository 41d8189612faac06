/** JSONata's sequences: how results are flattened, counted and collapsed. */
import {
  changed,
  fieldOf,
  itemOf,
  sequenceUnion,
  union,
  valuesOf,
  within,
  without,
  withoutSource,
} from '../../shape/combine';
import { absentIn, anyNumberOf, unknownIn } from '../../shape/make';
import { NEVER, shape, worldsOfSequence, type Arrays, type Sequence, type Shape } from '../../shape/shape';
import { NOWHERE, type Worlds } from '../../shape/worlds';

/** Nested lists are followed this far. */
const MAX_DEPTH = 6;

export function single(item: Shape): Sequence {
  return { none: NOWHERE, one: item.worlds, many: NOWHERE, item };
}

export function nothingIn(worlds: Worlds): Sequence {
  return { none: worlds, one: NOWHERE, many: NOWHERE, item: NEVER };
}

/** A list as its items, nothing as no item, and any other value as one. */
export function itemsIn(value: Shape): Sequence {
  const { array, unknown, absent } = value;
  const bare = without(value, 'array', 'absent');
  if (array && !bare.worlds && !absent) return array;
  const item = array ? union(bare, itemOf(array)) : bare;
  return {
    none: absent | unknown | (array?.none ?? NOWHERE),
    one: bare.worlds | (array?.one ?? NOWHERE),
    many: unknown | (array?.many ?? NOWHERE),
    item: item.collapsed ? changed(item, { collapsed: undefined }) : item,
  };
}

/** All that each item of `outer` gives, one after another. */
export function flatMapped(outer: Sequence, each: Sequence): Sequence {
  const some = outer.one | outer.many;
  return {
    none: outer.none | (some & each.none),
    one: (outer.one | (outer.many & each.none)) & each.one,
    many: (some & each.many) | (outer.many & each.one),
    item: each.item,
  };
}

export function concatenated(a: Sequence, b: Sequence): Sequence {
  const both = worldsOfSequence(a) & worldsOfSequence(b);
  return {
    none: a.none & b.none,
    one: (a.none & b.one) | (a.one & b.none),
    many: both & (a.many | b.many | (a.one & b.one)),
    item: union(itemOf(a), itemOf(b)),
  };
}

/** Some of the items, or all, or none. */
export function someOf(items: Sequence): Sequence {
  return { none: worldsOfSequence(items), one: items.one | items.many, many: items.many, item: items.item };
}

/** The value of a sequence: nothing for no item, the item for one, a list for more. `[]` keeps one as a list too. */
export function collapse(items: Sequence, isKept = false): Shape {
  const array: Arrays = {
    none: NOWHERE,
    one: isKept ? items.one : NOWHERE,
    many: items.many,
    item: items.item,
    mayBeKept: isKept,
  };
  const value = union(absentIn(items.none), isKept ? NEVER : within(items.item, items.one), shape({ array }));
  const mayBeList = items.many & ~items.item.unknown;
  return changed(value, {
    origins: mayBeList || isKept ? undefined : items.item.origins,
    builders: undefined,
    collapsed: items.many || items.item.array ? items : undefined,
  });
}

export function arrayOf({ none, one, many, item }: Sequence): Shape {
  return shape({ array: { none, one, many, item } });
}

/** What a step adds to its path's results. Lists are flattened, except those that a constructor made as a step. */
export function contribution(result: Shape): Sequence {
  const { array } = result;
  return array?.mayBeNested ? sequenceUnion([itemsIn(result), single(shape({ array }))]) : itemsIn(result);
}

/** A name looked up in a value. In a list it is looked up in each item, at any depth. */
export function lookUp(value: Shape, read: (object: NonNullable<Shape['object']>) => Shape, depth = 0): Shape {
  const { object, array, unknown } = value;
  const elsewhere = without(value, 'object', 'array');
  const direct = union(
    object ? read(object) : NEVER,
    unknownIn(unknown),
    absentIn(changed(elsewhere, { unknown: NOWHERE }).worlds),
  );
  if (!array) return direct;
  if (depth > MAX_DEPTH) return union(direct, unknownIn(worldsOfSequence(array)));
  const inner = lookUp(itemOf(array), read, depth + 1);
  // What is found in a nested list is not collapsed before it is flattened, so a lone list in it stays one.
  const found =
    itemOf(array).array && inner.array
      ? sequenceUnion([itemsIn(inner), single(shape({ array: inner.array }))])
      : itemsIn(inner);
  return changed(union(direct, collapse(flatMapped(array, found))), { builders: inner.builders });
}

export function lookUpName(value: Shape, name: string): Shape {
  return lookUp(value, (object) => fieldOf(object, name));
}

/** The items of lists at any depth, and any other value itself. */
export function leavesOf(value: Shape, depth = 0): Shape {
  const { array } = value;
  if (!array) return value;
  return union(
    without(value, 'array'),
    depth > MAX_DEPTH ? unknownIn(value.worlds) : leavesOf(itemOf(array), depth + 1),
  );
}

/** `*`. Once a value is a list, the result is a plain list too, which is not collapsed. */
export function wildcard(context: Shape): Shape {
  const values = union(
    context.object ? valuesOf(context.object) : NEVER,
    context.array ? itemOf(context.array) : NEVER,
    unknownIn(context.unknown),
  );
  const items = anyNumberOf(context.worlds, withoutSource(leavesOf(values)));
  return withoutSource(union(collapse(items), values.array ? arrayOf(items) : NEVER));
}

/** `**`. */
export function descendants(context: Shape): Shape {
  const found: Shape[] = [];
  let level = leavesOf(context);
  for (let depth = 0; level.worlds && depth < MAX_DEPTH; depth++) {
    found.push(level);
    level = level.object ? leavesOf(valuesOf(level.object)) : NEVER;
  }
  const item = withoutSource(without(union(...found, unknownIn(level.worlds)), 'absent'));
  return withoutSource(collapse(anyNumberOf(context.worlds, item)));
}
