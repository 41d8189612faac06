/** What the search for rescans knows of a value: whether it is a list that grows with the input, and whose it is. */
import type { Node } from '../ast';
import type { Callable } from './follower';

export type Likelihood = 'yes' | 'maybe' | 'no';

/** A list and its items share one, but for `isList`. */
export interface Extent {
  /** Whether it is a list that grows with the input. One that the expression spells out does not. */
  readonly isList: Likelihood;
  /** Whether `isList` comes from the input's type, so that the way it is used cannot change it. */
  readonly isTyped?: boolean;
  /** How many of the loops around it have it as a part of their item. The loops inside those all see the same value. */
  readonly owner: number;
  /** The loops that it is a part of too, if what they go through is a list at all. */
  readonly within?: readonly Loop[];
  /** Whether it is a group, which can be as long as the input although it belongs to a loop. */
  readonly isGroup?: boolean;
  /** The field names that lead to it in the input. */
  readonly path?: readonly string[];
  /** Of an object that the expression builds. */
  readonly fields?: ReadonlyMap<string, Extent>;
  /** The list that it is as large as: for a count, a position, or an object with a key for each item. */
  readonly sizedBy?: Extent;
  readonly callables?: readonly Callable<Extent, Context>[];
}

export interface Context {
  readonly value: Extent;
  /** An array input counts as one item, until a constructor or a step unwraps it. */
  readonly isWrapped?: boolean;
}

export interface Loop {
  readonly node: Node;
  readonly list: Extent;
}

/** What is known beyond the expression. */
export interface Knowledge {
  readonly isRootList: boolean;
  /** Whether the input has a list at these field names, if its type tells. */
  hasListAt(path: readonly string[]): boolean | undefined;
  /** Whether the fixtures show that the values there are a few, which repeat. */
  hasFewValuesAt(path: readonly string[]): boolean;
  /** Whether Pebble fills a hole with something that the flow spells out. */
  isFixed(hole: Node): boolean;
}

export const FIXED: Extent = { isList: 'no', isTyped: true, owner: 0 };

const RECORD_NAME =
  /(?:config|settings|options|param(?:eter)?s|headers|details|attributes|properties|defaults|limits|totals|stats|meta(?:data)?)$/i;
const LIST_NAME = /(?:[^sui]s|list|array|people|children|batch)$/i;
const TABLE_NAME = /(?:^by|By|_by)[A-Z_]|(?:[mM]ap|[iI]ndex)$/;

/** With no type to go by, a plural is taken for a list. */
export function likelihoodOf(name: string): Likelihood {
  return RECORD_NAME.test(name) ? 'no' : LIST_NAME.test(name) ? 'yes' : 'maybe';
}

/** The keys of an object, as a list. They are many if it was built from a list, or is a table in the input. */
export function keysOf({ sizedBy, path, owner, within }: Extent): Extent {
  if (sizedBy) return { ...sizedBy, path: undefined };
  const name = owner === 0 ? path?.at(-1) : undefined;
  return name === undefined
    ? FIXED
    : { isList: TABLE_NAME.test(name) ? 'yes' : likelihoodOf(name), isTyped: true, owner, within };
}

function likeliest(likelihoods: readonly Likelihood[]): Likelihood {
  return likelihoods.includes('yes') ? 'yes' : likelihoods.includes('maybe') ? 'maybe' : 'no';
}

/** Whether a list can be as long as the input, rather than as long as a part of one item. */
export function isLong({ owner, isGroup }: Extent): boolean {
  return owner === 0 || isGroup === true;
}

/** The one that costs most to go through, with the functions of all. */
export function widest(extents: readonly Extent[]): Extent | undefined {
  const rank = ({ isList, sizedBy, isTyped }: Extent): number =>
    isList === 'yes' ? 4 : isList === 'maybe' ? 3 : sizedBy ? 2 : isTyped ? 0 : 1;
  const [first] = extents.toSorted((a, b) => rank(b) - rank(a) || a.owner - b.owner);
  const callables = [...new Set(extents.flatMap((extent) => extent.callables ?? []))];
  return first && callables.length > 0 ? { ...first, callables } : first;
}

/** An item of a list, in the loop over it. */
export function itemOf(list: Extent, inner: readonly Loop[], outer: readonly Loop[]): Extent {
  // What may be no list keeps its owner, so that the lists in it still count as long ones.
  const owner = inner === outer || list.isList === 'maybe' ? list.owner : inner.length;
  const within = [...(list.within ?? []), ...inner.slice(outer.length)];
  return list === FIXED ? list : { ...list, isList: 'no', isTyped: true, isGroup: false, owner, within };
}

/** What the loops beyond `outer` make of the value that they give each time. */
export function listOf(value: Extent, inner: readonly Loop[], outer: readonly Loop[]): Extent {
  const lists = inner.slice(outer.length).map(({ list }) => list);
  if (lists.length === 0) return value;
  const isList = likeliest([value, ...lists].map((list) => list.isList));
  const sure = lists.find((list) => list.isList === 'yes');
  // A list that was made here has been reported here, if it is a rescan.
  const owner = sure ? outer.length : Math.min(value.owner, outer.length);
  return { ...value, isList, isTyped: isList === 'yes', owner, isGroup: sure?.isGroup };
}
