/** Finds a field in the record that a profile names as its example. */
import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { locateInPayload, type FilePlace } from '../../payloads/locate';
import { ENTRIES, ITEMS, type FieldPath } from '../../payloads/profile/paths';
import type { Location } from '../../payloads/profile/profile';
import { KINDS } from '../../shape/shape';
import { Deliveries } from './deliveries';
import type { Files } from '../files';

/** To search a larger file would keep the editor waiting. */
const MAX_SIZE = 2 ** 24;

/** `kind` is the type of the value that is wanted. For `absent` it is the object that lacks the field. */
export function placeOfField(
  files: Files,
  { path, line }: Location,
  field: FieldPath,
  kind: string,
): FilePlace | undefined {
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? Infinity) > MAX_SIZE) return undefined;
  // The keys of a map are not known, so the map stands for what it holds.
  const isInMap = field.includes(ENTRIES);
  const keys = field
    .slice(0, isInMap ? field.indexOf(ENTRIES) : undefined)
    .map((step) => (step === ITEMS ? undefined : step));
  const kinds = isInMap ? undefined : KINDS.filter((one) => one === kind && one !== 'absent');
  const captures = { files: [{ path, roots: [dirname(path)] }], settings: {}, unsaved: files.edited };
  for (const arrival of new Deliveries(captures, { maxCauses: 0 })) {
    const own = arrival.cause === undefined && arrival.location.line === line && arrival.fixture.own;
    if (own) return locateInPayload(own, keys, kinds);
  }
  return undefined;
}
