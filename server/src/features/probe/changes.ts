/** The kinds of damage. */
import { printNumber } from '../../data/print';
import { isNumeric, type Value } from '../../data/value';
import type { ChangeName } from './report';
import { keysOf, type Spot } from './spots';

/** Above 2^53 and odd, so no double holds it. */
export const LONG_ID = 9007199254740993123n;
const QUOTED = ' 12" pipe\nline two';

const ID_KEY = /(?:^|[_-])(?:id|ID)s?$|[a-z]I[dD]s?$|^Id$/;
/** Numbers, times and addresses, which a program writes. */
const FORMAL_TEXT = /^(?:[-+]?\d+(?:\.\d+)?$|\d{4}-\d\d-\d\d|[a-z][a-z\d+.-]*:\/\/)/;

export interface Change {
  readonly name: ChangeName;
  /** What the field then is, to follow "When `x` is". */
  readonly words: string;
  /** `undefined` if it does not fit the value. A result without a value removes the member. */
  readonly apply: (value: Value, spot: Spot) => { readonly value?: Value } | undefined;
}

export const REMOVAL: Change = {
  name: 'removed',
  words: 'missing',
  apply: (_, spot) => (typeof spot.at(-1) === 'string' ? {} : undefined),
};

export const CHANGES: readonly Change[] = [
  REMOVAL,
  {
    name: 'null',
    words: 'null',
    apply: (value, spot) => (value !== null && typeof spot.at(-1) === 'string' ? { value: null } : undefined),
  },
  {
    name: 'as-text',
    words: 'text instead of a number',
    apply: (value) => (isNumeric(value) ? { value: printNumber(value) } : undefined),
  },
  {
    name: 'empty',
    words: 'an empty list',
    apply: (value) => (Array.isArray(value) && value.length > 0 ? { value: [] } : undefined),
  },
  {
    name: 'one-item',
    words: 'a list of one item',
    apply: (value) => (Array.isArray(value) && value.length > 1 ? { value: value.slice(0, 1) } : undefined),
  },
  {
    name: 'quoted',
    words: 'text with a quote and a line break',
    apply: (value, spot) =>
      typeof value === 'string' && (isId(spot) || !FORMAL_TEXT.test(value)) ? { value: value + QUOTED } : undefined,
  },
  {
    name: 'long-id',
    words: 'an id of 19 digits',
    apply(value, spot) {
      if (!isId(spot)) return undefined;
      if (typeof value === 'number' || typeof value === 'bigint') return { value: LONG_ID };
      return typeof value === 'string' && /^\d+$/.test(value) ? { value: String(LONG_ID) } : undefined;
    },
  },
];

export function isId(spot: Spot): boolean {
  return ID_KEY.test(keysOf(spot).at(-1) ?? '');
}

export function isLoss(change: ChangeName): boolean {
  return change === 'removed' || change === 'null';
}

export function isResizing(change: ChangeName): boolean {
  return change === 'empty' || change === 'one-item';
}
