import { within } from '../../shape/combine';
import type { Shape } from '../../shape/shape';
import type { Worlds } from '../../shape/worlds';
import type { Node } from '../ast';

/** What a name is looked up in. */
export interface Context {
  readonly value: Shape;
  /** An array that is the input counts as one item, until a constructor or a step takes it apart. */
  readonly isWrapped?: boolean;
  /** What `%` gives. */
  readonly parent?: Context;
}

export interface Frame {
  readonly outer: Frame | undefined;
  readonly variables: Map<string, Shape>;
}

/** All that the type of an expression depends on. */
export interface Place {
  readonly context: Context;
  readonly frame: Frame;
  /** The payloads with which it is reached. */
  readonly live: Worlds;
  /** What tests have shown about the values of variables. A variable that is bound again has a new value, so loses it. */
  readonly narrowed: ReadonlyMap<Shape, Shape>;
  /** Whether a built-in such as `$map` called the function, and so takes the result of a final call uncollapsed. */
  readonly isCallback?: boolean;
}

/** Gives the type of a node, and notes it. */
export type Infer = (node: Node, place: Place) => Shape;

export function inNewFrame(place: Place): Place {
  return { ...place, frame: { outer: place.frame, variables: new Map() } };
}

/** What is learnt of a variable is kept by its shape, so each gets one of its own. Gives that. */
export function bindIn({ frame }: Place, name: string, value: Shape): Shape {
  const own = { ...value };
  frame.variables.set(name, own);
  return own;
}

/** The value that a variable was bound to, whatever has been learnt since. */
export function boundValue(frame: Frame | undefined, name: string): Shape | undefined {
  return frame && (frame.variables.get(name) ?? boundValue(frame.outer, name));
}

export function variableAt(place: Place, name: string): Shape | undefined {
  const bound = boundValue(place.frame, name);
  return bound && within(place.narrowed.get(bound) ?? bound, place.live);
}

export function contextAt({ context, live }: Place): Shape {
  return within(context.value, live);
}

/** The place at which something runs once for each of these items. */
export function forEachItem(place: Place, item: Shape, parent?: Context): Place {
  return { ...place, context: { value: item, parent }, live: item.worlds };
}
