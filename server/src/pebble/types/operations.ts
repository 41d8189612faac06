/** What Pebble's accesses and tests of membership give, by the shapes of their operands. */
import { changed, fieldOf, itemOf, union, within, without } from '../../shape/combine';
import { constantOf, equality, type Outcome } from '../../shape/compare';
import { absentIn, unknownIn } from '../../shape/make';
import { NEVER, shape, type Shape } from '../../shape/shape';
import { NOWHERE } from '../../shape/worlds';

/** Past a failure there are no payloads, but to go on as if there were keeps one mistake from hiding the next. */
export function present(value: Shape): Shape {
  return value.absent ? union(without(value, 'absent'), unknownIn(value.absent)) : value;
}

export function orAbsent(result: Shape, inputs: readonly Shape[]): Shape {
  const absent = inputs.reduce((worlds, input) => worlds | input.absent, NOWHERE);
  return absent ? changed(result, { absent: result.absent | absent }) : result;
}

export function member(holder: Shape, key: string): Shape {
  const { object } = holder;
  // Lists and strings have Java's properties, such as `size` and `length`.
  const elsewhere = unknownIn(without(holder, 'object', 'absent', 'null').worlds);
  const field = object ? fieldOf(object, key) : NEVER;
  const lacking = holder.absent | holder.null;
  return lacking || elsewhere.worlds ? union(field, absentIn(lacking), elsewhere) : field;
}

export function subscript(holder: Shape, key: Shape): Shape {
  const constant = constantOf(key)?.value;
  if (typeof constant === 'string') return member(holder, constant);
  const { array, object } = holder;
  // The outputs of a task in a loop have one key for each item.
  const isByItem =
    object?.basis === 'fixed' && object.keys().length === 0 && !without(holder, 'object', 'absent').worlds;
  const byItem = isByItem ? object.rest?.() : undefined;
  const isShort = typeof constant === 'number' && array ? array.none | (constant > 0 ? array.one : NOWHERE) : NOWHERE;
  const item = array
    ? within(itemOf(array), typeof constant === 'number' && constant > 0 ? array.many : holder.worlds)
    : NEVER;
  return union(
    item,
    absentIn(isShort | holder.absent | holder.null),
    byItem ? within(byItem, holder.worlds) : unknownIn(without(holder, 'array', 'absent', 'null').worlds),
  );
}

export function containment(holder: Shape, item: Shape): Outcome {
  const key = constantOf(item)?.value;
  const { object, array } = holder;
  const open = without(holder, 'object', 'array', 'null').worlds;
  const field = object && typeof key === 'string' ? fieldOf(object, key) : unknownIn(object?.worlds ?? NOWHERE);
  const items =
    array && !item.array
      ? equality(itemOf(array), item)
      : { yes: shape({ array }).worlds, no: shape({ array }).worlds };
  return {
    yes: open | without(field, 'absent').worlds | items.yes,
    no: open | holder.null | field.absent | field.unknown | items.no | (array?.none ?? NOWHERE),
  };
}

/** `isIn` compares printed forms, so only strings are decided. */
export function oneOf(value: Shape, choices: readonly Shape[]): Outcome {
  const outcomes = choices.map((choice) => equality(value, choice));
  const open = without(value, 'string').worlds | (choices.every(({ string }) => string) ? NOWHERE : value.worlds);
  return {
    yes: outcomes.reduce((all, { yes }) => all | yes, open),
    no: open | outcomes.reduce((all, { no }) => all & no, value.worlds),
  };
}
