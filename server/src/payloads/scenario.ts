import { printJson } from '../data/print';
import { readInstant } from '../data/time';
import { kindOf, merged, type Value, type ValueMap } from '../data/value';
import { code, nearest } from '../text/words';
import { faultOfPlace } from './eventSettings';
import { FACTS, type EventSettings } from './profile/profile';

export interface TaskMock {
  readonly state: 'SUCCESS' | 'WARNING' | 'FAILED' | undefined;
  readonly outputs: ValueMap;
  /** The item of a loop that it is for, if it is not for all. */
  readonly value?: string;
  /** The texts in its outputs that are rendered, as in Kestra's tests. A payload that is put among them is not. */
  readonly templates?: readonly string[];
  /** As in Kestra's tests: the task is not even rendered, and has these outputs and no others. */
  readonly isComplete?: boolean;
}

/** Kestra's operators, each with what it takes. A template can stand for any of those. */
export const OPERATORS = {
  equalTo: 'any',
  notEqualTo: 'any',
  contains: 'any',
  startsWith: 'any',
  endsWith: 'any',
  greaterThan: 'number',
  greaterThanOrEqualTo: 'number',
  lessThan: 'number',
  lessThanOrEqualTo: 'number',
  in: 'list',
  notIn: 'list',
  isNull: 'boolean',
  isNotNull: 'boolean',
} as const;
export type Operator = keyof typeof OPERATORS;

export interface Assertion {
  readonly value: Value;
  readonly operands: readonly (readonly [Operator, Value])[];
  readonly taskId?: string;
  readonly description?: string;
  readonly errorMessage?: string;
}

const SERVER_KEYS = ['envs', 'globals', 'kestra', 'labels'] as const;
type Server = Readonly<Record<(typeof SERVER_KEYS)[number], ValueMap>>;

function serverOf(part: (key: keyof Server) => ValueMap): Server {
  return Object.fromEntries(SERVER_KEYS.map((key) => [key, part(key)])) as Server;
}

/** The world that a run sees. The keys are those of the `fixtures` of Kestra's unit tests, and a few more. */
export interface Scenario {
  readonly triggerId: string | undefined;
  readonly trigger: ValueMap;
  readonly inputs: ValueMap;
  /** The first mock of each task. */
  readonly tasks: ReadonlyMap<string, TaskMock>;
  /** Its further mocks, for later attempts and other items. */
  readonly laterMocks: ReadonlyMap<string, readonly TaskMock[]>;
  /** The content of each file, by name. */
  readonly files: ValueMap;
  readonly secrets: ValueMap;
  readonly kv: ValueMap;
  /** What a server adds to the variables of an execution. */
  readonly server: Server;
  /** Where a payload has its event type, delivery id, time and entity id. */
  readonly events: EventSettings;
  readonly now?: Date;
  readonly seed?: number;
  readonly expectedState?: (typeof EXPECTED_STATES)[number];
  readonly assertions: readonly Assertion[];
}

export const EMPTY_SCENARIO: Scenario = {
  triggerId: undefined,
  trigger: new Map(),
  inputs: new Map(),
  tasks: new Map(),
  laterMocks: new Map(),
  files: new Map(),
  secrets: new Map(),
  kv: new Map(),
  server: serverOf(() => new Map()),
  events: {},
  assertions: [],
};

export const SCENARIO_KEYS = [
  'trigger',
  'inputs',
  'files',
  'tasks',
  'secrets',
  'kv',
  'server',
  'events',
  'now',
  'seed',
  'expectedState',
  'assertions',
  'description',
  '$schema',
];
const STATES = ['SUCCESS', 'WARNING', 'FAILED'] as const;
const EXPECTED_STATES = [...STATES, 'KILLED', 'CANCELLED', 'FILTERED'] as const;
const OPERATOR_NAMES = Object.keys(OPERATORS) as Operator[];

type Path = readonly (string | number)[];

export class ScenarioError extends Error {
  constructor(
    cause: string,
    readonly path: Path,
  ) {
    super(cause);
  }
}

export function toScenario(value: Value): Scenario {
  const root = objectAt(value, [], SCENARIO_KEYS);
  const trigger = objectAt(root.get('trigger'), ['trigger'], ['id', 'type', 'variables']);
  const [first, later] = [new Map<string, TaskMock>(), new Map<string, TaskMock[]>()];
  for (const [id, mock] of listAt(root, 'tasks', toMock)) {
    if (!later.get(id)?.push(mock)) {
      first.set(id, mock);
      later.set(id, []);
    }
  }
  const server = objectAt(root.get('server'), ['server'], SERVER_KEYS);
  const seed = root.get('seed');
  if (seed !== undefined && typeof seed !== 'number' && typeof seed !== 'bigint')
    throw new ScenarioError('`seed` must be a whole number', ['seed']);
  return {
    triggerId: textAt(trigger, 'id', ['trigger']),
    trigger: objectAt(trigger.get('variables'), ['trigger', 'variables']),
    inputs: objectAt(root.get('inputs'), ['inputs']),
    tasks: first,
    laterMocks: later,
    files: objectAt(root.get('files'), ['files']),
    secrets: objectAt(root.get('secrets'), ['secrets']),
    kv: objectAt(root.get('kv'), ['kv']),
    server: serverOf((key) => objectAt(server.get(key), ['server', key])),
    events: toEventSettings(root.get('events')),
    now: instantOf(root.get('now')),
    seed: seed === undefined ? undefined : Number(seed),
    expectedState: choiceAt(root, 'expectedState', [], EXPECTED_STATES),
    assertions: listAt(root, 'assertions', toAssertion),
  };
}

