/** Where two values differ. */
import { printJson } from '../../data/print';
import { isNumeric, toNumber, type Value } from '../../data/value';
import { readData } from './products';
import { isContainer, type Spot } from './spots';

export interface Difference {
  readonly spot: Spot;
  /** `undefined` where there is nothing or null, which Kestra does not keep apart. */
  readonly before: Value | undefined;
  readonly after: Value | undefined;
}

/** Lists of different lengths are one difference. JSON in a text is looked into. */
export function differencesOf(was: Value | undefined, is: Value | undefined, spot: Spot = []): Difference[] {
  const [before, after] = [was ?? undefined, is ?? undefined];
  if (before === after) return [];
  if (before instanceof Map && after instanceof Map) {
    const keys = new Set([...before.keys(), ...after.keys()]);
    return [...keys].flatMap((key) => differencesOf(before.get(key), after.get(key), [...spot, key]));
  }
  if (Array.isArray(before) && Array.isArray(after) && before.length === after.length)
    return before.flatMap((item, index) => differencesOf(item, after[index], [...spot, index]));
  if (typeof before === 'string' && typeof after === 'string') {
    const [inBefore, inAfter] = [readData(before), readData(after)];
    if (isContainer(inBefore)) return differencesOf(inBefore, inAfter, spot);
  }
  return isSame(before, after) ? [] : [{ spot, before, after }];
}

export function isSame(a: Value | undefined, b: Value | undefined): boolean {
  if (typeof a === 'bigint' && typeof b === 'bigint') return a === b;
  if (isNumeric(a) && isNumeric(b)) return toNumber(a) === toNumber(b);
  if (!isContainer(a) || !isContainer(b)) return a === b;
  return printJson(a, { dropNulls: true }) === printJson(b, { dropNulls: true });
}
