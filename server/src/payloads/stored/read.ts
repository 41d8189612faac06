/** Reads a stored profile, and refuses one that is damaged or of another version. */
import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import { withoutMark } from '../../text/byteOrderMark';
import { Lines } from '../../text/lines';
import { code } from '../../text/words';
import { FixtureError, readValue } from '../fixture';
import { ENTRIES, ITEMS, parsePath, printPath } from '../profile/paths';
import {
  FACTS,
  FORMATS,
  VALUE_TYPES,
  type Distribution,
  type EventProfile,
  type FieldProfile,
  type Found,
  type Profile,
} from '../profile/profile';
import { FORMAT_NAME, FORMAT_VERSION, type Counts, type StoredField } from './format';

type Json = Readonly<Record<string, unknown>>;
type Test = (value: unknown) => boolean;
type Growing = { -readonly [Key in keyof FieldProfile]: FieldProfile[Key] } & { fields?: Map<string, FieldProfile> };

/** Deeper than the profiler looks. */
const MAX_DEPTH = 100;

class Damage extends Error {
  constructor(
    readonly at: readonly string[],
    cause: string,
  ) {
    super(cause);
  }
}

const isObject = (value: unknown): value is Json =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const isCount: Test = (value) => Number.isSafeInteger(value) && (value as number) >= 0;
const isText: Test = (value) => typeof value === 'string';
const optional =
  (test: Test): Test =>
  (value) =>
    value === undefined || test(value);
const listOf =
  (test: Test): Test =>
  (value) =>
    Array.isArray(value) && value.every(test);
const recordOf =
  (keys: readonly string[], test: Test): Test =>
  (value) =>
    isObject(value) && Object.entries(value).every(([key, member]) => keys.includes(key) && test(member));
const countsOf = (test: Test): Test =>
  optional(listOf((pair) => Array.isArray(pair) && test(pair[0]) && isCount(pair[1])));
const isFound: Test = (value) =>
  isObject(value) && listOf(isText)(value.at) && isText(value.by) && isCount(value.count);

const PROFILE = {
  deliveries: isCount,
  duplicates: isCount,
  bad: isCount,
  settings: recordOf(FACTS, isText),
  events: isObject,
};
const EVENT = {
  count: isCount,
  duplicates: isCount,
  found: recordOf(FACTS, listOf(isFound)),
  timeRange: optional(listOf((time) => time === null || isText(time))),
  fields: isObject,
};
const FIELD: Record<keyof StoredField, Test> = {
  present: isCount,
  of: isCount,
  payloads: optional(isCount),
  types: recordOf(VALUE_TYPES, isCount),
  role: optional((role) => role === 'id' || role === 'time'),
  true: optional(isCount),
  integers: optional(isCount),
  long: optional(isCount),
  empty: optional(isCount),
  formats: optional(recordOf(FORMATS, isCount)),
  values: countsOf(isText),
  numberValues: countsOf(Number.isFinite),
  sizes: countsOf(Number.isFinite),
  textSizes: countsOf(Number.isFinite),
  lengths: countsOf(isCount),
};

/** Throws `FixtureError`. */
export function readStoredProfile(path: string, written: string): Profile {
  const text = withoutMark(written);
  try {
    return profileOf(parse(path, text));
  } catch (error) {
    if (!(error instanceof Damage)) throw error;
    const tree = parseTree(text);
    const node = tree && findNodeAtLocation(tree, [...error.at]);
    const { line, character } = new Lines(text).positionAt(node?.offset ?? 0);
    throw new FixtureError({ path, line, column: character, cause: error.message });
  }
}

function parse(path: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    if (text.trim() !== '' && !text.includes(FORMAT_NAME)) return undefined;
    const conflict = /^<{7} /m.exec(text);
    if (conflict) {
      const { line } = new Lines(text).positionAt(conflict.index);
      throw new FixtureError({
        path,
        line,
        column: 0,
        cause: 'it has a merge conflict; take one side, or save it again',
      });
    }
    // Ours is slower, but names the place and the cause.
    readValue({ path, text, line: 0 });
    throw new Damage([], 'it is not strict JSON');
  }
}

function profileOf(json: unknown): Profile {
  if (!isObject(json) || json.format !== FORMAT_NAME)
    throw new Damage([], 'it is not a stored profile; make one with `jsonata-flows profile --save`');
  const { version } = json;
  if (version !== FORMAT_VERSION) {
    const cause =
      typeof version === 'number' && version > FORMAT_VERSION
        ? `it has format version ${version}, and this release reads version ${FORMAT_VERSION}; update jsonata-flows`
        : `its format version is ${version === undefined ? 'missing' : `unknown (${code(JSON.stringify(version))})`}; save it again`;
    throw new Damage(['version'], cause);
  }
  check(json, PROFILE, []);
  const events = new Map(
    Object.entries(json.events as Json).map(([name, event]) => [name, eventOf(event, ['events', name])]),
  );
  const { deliveries, duplicates, bad, settings } = json as unknown as Profile;
  if (deliveries !== sum([...events.values()].map(({ count }) => count)))
    throw damage(['deliveries'], 'the event types do not add up to `deliveries`');
  const examples = { bad: [], duplicates: [], outOfOrder: [], stale: [], updatesBeforeCreate: [] };
  return { deliveries, duplicates, outOfOrder: 0, stale: 0, updatesBeforeCreate: 0, bad, examples, events, settings };
}

