/** The one type model: what a value can be, and in which payloads. */
import type { Span } from '../text/span';
import type { GrowingMap } from './growingMap';
import type { Observed } from './observed';
import { NOWHERE, or, type Worlds } from './worlds';

export type Kind = 'absent' | 'null' | 'boolean' | 'number' | 'string' | 'array' | 'object' | 'function';
export const KINDS: readonly Kind[] = ['object', 'array', 'string', 'number', 'boolean', 'function', 'null', 'absent'];

export interface Scalars<Literal> {
  readonly worlds: Worlds;
  readonly literals: ReadonlyMap<Literal, Worlds>;
  /** Where it can be a value that is not listed. That is never `''` or 0, which are always listed. */
  readonly other: Worlds;
}

export interface Strings extends Scalars<string> {
  /** What the text holds as JSON, if it is known to be JSON. */
  readonly encodes?: Shape;
  /**
   * What the text is, if it is not JSON. For a `file`, `encodes` is its content. A `label` is the name of a folder that
   * stands for an event type, and `plain` text cannot hold a quote or a line break.
   */
  readonly role?: 'file' | 'ion-file' | 'ion' | 'label' | 'plain';
}

export interface Numbers extends Scalars<number> {
  /** No unlisted value is smaller. */
  readonly least: number;
  /** Where it can be an integer that a double cannot hold. */
  readonly long: Worlds;
}

/** How many items there can be, and what they are. */
export interface Sequence {
  readonly none: Worlds;
  readonly one: Worlds;
  readonly many: Worlds;
  readonly item: Shape;
}

export interface Arrays extends Sequence {
  /** The runs of items that an array constructor joined, which a filter can judge one by one. */
  readonly parts?: readonly Sequence[];
  /** JSONata treats two kinds of array apart: one kept by `[]`, and one made by a step such as `.[a, b]`. */
  readonly mayBeKept?: boolean;
  readonly mayBeNested?: boolean;
}

export interface Objects {
  readonly worlds: Worlds;
  /** `observed` in fixtures, `declared` by a schema, or `fixed` by the flow's text. */
  readonly basis: 'observed' | 'declared' | 'fixed';
  readonly keys: () => readonly string[];
  /** It may mention payloads in which there is no such object. `fieldOf` leaves those out. */
  readonly field: (key: string) => Shape | undefined;
  /** What other keys hold, if it can have others. */
  readonly rest?: () => Shape;
  /** How `withFields` made `field`, so that more can be laid on without a chain. It is void if `field` is another. */
  readonly overlay?: { readonly base: Objects; readonly laid: GrowingMap<Shape>; readonly field: Objects['field'] };
}

export interface Functions {
  readonly worlds: Worlds;
  /** What they are is up to the language. */
  readonly callables: readonly unknown[];
}

/** The key of a constructor in the expression of a task. */
export interface Builder {
  readonly task: string;
  readonly key: Span;
}

export interface Alternatives {
  readonly unknown: Worlds;
  readonly absent: Worlds;
  readonly null: Worlds;
  readonly true: Worlds;
  readonly false: Worlds;
  readonly string: Strings | undefined;
  readonly number: Numbers | undefined;
  readonly array: Arrays | undefined;
  readonly object: Objects | undefined;
  readonly function: Functions | undefined;
  /** The places in the payloads that the value was copied from. */
  readonly origins: readonly Observed[] | undefined;
  /** The keys that it is the value of. */
  readonly builders: readonly Builder[] | undefined;
  /** The sequence that JSONata made it from: a list for several items, a bare value for one, nothing for none. */
  readonly collapsed: Sequence | undefined;
}

export interface Shape extends Alternatives {
  /** Where it is anything at all. Elsewhere the place is not reached, or has failed. */
  readonly worlds: Worlds;
}

export function shape(parts: Partial<Alternatives>): Shape {
  const {
    unknown = NOWHERE,
    absent = NOWHERE,
    null: nulls = NOWHERE,
    true: trues = NOWHERE,
    false: falses = NOWHERE,
  } = parts;
  const string = ifAnywhere(parts.string);
  const number = ifAnywhere(parts.number);
  const object = ifAnywhere(parts.object);
  const callable = ifAnywhere(parts.function);
  const { array } = parts;
  const arrays = array ? worldsOfSequence(array) : NOWHERE;
  const words = or(or(or(unknown, absent), nulls), or(trues, falses));
  const worlds = or(
    or(or(words, arrays), or(string?.worlds ?? NOWHERE, number?.worlds)),
    or(object?.worlds ?? NOWHERE, callable?.worlds),
  );
  return {
    unknown,
    absent,
    null: nulls,
    true: trues,
    false: falses,
    string,
    number,
    array: arrays ? array : undefined,
    object,
    function: callable,
    origins: parts.origins,
    builders: parts.builders,
    collapsed: parts.collapsed,
    worlds,
  };
}

function ifAnywhere<Part extends { readonly worlds: Worlds }>(part: Part | undefined): Part | undefined {
  return part?.worlds ? part : undefined;
}

export const NEVER = shape({});

export function worldsOfSequence({ none, one, many }: Sequence): Worlds {
  return none | one | many;
}

/** Where a value can be of a kind, not counting where it is unknown. */
export function worldsOfKind(value: Shape, kind: Kind): Worlds {
  if (kind === 'absent' || kind === 'null') return value[kind];
  if (kind === 'boolean') return value.true | value.false;
  if (kind === 'array') return value.array ? worldsOfSequence(value.array) : NOWHERE;
  return value[kind]?.worlds ?? NOWHERE;
}

export function worldsOfKinds(value: Shape, kinds: readonly Kind[]): Worlds {
  return kinds.reduce((worlds, kind) => worlds | worldsOfKind(value, kind), NOWHERE);
}

/** Where it can be anything else than these kinds, the unknown included. */
export function worldsOfOthers(value: Shape, kinds: readonly Kind[]): Worlds {
  return (
    value.unknown |
    worldsOfKinds(
      value,
      KINDS.filter((kind) => !kinds.includes(kind)),
    )
  );
}

export function kindsOf(value: Shape, among: Worlds): Kind[] {
  return KINDS.filter((kind) => worldsOfKind(value, kind) & among);
}

/** Computes a value when it is first asked for. Payloads are large, and a flow reads little of them. */
export function lazy<T>(compute: () => T): () => T {
  let result: { value: T } | undefined;
  return () => (result ??= { value: compute() }).value;
}

export function lazyFields(compute: (key: string) => Shape | undefined): Objects['field'] {
  const known = new Map<string, Shape | undefined>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key);
  };
}
