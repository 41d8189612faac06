import type { FlowTypes } from '../../flow/types/flowTypes';
import { cursorAt, readAt } from '../cursor';
import { builtKeyAt, declaredKeyAt, keyOfRead } from './keys';
import type { FlowSymbol } from './symbol';
import { jsonataVariableAt, pebbleVariableAt } from './variables';

/** What is named at an offset of the file. */
export function symbolAt(types: FlowTypes, offset: number): FlowSymbol | undefined {
  const cursor = cursorAt(types, offset);
  if (!cursor) return declaredKeyAt(offset, types);
  const read = readAt(cursor);
  if (read) return keyOfRead(read, types);
  return cursor.language === 'jsonata'
    ? (jsonataVariableAt(cursor) ?? builtKeyAt(cursor, types))
    : pebbleVariableAt(cursor);
}
