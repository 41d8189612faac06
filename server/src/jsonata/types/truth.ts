import { changed, fieldOf, itemOf, without } from '../../shape/combine';
import { differentFrom, type Outcome } from '../../shape/compare';
import type { Shape } from '../../shape/shape';
import { NOWHERE } from '../../shape/worlds';

/** JSONata's truth. Nothing counts as false. */
export function truthOf(value: Shape, depth = 0): Outcome {
  const { string, number, array, object } = value;
  let yes = value.unknown | truthyPart(without(value, 'array', 'object')).worlds;
  let no = value.unknown | value.absent | value.null | value.false | (value.function?.worlds ?? NOWHERE);
  no |= (string?.literals.get('') ?? NOWHERE) | (number?.literals.get(0) ?? NOWHERE);
  if (array) {
    const items = depth < 6 ? truthOf(itemOf(array), depth + 1) : { yes: value.worlds, no: value.worlds };
    [yes, no] = [yes | items.yes, no | array.none | items.no];
  }
  if (object) {
    // An object is false only if it is empty, so one key that is surely there settles it.
    let mayBeEmpty = object.worlds;
    for (const key of object.keys().slice(0, 8)) {
      const field = mayBeEmpty && fieldOf(object, key);
      if (field) mayBeEmpty &= field.absent | field.unknown;
    }
    [yes, no] = [object.rest || object.keys().length > 0 ? yes | object.worlds : yes, no | mayBeEmpty];
  }
  return { yes, no };
}

/** The part of a value that can be true. */
export function truthyPart(value: Shape): Shape {
  const rest = differentFrom(differentFrom(without(value, 'absent', 'null', 'function'), ''), 0);
  return rest.false || rest.array?.none
    ? changed(rest, { false: NOWHERE, array: rest.array && { ...rest.array, none: NOWHERE, parts: undefined } })
    : rest;
}
