/** When a type is reason enough to speak, and how to show where it comes from. */
import type { FlowTypes } from '../../flow/types/flowTypes';
import { locate } from '../../payloads/locate';
import { SCHEMA_FILE, type Samples } from '../../payloads/samples';
import { PROFILE_FILE } from '../../payloads/stored/format';
import { describeKinds } from '../../shape/describe';
import type { Counted, Observed } from '../../shape/observed';
import { KINDS, kindsOf, worldsOfKinds, worldsOfOthers, type Kind, type Shape } from '../../shape/shape';
import { NOWHERE, seen, sizeOf, sourcesOf, witnesses, type Worlds } from '../../shape/worlds';
import { number } from '../../text/words';
import type { Related, Severity } from '../rule';

const MAX_RELATED = 3;
const COUNTED: Record<Kind, readonly Counted[]> = {
  absent: ['null'],
  null: ['null'],
  boolean: ['true', 'false'],
  number: ['number'],
  string: ['string'],
  array: ['none', 'one', 'many'],
  object: ['object'],
  function: [],
};

/** A value is of a kind that it must not be. */
export interface Fault {
  readonly kinds: readonly Kind[];
  readonly worlds: Worlds;
  /** Such as "a string in 3 of 410 line items". */
  readonly phrase: string;
  readonly related: readonly Related[];
  /** An error if it is so whatever the payload. */
  readonly severity: Severity;
}

/**
 * Types are wider than the truth, so that a value can be of a kind is not enough. A payload counts against it only if
 * it has no other kind there, or if the kind was seen at that very place, or if the schema allows it.
 */
export function faultIn(
  value: Shape | undefined,
  kinds: readonly Kind[],
  types: FlowTypes,
  ignoring: Worlds = NOWHERE,
): Fault | undefined {
  const possible = value ? worldsOfKinds(value, kinds) : NOWHERE;
  if (!value || !possible) return undefined;
  const judged = witnesses(value.worlds) & ~ignoring;
  const others = worldsOfOthers(value, kinds);
  const shown = (value.origins ?? []).reduce(
    (worlds, origin) =>
      worlds | shownAt(origin, kinds) | (types.samples.pooled && cutOff(origin, kinds) & types.samples.pooled),
    types.samples.declared,
  );
  const worlds = possible & judged & (~others | shown);
  if (!worlds) return undefined;
  const found = kindsOf(value, worlds).filter((kind) => kinds.includes(kind));
  const isConstant = !others && !value.origins && !(worlds & types.samples.declared) && !found.includes('absent');
  return {
    kinds: found,
    worlds,
    phrase: describeKinds(found) + (isConstant ? '' : howOften(value, found, worlds, judged, types)),
    related: isConstant ? [] : relatedTo(value, found, worlds, types),
    severity: isConstant ? 'error' : 'warning',
  };
}

export function allBut(...kinds: Kind[]): Kind[] {
  return KINDS.filter((kind) => !kinds.includes(kind));
}

/** Whether a value is of these kinds in all payloads that there are to judge by. */
export function isAlways(value: Shape | undefined, ...kinds: Kind[]): value is Shape {
  return value !== undefined && value.worlds !== NOWHERE && !(worldsOfOthers(value, kinds) & witnesses(value.worlds));
}

/** Such as " in 2 of 6 fixtures". */
export function inPayloads(worlds: Worlds, judged: Worlds, { samples }: FlowTypes): string {
  const fixtures = worlds & ~samples.declared & ~samples.pooled;
  const [some, all] = [sizeOf(fixtures), sizeOf(judged & ~samples.declared & ~samples.pooled)];
  if (some === 0 && worlds & samples.pooled) return ` in ${profiledNoun(worlds, samples)}`;
  if (some === 0) return seen(worlds) ? ` where ${SCHEMA_FILE} allows it` : '';
  if (all === 1) return ` in ${samples.sources[sourcesOf(fixtures)[0] ?? 0]?.name}`;
  const event = soleEventOf(judged, samples);
  const noun = event === undefined ? 'fixtures' : `${event} payloads`;
  return some === all ? ` in all ${number(all)} ${noun}` : ` in ${number(some)} of ${number(all)} ${noun}`;
}

