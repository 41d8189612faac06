import { mapOf, merged } from '../../data/value';
import { printJson, summarize } from '../../data/print';
import { withoutNulls, type ValueMap } from '../../data/value';
import type { Fixture } from '../../payloads/fixture';
import { NotSimulated } from '../../pebble/errors';
import { count } from '../../text/words';
import { impliedHeaderOf } from '../eventHeader';
import type { Flow } from '../flow';
import { scenarioOf } from '../payloadRoute';
import { tasksIn, type Branches, type Task } from '../task';
import { taskTypeOf } from '../tasks';
import { shortTypeName } from '../typeNames';
import { child } from '../yaml';
import { StepFailure } from './failure';
import { NO_HOST, type RunHost } from './host';
import type { RunOutcome, RunReport, StepReport, StepState } from './report';
import { Step, type ListState } from './step';
import { unknownOutputs, World } from './world';

export interface RunOptions {
  readonly host?: RunHost;
  /** Runs only this task. With `payloadIsInput`, a plain payload stands for its `from`. */
  readonly only?: { readonly task: string; readonly payloadIsInput: boolean };
  /** Hears of each step when it starts and when it ends, so that a run that is stopped has something to show. */
  readonly onStep?: (index: number, step: StepReport, hasEnded: boolean) => void;
}

/** Runs a flow as Kestra would, but sends nothing. */
export async function runFlow(flow: Flow, fixture: Fixture, options: RunOptions = {}): Promise<RunReport> {
  const execution = new Execution(flow, fixture, options);
  return { ...(await execution.run()), steps: execution.steps };
}

class Execution {
  readonly steps: StepReport[] = [];
  private readonly world: World;
  private readonly impliedHeader: [string, string] | undefined;

  constructor(
    private readonly flow: Flow,
    private readonly fixture: Fixture,
    private readonly options: RunOptions,
  ) {
    this.impliedHeader = impliedHeaderOf(flow, fixture);
    const scenario = scenarioOf(flow, fixture);
    const implied = this.impliedHeader && {
      ...scenario,
      trigger: merged(scenario.trigger, mapOf({ headers: new Map([this.impliedHeader]) })),
    };
    this.world = new World(flow, implied ?? scenario, options.host ?? NO_HOST);
  }

  async run(): Promise<RunOutcome> {
    const { flow, world } = this;
    const only = this.options.only && flow.task(this.options.only.task);
    const caveats = only ? [] : this.caveats();
    try {
      if (this.givenInput === undefined) await world.resolveInputs();
      if (only) {
        for (const { id } of flow.tasks) world.unsimulated.add(id);
        for (const [id, { outputs }] of world.scenario.tasks) world.outputs.set(id, outputs);
        return { state: stateOfAll([await this.runTask(only)]), caveats };
      }
      const state = await this.runWithHandlers(flow.branches.get('tasks') ?? [], flow.branches);
      world.setExecutionState(state);
      for (const task of flow.branches.get('afterExecution') ?? []) await this.runTask(task);
      return { state, caveats };
    } catch (error) {
      if (error instanceof NotSimulated)
        return { state: 'INCOMPLETE', error: error.message, need: error.need, caveats };
      if (error instanceof StepFailure)
        return {
          state: 'FAILED',
          error: `The execution cannot start: ${error.details.summary ?? error.message}`,
          caveats,
        };
      throw error;
    }
  }

  private get givenInput(): string | undefined {
    return this.options.only?.payloadIsInput ? this.fixture.payload?.text : undefined;
  }

  private caveats(): string[] {
    const { flow, world } = this;
    const strangers = [...world.scenario.tasks.keys()].filter((id) => !flow.task(id));
    return [
      ...['when', 'conditions']
        .filter((key) => world.trigger?.property(key))
        .map((key) => `The trigger's \`${key}\` is not simulated.`),
      ...['checks', 'outputs']
        .filter((key) => child(flow.node, key))
        .map((key) => `The flow's \`${key}\` are not simulated.`),
      ...(this.impliedHeader
        ? [`The header \`${this.impliedHeader.join(': ')}\` is taken from the fixture's folder.`]
        : []),
      ...strangers.map((id) => `The fixture mocks \`${id}\`, but the flow has no such task.`),
    ];
  }

  /** A failure stops the list. Handlers all run, and their own failures do not change the state. */
  private async runWithHandlers(tasks: readonly Task[], branches: Branches): Promise<ListState> {
    const states: (StepState | undefined)[] = [];
    for (const task of tasks) if (!states.includes('FAILED')) states.push(await this.runTask(task));
    const state = stateOfAll(states);
    const handlers = [...((state === 'FAILED' && branches.get('errors')) || []), ...(branches.get('finally') ?? [])];
    for (const handler of handlers) await this.runTask(handler);
    return state;
  }

