/** Tells objects whose keys are data from those whose keys are names, once all have been counted. */
import { mergeFields } from './merge';
import type { FieldProfile } from './profile';

const FULL_NAME = /^\p{Lu}\p{Ll}+(?: \p{Lu}[\p{L}.'-]*)+$/u;

type Members = Pick<FieldProfile, 'fields' | 'entries'>;

/** Moves the fields whose keys are data to the entries. `isFull` says that there was no room for some keys. */
export function foldMap(members: Members, objects: number, payloads: number, isFull: boolean): Members {
  const { fields = new Map<string, FieldProfile>(), entries } = members;
  const folded = new Set(dataKeysOf(fields, objects, isFull, entries));
  if (folded.size === 0) return members;
  const all = [...[...folded].flatMap((key) => fields.get(key) ?? []), ...(entries ? [entries] : [])];
  const merged = refolded(mergeFields(all, payloads));
  return {
    fields: new Map([...fields].filter(([key]) => !folded.has(key))),
    entries: { ...merged, examples: { ...merged.examples, absent: undefined } },
  };
}

/** A map in a map may show what it is only when all the outer entries are put together. */
function refolded(field: FieldProfile): FieldProfile {
  const { fields, entries, items, types, payloads } = field;
  const members = {
    fields: fields && new Map([...fields].map(([key, inner]) => [key, refolded(inner)])),
    entries: entries && refolded(entries),
  };
  return { ...field, ...foldMap(members, types.object ?? 0, payloads, false), items: items && refolded(items) };
}

/** The keys that look like names one by one, but together prove to be data. */
function dataKeysOf(
  fields: ReadonlyMap<string, FieldProfile>,
  objects: number,
  isFull: boolean,
  entries: FieldProfile | undefined,
): string[] {
  if (!isFull && !entries && fields.size < 2) return [];
  const unsteady = [...fields].filter(([, { present }]) => present < objects || objects === 1);
  const rare = unsteady.filter(([, { present }]) => present * 2 <= objects || objects === 1);
  const keysOf = (some: typeof rare): string[] => some.map(([key]) => key);
  if (isFull) return keysOf(rare);
  const kinds = new Set(unsteady.flatMap(([, { types }]) => Object.keys(types).filter((type) => type !== 'null')));
  const isAlike = kinds.size === 1 && unsteady.length === fields.size;
  // Most are plainly ids, so the rest are ids that happen to look like words.
  if (isAlike && entries && entries.present > rare.reduce((sum, [, { present }]) => sum + present, 0))
    return keysOf(rare);
  // Each object has keys of its own.
  if (
    isAlike &&
    objects >= 8 &&
    fields.size >= 16 &&
    rare.filter(([, { present }]) => present * 4 <= objects).length >= fields.size * 0.9
  )
    return keysOf(unsteady);
  // Such as `user_17` and `SKU-204`, but not `line1` and `line2`.
  const numbered = unsteady.filter(([key]) => /\d/.test(key));
  const stems = new Set(numbered.map(([key]) => key.replace(/\d+/g, '')));
  if (numbered.length >= stems.size * 8 && numbered.length > 0) return keysOf(numbered);
  const people = rare.filter(([key]) => FULL_NAME.test(key));
  return isAlike && objects > 1 && people.length * 2 > fields.size ? keysOf(people) : [];
}
