import { mapOf, type Value, type ValueMap } from '../../data/value';
import { NotSimulated, OpenMap } from '../../pebble/errors';
import type { Environment } from '../../pebble/library/builtin';
import { placeholder, ServerMap } from '../../pebble/placeholders';
import type { Flow } from '../flow';
import { isCoreFlow } from '../typeNames';
import { child, valueOf } from '../yaml';
import { declaredInputs, inputsMap } from './inputs';
import { holderAt, labelsVariable, writtenLabels, type Labels } from './labels';
import { asText, Properties } from './properties';
import type { Run } from './run';
import type { TaskRun } from './taskRun';

const MAX_ERROR_LOGS = 25;

/** What templates can see during one execution. */
export class World {
  readonly id: string;
  /** Every variable but those that are about one task. */
  readonly variables: ValueMap;
  readonly execution: ValueMap;
  /** The tasks that did not run here but may have in Kestra. */
  readonly unsimulated: Set<string>;
  /** How many subflows deep it is. */
  readonly level: number;
  labels: Labels;
  private readonly outputs: OpenMap;
  private readonly taskStates: ValueMap;
  private readonly errors: ValueMap[];
  private readonly startDate: string;

  constructor(
    readonly flow: Flow,
    readonly run: Run,
    /** The execution that calls it as a subflow, or of which it is one iteration of a `Loop`. */
    private readonly origin: { readonly caller?: World; readonly loopOf?: World } = {},
  ) {
    const { caller, loopOf } = origin;
    this.id = loopOf?.id ?? run.newExecutionId();
    this.level = loopOf?.level ?? (caller ? caller.level + 1 : 0);
    this.startDate = loopOf?.startDate ?? run.now.toISOString().replace('.000Z', 'Z');
    this.unsimulated = new Set(loopOf?.unsimulated);
    this.outputs = new OpenMap(loopOf?.outputs ?? [], (key) => this.outputsOfUnsimulated(key));
    this.taskStates = new Map(loopOf?.taskStates);
    this.errors = loopOf?.errors ?? [];
    this.execution =
      loopOf?.execution ?? mapOf({ id: this.id, state: 'RUNNING', startDate: this.startDate, originalId: this.id });
    this.variables = new Map(loopOf?.variables ?? this.firstVariables())
      .set('outputs', this.outputs)
      .set('tasks', this.taskStates);
    this.labels = loopOf?.labels ?? new Map();
    if (!loopOf) {
      const correlationId = caller?.labels.get('system.correlationId') ?? this.id;
      const given = [...(caller ? [] : run.scenario.server.labels)].map(
        ([key, value]) => [key, asText(value ?? '')] as const,
      );
      this.addLabels(
        new Map([...writtenLabels(child(flow.node, 'labels')), ['system.correlationId', correlationId], ...given]),
      );
    }
  }

  get isIteration(): boolean {
    return this.origin.loopOf !== undefined;
  }

  /** For what belongs to the flow rather than to a task. */
  get properties(): Properties {
    return new Properties(this.environment());
  }

  /** `errorLogs()` exists only in what a worker renders. */
  environment(taskRun?: TaskRun, isInWorker = false): Environment {
    const { run, flow } = this;
    return {
      version: flow.version,
      variables: taskRun ? this.variablesOf(taskRun) : this.variables,
      now: run.now,
      random: run.random,
      files: run.storage,
      secret: (key) => asText(run.scenario.secrets.get(key) ?? placeholder('secret', key)),
      kv: (key, namespace) =>
        namespace === undefined ? run.kv.inherited(flow.namespace, key) : run.kv.get(namespace, key),
      caveat: (text) => run.caveats.add(text),
      errorLogs: isInWorker ? () => [...this.errors] : undefined,
    };
  }

  addLabels(labels: Labels): void {
    this.labels = new Map([...this.labels, ...labels]);
    this.variables.set('labels', labelsVariable(this.labels));
  }

