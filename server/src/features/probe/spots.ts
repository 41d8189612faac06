/** Places in one payload. */
import type { Value } from '../../data/value';
import { ITEMS, printPath } from '../../payloads/profile/paths';

/** Keys and indexes. */
export type Spot = readonly (string | number)[];

export function isContainer(value: Value | undefined): value is Value[] | Map<string, Value> {
  return Array.isArray(value) || value instanceof Map;
}

export function valueIn(root: Value | undefined, spot: Spot): Value | undefined {
  return spot.reduce((value, step) => {
    if (typeof step === 'number') return Array.isArray(value) ? value[step] : undefined;
    return value instanceof Map ? value.get(step) : undefined;
  }, root);
}

/** A copy with another value at a spot, or without the member if there is none. Objects on the way are made. */
export function withValue(root: Value | undefined, [step, ...rest]: Spot, value: Value | undefined): Value {
  if (step === undefined) return value ?? null;
  const inner = rest.length > 0 ? withValue(valueIn(root, [step]), rest, value) : value;
  if (typeof step === 'number') return (root as Value[]).with(step, inner ?? null);
  const members = new Map(root instanceof Map ? root : []);
  if (inner === undefined) members.delete(step);
  else members.set(step, inner);
  return members;
}

/** Every value with its spot, each before what it holds. */
export function* spotsIn(value: Value, spot: Spot = []): Generator<[Spot, Value]> {
  yield [spot, value];
  if (isContainer(value)) for (const [step, member] of value.entries()) yield* spotsIn(member, [...spot, step]);
}

/** The field that a spot is an instance of, such as `order.line_items[].sku`. */
export function fieldAt(spot: Spot): string {
  return printPath(spot.map((step) => (typeof step === 'number' ? ITEMS : step))) || '$';
}

/** Whether one field holds another. */
export function isAbove(outer: string, inner: string): boolean {
  return outer !== inner && (outer === '$' || (inner.startsWith(outer) && /[.[]/.test(inner.charAt(outer.length))));
}

export function keysOf(spot: Spot): string[] {
  return spot.filter((step) => typeof step === 'string');
}
