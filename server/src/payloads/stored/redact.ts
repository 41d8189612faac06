/** Takes out of a profile what could be somebody's own, and what depends on the order of the deliveries. */
import { mergeFields } from '../profile/merge';
import { fieldsOf, printPath, ENTRIES, ITEMS, type FieldPath } from '../profile/paths';
import type { Distribution, EventProfile, FieldProfile, Profile } from '../profile/profile';
import {
  holdsPeople,
  isAddress,
  isFieldName,
  isPersonalKey,
  isToken,
  natureOf,
  takesPhrases,
  wordsOf,
} from './personal';
import type { Nature } from './personal';

const HOUR = 3_600_000;
/** Under a name that does not tell, values count as an enum if there are this many, and each has this many on average. */
const [MIN_OBSERVATIONS, MIN_REPEATS] = [30, 8];

export type Events = Pick<Profile, 'events'>;

/** Field paths for which the user has decided. */
export interface Choices {
  readonly keepValues?: readonly string[];
  readonly omitValues?: readonly string[];
}

/** What the personal fields of a sample with few people in it hold. Other fields can repeat that, or go with it. */
interface Traces {
  readonly words: ReadonlySet<string>;
  readonly splits: ReadonlySet<string>;
}

export function redact(profile: Profile, choices: Choices = {}): Profile {
  const traces = tracesIn(profile);
  return {
    ...profile,
    outOfOrder: 0,
    stale: 0,
    updatesBeforeCreate: 0,
    examples: { bad: [], duplicates: [], outOfOrder: [], stale: [], updatesBeforeCreate: [] },
    events: new Map([...profile.events].map(([name, event]) => [name, redactEvent(event, traces, choices)])),
  };
}

/** Keys that could be somebody's become the entries of a map. Values stay. */
export function withoutPersonalKeys(profile: Events): Events {
  const traces = tracesIn(profile);
  const events = [...profile.events].map(
    ([name, event]) => [name, { ...event, payload: foldKeys(event.payload, '', traces) }] as const,
  );
  return { events: new Map(events) };
}

/** The same place, with some of its fields counted as entries. */
export function withEntries(field: FieldProfile, keys: readonly string[]): FieldProfile {
  const fields = new Map(field.fields);
  const moved = keys.toSorted().flatMap((key) => fields.get(key) ?? []);
  if (moved.length === 0) return field;
  for (const key of keys) fields.delete(key);
  return {
    ...field,
    fields,
    entries: mergeFields([...moved, ...(field.entries ? [field.entries] : [])], field.payloads),
  };
}

export function natureAt(path: FieldPath): Nature {
  const nature = natureOf(path.filter((step) => typeof step === 'string'));
  // The name of a map says little about its entries.
  return nature === 'choice' && path.at(-1) === ENTRIES ? 'other' : nature;
}

function redactEvent(event: EventProfile, traces: Traces, { keepValues = [], omitValues = [] }: Choices): EventProfile {
  const naming = event.found.type.flatMap(({ at }) => at);
  const visit = (field: FieldProfile, path: FieldPath, siblings: readonly string[] = []): FieldProfile => {
    const { strings, numbers, lists, items, entries, fields } = field;
    const [text, keys] = [printPath(path), [...(fields?.keys() ?? [])]];
    const role = field.role === 'counter' ? undefined : field.role;
    const key = path.findLast((step) => typeof step === 'string') ?? '';
    const isRegion = /^state$/i.test(key) && isAddress(siblings);
    const nature = role || isRegion || omitValues.includes(text) ? 'personal' : natureAt(path);
    const isKept = keepValues.includes(text) || (naming.includes(text) && !omitValues.includes(text));
    const sizes = (distribution: Distribution | undefined): Distribution | undefined =>
      distribution && (isKept || nature !== 'personal') ? coarse(distribution) : undefined;
    return {
      ...field,
      role,
      examples: undefined,
      strings: strings && {
        ...strings,
        distribution: sizes(strings.distribution),
        values: isKept || (strings.values && isEnum(strings.values, key, nature, traces)) ? strings.values : undefined,
      },
      numbers: numbers && {
        ...numbers,
        distribution: sizes(numbers.distribution),
        values: isKept || (numbers.values && areCodes(numbers.values, nature)) ? numbers.values : undefined,
      },
      lists: lists && { ...lists, lengths: coarse(lists.lengths) },
      items: items && visit(items, [...path, ITEMS]),
      entries: entries && visit(entries, [...path, ENTRIES]),
      fields: fields && new Map([...fields].map(([name, inner]) => [name, visit(inner, [...path, name], keys)])),
    };
  };
  const { timeRange } = event;
  return {
    ...event,
    payload: visit(foldKeys(event.payload, '', traces), []),
    timeRange: timeRange && {
      from: Math.floor(timeRange.from / HOUR) * HOUR,
      to: Math.ceil(timeRange.to / HOUR) * HOUR,
    },
  };
}

