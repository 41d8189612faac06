/** How often a field is there in each event type, counted as `profile` counts it. */
import type { Observed } from '../shape/observed';
import { NOWHERE, seen, type Worlds } from '../shape/worlds';
import { objectMemo } from '../text/memo';
import { ITEMS, printPath } from './profile/paths';
import { verdictOf, type Verdict } from './profile/verdict';
import type { Samples } from './samples';

export interface Presence {
  readonly event: string | undefined;
  /** All sources of the event type. */
  readonly worlds: Worlds;
  /** Those that were counted: the stored profile if that has the event type, else the fixtures without duplicates. */
  readonly counted: Worlds;
  readonly present: number;
  readonly of: number;
  readonly nulls: number;
  readonly verdict: Verdict;
}

/** Such as `line_items[].sku`. A plain payload and a scenario's body are the same to a flow. Nothing outside those. */
export function nameInPayload({ path: [part, ...keys] }: Observed): string | undefined {
  const path = part === 'payload' ? keys : part === 'trigger' && keys[0] === 'body' ? keys.slice(1) : [];
  return path.length > 0 ? printPath(path.map((key) => key ?? ITEMS)) : undefined;
}

/** Of a value that is a copy of one field. Event types that never have what would hold it are left out. */
export function presenceByEvent(origins: readonly Observed[], samples: Samples): readonly Presence[] {
  const [name, other] = new Set(origins.map(nameInPayload));
  if (name === undefined || other !== undefined || origins[0]?.key === undefined) return [];
  const known = countedIn(samples);
  const found = known.get(name) ?? countPresence(placesLike(origins[0], samples), samples);
  known.set(name, found);
  return found;
}

/** The sources of each event type, and those that have none. */
const eventsIn = objectMemo(({ events, live, declared }: Samples): [string | undefined, Worlds][] => {
  const untyped = [...events.values()].reduce((left, worlds) => left & ~worlds, live);
  return [...events, [undefined, untyped] as const].flatMap(([event, worlds]) =>
    seen(worlds & ~declared) ? [[event, seen(worlds & ~declared)]] : [],
  );
});

const countedIn = objectMemo<Samples, Map<string, readonly Presence[]>>(() => new Map());

/** What holds a field, in plain payloads and in scenarios. */
function placesLike({ path, key = '' }: Observed, samples: Samples): { holders: Observed[]; key: string } {
  const above = path.slice(path[0] === 'payload' ? 1 : 2, -1);
  const roots = [samples.given('payload'), samples.given('trigger', 'body')].map(({ origins }) => origins?.[0]);
  const holders = roots.flatMap(
    (root) => above.reduce((place, step) => (step === undefined ? place?.item : place?.fields.get(step)), root) ?? [],
  );
  return { holders, key };
}

function countPresence({ holders, key }: ReturnType<typeof placesLike>, samples: Samples): Presence[] {
  const fields = holders.flatMap((holder) => holder.fields.get(key) ?? []);
  return eventsIn(samples).flatMap(([event, worlds]) => {
    const counted = (worlds & samples.pooled) !== NOWHERE ? worlds & samples.pooled : worlds & ~samples.duplicates;
    const sum = (places: Observed[], what?: 'object' | 'null'): number =>
      places.reduce((total, { all, tallies }) => total + ((what ? tallies[what] : all)?.count(counted) ?? 0), 0);
    const [present, of, nulls] = [sum(fields), sum(holders, 'object'), sum(fields, 'null')];
    return of > 0 ? [{ event, worlds, counted, present, of, nulls, verdict: verdictOf({ present, of }) }] : [];
  });
}
