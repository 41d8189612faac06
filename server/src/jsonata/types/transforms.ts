import { changed, fieldOf, itemOf, union, within, without } from '../../shape/combine';
import { constantOf } from '../../shape/compare';
import { absentIn, unknownIn } from '../../shape/make';
import { lazy, lazyFields, NEVER, type Objects, type Shape } from '../../shape/shape';
import { NOWHERE } from '../../shape/worlds';
import { stepsOf, withoutFilters, type Node, type NodeOf } from '../ast';
import type { Inference } from './infer';
import { forEachItem, type Place } from './place';
import { itemsIn } from './sequences';

/** `| location | update, removal |`, applied to a value. */
export function applyTransform(node: NodeOf<'transform'>, input: Shape, place: Place, { infer }: Inference): Shape {
  const subject = without(input, 'absent');
  const matched = itemOf(itemsIn(infer(node.location, forEachItem(place, subject))));
  const at = forEachItem(place, matched);
  const update = infer(node.update, at);
  const removal = node.removal ? infer(node.removal, at) : NEVER;
  const path = pathOf(node.location);
  // Which objects are changed can be told only for a plain path.
  if (!path) return union(absentIn(input.absent), unknownIn(subject.worlds));

  const change = (value: Shape, keys: readonly string[]): Shape => {
    const { object, array } = value;
    const [key, ...rest] = keys;
    const changeObject = (old: Objects): Objects =>
      key === undefined
        ? updated(old, update, removal, path.isPartial)
        : {
            ...old,
            field: lazyFields((name) =>
              name === key && (old.field(name) || old.rest) ? change(fieldOf(old, name), rest) : old.field(name),
            ),
          };
    // A list inside a list at the end of the path is matched as a whole, and stays as it is.
    const item =
      array && (key === undefined && array.item.array ? unknownIn(array.item.worlds) : change(array.item, keys));
    return changed(value, {
      object: object && changeObject(object),
      array: array && item && { none: array.none, one: array.one, many: array.many, item },
    });
  };
  return change(input, path.keys);
}

/** Later keys win, as in `$merge`. */
export function overlaid(under: Objects, over: Shape, mayBeLeft: boolean): Objects {
  const { object } = over;
  // Where the update is no object, or is not made, the old value stays.
  const left = mayBeLeft ? under.worlds : under.worlds & (~over.worlds | without(over, 'object').worlds);
  const open = union(under.rest?.() ?? NEVER, object?.rest?.() ?? NEVER, unknownIn(over.unknown));
  return {
    worlds: under.worlds,
    basis: under.basis === 'fixed' ? (object?.basis ?? 'fixed') : under.basis,
    keys: lazy(() => [...new Set([...under.keys(), ...(object?.keys() ?? [])])]),
    field: lazyFields((key) => {
      if (!under.field(key) && !object?.field(key)) return undefined;
      const given = object ? fieldOf(object, key) : NEVER;
      const merged = union(
        without(given, 'absent'),
        unknownIn(over.unknown),
        within(fieldOf(under, key), left | given.absent | given.unknown),
      );
      return changed(merged, { builders: given.builders ?? merged.builders });
    }),
    rest: under.rest || object?.rest || over.unknown ? () => open : undefined,
  };
}

function updated(old: Objects, update: Shape, removal: Shape, isPartial: boolean): Objects {
  const object = overlaid(old, update, isPartial);
  if (!removal.worlds) return object;
  const parts = removal.array?.parts?.map(itemOf) ?? [removal];
  const certain =
    isPartial || without(removal, 'array', 'string').worlds ? [] : parts.map((part) => constantOf(part)?.value);
  const { string, unknown } = itemsIn(removal).item;
  const isAny = (string?.other ?? NOWHERE) | unknown;
  const field = lazyFields((key) => {
    const value = object.field(key);
    if (!value || (!isAny && !string?.literals.has(key))) return value;
    return union(certain.includes(key) ? NEVER : value, absentIn(object.worlds));
  });
  return { ...object, field };
}

function pathOf(location: Node): { keys: string[]; isPartial: boolean } | undefined {
  const steps = stepsOf(location);
  const bare = steps.map(withoutFilters);
  if (!bare.every((step) => step.kind === 'name' || (step.kind === 'variable' && step.name === ''))) return undefined;
  const names = bare.flatMap((step) => (step.kind === 'name' ? [step.name] : []));
  return { keys: names, isPartial: steps.some(({ kind }) => kind === 'filter') };
}
