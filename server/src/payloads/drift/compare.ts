/** What has changed between a stored profile and new payloads. */
import { code, count, number } from '../../text/words';
import { nameAmong } from '../eventType';
import { childAt, childrenOf, ENTRIES, ITEMS, printPath, type Step } from '../profile/paths';
import { UNTYPED, type FieldProfile, type Profile } from '../profile/profile';
import { withEntries, withoutPersonalKeys, type Events } from '../stored/redact';
import { DRIFT_KINDS, type Drift } from './drift';
import { raritiesIn, significant, type Side } from './judge';
import type { Detail, Place, Test } from './place';
import { clusterOf } from './statistics';
import { presenceTests, typeTests } from './structure';
import { valueTests } from './values';

export interface Comparison {
  /** The gravest first. There is one for each path and kind. */
  readonly drifts: Drift[];
  /** What the profile never saw, but may just have missed. */
  readonly faint: Drift[];
}

export function compare(stored: Profile, current: Events, detail: Detail = 'whole'): Comparison {
  const tests = [...withoutPersonalKeys(current).events].flatMap(([event, { count: times, payload }]) => {
    const old = stored.events.get(storedNameOf(event, stored, current) ?? event)?.payload;
    const made = old ? testsOf(old, payload, detail, current.events.size) : [newEvent(event, times, stored)];
    return made.map((test) => ({ ...test, event }));
  });
  const drifts = described(significant(tests));
  const reported = new Set(drifts.map(keyOf));
  const faint = described(tests.filter(({ isFaint }) => isFaint)).filter((drift) => !reported.has(keyOf(drift)));
  return { drifts, faint };
}

function keyOf({ event, path, kind }: Drift): string {
  return JSON.stringify([event, path, kind]);
}

function described(tests: readonly (Test & { event: string })[]): Drift[] {
  const drifts = new Map<string, Drift>();
  for (const { event, describe } of tests.toSorted((a, b) => a.chance - b.chance)) {
    const drift = { event, ...describe() };
    const key = keyOf(drift);
    if (drifts.get(key)?.isHarmless ?? !drifts.has(key)) drifts.set(key, drift);
  }
  const rank = ({ kind, isHarmless }: Drift): number =>
    DRIFT_KINDS.indexOf(kind) + (isHarmless ? DRIFT_KINDS.length : 0);
  const label = ({ event, path }: Drift): string => `${event}\0${printPath(path)}`;
  return [...drifts.values()].sort((a, b) => rank(a) - rank(b) || (label(a) < label(b) ? -1 : 1));
}

/** A folder named `orders-paid` holds `orders/paid`, and payloads that tell no type are of the only one there is. */
export function storedNameOf(event: string, stored: Events, current: Events): string | undefined {
  if (stored.events.has(event)) return event;
  const names = [...stored.events.keys()];
  if (names.length === 1 && current.events.size === 1 && [event, names[0]].includes(UNTYPED)) return names[0];
  return nameAmong(stored.events, { type: event });
}

function newEvent(event: string, times: number, { deliveries, events }: Profile): Test {
  const message =
    event === UNTYPED
      ? `No event type was found in ${count(times, 'payload')}; in the profile, each has one.`
      : `${code(event)} is a new event type, with ${count(times, 'payload')}; the profile has ${count(events.size, 'other')} in ${number(deliveries)}.`;
  return { chance: 0, describe: () => ({ path: [], kind: 'event-added', message }) };
}

function testsOf(old: FieldProfile, fresh: FieldProfile, detail: Detail, events: number): Test[] {
  const rarities = raritiesIn(old);
  const tests: Test[] = [];
  const visit = (path: Step[], was: Side, is: Side): void => {
    const [before, after] = aligned(was, is);
    const isEverywhere = before.field.payloads === old.present && after.field.payloads === fresh.present;
    const place: Place = { path, before, after, rarities, isEverywhere, detail, events };
    tests.push(...typeTests(place), ...presenceTests(place), ...valueTests(place));
    for (const [step, field] of childrenOf(before.field)) {
      const other = childAt(after.field, step);
      if (other) visit([...path, step], below(before, step, field), below(after, step, other));
    }
  };
  visit([], { field: old, cluster: 1 }, { field: fresh, cluster: 1 });
  return tests;
}

/** Which keys are data is a guess, and two samples can differ in it. Keys of a map that only one has are its entries. */
function aligned(before: Side, after: Side): [Side, Side] {
  const fold = (side: Side, { field: other }: Side): Side => {
    const { entries } = other;
    const keys = [...(side.field.fields ?? [])]
      .filter(([key, { present, of }]) => !other.fields?.has(key) && (present < of || of < 30 || !other.fields?.size))
      .filter(([, { types }]) => Object.keys(types).some((type) => entries && type in entries.types))
      .map(([key]) => key);
    return { ...side, field: withEntries(side.field, keys) };
  };
  return [fold(before, after), fold(after, before)];
}

function below({ field: parent, cluster }: Side, step: Step, field: FieldProfile): Side {
  if (step === ITEMS && parent.lists) return { field, cluster: cluster * clusterOf(parent.lists.lengths) };
  // The sizes of maps are not counted. If they vary as much as they typically do, the effect is twice their mean.
  if (step === ENTRIES)
    return { field, cluster: Math.max(cluster, (2 * field.present) / Math.max(1, field.payloads) - 1) };
  return { field, cluster };
}
