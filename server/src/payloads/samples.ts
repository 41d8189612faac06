import { printJson } from '../data/print';
import { tryReadJson } from '../data/readJson';
import { mapOf, type Value } from '../data/value';
import { fieldOf, union, without } from '../shape/combine';
import { isLabelOf } from '../shape/compare';
import { shapeOfObserved } from '../shape/fromObserved';
import { variantsOf } from '../shape/fromSchema';
import { Observed } from '../shape/observed';
import { NEVER, type Shape } from '../shape/shape';
import { UNSEEN, worldOf, worldsOf, type Worlds } from '../shape/worlds';
import { factsOfFixture, nameAmong, type Facts } from './eventType';
import { Door } from './exports/door';
import { SchemaError, type Violation } from './exports/validate';
import { FixtureError, subfolderOf, type Fixture, type FixtureProblem, type FixtureText } from './fixture';
import type { FilePlace } from './locate';
import type { EventProfile, Profile } from './profile/profile';
import { observeEvent, sourceOfEvent } from './stored/observe';

export const SCHEMA_FILE = '_schema.json';
const MAX_VIOLATIONS = 5;
const MAX_VALIDATION_SECONDS = 5;

/** Gives the result of some work, unless that takes too long. */
type Limited = <Result>(seconds: number, work: () => Result) => Result | undefined;

/** A fixture, one alternative of the schema, or one event type of the stored profile. */
export interface Source {
  readonly name: string;
  readonly event?: string;
  /** As in `Facts`. */
  readonly alias?: string;
  readonly subfolder?: string;
  readonly deliveryId?: string;
  /** The first few ways in which its payload breaks the schema. */
  readonly violations?: readonly Violation[];
  /** Whether its scenario says that the run fails. */
  readonly isMeantToFail?: boolean;
  readonly isSchema?: boolean;
  /** Reads it again, to point at a place in it. */
  readonly text?: () => FixtureText | undefined;
  /** If it is of the stored profile: the event type as that names it, its counts, and the line of each field. */
  readonly stored?: {
    readonly event: string;
    readonly counts: EventProfile;
    readonly placeOf: (place: Observed | undefined) => FilePlace | undefined;
  };
}

/** All that the fixtures of a flow show. It does not change. */
export class Samples {
  readonly live: Worlds;
  readonly events: ReadonlyMap<string, Worlds>;
  readonly subfolders: ReadonlyMap<string, Worlds>;
  readonly meantToFail: Worlds;
  readonly declared: Worlds;
  /** Fixtures with the event type and delivery id of an earlier one. They type the flow, but count for nothing. */
  readonly duplicates: Worlds;
  /** Those that break the schema. */
  readonly invalid: Worlds;
  /** The event types of the stored profile. Each is many payloads, so a test narrows it less than it does a fixture. */
  readonly pooled: Worlds;
  /** The plain payloads. */
  readonly payload: Shape;

  constructor(
    readonly sources: readonly (Source | undefined)[],
    private readonly root: Shape,
    schema: Shape,
    /** The files that could not be read. */
    readonly problems: readonly FixtureProblem[] = [],
    readonly profile?: Profile,
    /** Why the schema validates nothing. */
    readonly schemaFault?: string,
  ) {
    const where = (holds: (source: Source) => unknown): Worlds =>
      worldsOf(sources.flatMap((source, index) => (source && holds(source) ? [index] : [])));
    const grouped = (label: 'event' | 'subfolder'): Map<string, Worlds> => {
      const groups = new Map<string, number[]>();
      sources.forEach((source, index) => {
        const name = source?.[label];
        if (name !== undefined && !groups.get(name)?.push(index)) groups.set(name, [index]);
      });
      return new Map([...groups].map(([name, indexes]) => [name, worldsOf(indexes)]));
    };
    this.live = where(() => true) | UNSEEN;
    this.events = grouped('event');
    this.subfolders = grouped('subfolder');
    this.meantToFail = where(({ isMeantToFail }) => isMeantToFail);
    this.declared = where(({ isSchema }) => isSchema);
    const ids = new Set<string>();
    this.duplicates = where(
      ({ event, deliveryId }) => deliveryId !== undefined && ids.size === ids.add(`${event}\0${deliveryId}`).size,
    );
    this.invalid = where(({ violations }) => violations?.length);
    this.pooled = where(({ stored }) => stored);
    this.payload = union(this.given('payload'), schema);
  }

  /** What scenarios give at a path: `trigger.…`, `inputs.…`, `outputs.<task>.…`, or `bodies.<task>` for a parsed body. */
  given(...path: string[]): Shape {
    return path.reduce(
      (value, key) => (value.object?.field(key) ? without(fieldOf(value.object, key), 'absent') : NEVER),
      this.root,
    );
  }
}

export const NO_SAMPLES = new Samples([], NEVER, NEVER);

/** Keeps the shape of a set of fixtures up to date. To change one fixture touches no other. */
export class SampleCollector {
  private readonly observed = new Observed();
  private readonly sources: (Source | undefined)[] = [];
  private readonly indexes = new Map<string, number>();
  private readonly vacant: number[] = [];
  private readonly problems = new Map<string, FixtureProblem>();
  private schema: Value | undefined;
  /** It is made when the first fixture needs it. */
  private door: Door | SchemaError | undefined;
  private stored: { readonly profile: Profile; readonly indexes: readonly number[] } | undefined;
  private current: Samples | undefined;

  constructor(private readonly limited: Limited = (_, work) => work()) {}

