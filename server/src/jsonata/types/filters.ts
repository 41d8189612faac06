import { itemOf, sequenceWithin, union, within, without } from '../../shape/combine';
import { absentIn } from '../../shape/make';
import { shape, worldsOfSequence, type Sequence, type Shape } from '../../shape/shape';
import { NOWHERE, UNSEEN, type Worlds } from '../../shape/worlds';
import type { Node } from '../ast';
import { concatenated, flatMapped, itemsIn, someOf } from './sequences';

/** More parts than this are judged together. */
const MAX_PARTS = 40;

/** Which items pass a test, and in which payloads one can fail it. */
export interface Verdict {
  readonly passing: Shape;
  readonly mayFail: Worlds;
}

/** The items of a value in runs. To take the parts of a constructed list one by one keeps count. */
export function partsOf(value: Shape): readonly Sequence[] {
  const parts = without(value, 'array').worlds ? undefined : value.array?.parts;
  return parts?.length && parts.length <= MAX_PARTS ? parts : [itemsIn(value)];
}

/** The items of a value that pass a test. */
export function filtered(value: Shape, judge: (item: Shape) => Verdict): Sequence {
  const filter = (items: Sequence): Sequence => {
    const item = itemOf(items);
    if (!item.worlds) return items;
    const { passing, mayFail } = judge(item);
    return flatMapped(items, {
      none: mayFail | (item.worlds & UNSEEN),
      one: passing.worlds,
      many: NOWHERE,
      item: passing,
    });
  };
  return partsOf(value).map(filter).reduce(concatenated);
}

/** The engine tests a value that is nothing as one item, and keeps it if it passes. */
export function asFilterInput(value: Shape): Shape {
  if (!value.absent) return value;
  return union(
    without(value, 'absent'),
    shape({ array: { none: NOWHERE, one: value.absent, many: NOWHERE, item: absentIn(value.absent) } }),
  );
}

/** `[0]`, `[-1]` and the like. */
export function itemAt(value: Shape, index: number): Shape {
  const items = itemsIn(value);
  const needed = index < 0 ? -Math.floor(index) : Math.floor(index) + 1;
  const found = within(items.item, needed === 1 ? items.one | items.many : items.many);
  return union(found, absentIn(items.none | (needed > 1 ? items.one : NOWHERE) | (needed > 2 ? items.many : NOWHERE)));
}

/** The number in `[2]` or `[-1]`. */
export function literalIndexOf(predicate: Node): number | undefined {
  if (predicate.kind === 'literal' && typeof predicate.value === 'number') return predicate.value;
  // The engine takes the number itself, whatever is attached to it.
  if (predicate.kind === 'filter' || predicate.kind === 'keep-array' || predicate.kind === 'group')
    return literalIndexOf(predicate.subject);
  const inner = predicate.kind === 'negation' ? literalIndexOf(predicate.operand) : undefined;
  return inner === undefined ? undefined : -inner;
}

/** A predicate that gives numbers picks by position, and a list of them can pick an item more than once. */
export function pickedByPosition(value: Shape, test: Shape): Sequence {
  const items = itemsIn(value);
  const some = someOf(items);
  const repeats = test.array || test.unknown ? some.one : NOWHERE;
  const where =
    worldsOfSequence(items) &
    (test.unknown | (test.number?.worlds ?? NOWHERE) | (test.array ? worldsOfSequence(test.array) : NOWHERE));
  return sequenceWithin({ ...some, many: some.many | repeats }, where);
}
