import { describeOverflow } from '../../data/size';
import { printJson, summarize } from '../../data/print';
import { withoutNulls, type ValueMap } from '../../data/value';
import { NotSimulated } from '../../pebble/errors';
import { count } from '../../text/words';
import { tasksIn, type Branches, type Task } from '../task';
import { taskTypeOf } from '../tasks';
import { shortTypeName } from '../typeNames';
import { EarlyExit, failingAs, StepFailure } from './failure';
import { renderedMock } from './mocks';
import { stops, worstOf, type EndState, type StepReport, type StepState } from './report';
import { Retry } from './retry';
import type { Run } from './run';
import { Step } from './step';
import { TaskRun, type Place } from './taskRun';

const MAX_ATTEMPTS = 100;

/** Runs tasks, with what Kestra does around every one: `runIf`, `timeout`, `retry` and `allowFailure`. */
export class Scheduler {
  /** What ends the run passes through all the steps around the one that raised it. */
  private lastUnknown: NotSimulated | undefined;

  constructor(private readonly run: Run) {}

  async runInOrder(tasks: readonly Task[], place: Place): Promise<EndState> {
    const states: (StepState | undefined)[] = [];
    for (const task of tasks) if (!stops(states.at(-1))) states.push(await this.runTask(task, place));
    return worstOf(states);
  }

  /** Handlers all run, and their own failures do not change the state. */
  async runHandlers(branches: Branches, state: EndState, place: Place): Promise<EndState> {
    const handlers = [...((state === 'FAILED' && branches.get('errors')) || []), ...(branches.get('finally') ?? [])];
    for (const handler of handlers) await this.runTask(handler, place);
    return state;
  }

  /** `undefined` if the task is disabled. */
  async runTask(task: Task, place: Place): Promise<StepState | undefined> {
    if (task.isOn('disabled') && !this.isAlone) return undefined;
    const { world, depth, iterations } = place;
    const { journal } = this.run;
    const taskRun = new TaskRun(task, place);
    const report: StepReport = {
      id: task.id,
      type: task.type,
      depth,
      iterations: iterations.length > 0 ? iterations : undefined,
      subflow: world.level > 0 ? `${world.flow.namespace}.${world.flow.id}` : undefined,
      state: 'UNSIMULATED',
      summary: '',
      logs: [],
      caveats: [],
      observations: [],
      inlineValues: [],
    };
    const index = journal.start(report);
    const publish = (): void => journal.publish(index, false);
    world.setTaskState(taskRun, 'RUNNING');
    let isBrokenOff = false;
    try {
      await this.attempts(taskRun, report, (isInWorker) => new Step(taskRun, report, this, isInWorker, publish));
      if (report.state === 'FAILED' && task.isOn('allowFailure')) report.state = 'WARNING';
      if (report.state === 'WARNING' && task.isOn('allowWarning')) report.state = 'SUCCESS';
      return report.state;
    } catch (error) {
      // The step has not ended then, and whoever hears of the error says why.
      isBrokenOff = !(error instanceof EarlyExit || error instanceof NotSimulated);
      if (error instanceof EarlyExit) report.state = error.state;
      if (error instanceof NotSimulated) {
        report.state = 'UNSIMULATED';
        if (error !== this.lastUnknown)
          Object.assign(report, { summary: error.message, error: error.message, need: error.need });
        this.lastUnknown = error;
      }
      throw error;
    } finally {
      world.setTaskState(taskRun, report.state === 'UNSIMULATED' ? 'SUCCESS' : report.state);
      if (taskRun.outputs) report.outputs = printJson(taskRun.outputs);
      if (!isBrokenOff) journal.end(index, report);
    }
  }

  private get isAlone(): boolean {
    return this.run.options.only !== undefined;
  }

  private async attempts(taskRun: TaskRun, report: StepReport, stepOf: (isInWorker: boolean) => Step): Promise<void> {
    const { task } = taskRun;
    const runsIn = task.branches.size > 0 ? 'executor' : (taskTypeOf(task)?.runsIn ?? 'worker');
    let retry: Retry | undefined;
    for (;;) {
      const step = stepOf(runsIn === 'worker');
      let isStarted = false;
      try {
        if (!this.isAlone && task.property('runIf') && (await this.isSkipped(stepOf(false)))) return;
        isStarted = true;
        step.reach('runs');
        report.state = await this.perform(step, runsIn === 'worker');
      } catch (error) {
        if (error instanceof RangeError) recordFailure(step, new StepFailure(`${describeOverflow(error)}.`));
        else if (error instanceof StepFailure) recordFailure(step, error);
        else throw error;
      }
      if (report.state === 'SUCCESS' && runsIn === 'worker' && retry?.warns) report.state = 'WARNING';
      if (report.state !== 'FAILED' || !isStarted || runsIn === 'executor' || this.isAlone) return;
      retry ??= Retry.of(taskRun);
      if (!retry || !this.triesAgain(step, retry)) return;
      report.attempts = ++taskRun.attempt + 1;
      report.error = report.isRejection = report.mark = report.request = report.input = report.records = undefined;
      for (const list of [report.logs, report.caveats, report.observations, report.inlineValues]) list.length = 0;
    }
  }

