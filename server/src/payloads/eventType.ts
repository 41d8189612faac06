/** Recognises the event type, delivery id, time and entity id of a delivery. */
import { keyOf, type Key } from '../data/jsonTape';
import type { Value } from '../data/value';
import { isLabelOf } from '../shape/compare';
import { headerOf, scalarText } from './captures/delivery';
import { FOLDER, HEADER, NONE } from './eventSettings';
import type { Fixture } from './fixture';
import { parsePath } from './profile/paths';
import type { EventSettings, Fact } from './profile/profile';
import { timeOfText } from './profile/scalars';
import { BY_NAME, EVENT_IDS, OTHER_EVENT_HEADERS, SENDERS } from './senders';

/** The headers in which senders name the event. */
export const EVENT_HEADER = new RegExp(
  `^(?:${[...SENDERS.flatMap(({ type = [] }) => type.flatMap((at) => /^header:([\w-]+)$/.exec(at)?.[1] ?? [])), ...OTHER_EVENT_HEADERS].join('|')})$`,
  'i',
);

/** What such a header holds for the fixtures of a subfolder. GitHub's has no action in it. */
export function headerTextOf(header: string, subfolder: string): string {
  const sender = SENDERS.find(({ type }) => type?.includes(HEADER + header.toLowerCase()));
  return sender?.subtype === undefined ? subfolder : subfolder.replace(/[./].*/s, '');
}

/** A delivery, however it is held. */
export interface Message {
  /** `name` is in lower case. */
  header(name: string): string | undefined;
  /** A string, or a number as it is written. */
  field(path: readonly Key[]): string | undefined;
  has(path: readonly Key[]): boolean;
  /** Its subfolder, else the topic that its capture names. */
  readonly folder?: string;
  /** The event type if nothing else tells it. */
  readonly lastResort?: string;
}

/** One way to find a fact. It is the same object each time. */
export interface Way {
  /** As in `Found`. */
  readonly at: readonly string[];
  readonly by: string;
  readonly read: (message: Message) => string | undefined;
}

export interface Facts {
  type: string | undefined;
  /** The other name of the type: `issues` for `issues.opened`, and the reverse. */
  alias?: string;
  deliveryId: string | undefined;
  /** In milliseconds since 1970. */
  time: number | undefined;
  entityId: string | undefined;
  /** How each was found, in the order of `FACTS`. */
  readonly ways: (Way | undefined)[];
}

type Sign = (message: Message) => boolean;
type Ways = Readonly<Record<Fact, readonly Way[]>> & { readonly subtype?: Way['read'] };

/** Which of the event types of a profile or a schema a delivery is of. A folder `orders-paid` holds `orders/paid`. */
export function nameAmong(
  names: ReadonlyMap<string, unknown>,
  { type, alias }: Pick<Facts, 'type' | 'alias'>,
): string | undefined {
  if (type === undefined || names.has(type)) return type;
  if (alias !== undefined && names.has(alias)) return alias;
  return /[a-z]/i.test(type) ? [...names.keys()].find((name) => isLabelOf(name, type)) : undefined;
}

/** Knows where to look. A setting replaces all other ways to find its fact. */
export class Recognizer {
  private readonly senders: { readonly isSent: Sign; readonly ways: Ways }[];
  private readonly otherwise: Ways;

  constructor(settings: EventSettings = {}) {
    const waysFor = (name = '', own: Partial<Record<Fact, readonly string[]>> = {}): Ways => {
      const ways = (fact: Fact): Way[] => {
        const setting = settings[fact];
        if (setting !== undefined) return setting === NONE ? [] : [wayOf([setting], 'setting')];
        // Stripe's `id` is the delivery's, and so no entity's.
        const guesses = GUESSES[fact].filter(({ at: [place = ''] }) => !own.deliveryId?.includes(place));
        return [...(own[fact] ?? []).map((at) => wayOf(at.split('+'), name)), ...guesses];
      };
      return { type: ways('type'), deliveryId: ways('deliveryId'), time: ways('time'), entityId: ways('entityId') };
    };
    this.senders = SENDERS.flatMap((sender) => {
      const { subtype } = sender;
      const ways = { ...waysFor(sender.name, sender), subtype: subtype === undefined ? undefined : readerOf(subtype) };
      const both =
        (one: Sign, other: Sign): Sign =>
        (message) =>
          one(message) && other(message);
      return sender.signs.map((all) => ({ isSent: all.map(signOf).reduce(both), ways }));
    });
    this.otherwise = waysFor();
  }