/** Each trigger variable, input, file and task's mocks of `own` replace the default ones. Headers and assertions add to the default ones. */
export function withDefaults(defaults: Scenario, own: Scenario): Scenario {
  const trigger = merged(defaults.trigger, own.trigger);
  for (const [name, value] of own.trigger) if (name !== 'headers' && name !== 'parameters') trigger.set(name, value);
  return {
    triggerId: own.triggerId ?? defaults.triggerId,
    trigger,
    inputs: new Map([...defaults.inputs, ...own.inputs]),
    tasks: new Map([...defaults.tasks, ...own.tasks]),
    laterMocks: new Map([...defaults.laterMocks, ...own.laterMocks]),
    files: new Map([...defaults.files, ...own.files]),
    secrets: new Map([...defaults.secrets, ...own.secrets]),
    kv: new Map([...defaults.kv, ...own.kv]),
    server: serverOf((key) => merged(defaults.server[key], own.server[key])),
    events: { ...defaults.events, ...own.events },
    now: own.now ?? defaults.now,
    seed: own.seed ?? defaults.seed,
    expectedState: own.expectedState ?? defaults.expectedState,
    assertions: [...defaults.assertions, ...own.assertions],
  };
}

function toMock(value: Value, path: Path): [string, TaskMock] {
  const task = objectAt(value, path, ['id', 'state', 'outputs', 'value', 'description', 'assets']);
  const id = task.get('id');
  if (typeof id !== 'string') throw new ScenarioError('a mocked task needs an `id`', path);
  const state = choiceAt(task, 'state', path, STATES);
  const outputs = objectAt(task.get('outputs'), [...path, 'outputs']);
  const item = task.get('value') ?? undefined;
  const text = item === undefined || typeof item === 'string' ? item : printJson(item, { dropNulls: true });
  return [id, { state, outputs, value: text, templates: templatesIn(outputs) }];
}

function toAssertion(given: Value, path: Path): Assertion {
  const assertion = objectAt(given, path, ['value', ...OPERATOR_NAMES, 'taskId', 'description', 'errorMessage']);
  const value = assertion.get('value') ?? null;
  if (value === null) throw new ScenarioError('an assertion needs a `value`, such as "{{ outputs.a.value }}"', path);
  const operands = OPERATOR_NAMES.flatMap((name) => {
    const operand = assertion.get(name);
    if (operand === undefined) return [];
    if (operand === null) throw new ScenarioError(`\`${name}\` cannot be null; use \`isNull\``, [...path, name]);
    const wanted = OPERATORS[name];
    if (wanted === 'any' || typeof operand === 'string' || kindOf(operand) === `a ${wanted}`)
      return [[name, operand] as const];
    throw new ScenarioError(`\`${name}\` must be a ${wanted}, but is ${kindOf(operand)}`, [...path, name]);
  });
  if (operands.length === 0) throw new ScenarioError('an assertion needs an operator, such as `equalTo`', path);
  const [taskId, description, errorMessage] = ['taskId', 'description', 'errorMessage'].map((key) =>
    textAt(assertion, key, path),
  );
  return { value, operands, taskId, description, errorMessage };
}

function listAt<Item>(root: ValueMap, key: string, read: (item: Value, path: Path) => Item): Item[] {
  const list = root.get(key) ?? [];
  if (Array.isArray(list)) return list.map((item, index) => read(item, [key, index]));
  throw new ScenarioError(`\`${key}\` must be a list, but is ${kindOf(list)}`, [key]);
}

function textAt(holder: ValueMap, key: string, path: Path): string | undefined {
  const text = holder.get(key);
  if (text === undefined || typeof text === 'string') return text;
  throw new ScenarioError(`\`${key}\` must be text, but is ${kindOf(text)}`, [...path, key]);
}

function choiceAt<Choice>(holder: ValueMap, key: string, path: Path, choices: readonly Choice[]): Choice | undefined {
  const choice = choices.find((one) => one === holder.get(key));
  if (choice !== undefined || !holder.has(key)) return choice;
  throw new ScenarioError(`\`${key}\` must be one of ${choices.join(', ')}`, [...path, key]);
}

function toEventSettings(value: Value | undefined): EventSettings {
  return Object.fromEntries(
    [...objectAt(value, ['events'], FACTS)].map(([fact, place]) => {
      const fault = typeof place === 'string' ? faultOfPlace(place) : `${code(fact)} must be a string`;
      if (fault !== undefined) throw new ScenarioError(fault, ['events', fact]);
      return [fact, place];
    }),
  );
}

function templatesIn(value: Value): string[] {
  if (typeof value === 'string') return value.includes('{{') ? [value] : [];
  return Array.isArray(value) || value instanceof Map ? [...value.values()].flatMap(templatesIn) : [];
}

function instantOf(value: Value | undefined): Date | undefined {
  if (value === undefined) return undefined;
  const instant = typeof value === 'string' ? readInstant(value) : undefined;
  if (instant) return instant;
  throw new ScenarioError('`now` must be a date and time with its zone, such as "2026-03-01T09:30:00Z"', ['now']);
}

/** A key that nothing reads is refused, because the run would silently go without it. */
function objectAt(value: Value | undefined, path: Path, keys?: readonly string[]): ValueMap {
  if (value === undefined) return new Map();
  const name = path.length === 0 ? 'a scenario' : code(path.join('.'));
  if (!(value instanceof Map)) throw new ScenarioError(`${name} must be an object, but is ${kindOf(value)}`, path);
  const unknown = keys && [...value.keys()].find((key) => !keys.includes(key));
  if (keys && unknown !== undefined) {
    const meant = nearest(unknown, keys);
    const hint = meant ? `the nearest is ${code(meant)}` : `it has ${keys.slice(0, 6).map(code).join(', ')}`;
    throw new ScenarioError(`${name} has no key ${code(unknown)}; ${hint}`, [...path, unknown]);
  }
  return value;
}
