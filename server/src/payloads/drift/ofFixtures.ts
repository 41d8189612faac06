/** How the fixtures of a flow differ from its stored profile. It works on their counts, and reads no file again. */
import type { Observed, Tally } from '../../shape/observed';
import { lazy } from '../../shape/shape';
import { NOWHERE, worldsOf, type Worlds } from '../../shape/worlds';
import { objectMemo } from '../../text/memo';
import { isIdLike } from '../../shape/idLike';
import { UNTYPED, type EventProfile, type FieldProfile } from '../profile/profile';
import type { Samples } from '../samples';
import { withEntries } from '../stored/redact';
import { compare } from './compare';
import type { Drift } from './drift';

export interface FixtureDrift extends Drift {
  /** Those that were compared for its event type. */
  readonly fixtures: Worlds;
}

/** Fixtures that are meant to fail are left out. */
export const driftOfFixtures = objectMemo(({ profile, sources, payload }: Samples): readonly FixtureDrift[] => {
  const [root] = payload.origins ?? [];
  if (!profile || !root) return [];
  const isUntyped = profile.events.size === 1 && profile.events.has(UNTYPED);
  const names = new Map<string, number>();
  const groups = sources.map((source) => {
    if (!source || source.stored || source.isSchema || source.isMeantToFail) return -1;
    // If the profile has no event types, subfolders only keep the fixtures tidy.
    const event = (isUntyped && source.event === source.subfolder ? undefined : source.event) ?? UNTYPED;
    if (!names.has(event)) names.set(event, names.size);
    return names.get(event) ?? -1;
  });
  const payloads = names.size > 0 ? profilesOf(root, groups) : [];
  const found = { type: [], deliveryId: [], time: [], entityId: [] };
  const events = new Map<string, EventProfile>();
  for (const [name, group] of names) {
    const field = payloads[group];
    if (field) events.set(name, { count: field.present, duplicates: 0, payload: field, found });
  }
  const members = new Map(
    [...names].map(([name, group]) => [
      name,
      lazy(() => worldsOf(groups.flatMap((one, index) => (one === group ? index : [])))),
    ]),
  );
  return compare(profile, { events }, 'counts').drifts.map((drift) => ({
    ...drift,
    fixtures: members.get(drift.event)?.() ?? NOWHERE,
  }));
});

/** By group. */
function profilesOf(
  place: Observed,
  groups: readonly number[],
  holders?: readonly number[],
): (FieldProfile | undefined)[] {
  const countsOf = (tally: Tally | undefined): number[] => tally?.byGroup(groups).map(({ count }) => count) ?? [];
  const all = place.all.byGroup(groups);
  if (all.length === 0) return [];
  const tallies = new Map(Object.entries(place.tallies).map(([what, tally]) => [what, countsOf(tally)]));
  const literals = [...place.literals].map(([value, tally]) => [value, countsOf(tally)] as const);
  const fields = [...place.fields].map(
    ([key, inner]) => [key, profilesOf(inner, groups, tallies.get('object'))] as const,
  );
  const items = place.item && profilesOf(place.item, groups);
  return all.map(({ count: present, sources: payloads }, group) => {
    const counted = (what: keyof Observed['tallies']): number => tallies.get(what)?.[group] ?? 0;
    const valuesOf = <Value>(type: string): Map<Value, number> =>
      new Map(
        literals.flatMap(([value, counts]) =>
          typeof value === type && counts[group] ? [[value as Value, counts[group]]] : [],
        ),
      );
    const nonEmpty = counted('one') + counted('many');
    const counts = {
      object: counted('object'),
      array: counted('none') + nonEmpty,
      string: counted('string'),
      number: counted('number'),
      boolean: counted('true') + counted('false'),
      null: counted('null'),
    };
    const texts = valuesOf<string>('string');
    const item = items?.[group];
    // One bucket at the mean length tells how strongly items cluster.
    const buckets = item ? [[item.present / nonEmpty, nonEmpty] as const] : [];
    const own = new Map(fields.flatMap(([key, inner]) => (inner[group] ? [[key, inner[group]] as const] : [])));
    const field: FieldProfile = {
      present,
      of: holders?.[group] ?? present,
      payloads,
      types: Object.fromEntries(Object.entries(counts).filter(([, count]) => count > 0)),
      trues: counted('true'),
      strings: { empty: texts.get('') ?? 0, formats: {}, values: counted('otherString') ? undefined : texts },
      numbers: {
        integers: counts.number,
        long: 0,
        values: counted('otherNumber') ? undefined : valuesOf<number>('number'),
      },
      lists: counts.array ? { nonEmpty, lengths: { count: counts.array, buckets } } : undefined,
      items: item,
      fields: own,
    };
    return withEntries(field, [...own.keys()].filter(isIdLike));
  });
}
