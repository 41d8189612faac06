import { Double } from '../../../data/value';
import { isNumber, numericOf, plain } from '../engineValues';
import { EngineError } from './failure';
import { arityOf, caveat, invoke, type Callable, type Focus } from './native';
import { compare, isTrue } from './operators';

/** From this many items Java merges runs, and notices when a comparison contradicts itself. */
const MERGING_FROM = 32;

export function sort(this: Focus, items: unknown[], comparator: Callable | undefined): unknown {
  if (items.length <= 1) return items;
  return comparator ? sortWith(this, items, comparator) : sortNaturally(items);
}

/** Java compares only values of one class, and a whole number is of another than one with a fraction. */
function sortNaturally(items: unknown[]): unknown[] {
  const classOf = (item: unknown): string => {
    const numeric = isNumber(item) ? numericOf(item) : undefined;
    return numeric === undefined ? typeof item : numeric instanceof Double ? 'double' : typeof numeric;
  };
  const classes = new Set(items.map(classOf));
  if (classes.size > 1 && items.every(isNumber)) {
    const kinds = classes.has('double') ? 'whole numbers with fractions' : 'numbers above 2^31 with smaller ones';
    throw new EngineError(`Kestra's \`$sort\` cannot sort ${kinds}; \`^($)\` can`, { index: 1 });
  }
  if (classes.size > 1 || !/^(?:string|boolean|number|bigint|double)$/.test(classOf(items[0])))
    throw new EngineError('D3070', { index: 1 });
  return plain((items as number[]).toSorted(compare));
}

/**
 * Java takes a false from the function for "less", so two equal items are each less than the other. Where they end
 * up then depends on the order of the comparisons: the run at the start is found, and the rest inserted by bisection.
 */
async function sortWith(focus: Focus, items: unknown[], comparator: Callable): Promise<unknown[]> {
  arityOf(comparator);
  const isLess = async (a: unknown, b: unknown): Promise<boolean> => {
    const swap = await invoke(focus, comparator, [a, b]);
    return swap !== undefined && !isTrue(swap);
  };
  const isDescending = await isLess(items[1], items[0]);
  let run = 2;
  while (run < items.length && (await isLess(items[run], items[run - 1])) === isDescending) run++;
  const sorted = isDescending ? items.slice(0, run).reverse() : items.slice(0, run);
  for (const item of items.slice(run)) {
    let [low, high] = [0, sorted.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (await isLess(item, sorted[middle])) high = middle;
      else low = middle + 1;
    }
    sorted.splice(low, 0, item);
  }
  for (let index = 1; items.length >= MERGING_FROM && run < items.length && index < sorted.length; index++) {
    const [a, b] = [sorted[index - 1], sorted[index]];
    if ((await isLess(a, b)) && !(await isLess(b, a))) continue;
    caveat(
      focus,
      `With ties among ${MERGING_FROM} or more items, Kestra's \`$sort\` can fail or give another order. \`^(…)\` does not.`,
    );
    break;
  }
  return plain(sorted);
}
