/** Other forms of a payload, which are quicker to run, shorter to read, or show more. */
import { isNumeric, type Value } from '../../data/value';
import { isId } from './changes';
import { fieldAt, spotsIn, type Spot } from './spots';

export const MAX_ITEMS = 8;
/** How far into a long list it looks for items of another kind. */
const MAX_SEARCHED = 1000;
const NAMING_KEY = /(?:sku|name|key|code|title|slug)$/i;

/** No list has more than `limit` items. Those that differ in their fields are kept before others. */
export function trimmed(value: Value, limit: number): Value {
  if (value instanceof Map) return new Map([...value].map(([key, member]) => [key, trimmed(member, limit)]));
  if (!Array.isArray(value)) return value;
  if (value.length <= limit) return value.map((item) => trimmed(item, limit));
  const items = value.slice(0, MAX_SEARCHED).map((item) => trimmed(item, limit));
  const firstOfKind = new Map(items.map((item, index) => [kindsIn(item), index] as const).reverse());
  const kept = new Set([...[...firstOfKind.values()].sort((a, b) => a - b), ...items.keys()]);
  const indexes = [...kept].slice(0, limit);
  return items.filter((_, index) => indexes.includes(index));
}

/** The same for values that have the same fields, each of the same type. */
export function kindsIn(value: Value): string {
  const kinds = Array.from(spotsIn(value), ([spot, member]) => `${fieldAt(spot)} ${typeOf(member)}`);
  return [...new Set(kinds)].sort().join();
}

export function typeOf(value: Value | undefined): 'nothing' | 'number' | 'text' | 'boolean' | 'list' | 'object' {
  if (value === undefined || value === null) return 'nothing';
  if (isNumeric(value)) return 'number';
  if (typeof value !== 'object') return typeof value === 'string' ? 'text' : 'boolean';
  return Array.isArray(value) ? 'list' : 'object';
}

/** With only the members that pass a test. */
export function pruned(value: Value, keeps: (spot: Spot) => boolean, spot: Spot = []): Value {
  if (Array.isArray(value)) return value.map((item, index) => pruned(item, keeps, [...spot, index]));
  if (!(value instanceof Map)) return value;
  const kept = [...value].filter(([key]) => keeps([...spot, key]));
  return new Map(kept.map(([key, member]) => [key, pruned(member, keeps, [...spot, key])]));
}

/**
 * Each list of one item that passes a test has a second: only beside two does one show as another shape. That one
 * differs in what names an item and in the values that `differs` picks, so that a look-up by them still finds one.
 */
export function grown(value: Value, grows: (spot: Spot) => boolean, differs: (value: Value) => boolean): Value {
  const other = (key: string, member: Value): Value => {
    if (typeof member === 'boolean') return member && !differs(member);
    if (typeof member === 'string')
      return isId([key]) || NAMING_KEY.test(key) || differs(member) ? `${member}2` : member;
    if (!isId([key])) return member;
    return typeof member === 'number' ? member + 1 : typeof member === 'bigint' ? member + 1n : member;
  };
  const twinOf = (item: Value): Value =>
    item instanceof Map ? new Map([...item].map(([key, member]) => [key, other(key, member)])) : item;
  const visit = (inner: Value, spot: Spot): Value => {
    if (inner instanceof Map) return new Map([...inner].map(([key, member]) => [key, visit(member, [...spot, key])]));
    if (!Array.isArray(inner)) return inner;
    const items = inner.map((item, index) => visit(item, [...spot, index]));
    return items.length === 1 && grows(spot) ? [...items, ...items.map(twinOf)] : items;
  };
  return visit(value, []);
}
