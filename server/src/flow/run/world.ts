import { mapOf, type Value, type ValueMap } from '../../data/value';
import type { Scenario } from '../../payloads/scenario';
import { NotSimulated, OpenMap } from '../../pebble/errors';
import type { Environment } from '../../pebble/library/builtin';
import type { Flow } from '../flow';
import type { Task } from '../task';
import { child, itemsOf, valueOf, wordOf } from '../yaml';
import type { RunHost } from './host';
import { inputsMap, resolveInputs } from './inputs';
import { asText, Properties } from './properties';
import { Storage } from './storage';
import { triggerOf, triggerVariables } from './trigger';

const EXECUTION_ID = 'local-execution';
const MAX_ERROR_LOGS = 25;

/** What templates can see during one run. */
export class World {
  readonly trigger: Task | undefined;
  readonly outputs: ValueMap;
  /** The tasks that did not run here but may have in Kestra. */
  readonly unsimulated = new Set<string>();
  private readonly taskStates: ValueMap = new Map();
  private readonly execution: ValueMap;
  private readonly variables: ValueMap;
  private readonly errors: ValueMap[] = [];
  readonly now = new Date();
  readonly random = Math.random;
  readonly storage: Storage;

  constructor(
    private readonly flow: Flow,
    readonly scenario: Scenario,
    readonly host: RunHost,
  ) {
    this.storage = new Storage(host);
    const placeholders = (kind: string): ValueMap =>
      new OpenMap([], (key) => (key === undefined ? undefined : `<${kind}:${key}>`));
    const variables = child(flow.node, 'variables');
    this.trigger = triggerOf(flow, scenario);
    this.outputs = new OpenMap([], (key) => this.outputsOfUnsimulated(key));
    this.execution = mapOf({
      id: EXECUTION_ID,
      state: 'RUNNING',
      startDate: this.now.toISOString(),
      originalId: EXECUTION_ID,
    });
    this.variables = mapOf({
      flow: mapOf({ id: flow.id, namespace: flow.namespace, revision: 1, tenantId: 'main' }),
      execution: this.execution,
      trigger: triggerVariables(this.trigger, scenario),
      inputs: inputsMap(flow),
      vars: variables && valueOf(variables),
      labels: labelsOf(flow),
      outputs: this.outputs,
      tasks: this.taskStates,
      envs: placeholders('env'),
      globals: placeholders('global'),
      kestra: mapOf({ environment: '<kestra:environment>', url: '<kestra:url>' }),
    });
  }

  /** A trigger's `inputs` come first, then the scenario's, then the defaults. */
  async resolveInputs(): Promise<void> {
    const properties = new Properties(this.environment(undefined));
    const mapping = this.scenario.trigger.size > 0 ? this.trigger?.property('inputs') : undefined;
    const given = new Map([...(mapping ? await properties.map(mapping) : []), ...this.scenario.inputs]);
    await resolveInputs(this.flow, given, this.variables.get('inputs') as ValueMap, properties);
  }

  /** `errorLogs()` exists only in what a worker renders. */
  environment(task: Task | undefined, { isInWorker = false } = {}): Environment {
    const variables = new Map(this.variables);
    if (task) {
      const parentId = task.parent && taskRunId(task.parent);
      variables.set('task', mapOf({ id: task.id, type: task.type }));
      variables.set(
        'taskrun',
        mapOf({ id: taskRunId(task), startDate: this.now.toISOString(), attemptsCount: 0, parentId }),
      );
      const parents = task.lineage
        .slice(0, -1)
        .reverse()
        .flatMap(({ id }) => (this.outputs.has(id) ? [mapOf({ outputs: this.outputs.get(id) })] : []));
      variables.set('parents', parents);
      if (parents[0]) variables.set('parent', parents[0]);
    }
    const { secrets, kv } = this.scenario;
    return {
      version: this.flow.version,
      variables,
      now: this.now,
      random: this.random,
      files: this.storage,
      secret: (key) => asText(secrets.get(key) ?? `<secret:${key}>`),
      kv: (key) => kv.get(key),
      errorLogs: isInWorker ? () => this.errors.slice(0, MAX_ERROR_LOGS) : undefined,
    };
  }

  logError(task: Task, message: string): void {
    const { id: flowId, namespace } = this.flow;
    const timestamp = this.now.toISOString();
    this.errors.push(
      mapOf({
        namespace,
        flowId,
        taskId: task.id,
        executionId: EXECUTION_ID,
        taskRunId: taskRunId(task),
        attemptNumber: 0,
        timestamp,
        level: 'ERROR',
        message,
      }),
    );
  }

  setTaskState({ id }: Task, state: string): void {
    this.taskStates.set(id, mapOf({ state }));
  }

  setExecutionState(state: string): void {
    this.execution.set('state', state);
  }

  private outputsOfUnsimulated(key: string | undefined): Value | undefined {
    const id = key ?? [...this.unsimulated][0];
    if (id === undefined || !this.unsimulated.has(id)) return undefined;
    const unknown = unknownOutputs(id, new Map(), () => true, 'is not simulated');
    return key === undefined ? unknown.lookUp() : unknown;
  }
}

/** Outputs of which some are not known. To read one of those ends the run, and asks for a mock. */
export function unknownOutputs(
  id: string,
  known: ValueMap,
  isUnknown: (output?: string) => boolean,
  reason: string,
): OpenMap {
  return new OpenMap(known, (output) => {
    if (!isUnknown(output)) return undefined;
    const what = output === undefined ? 'the outputs' : `\`${output}\``;
    throw new NotSimulated(`It needs ${what} of \`${id}\`, which ${reason}.`, { kind: 'task', id, output });
  });
}

function taskRunId({ id }: Task): string {
  return `local-${id}`;
}

function labelsOf(flow: Flow): ValueMap {
  const labels = child(flow.node, 'labels');
  const pairs =
    labels?.kind === 'map'
      ? labels.entries.map(({ key, value }) => [key, value] as const)
      : itemsOf(labels).map((item) => [wordOf(child(item, 'key')) ?? '', child(item, 'value')] as const);
  return new Map(pairs.map(([key, value]) => [key, wordOf(value) ?? '']));
}