function coarse({ count, buckets }: Distribution): Distribution {
  return { count, buckets };
}

function isEnum(values: ReadonlyMap<string, number>, key: string, nature: Nature, { words, splits }: Traces): boolean {
  const texts = [...values.keys()].filter((text) => text !== '');
  if (nature === 'personal' || nature === 'of-person' || !texts.every(isToken)) return false;
  if (texts.some((text) => isTraced(text, words))) return false;
  if (nature === 'choice') return takesPhrases(key) || !texts.some((text) => text.includes(' '));
  const total = [...values.values()].reduce((sum, count) => sum + count, 0);
  return (
    texts.length > 1 &&
    total >= Math.max(MIN_OBSERVATIONS, texts.length * MIN_REPEATS) &&
    texts.every((text) => /^(?:[a-z][a-zA-Z_-]*\d?|[A-Z][A-Z_]*\d?)$/.test(text)) &&
    !splits.has(splitOf(values))
  );
}

/** Smaller numbers show in the distribution anyway. */
function areCodes(values: ReadonlyMap<number, number>, nature: Nature): boolean {
  return (
    nature !== 'personal' && [...values.keys()].every((value) => Math.abs(value) < (nature === 'choice' ? 1000 : 100))
  );
}

function foldKeys(field: FieldProfile, name: string, traces: Traces): FieldProfile {
  const all = [...(field.fields ?? [])];
  const kindOf = ({ types }: FieldProfile): string =>
    Object.keys(types)
      .filter((type) => type !== 'null')
      .sort()
      .join();
  const suspects = all.filter(([key]) => !isFieldName(key));
  const personal = all.filter(([key]) => isPersonalKey(key));
  const hasPerson = personal.length > 0 || suspects.some(([key]) => isTraced(key, traces.words));
  // Where one key is a person and all hold the same, so are the others.
  const isAlike = new Set(all.map(([, inner]) => kindOf(inner)).filter((kind) => kind !== '')).size === 1;
  // Capitalised words that come and go, in a payload that spells its own keys otherwise, are names.
  const areNames =
    all.length > 2 &&
    /^\p{Ll}/u.test(name) &&
    all.every(([key, { present, of }]) => /^\p{Lu}\p{Ll}+$/u.test(key) && present < of);
  const isMap = isAlike && (holdsPeople(name) || areNames || (hasPerson && suspects.length * 2 > all.length));
  const folded = withEntries(field, [...new Set([...personal, ...(isMap ? suspects : [])].map(([key]) => key))]);
  const { fields, items, entries } = folded;
  return {
    ...folded,
    fields: fields && new Map([...fields].map(([key, inner]) => [key, foldKeys(inner, key, traces)])),
    items: items && foldKeys(items, '', traces),
    entries: entries && foldKeys(entries, '', traces),
  };
}

/** Fields that name a person outright. */
const NAMING = /(?:^|_)(?:(?:first|last|full|given|family|sur|nick|user|display)_?name|login|handle)$/i;

/** Mailboxes and accounts that are no person's. */
const NOBODY = /^(?:test|demo|admin|bot|web|shop|sales|support|noreply)$/;

function tracesIn({ events }: Events): Traces {
  const [words, splits] = [new Set<string>(), new Set<string>()];
  for (const { payload } of events.values()) {
    for (const { path, field } of fieldsOf(payload)) {
      const { values, formats } = field.strings ?? {};
      const keys = path.filter((step) => typeof step === 'string');
      const key = wordsOf(keys.at(-1) ?? '').join('_');
      const isName = NAMING.test(key) || (key === 'name' && natureOf([...keys.slice(0, -1), '']) === 'of-person');
      const ids = field.role === 'id' ? (values ?? field.numbers?.values) : undefined;
      if (ids) splits.add(splitOf(ids));
      if (!values || !(isName || formats?.email)) continue;
      splits.add(splitOf(values));
      for (const text of values.keys()) {
        const own = wordsOf(text.replace(/@.*/, ''));
        for (const word of [...own, own.join('')])
          if (word.length > 2 && !isFieldName(word) && !NOBODY.test(word)) words.add(word);
      }
    }
  }
  return { words, splits };
}

function isTraced(text: string, words: ReadonlySet<string>): boolean {
  const own = wordsOf(text);
  return own.length > 0 && own.every((word) => words.has(word));
}

/** How often each value occurs. Two fields that depend on each other have the same. */
function splitOf(values: ReadonlyMap<unknown, number>): string {
  return [...values.values()].sort((a, b) => a - b).join();
}