function soleEventOf(worlds: Worlds, { events }: Samples): string | undefined {
  return events.size > 1 ? [...events].find(([, where]) => (where & seen(worlds)) === seen(worlds))?.[0] : undefined;
}

function profiledNoun(worlds: Worlds, samples: Samples): string {
  const event = soleEventOf(worlds & samples.pooled, samples);
  return event === undefined ? 'profiled payloads' : `profiled ${event} payloads`;
}

/** Links to the places in a few fixtures. */
export function relatedTo(
  { origins }: Shape,
  kinds: readonly Kind[] | undefined,
  worlds: Worlds,
  { samples }: FlowTypes,
  message?: string,
): Related[] {
  return sourcesOf(worlds)
    .slice(0, MAX_RELATED)
    .flatMap((index) => {
      const source = samples.sources[index];
      const origin = origins?.find(({ all }) => all.bySource().has(index)) ?? origins?.[0];
      const place = source && locate(source, origin, kinds);
      if (place && source.stored) return [{ place, message: `This is what ${PROFILE_FILE} has counted.` }];
      const what =
        origin && kinds
          ? `Here it is ${describeKinds(kinds).replace('absent', 'missing or null')}.`
          : 'It is so with this fixture.';
      return place ? [{ place, message: message ?? what }] : [];
    });
}

function shownAt(origin: Observed, kinds: readonly Kind[]): Worlds {
  const counted = kinds
    .flatMap((kind) => COUNTED[kind])
    .reduce((worlds, what) => worlds | origin.worldsOf(what), NOWHERE);
  return kinds.includes('absent') ? counted | origin.lacking : counted;
}

/** Where it is absent because what holds it is. A fixture has nothing else there then, but a profile has. */
function cutOff({ parent, key }: Observed, kinds: readonly Kind[]): Worlds {
  if (!parent?.parent?.parent || key === undefined || !kinds.includes('absent')) return NOWHERE;
  return shownAt(parent, kinds) | cutOff(parent, kinds);
}

/** Such as " in 3 of 410 line items". It counts the fixtures, or else the stored profile, which may be of the same payloads. */
export function howOften(value: Shape, kinds: readonly Kind[], where: Worlds, among: Worlds, types: FlowTypes): string {
  const { origins = [] } = value;
  const { pooled, declared } = types.samples;
  const isProfiled = (where & pooled) !== NOWHERE && !seen(where & ~pooled & ~declared);
  const [worlds, judged] = isProfiled ? [where & pooled, among & pooled] : [where & ~pooled, among & ~pooled];
  const list = origins[0]?.list;
  const sum = (count: (origin: Observed) => number): number =>
    origins.reduce((total, origin) => total + count(origin), 0);
  // What lacks only with the object that holds it is counted against the payloads.
  const isCutOff =
    isProfiled && !list && kinds.includes('absent') && !origins.some((one) => shownAt(one, kinds) & worlds);
  const payloadOf = (origin: Observed): Observed => (origin.parent?.parent ? payloadOf(origin.parent) : origin);
  const holders = (origin: Observed, within: Worlds): number =>
    (isCutOff
      ? payloadOf(origin).all
      : origin.key === undefined
        ? origin.all
        : (origin.parent?.tallies.object ?? origin.all)
    ).count(within);
  const some =
    list || isProfiled
      ? sum((origin) =>
          [...new Set(kinds.flatMap((kind) => COUNTED[kind]))].reduce(
            (total, what) =>
              total +
              (what === 'null' && value.null && !kinds.includes('null')
                ? 0
                : (origin.tallies[what]?.count(worlds) ?? 0)),
            kinds.includes('absent') ? holders(origin, worlds) - origin.all.count(worlds) : 0,
          ),
        )
      : 0;
  if (some === 0 || (!list && origins.length > 1)) return inPayloads(worlds, judged, types);
  const all = sum((origin) => holders(origin, judged));
  const noun =
    list?.key !== undefined && /s$/.test(list.key) && list.parent?.parent
      ? list.key.replace(/[_-]+|(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase()
      : 'items';
  const counted = !list ? profiledNoun(judged, types.samples) : isProfiled ? `profiled ${noun}` : noun;
  return some === all && all > 1
    ? ` in all ${number(all)} ${counted}`
    : ` in ${number(some)} of ${number(all)} ${counted}`;
}
