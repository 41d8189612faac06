import { kindOf, merged, type Value, type ValueMap } from '../data/value';
import { code, nearest } from '../text/words';

export interface TaskMock {
  readonly state: 'SUCCESS' | 'WARNING' | 'FAILED' | undefined;
  readonly outputs: ValueMap;
}

/** The world that a run sees. The keys are those of the `fixtures` of Kestra's unit tests, plus secrets and kv. */
export interface Scenario {
  readonly triggerId: string | undefined;
  readonly trigger: ValueMap;
  readonly inputs: ValueMap;
  readonly tasks: ReadonlyMap<string, TaskMock>;
  readonly secrets: ValueMap;
  readonly kv: ValueMap;
  readonly expectedState?: Value;
}

export const EMPTY_SCENARIO: Scenario = {
  triggerId: undefined,
  trigger: new Map(),
  inputs: new Map(),
  tasks: new Map(),
  secrets: new Map(),
  kv: new Map(),
};

const KEYS = [
  'trigger',
  'inputs',
  'files',
  'tasks',
  'secrets',
  'kv',
  'expectedState',
  'assertions',
  'description',
  '$schema',
];
const STATES = ['SUCCESS', 'WARNING', 'FAILED'] as const;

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
  const root = objectAt(value, [], KEYS);
  const trigger = objectAt(root.get('trigger'), ['trigger'], ['id', 'type', 'variables']);
  const triggerId = trigger.get('id');
  const tasks = root.get('tasks') ?? [];
  if (!Array.isArray(tasks)) throw new ScenarioError(`\`tasks\` must be a list, but is ${kindOf(tasks)}`, ['tasks']);
  return {
    triggerId: typeof triggerId === 'string' ? triggerId : undefined,
    trigger: objectAt(trigger.get('variables'), ['trigger', 'variables']),
    inputs: objectAt(root.get('inputs'), ['inputs']),
    tasks: new Map(tasks.map((task, index) => toMock(task, ['tasks', index]))),
    secrets: objectAt(root.get('secrets'), ['secrets']),
    kv: objectAt(root.get('kv'), ['kv']),
    expectedState: root.get('expectedState'),
  };
}

/** Each trigger variable, input and mock of `own` replaces the default one. Headers add to the default ones. */
export function withDefaults(defaults: Scenario, own: Scenario): Scenario {
  const trigger = merged(defaults.trigger, own.trigger);
  for (const [name, value] of own.trigger) if (name !== 'headers' && name !== 'parameters') trigger.set(name, value);
  return {
    triggerId: own.triggerId ?? defaults.triggerId,
    trigger,
    inputs: new Map([...defaults.inputs, ...own.inputs]),
    tasks: new Map([...defaults.tasks, ...own.tasks]),
    secrets: new Map([...defaults.secrets, ...own.secrets]),
    kv: new Map([...defaults.kv, ...own.kv]),
    expectedState: own.expectedState ?? defaults.expectedState,
  };
}

function toMock(value: Value, path: Path): [string, TaskMock] {
  const task = objectAt(value, path, ['id', 'state', 'outputs', 'value', 'description', 'assets']);
  const id = task.get('id');
  if (typeof id !== 'string') throw new ScenarioError('a mocked task needs an `id`', path);
  const state = STATES.find((name) => name === task.get('state'));
  if (!state && task.has('state'))
    throw new ScenarioError(`\`state\` must be one of ${STATES.join(', ')}`, [...path, 'state']);
  return [id, { state, outputs: objectAt(task.get('outputs'), [...path, 'outputs']) }];
}

/** A key that nothing reads is refused, because the run would silently go without it. */
function objectAt(value: Value | undefined, path: Path, keys?: readonly string[]): ValueMap {
  if (value === undefined) return new Map();
  const name = path.length === 0 ? 'a scenario' : code(path.join('.'));
  if (!(value instanceof Map)) throw new ScenarioError(`${name} must be an object, but is ${kindOf(value)}`, path);
  const unknown = keys && [...value.keys()].find((key) => !keys.includes(key));
  if (keys && unknown !== undefined) {
    const meant = nearest(unknown, keys);
    const hint = meant ? `did you mean ${code(meant)}?` : `it has ${keys.slice(0, 6).map(code).join(', ')}`;
    throw new ScenarioError(`${name} has no key ${code(unknown)}; ${hint}`, [...path, unknown]);
  }
  return value;
}