  factsOf(message: Message): Facts {
    const { type, deliveryId, time, entityId, subtype } = this.waysFor(message);
    const ways: Facts['ways'] = [undefined, undefined, undefined, undefined];
    const name = first(message, type, ways, 0, asText);
    const end = name && subtype?.(message);
    return {
      type: name,
      alias: end ? (name.endsWith(`.${end}`) ? name.slice(0, -end.length - 1) : `${name}.${end}`) : undefined,
      deliveryId: first(message, deliveryId, ways, 1, asText),
      time: first(message, time, ways, 2, timeOfText),
      entityId: first(message, entityId, ways, 3, asText),
      ways,
    };
  }

  private waysFor(message: Message): Ways {
    for (const { isSent, ways } of this.senders) if (isSent(message)) return ways;
    return this.otherwise;
  }
}

const named = (places: readonly string[]): Way[] => places.map((at) => wayOf([at], 'name'));
const TYPE_FIELDS = named(BY_NAME.type);

const GUESSES: Ways = {
  type: [
    ...named(OTHER_EVENT_HEADERS.map((name) => HEADER + name)),
    wayOf([FOLDER], 'folder'),
    // A number is seldom the name of an event.
    ...TYPE_FIELDS.map(unlessNumber),
    { at: [FOLDER], by: 'folder', read: ({ lastResort }) => lastResort },
  ],
  deliveryId: [
    ...named(BY_NAME.deliveryId),
    ...named(EVENT_IDS).map((way) => ({
      ...way,
      read(message: Message): string | undefined {
        const id = way.read(message);
        return id && TYPE_FIELDS.some(({ read }) => read(message)) ? id : undefined;
      },
    })),
  ],
  // A number in `time` is mostly how long something took.
  time: [...named(BY_NAME.time), ...named(['time']).map(unlessNumber)],
  entityId: named(BY_NAME.entityId),
};

function first<Read>(
  message: Message,
  ways: readonly Way[],
  used: Facts['ways'],
  index: number,
  convert: (text: string) => Read | undefined,
): Read | undefined {
  for (const way of ways) {
    const text = way.read(message);
    const value = text ? convert(text) : undefined;
    if (value === undefined) continue;
    used[index] = way;
    return value;
  }
  return undefined;
}

const asText = (text: string): string => text;

function unlessNumber(way: Way): Way {
  const read = (message: Message): string | undefined => {
    const text = way.read(message);
    return text && /^[\d.]+$/.test(text) ? undefined : text;
  };
  return { ...way, read };
}

function wayOf(at: readonly string[], by: string): Way {
  const [one, other] = at.map(readerOf) as [Way['read'], Way['read']?];
  const both = (message: Message): string | undefined => {
    const start = one(message);
    const end = start && other?.(message);
    return end && `${start}.${end}`;
  };
  return { at, by, read: other ? both : one };
}

function readerOf(place: string): Way['read'] {
  if (place === FOLDER) return ({ folder, lastResort }) => folder ?? lastResort;
  if (place.startsWith(HEADER)) {
    const name = place.slice(HEADER.length).trim().toLowerCase();
    return (message) => message.header(name);
  }
  const path = keysOf(place);
  return (message) => message.field(path);
}

function signOf(sign: string): Sign {
  const [place = '', start] = sign.split('=');
  const read = readerOf(place);
  if (start !== undefined) return (message) => read(message)?.startsWith(start) === true;
  if (place.startsWith(HEADER)) return (message) => read(message) !== undefined;
  const path = keysOf(place);
  return (message) => message.has(path);
}

function keysOf(place: string): Key[] {
  return (parsePath(place) ?? []).map((step) => keyOf(String(step)));
}

const recognizers = new Map<string, Recognizer>();

/** Of a fixture that has been read, by the settings of its folder. */
export function factsOfFixture({ scenario, payload }: Fixture, subfolder: string | undefined): Facts {
  const key = JSON.stringify(scenario.events);
  const recognizer = recognizers.get(key) ?? new Recognizer(scenario.events);
  recognizers.set(key, recognizer);
  const [body, headers] = [payload?.value ?? scenario.trigger.get('body'), scenario.trigger.get('headers')];
  const at = (path: readonly Key[]): Value | undefined =>
    path.reduce((value, { name }) => (value instanceof Map ? value.get(name) : undefined), body);
  return recognizer.factsOf({
    header: (name) => headerOf(headers, name),
    field: (path) => scalarText(at(path)),
    has: (path) => at(path) !== undefined,
    folder: subfolder,
  });
}

export function eventTypeOf(fixture: Fixture, subfolder: string | undefined): string | undefined {
  return factsOfFixture(fixture, subfolder).type;
}
