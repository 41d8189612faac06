import { fieldOf, itemOf, within } from './combine';
import { kindsOf, type Kind, type Shape } from './shape';
import { witnesses, type Worlds } from './worlds';

const MAX_KEYS = 6;

const NOUNS: Record<Kind, string> = {
  absent: 'absent',
  null: 'null',
  boolean: 'a boolean',
  number: 'a number',
  string: 'a string',
  array: 'a list',
  object: 'an object',
  function: 'a function',
};

/** Kinds in words, such as "a string or null". */
export function describeKinds(kinds: readonly Kind[]): string {
  return kinds.map((kind) => NOUNS[kind]).join(' or ');
}

/** A type as it is shown, such as `{ sku: string, note?: string }[] | absent`. */
export function printType(value: Shape, depth = 1, among: Worlds = witnesses(value.worlds)): string {
  const alternatives = alternativesOf(within(value, among), depth);
  return alternatives.join(' | ') || 'never';
}

function alternativesOf(value: Shape, depth: number): string[] {
  if (value.unknown) return ['unknown'];
  const { array, object } = value;
  return kindsOf(value, value.worlds).map((kind) => {
    if (kind === 'array' && array) {
      const items = alternativesOf(itemOf(array), depth);
      return items.length === 0 ? '[]' : items.length === 1 ? `${items[0]}[]` : `(${items.join(' | ')})[]`;
    }
    if (kind !== 'object' || !object) return kind;
    if (depth === 0) return 'object';
    const fields = object.keys().flatMap((key) => {
      const field = fieldOf(object, key);
      const types = alternativesOf(field, depth - 1).filter((type) => type !== 'absent');
      const name = /^[A-Za-z_]\w*$/.test(key) ? key : JSON.stringify(key);
      return types.length === 0 ? [] : [`${name}${field.absent && !field.unknown ? '?' : ''}: ${types.join(' | ')}`];
    });
    const more = fields.length > MAX_KEYS ? [`…${fields.length - MAX_KEYS} more`] : object.rest ? ['…'] : [];
    return fields.length + more.length === 0 ? '{}' : `{ ${[...fields.slice(0, MAX_KEYS), ...more].join(', ')} }`;
  });
}
