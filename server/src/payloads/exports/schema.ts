/** A profile as a JSON Schema: strict on structure, loose on values, and in standard keywords only. */
import { OTHER_EVENTS } from '../../shape/fromSchema';
import { count } from '../../text/words';
import { mergeFields } from '../profile/merge';
import { byKey, childAt, ENTRIES, fieldAt, ITEMS, parsePath, type Step } from '../profile/paths';
import { VALUE_TYPES, type EventProfile, type FieldProfile, type Profile } from '../profile/profile';
import { OBSERVATIONS_TO_PROVE, verdictOf } from '../profile/verdict';
import { asciiWordOf, Names } from './identifiers';
import { printMark } from './schemaMark';

export interface Schema {
  [keyword: string]: unknown;
  properties?: Record<string, Schema>;
}

/** `seen` must be accepted. Only what each of `proofs` proves may be demanded. */
interface Evidence {
  readonly seen: FieldProfile;
  readonly proofs: readonly (FieldProfile | undefined)[];
  /** In a sum of several places, a key may be a field in one and an entry in another. */
  readonly sumOf?: 'places' | 'events';
}

/** The field that tells the event type, and its value in each. */
interface Tag {
  readonly path: readonly string[];
  readonly values: readonly (string | undefined)[];
}

/** `retries` has what the duplicates of each event type held. They prove nothing, but must be accepted too. */
export function schemaOf(profile: Profile, retries: ReadonlyMap<string, FieldProfile> = new Map()): Schema {
  const events = [...profile.events].sort(byKey).map(([title, { payload, found }]) => {
    const retried = retries.get(title);
    return { title, found, proof: payload, seen: retried ? mergeFields([payload, retried]) : payload };
  });
  const branches = events.map(({ title, seen, proof }): Schema => ({
    title,
    description: `Made from ${count(proof.present, 'payload')}.`,
    ...describe({ seen, proofs: [proof], sumOf: seen === proof ? undefined : 'places' }),
  }));
  const head = { $schema: 'https://json-schema.org/draft/2020-12/schema', $comment: printMark(profile.settings) };
  if (branches.length === 1) return { ...head, ...branches[0] };

  const other: Schema = {
    title: OTHER_EVENTS,
    description: 'An event type that was not seen must have what all the others share.',
    ...describe({
      seen: mergeFields(events.map(({ seen }) => seen)),
      proofs: events.map(({ proof }) => proof),
      sumOf: 'events',
    }),
  };
  const tag = tagOf(events);
  if (tag) {
    const known = tag.values.filter((value) => value !== undefined);
    const isKnown = (isThere: boolean): Schema => nested(tag.path, { enum: known }, isThere);
    branches.forEach((branch, index) => {
      const value = tag.values[index];
      if (value === undefined) branch.not = isKnown(true);
      else placeOf(branch, tag.path).const = value;
    });
    other.not = isKnown(false);
  }
  const names = new Names();
  const definitions = [...branches, other].map(
    (branch) => [names.claim(asciiWordOf(branch.title as string, 'event')), branch] as const,
  );
  // Without a tag, the last would accept whatever an event type's own schema refuses. `gate` finds it by its title.
  const anyOf = definitions.slice(0, tag ? undefined : -1).map(([name]) => ({ $ref: `#/$defs/${name}` }));
  return { ...head, anyOf, $defs: Object.fromEntries(definitions) };
}

function describe(evidence: Evidence, mayBeNull = false): Schema {
  const { seen } = evidence;
  // Null says nothing about what the field holds when it is set.
  if (seen.types.null === seen.present) return {};
  const types = VALUE_TYPES.filter((type) => seen.types[type] || (type === 'null' && mayBeNull));
  const isFilled = isProven(evidence, ({ lists, types }) => [lists?.nonEmpty ?? 0, types.array ?? 0]);
  return {
    type: types.length === 1 ? types[0] : types,
    ...(seen.types.object ? membersOf(evidence) : {}),
    ...(isFilled ? { minItems: 1 } : {}),
    ...(seen.items ? { items: describe(below(evidence, ITEMS, seen.items)) } : {}),
  };
}

function membersOf(evidence: Evidence): Schema {
  const { seen, sumOf } = evidence;
  const all = [...(seen.fields ?? [])].sort(byKey);
  const isDoubtful = sumOf === 'events' || (sumOf === 'places' && seen.entries !== undefined);
  const members = all
    .filter(([, { present, of }]) => !isDoubtful || present === of)
    .map(([key, field]) => {
      const inner = below(evidence, key, field);
      const isNeverNull = isProven(inner, ({ present, types }) => [present - (types.null ?? 0), present]);
      return {
        key,
        schema: describe(inner, !isNeverNull),
        isRequired: isProven(inner, (one) => [one.present, one.of]),
      };
    });
  const required = members.filter(({ isRequired }) => isRequired).map(({ key }) => key);
  // Validators in JavaScript find `constructor` in every object, but match patterns only against its own keys.
  const plain = members.filter(({ key }) => !(key in {}));
  const inherited = members.filter(({ key }) => key in {});
  const entries = seen.entries && (all.length > 0 || sumOf === 'events' || entriesOf(evidence, seen.entries));
  return {
    ...(required.length > 0 ? { required } : {}),
    ...(plain.length > 0 ? { properties: Object.fromEntries(plain.map(({ key, schema }) => [key, schema])) } : {}),
    ...(inherited.length > 0
      ? { patternProperties: Object.fromEntries(inherited.map(({ key, schema }) => [`^${key}$`, schema])) }
      : {}),
    ...(entries ? { additionalProperties: entries } : {}),
  };
}

function entriesOf(evidence: Evidence, entries: FieldProfile): Schema {
  return describe({ ...below(evidence, ENTRIES, entries), sumOf: 'places' });
}

function below({ proofs, sumOf }: Evidence, step: Step, seen: FieldProfile): Evidence {
  return { seen, proofs: proofs.map((proof) => childAt(proof, step)), sumOf };
}

/** `tally` gives how often something held, and of how many. */
function isProven({ seen, proofs }: Evidence, tally: (field: FieldProfile) => [number, number]): boolean {
  return [seen, ...proofs].every((field) => {
    const [present, of] = field ? tally(field) : [0, OBSERVATIONS_TO_PROVE];
    return verdictOf({ present, of }) === 'required';
  });
}

/** There is one if every event type has its own value in one field, or never has text there. */
function tagOf(events: readonly { found: EventProfile['found']; seen: FieldProfile }[]): Tag | undefined {
  const [place, ...others] = new Set(events.flatMap(({ found }) => found.type.flatMap(({ at }) => at)));
  const path = place === undefined || others.length > 0 || /^(?:header:|@)/.test(place) ? [] : (parsePath(place) ?? []);
  if (path.length === 0 || !path.every((step): step is string => typeof step === 'string' && !(step in {})))
    return undefined;
  const values: (string | undefined)[] = [];
  for (const { seen } of events) {
    const field = fieldAt(seen, path);
    const [value, times] = [...(field?.strings?.values ?? [])][0] ?? [];
    if (field?.strings && times !== seen.present) return undefined;
    values.push(value);
  }
  return values.some((value) => value !== undefined) ? { path, values } : undefined;
}

function placeOf(schema: Schema, path: readonly string[]): Schema {
  return path.reduce((outer, key) => outer.properties?.[key] ?? {}, schema);
}

function nested(path: readonly string[], leaf: Schema, isRequired: boolean): Schema {
  return path.reduceRight<Schema>(
    (inner, key) => ({ type: 'object', ...(isRequired ? { required: [key] } : {}), properties: { [key]: inner } }),
    leaf,
  );
}