  private triesAgain(step: Step, retry: Retry): boolean {
    const attempts = step.taskRun.attempt + 1;
    // The failure has become a warning by the time that another's retry is looked up.
    if (step.task.isOn('allowFailure') && !retry.isOwn) return false;
    if (!retry.waitAfter(attempts, this.run.random)) return false;
    if (retry.startsNewExecution) step.caveat('Its `retry` starts a new execution, which is not simulated.');
    else if (attempts < MAX_ATTEMPTS) return true;
    else if (retry.isEndless) step.caveat('Its `retry` has no limit, so Kestra would try for ever.');
    else step.caveat(`Only the first ${MAX_ATTEMPTS} attempts are simulated.`);
    return false;
  }

  private async isSkipped(step: Step): Promise<boolean> {
    const words = `Failed to evaluate the runIf condition for task ${step.task.id}. Cause: `;
    const { holds, summary } = await failingAs(words, step.condition('runIf'));
    if (!holds) Object.assign(step.report, { state: 'SKIPPED', summary: `skipped: ${summary}` });
    return !holds;
  }

  private async perform(step: Step, isInWorker: boolean): Promise<StepState> {
    const { task, taskRun, world, report } = step;
    const type = taskTypeOf(task);
    const given = this.isAlone && !type?.rendersWhenMocked ? undefined : this.run.mocks.next(taskRun);
    const mock = given?.templates?.length
      ? await failingAs('The mock of this task cannot be rendered: ', renderedMock(given, taskRun, step.properties))
      : given;
    step.mock = mock;
    let state: StepState | void = 'UNSIMULATED';
    if (type && (!mock || (type.rendersWhenMocked && !mock.isComplete))) {
      if (isInWorker && task.property('timeout')) step.timeoutMs = await step.duration(task.property('timeout'));
      state = await type.run(step);
    }
    if (state !== 'UNSIMULATED') return state ?? 'SUCCESS';

    const children = tasksIn(task.branches);
    for (const id of [...task.outputIds.slice(1), ...children.flatMap(({ outputIds }) => outputIds)]) {
      world.unsimulated.add(id);
      const outputs = this.run.scenario.tasks.get(this.run.mocks.idOf(world.flow, id))?.outputs;
      if (outputs) world.setOutputs(id, taskRun.place.keys, outputs);
    }
    if (!mock) {
      world.unsimulated.add(task.id);
      const unknown = world.unknownOutputs(task.id, new Map(), () => true, 'is not simulated');
      world.setOutputs(task.id, taskRun.place.keys, unknown);
      const nested = children.length > 0 ? `, nor the ${count(children.length, 'task')} in it` : '';
      report.summary ||= `${shortTypeName(task.type)} is not simulated${nested}`;
      return 'UNSIMULATED';
    }
    if (mock.state === 'FAILED') throw new StepFailure('The fixture makes this task fail.');
    const outputs = withoutNulls(mock.outputs) as ValueMap;
    const isUnknown = (output?: string): boolean => output !== undefined && !mock.isComplete;
    step.setOutputs(world.unknownOutputs(task.id, outputs, isUnknown, 'its mock does not give'));
    report.summary = `mocked: ${summarize(outputs, 60)}`;
    return mock.state ?? 'SUCCESS';
  }
}

function recordFailure(step: Step, { message, details }: StepFailure): void {
  const { report, world, taskRun } = step;
  const entries = details.cause === undefined ? [message] : [message, details.cause];
  for (const entry of entries) world.logError(taskRun, entry);
  step.setOutputs(undefined);
  report.state = 'FAILED';
  report.error = entries.join(message.endsWith('.') ? ' ' : ': ');
  report.summary = details.summary ?? report.error;
  report.mark = details.mark;
  report.isRejection = details.isRejection;
}
