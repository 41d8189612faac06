/** How a key is written in each language. */
import type { Read } from '../../flow/types/reads';
import { replace, span, type Edit } from '../../text/span';
import { pebbleString } from './typed';

export function jsonataName(key: string): string {
  return /^[\p{L}_][\p{L}\d_]*$/u.test(key) && !/^(?:true|false|null|and|or|in|function)$/.test(key)
    ? key
    : `\`${key}\``;
}

export function isPlainKey(key: string): boolean {
  return /^[A-Za-z_]\w*$/.test(key) && !/^(?:is|not|and|or|contains|equals|isIn)$/.test(key);
}

/** The edit that makes a read name another key, with the backticks, brackets or quotes that the key needs. */
export function respelled({ scalar, span: where, place }: Pick<Read, 'scalar' | 'span' | 'place'>, key: string): Edit {
  const isBare =
    scalar.value[where.start - 1] === '.' || (place.language === 'jsonata' && place.node.start === where.start);
  if (!isBare) return replace(where, key);
  if (place.language === 'jsonata') return replace(where, jsonataName(key));
  if (place.language === 'jq') return replace(where, /^[A-Za-z_]\w*$/.test(key) ? key : `"${key}"`);
  return isPlainKey(key)
    ? replace(where, key)
    : replace(span(where.start - 1, where.end), `[${pebbleString(key, scalar)}]`);
}

/** Whether JSONata at an offset is a later step of a path. `..` is a range. */
export function followsDot(source: string, offset: number): boolean {
  return /(?<!\.)\.\s*$/.test(source.slice(Math.max(0, offset - 40), offset));
}