  setOutputs(id: string, keys: readonly string[], outputs: ValueMap | undefined): void {
    const [last = id, ...above] = [id, ...keys].reverse();
    if (outputs) holderAt(this.outputs, above.reverse()).set(last, outputs);
    else if (keys.length === 0 || this.outputs.has(id)) holderAt(this.outputs, above.reverse()).delete(last);
  }

  setTaskState({ task, place }: TaskRun, state: string): void {
    const holder = place.value === undefined ? this.taskStates : holderAt(this.taskStates, [task.id]);
    holder.set(place.value ?? task.id, new Map([['state', state]]));
  }

  logError(taskRun: TaskRun, message: string): void {
    // An iteration of a Loop logs under an id of its own, which `errorLogs()` never asks for.
    if (this.errors.length >= MAX_ERROR_LOGS || this.isIteration) return;
    this.errors.push(
      mapOf({
        namespace: this.flow.namespace,
        flowId: this.flow.id,
        taskId: taskRun.task.id,
        executionId: this.id,
        taskRunId: taskRun.id,
        attemptNumber: taskRun.attempt,
        timestamp: this.startDate,
        level: 'ERROR',
        message,
      }),
    );
  }

  /** Outputs of which some are not known. To read one of those ends the run, and asks for a mock. */
  unknownOutputs(task: string, known: ValueMap, isUnknown: (output?: string) => boolean, reason: string): OpenMap {
    const id = this.run.mocks.idOf(this.flow, task);
    return new OpenMap(known, (output) => {
      if (!isUnknown(output)) return undefined;
      const what = output === undefined ? 'the outputs' : `\`${output}\``;
      throw new NotSimulated(`It needs ${what} of \`${id}\`, which ${reason}.`, { kind: 'task', id, output });
    });
  }

  private firstVariables(): ValueMap {
    const { flow, run } = this;
    const { envs, globals, kestra } = run.scenario.server;
    const variables = child(flow.node, 'variables');
    return mapOf({
      flow: mapOf({ id: flow.id, namespace: flow.namespace, revision: 1, tenantId: 'main' }),
      execution: this.execution,
      inputs: declaredInputs(flow).size > 0 ? inputsMap(flow) : undefined,
      vars: variables && valueOf(variables),
      files: run.files.size > 0 ? run.files : undefined,
      envs: new ServerMap(envs, 'env'),
      globals: new ServerMap(globals, 'global'),
      kestra: new Map([...['environment', 'url'].map((key) => [key, placeholder('kestra', key)] as const), ...kestra]),
    });
  }

  private variablesOf(taskRun: TaskRun): ValueMap {
    const { task, place, parents } = taskRun;
    const { parent, peers } = place;
    // A WorkingDirectory is one task to the worker, which hands its item on.
    const worker = parent && isCoreFlow(parent.task.type, 'WorkingDirectory') ? parent : undefined;
    const variables = new Map(this.variables)
      .set('task', mapOf({ id: task.id, type: task.type }))
      .set('taskrun', this.describe(taskRun, worker?.place.value))
      .set('parents', parents);
    if (worker) variables.set('workerTaskrun', this.describe(worker));
    if (parents[0]) variables.set('parent', parents[0]);
    if (!peers) return variables;
    const visible = [...this.outputs].filter(([other]) => !peers.has(other));
    const lookUp = (key?: string): Value | undefined => (key && peers.has(key) ? undefined : this.outputs.lookUp(key));
    return variables.set('outputs', new OpenMap(visible, lookUp));
  }

  private describe({ id, attempt, place }: TaskRun, value = place.value): ValueMap {
    const { parent, iteration } = place;
    return mapOf({ id, startDate: this.startDate, attemptsCount: attempt, parentId: parent?.id, value, iteration });
  }

  private outputsOfUnsimulated(key: string | undefined): Value | undefined {
    const id = key ?? [...this.unsimulated][0];
    if (id === undefined || !this.unsimulated.has(id)) return undefined;
    const unknown = this.unknownOutputs(id, new Map(), () => true, 'is not simulated');
    return key === undefined ? unknown.lookUp() : unknown;
  }
}