function eventOf(json: unknown, at: readonly string[]): EventProfile {
  check(json, EVENT, at);
  const places = new Map<string, Growing>();
  const rows = Object.entries(json.fields as Json).map(([text, stored]) => {
    const where = [...at, 'fields', text];
    const path = parsePath(text);
    if (!path || path.length > MAX_DEPTH) throw damage(where, `${code(text)} is no field path`);
    const field = fieldOf(stored, where);
    places.set(printPath(path), field);
    return { path, field, where };
  });
  for (const { path, field, where } of rows) {
    const step = path.at(-1);
    if (step === undefined) continue;
    const parent = places.get(printPath(path.slice(0, -1)));
    if (!parent?.types[step === ITEMS ? 'array' : 'object'])
      throw damage(where, `nothing holds ${code(printPath(path))}`);
    if (step === ITEMS) parent.items = field;
    else if (step === ENTRIES) parent.entries = field;
    else if (field.of === parent.types.object) parent.fields?.set(step, field);
    else throw damage(where, `\`of\` differs from the count of the objects that hold ${code(step)}`);
  }
  const { count, duplicates } = json as unknown as EventProfile;
  const payload = places.get('');
  if (payload?.present !== count)
    throw damage(at, 'the field `""`, which is the payload itself, does not match `count`');
  const [from = NaN, to = NaN] = ((json.timeRange ?? []) as string[]).map((time) => Date.parse(time));
  const { type = [], deliveryId = [], time = [], entityId = [] } = json.found as Partial<Record<string, Found[]>>;
  const timeRange = from <= to ? { from, to } : undefined;
  return { count, duplicates, payload, found: { type, deliveryId, time, entityId }, timeRange };
}

function fieldOf(json: unknown, at: readonly string[]): Growing {
  check(json, FIELD, at);
  const stored = json as unknown as StoredField;
  const { present, of, payloads = present, types, role, integers = 0, long = 0, empty = 0, formats = {} } = stored;
  const { values, numberValues, lengths = [] } = stored;
  const { string = 0, number = 0, array = 0, boolean = 0 } = types;
  const isSound =
    present <= of &&
    payloads <= present &&
    present === sum(Object.values(types)) &&
    (stored.true ?? 0) <= boolean &&
    Math.max(integers, long, total(stored.sizes ?? [])) <= number &&
    Math.max(empty + sum(Object.values(formats)), total(stored.textSizes ?? [])) <= string &&
    (!values || total(values) === string) &&
    (!numberValues || total(numberValues) === number) &&
    total(lengths) === array;
  if (!isSound) throw damage(at, `the counts of ${code(at.at(-1) ?? '')} do not add up`);
  const nonEmpty = total(lengths.filter(([length]) => length > 0));
  return {
    present,
    of,
    payloads,
    types,
    role,
    trues: boolean ? (stored.true ?? 0) : undefined,
    numbers: number
      ? {
          integers,
          long,
          distribution: stored.sizes && spread(stored.sizes),
          values: numberValues && new Map(numberValues),
        }
      : undefined,
    strings: string
      ? {
          empty,
          formats,
          distribution: stored.textSizes && spread(stored.textSizes),
          values: values && new Map(values),
        }
      : undefined,
    lists: array ? { nonEmpty, lengths: spread(lengths) } : undefined,
    fields: types.object ? new Map() : undefined,
  };
}

function check(json: unknown, tests: Record<string, Test>, at: readonly string[]): asserts json is Json {
  if (!isObject(json)) throw damage(at, `${code(at.at(-1) ?? '')} is not an object`);
  for (const key in tests) {
    if (tests[key]?.(json[key])) continue;
    throw json[key] === undefined
      ? damage(at, `${code(key)} is missing`)
      : damage([...at, key], `${code(key)} is not valid`);
  }
}

function damage(at: readonly string[], cause: string): Damage {
  return new Damage(at, `the profile is damaged: ${cause}`);
}

function spread(buckets: Counts<number>): Distribution {
  return { count: total(buckets), buckets: buckets.toSorted((a, b) => a[0] - b[0]) };
}

function total(counts: Counts<unknown>): number {
  return sum(counts.map(([, count]) => count));
}

function sum(counts: readonly number[]): number {
  return counts.reduce((all, count) => all + count, 0);
}
