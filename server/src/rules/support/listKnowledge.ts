import type { Transform } from '../../flow/flow';
import type { Knowledge } from '../../jsonata/cost/extent';
import { fieldOf, union } from '../../shape/combine';
import type { Observed } from '../../shape/observed';
import { NEVER, type Shape } from '../../shape/shape';
import { textOf } from '../../text/span';

/** Each value has to occur this often, on average, in one fixture, before the values count as a fixed few. */
const REPEATS = 4;

/** What the type of a transform's input, and its Pebble, tell of the lists that it reads. */
export function listKnowledge({ scalar }: Transform, input: Shape | undefined, isRootList: boolean): Knowledge {
  const shapeAt = (path: readonly string[]): Shape =>
    path.reduce((value, name) => {
      const objects = [value.object, value.array?.item.object].filter((object) => object !== undefined);
      return union(...objects.map((object) => fieldOf(object, name)));
    }, input ?? NEVER);
  return {
    isRootList,
    hasListAt(path) {
      const value = shapeAt(path);
      if (value.array) return true;
      return value.unknown || !(value.object ?? value.string ?? value.number) ? undefined : false;
    },
    hasFewValuesAt: (path) => shapeAt(path).origins?.every(hasFewValues) === true,
    isFixed: (hole) => /^\{\{-?\s*vars\b/.test(textOf(scalar.value, hole)),
  };
}

function hasFewValues({ all, literals, tallies }: Observed): boolean {
  if (literals.size === 0 || tallies.otherString?.isEmpty === false || tallies.otherNumber?.isEmpty === false)
    return false;
  return [...all.bySource().values()].some((count) => count >= literals.size * REPEATS);
}
