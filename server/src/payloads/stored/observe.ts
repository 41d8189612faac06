/** Puts the counts of a stored profile where the type checker keeps those of fixtures. */
import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import { Observed } from '../../shape/observed';
import { lazy } from '../../shape/shape';
import { Lines } from '../../text/lines';
import { objectMemo } from '../../text/memo';
import { FOLDER, HEADER } from '../eventSettings';
import type { FixtureText } from '../fixture';
import type { FilePlace } from '../locate';
import { ITEMS, printPath, type FieldPath } from '../profile/paths';
import { UNTYPED, type EventProfile, type FieldProfile } from '../profile/profile';
import type { Source } from '../samples';
import { PROFILE_FILE } from './format';

const parsed = objectMemo(({ text }: FixtureText) => ({ tree: parseTree(text), lines: new Lines(text) }));

export function sourceOfEvent(event: string, counts: EventProfile, file: FixtureText | undefined): Source {
  const [first = '', second] = counts.found.type[0]?.at ?? [];
  // As the subfolder of a fixture does, it stands in for the header that names the event. GitHub's lacks the action.
  const isLabel = first.startsWith(HEADER) || first === FOLDER;
  const fields = lazy(() => {
    const tree = file && parsed(file).tree;
    return tree && findNodeAtLocation(tree, ['events', event, 'fields']);
  });
  const placeOf = (place: Observed | undefined): FilePlace | undefined => {
    const rows = fields();
    if (!file || !rows) return undefined;
    // A field that this event type lacks is looked for in what would hold it.
    for (let path = (place && pathInPayload(place)) ?? []; ; path = path.slice(0, -1)) {
      const key = findNodeAtLocation(rows, [printPath(path)])?.parent?.children?.[0];
      const { lines } = parsed(file);
      if (key)
        return { path: file.path, start: lines.positionAt(key.offset), end: lines.positionAt(key.offset + key.length) };
      if (path.length === 0) return undefined;
    }
  };
  return {
    name: PROFILE_FILE,
    event: event === UNTYPED ? undefined : event,
    subfolder: !isLabel ? undefined : second === undefined ? event : event.replace(/\.[^.]*$/, ''),
    stored: { event, counts, placeOf },
  };
}

/** Nothing for a place in a scenario. */
export function pathInPayload({ path: [part, ...keys] }: Observed): FieldPath | undefined {
  return part === 'payload' ? keys.map((key) => key ?? ITEMS) : undefined;
}

export function observeEvent(root: Observed, { payload }: EventProfile, source: number): void {
  root.all.add(source);
  root.count('object', source);
  const place = root.placeFor('payload');
  if (place) observe(place, payload, source);
}

function observe(place: Observed, field: FieldProfile, source: number): void {
  const { present, of, types, trues = 0, strings, numbers, lists, items, entries } = field;
  if (present === 0) return;
  place.all.add(source, present);
  place.count('lacking', source, of - present);
  place.count('null', source, types.null ?? 0);
  place.count('true', source, trues);
  place.count('false', source, (types.boolean ?? 0) - trues);
  place.count('object', source, types.object ?? 0);
  place.count('otherFields', source, entries?.payloads ?? 0);
  place.count('long', source, numbers?.long ?? 0);

  const zeros = numbers?.distribution?.buckets.find(([value]) => value === 0)?.[1] ?? 0;
  for (const [kind, other, values] of [
    ['string', 'otherString', strings?.values ?? new Map([['', strings?.empty ?? 0]])],
    ['number', 'otherNumber', numbers?.values ?? new Map([[0, zeros]])],
  ] as const) {
    let unlisted = types[kind] ?? 0;
    for (const [value, times] of values) {
      if (times > 0) place.addScalar(value, source, times);
      if (times > 0 && value) place.sample ??= { source, value };
      unlisted -= times;
    }
    place.count(kind, source, unlisted);
    place.count(other, source, unlisted);
  }
  for (const [length, times] of lists?.lengths.buckets ?? [])
    place.count(length === 0 ? 'none' : length === 1 ? 'one' : 'many', source, times);
  if (items) observe((place.item ??= new Observed(place)), items, source);
  for (const [key, inner] of field.fields ?? []) {
    const child = place.placeFor(key);
    if (child) observe(child, inner, source);
    else place.count('otherFields', source, inner.present);
  }
}
