/** A profile as it is shown, in the terminal and in the editor. It is plain data, and its texts are not escaped. */
import { FOLDER, HEADER, NONE } from '../../payloads/eventSettings';
import { DISORDERS, FACTS, UNTYPED } from '../../payloads/profile/profile';
import type { Disorder, Fact, Found, Location, Profile } from '../../payloads/profile/profile';
import { FURTHER_EVENTS, MAX_EVENTS, mergeFound } from '../../payloads/profile/profiler';
import { OBSERVATIONS_TO_PROVE } from '../../payloads/profile/verdict';
import { code, count, listed, number } from '../../text/words';
import { deliveriesIn } from '../deliveries';
import { mixedFieldsOf, type MixedFields } from './mixed';
import { rowsOf, type FieldRow } from './rows';

const LABELS: Record<Fact, string> = {
  type: 'Event type',
  deliveryId: 'Delivery id',
  time: 'Event time',
  entityId: 'Entity id',
};
const WITHOUT: Record<Fact, string> = {
  type: 'all payloads are profiled together',
  deliveryId: 'duplicates cannot be told',
  time: 'their order is not checked',
  entityId: 'updates are not matched with their create',
};

export const VERDICT_LEGEND = `A field that was always there is unproven until it has been seen ${OBSERVATIONS_TO_PROVE} times, and then required. The bound is how often it may still be absent, with 95% confidence. Null counts as present.`;

export interface ProfileReport {
  /** Such as "1,200 deliveries of 3 event types". */
  readonly summary: string;
  /** Where each of the four facts was found. */
  readonly used: readonly Used[];
  /** What was wrong with the way that the deliveries arrived, and with the records. */
  readonly faults: readonly Fault[];
  /** Signs that the captures were not read as they were meant. */
  readonly notes: readonly string[];
  readonly mixed: readonly MixedFields[];
  /** The most frequent first. */
  readonly events: readonly EventReport[];
}

export interface Used {
  readonly fact: Fact;
  readonly label: string;
  readonly found: readonly Found[];
  readonly text: string;
}

export interface Fault {
  readonly kind: Disorder | 'bad';
  readonly count: number;
  readonly text: string;
  /** The first few. */
  readonly examples: readonly (Location & { readonly cause?: string })[];
}

export interface EventReport {
  readonly name: string;
  readonly count: number;
  /** Such as "600 payloads, and 3 duplicates, from … to …". */
  readonly summary: string;
  readonly rows: readonly FieldRow[];
}

export function reportOf(profile: Profile): ProfileReport {
  const { deliveries, events } = profile;
  const isTyped = events.size > 1 || !events.has(UNTYPED);
  return {
    summary: deliveriesIn(deliveries) + (isTyped ? ` of ${count(events.size, 'event type')}` : ''),
    used: FACTS.map((fact) => usedFor(fact, profile)),
    faults: [...DISORDERS, 'bad' as const].flatMap((kind) => {
      const total = profile[kind];
      return total > 0 ? [{ kind, count: total, text: FAULTS[kind](total), examples: profile.examples[kind] }] : [];
    }),
    notes: notesOn(profile),
    mixed: mixedFieldsOf(profile),
    events: [...events]
      .sort((a, b) => b[1].count - a[1].count)
      .map(([name, event]) => {
        const { duplicates, timeRange } = event;
        const [from, to] = [timeRange?.from, timeRange?.to].map(printTime);
        const summary = [
          count(event.count, 'payload') + (duplicates > 0 ? ` and ${count(duplicates, 'duplicate')}` : ''),
          ...(from && to ? [from === to ? `at ${from} UTC` : `from ${from} to ${to} UTC`] : []),
        ].join(', ');
        return { name, count: event.count, summary, rows: rowsOf(event) };
      }),
  };
}

export function usedFor(fact: Fact, { events, settings, deliveries }: Profile): Used {
  const found = mergeFound([...events.values()].flatMap((event) => event.found[fact]));
  const missing = deliveries - found.reduce((sum, one) => sum + one.count, 0);
  const setting = settings[fact];
  const ways = found.map((one) => describeFound(one) + (one.count < deliveries ? ` in ${number(one.count)}` : ''));
  const nowhere =
    setting === undefined ? 'not found' : setting === NONE ? 'turned off' : `no delivery has ${describePlace(setting)}`;
  const text =
    found.length === 0
      ? `${nowhere}, so ${WITHOUT[fact]}`
      : listed(ways, 4) + (missing > 0 ? `; not found in ${number(missing)}` : '');
  return { fact, label: LABELS[fact], found, text };
}

const FAULTS: Record<Fault['kind'], (total: number) => string> = {
  duplicates: (total) => `${count(total, 'duplicate')} by delivery id, left out of all figures`,
  outOfOrder: (total) => `${deliveriesIn(total)} out of order: older than one that had already arrived`,
  stale: (total) => `${number(total)} of those older than one about the same entity`,
  updatesBeforeCreate: (total) => `${count(total, 'update')} before ${total === 1 ? 'its' : 'their'} create`,
  bad: (total) => `${count(total, 'bad record')}, skipped`,
};

function describeFound({ at, by }: Found): string {
  const reason = by === 'folder' ? '' : by === 'name' ? ' (by its name)' : by === 'setting' ? ' (as set)' : ` (${by})`;
  return at.map(describePlace).join(' with ') + reason;
}

function describePlace(place: string): string {
  if (place === FOLDER) return 'the folder';
  return place.startsWith(HEADER) ? `header ${code(place.slice(HEADER.length))}` : `field ${code(place)}`;
}

function notesOn({ events, deliveries }: Profile): string[] {
  const [only] = deliveries === 1 ? events.values() : [];
  const items = only?.payload.items?.types.object ?? 0;
  const envelopes = [...events.values()].some(
    ({ payload: { fields } }) => fields?.has('headers') && fields.has('body'),
  );
  return [
    ...(envelopes
      ? ['Payloads with `headers` and `body` were not read as requests, since they have other keys or no HTTP header.']
      : []),
    ...(events.has(FURTHER_EVENTS)
      ? [`There are over ${number(MAX_EVENTS)} event types, and the rest are pooled. Is the event type somewhere else?`]
      : []),
    ...(items > 1
      ? [`The file is one payload: a list of ${number(items)} objects. If each is a payload, save them one a line.`]
      : []),
  ];
}

function printTime(time: number | undefined): string | undefined {
  return (new Date(time ?? NaN).toJSON() as string | null)?.slice(0, 16).replace('T', ' ');
}
