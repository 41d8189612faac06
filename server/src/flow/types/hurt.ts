/** Which places in a flow a change in its payloads reaches. */
import { chainParentOf } from '../../jsonata/ast';
import type { Drift } from '../../payloads/drift/drift';
import { EVENT_HEADER } from '../../payloads/eventType';
import { ENTRIES, printPath, type FieldPath } from '../../payloads/profile/paths';
import { pathInPayload } from '../../payloads/stored/observe';
import type { Observed } from '../../shape/observed';
import { seen, type Worlds } from '../../shape/worlds';
import { objectMemo } from '../../text/memo';
import type { FlowTypes } from './flowTypes';
import { readsOf, type Read } from './reads';

/** By the path in the payload. A value that a transform has copied still has its path, under whatever key. */
const readsByPath = objectMemo((types: FlowTypes) => {
  const byPath = new Map<string, Read[]>();
  const pathsOf = (origins: readonly Observed[] = [], ...below: string[]): string[] =>
    origins.flatMap((origin) => {
      const path = pathInPayload(origin);
      return path ? printPath([...path, ...below]) : [];
    });
  for (const read of readsOf(types)) {
    const { field, holder, key } = read;
    // A field that no payload had yet is known only by what holds it.
    const paths = field.origins || field.builders ? pathsOf(field.origins) : pathsOf(holder.origins, key);
    for (const path of new Set(paths)) if (!byPath.get(path)?.push(read)) byPath.set(path, [read]);
  }
  return byPath;
});

/** `payloads` are those of the event type, as far as the flow was typed with any. */
export function readsHurtBy({ kind, path, isHarmless }: Drift, payloads: Worlds, types: FlowTypes): readonly Read[] {
  if (isHarmless) return [];
  const { profile } = types.samples;
  const at = (text: string): readonly Read[] => readsByPath(types).get(text) ?? [];
  if (kind === 'event-added') {
    const places = [...(profile?.events.values() ?? [])].flatMap(({ found }) => found.type.flatMap((one) => one.at));
    return [...readsOf(types).filter(({ key }) => EVENT_HEADER.test(key)), ...[...new Set(places)].flatMap(at)];
  }
  const isOfValues = kind === 'value-added' || kind === 'distribution-changed';
  const reads = readsOfField(printPath(namedPart(path)), payloads, types);
  return reads.filter((read) => !(isOfValues && asksOnlyIfThere(read)));
}

/** Those that some of the payloads reach. `name` is a printed path. */
export function readsOfField(name: string, payloads: Worlds, types: FlowTypes): readonly Read[] {
  // A branch that no known payload takes may be that of another event type, if there are any.
  return (readsByPath(types).get(name) ?? []).filter(
    ({ holder: { worlds } }) => worlds & payloads || (!seen(worlds) && types.samples.events.size < 2),
  );
}

/** Items and entries have no key to be read by, so they count for their list or map. */
function namedPart(path: FieldPath): FieldPath {
  const own = path.includes(ENTRIES) ? path.slice(0, path.indexOf(ENTRIES)) : path;
  return own.slice(0, own.findLastIndex((step) => typeof step === 'string') + 1);
}

function asksOnlyIfThere({ place }: Read): boolean {
  if (place.language !== 'jsonata') return false;
  const { parent } = chainParentOf(place.node) ?? place.node;
  return parent?.kind === 'call' && place.transform.scopes.builtinOf(parent.callee)?.name === 'exists';
}