  /** The same object until something changes. */
  get samples(): Samples {
    if (this.current) return this.current;
    const variants = this.schema === undefined ? [] : variantsOf(this.schema);
    const declared = variants.map(({ shapeIn }, index) => shapeIn(worldOf(this.sources.length + index) | UNSEEN));
    const sources = [
      ...(this.stored ? namedAlike(this.sources) : this.sources),
      ...variants.map(({ name }) => ({
        name: SCHEMA_FILE,
        event: variants.length > 1 ? name : undefined,
        isSchema: true,
      })),
    ];
    const root = this.indexes.size > 0 || this.stored ? shapeOfObserved(this.observed) : NEVER;
    return (this.current = new Samples(
      sources,
      root,
      union(...declared),
      [...this.problems.values()],
      this.stored?.profile,
      this.door instanceof SchemaError ? this.door.message : undefined,
    ));
  }

  /** `name` is the path in the folder of fixtures. */
  set(name: string, fixture: Fixture, text?: Source['text']): void {
    this.delete(name);
    const index = this.vacant.pop() ?? this.sources.length;
    const { scenario, payload } = fixture;
    const subfolder = subfolderOf(name);
    const facts = factsOfFixture(fixture, subfolder);
    this.sources[index] = {
      name,
      subfolder,
      event: facts.type,
      alias: facts.alias,
      deliveryId: facts.deliveryId,
      violations: this.violationsOf(name, fixture, facts),
      isMeantToFail: scenario.expectedState === 'FAILED',
      text,
    };
    this.indexes.set(name, index);
    const mocks = [...scenario.tasks];
    const bodies = mocks.map(([id, { outputs }]) => {
      const body = outputs.get('body');
      return [id, typeof body === 'string' ? tryReadJson(body) : body] as const;
    });
    const outputs = new Map(mocks.map(([id, mock]) => [id, mock.outputs]));
    this.observed.add(
      mapOf({
        payload: payload?.value,
        trigger: scenario.trigger,
        inputs: scenario.inputs,
        outputs,
        bodies: mapOf(Object.fromEntries(bodies)),
      }),
      index,
    );
  }

  delete(name: string): void {
    const index = this.indexes.get(name);
    this.setProblem(name, undefined);
    if (index === undefined) return;
    this.indexes.delete(name);
    this.vacate(index);
  }

  /** `file` is what it was read from. */
  setProfile(profile: Profile | undefined, file?: FixtureText): void {
    for (const index of this.stored?.indexes ?? []) this.vacate(index);
    const indexes = [...(profile?.events ?? [])].map(([name, event]) => {
      const index = this.vacant.pop() ?? this.sources.length;
      this.sources[index] = sourceOfEvent(name, event, file);
      observeEvent(this.observed, event, index);
      return index;
    });
    [this.stored, this.current] = [profile && { profile, indexes }, undefined];
  }

  private vacate(index: number): void {
    this.observed.remove(index);
    this.sources[index] = undefined;
    this.vacant.push(index);
  }

  /** Runs `load`, and notes the problem of a file that it cannot read. */
  attempt(name: string, load: () => void): void {
    this.setProblem(name, undefined);
    try {
      load();
    } catch (error) {
      if (!(error instanceof FixtureError)) throw error;
      this.setProblem(name, error.problem);
    }
  }

  /** What the file showed when it could last be read stands, since it is mostly broken while it is typed in. */
  private setProblem(name: string, problem: FixtureProblem | undefined): void {
    this.current = undefined;
    if (problem) this.problems.set(name, problem);
    else this.problems.delete(name);
  }

  /** It checks the fixtures that are set after it. */
  setSchema(schema: Value | undefined): void {
    [this.schema, this.door, this.current] = [schema, undefined, undefined];
  }

  private violationsOf(name: string, { payload, scenario }: Fixture, facts: Facts): readonly Violation[] | undefined {
    const body = payload ? payload.value : scenario.trigger.get('body');
    if (this.schema === undefined || body === undefined || this.door instanceof SchemaError) return undefined;
    try {
      const [known, schema, payloadJson] = [this.door, this.schema, printJson(body)];
      const faults = this.limited(MAX_VALIDATION_SECONDS, () => {
        this.door = known ?? new Door(printJson(schema));
        return this.door.faultsOf({ facts, payloadJson, location: { path: name, line: 1 } });
      });
      if (faults) return faults.slice(0, MAX_VIOLATIONS);
      throw new SchemaError(`it takes more than ${MAX_VALIDATION_SECONDS} s on ${name}; look for a slow \`pattern\``);
    } catch (error) {
      if (!(error instanceof SchemaError)) throw error;
      this.door = error;
      return undefined;
    }
  }
}

/** The fixtures in `orders-paid/` and the profile's `orders/paid` are of one event type. So are `issues` and `issues.opened`. */
function namedAlike(given: readonly (Source | undefined)[]): (Source | undefined)[] {
  const profiled = new Map(given.flatMap((source) => (source?.stored ? [[source.stored.event, source]] : [])));
  const sources = given.map((source) =>
    source?.alias === undefined || profiled.size === 0
      ? source
      : { ...source, event: nameAmong(profiled, { type: source.event, alias: source.alias }) ?? source.event },
  );
  const names = new Set(sources.flatMap((source) => (source?.stored ? [] : (source?.event ?? []))));
  return sources.map((source) => {
    const { event, stored } = source ?? {};
    if (!source || !stored || event === undefined || names.has(event)) return source;
    return { ...source, event: [...names].find((name) => /[a-z]/i.test(name) && isLabelOf(name, event)) ?? event };
  });
}
