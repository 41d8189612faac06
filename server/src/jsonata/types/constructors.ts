import { changed, itemOf, union, within, without, withoutSource } from '../../shape/combine';
import { constantOf } from '../../shape/compare';
import { absentIn, anyNumberOf, objectIn } from '../../shape/make';
import { NEVER, shape, worldsOfSequence, type Sequence, type Shape } from '../../shape/shape';
import { NOWHERE } from '../../shape/worlds';
import { headOf, type Node, type Pair } from '../ast';
import type { Infer, Place } from './place';
import { arrayOf, concatenated, itemsIn, nothingIn, single } from './sequences';

export function inferArray(items: readonly Node[], place: Place, infer: Infer): Shape {
  const parts = items.map((node) => {
    const value = infer(node, place);
    // A constructor that is written directly in another is not flattened, even with a filter after it.
    const isNested = node.kind !== 'path' && node.kind !== 'sort' && headOf(node).kind === 'array' && !holdsPath(node);
    return isNested ? { ...single(without(value, 'absent')), none: value.absent | value.unknown } : itemsIn(value);
  });
  return shape({ array: { ...parts.reduce(concatenated, nothingIn(place.live)), parts } });
}

/**
 * `{ … }`, which groups its input by the keys. The value of a key is evaluated once, on all the items that have it.
 * `input` has one item for each time that the keys are evaluated.
 */
export function inferGrouping(
  pairs: readonly Pair[],
  input: Sequence,
  place: Place,
  infer: Infer,
  task: string,
): Shape {
  const live = worldsOfSequence(input);
  const item = union(itemOf(input), absentIn(input.none));
  const { parent } = place.context;
  const fields = new Map<string, Shape>();
  let rest: Shape | undefined;
  let reached = live;
  for (const pair of pairs) {
    const key = infer(pair.key, { ...place, context: { value: item, parent }, live });
    const name = constantOf(key)?.value;
    const isFixed = typeof name === 'string';
    const group = groupOf(input, isFixed);
    const value = infer(pair.value, {
      ...place,
      context: { value: group, parent },
      live: isFixed ? live : without(key, 'absent').worlds,
    });
    if (isFixed) {
      // A payload on which a value fails has no object either.
      reached &= value.worlds;
      fields.set(
        name,
        changed(union(fields.get(name) ?? NEVER, value), {
          builders: pair.key.kind === 'string' ? [{ task, key: pair.key }] : undefined,
        }),
      );
    } else {
      rest = union(rest ?? NEVER, withoutSource(without(value, 'absent')));
    }
  }
  return objectIn(reached, fields, rest);
}

/** The context of a value: the one item of its group, or all of them appended. */
function groupOf(input: Sequence, takesAll: boolean): Shape {
  const { item, none, one, many } = input;
  const alone = within(item, takesAll ? one : one | many);
  // Appending flattens items that are lists, and skips those that are nothing.
  const isPlain = !item.array && !item.absent;
  const together = isPlain
    ? arrayOf({ none: NOWHERE, one: NOWHERE, many, item })
    : union(within(item, many), arrayOf(anyNumberOf(many, itemsIn(item).item)));
  return many || none ? union(alone, absentIn(none), together) : alone;
}

function holdsPath(node: Node): boolean {
  return (
    node.kind === 'path' ||
    node.kind === 'sort' ||
    node.kind === 'position' ||
    ('subject' in node && holdsPath(node.subject))
  );
}