  private async runTask(task: Task): Promise<StepState | undefined> {
    const isAlone = this.options.only !== undefined;
    if (task.isOn('disabled') && !isAlone) return undefined;
    const report: StepReport = {
      id: task.id,
      state: 'UNSIMULATED',
      summary: '',
      logs: [],
      caveats: [],
      observations: [],
      inlineValues: [],
    };
    const index = this.steps.push(report) - 1;
    this.options.onStep?.(index, report, false);
    try {
      const state = !isAlone && (await this.isSkipped(task, report)) ? 'SKIPPED' : await this.perform(task, report);
      report.state = state;
    } catch (error) {
      if (error instanceof NotSimulated) {
        // It ends the run, so the tasks around this one see it too.
        if (this.steps.at(-1) === report)
          Object.assign(report, { summary: error.message, error: error.message, need: error.need });
        this.options.onStep?.(index, report, true);
      }
      if (!(error instanceof StepFailure)) throw error;
      this.recordFailure(task, report, error);
    }
    if (report.state === 'FAILED' && task.isOn('allowFailure')) report.state = 'WARNING';
    if (report.state === 'WARNING' && task.isOn('allowWarning')) report.state = 'SUCCESS';
    this.world.setTaskState(task, report.state === 'UNSIMULATED' ? 'SUCCESS' : report.state);
    const outputs = this.world.outputs.get(task.id);
    if (outputs !== undefined) report.outputs = printJson(outputs);
    this.options.onStep?.(index, report, true);
    return report.state;
  }

  private async isSkipped(task: Task, report: StepReport): Promise<boolean> {
    if (!task.property('runIf')) return false;
    try {
      const { holds, summary } = await this.stepOf(task, report, false).condition('runIf');
      if (!holds) report.summary = `skipped: ${summary}`;
      return !holds;
    } catch (error) {
      if (!(error instanceof StepFailure)) throw error;
      throw new StepFailure(
        `Failed to evaluate the runIf condition for task ${task.id}. Cause: ${error.message}`,
        error.details,
      );
    }
  }

  private async perform(task: Task, report: StepReport): Promise<StepState> {
    const type = taskTypeOf(task);
    const step = this.stepOf(task, report, task.branches.size === 0);
    const mock = this.options.only ? undefined : step.mock;
    if (type?.run && (!mock || type.rendersWhenMocked)) return (await type.run(step)) ?? 'SUCCESS';

    const children = tasksIn(task.branches);
    for (const { id } of children) this.world.unsimulated.add(id);
    for (const { id } of children) {
      const outputs = this.world.scenario.tasks.get(id)?.outputs;
      if (outputs) this.world.outputs.set(id, outputs);
    }
    if (!mock) {
      this.world.unsimulated.add(task.id);
      const nested = children.length > 0 ? `, nor the ${count(children.length, 'task')} in it` : '';
      report.summary = `${shortTypeName(task.type)} is not simulated${nested}`;
      return 'UNSIMULATED';
    }
    if (mock.state === 'FAILED') throw new StepFailure('The fixture makes this task fail.');
    const outputs = withoutNulls(mock.outputs) as ValueMap;
    step.setOutputs(unknownOutputs(task.id, outputs, (output) => output !== undefined, 'its mock does not give'));
    report.summary = `mocked: ${summarize(outputs, 60)}`;
    return mock.state ?? 'SUCCESS';
  }

  private stepOf(task: Task, report: StepReport, isInWorker: boolean): Step {
    const runChildren = (tasks: readonly Task[]): Promise<ListState> => this.runWithHandlers(tasks, task.branches);
    const publish = (): void => this.options.onStep?.(this.steps.lastIndexOf(report), report, false);
    return new Step(task, report, this.world, isInWorker, runChildren, publish, this.givenInput);
  }

  private recordFailure(task: Task, report: StepReport, { message, details }: StepFailure): void {
    const entries = details.cause === undefined ? [message] : [message, details.cause];
    for (const entry of entries) this.world.logError(task, entry);
    this.world.outputs.delete(task.id);
    report.state = 'FAILED';
    report.error = entries.join(message.endsWith('.') ? ' ' : ': ');
    report.summary = details.summary ?? report.error;
    report.mark = details.mark;
  }
}

function stateOfAll(states: readonly (StepState | undefined)[]): ListState {
  return states.includes('FAILED') ? 'FAILED' : states.includes('WARNING') ? 'WARNING' : 'SUCCESS';
}
