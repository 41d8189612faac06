import { summarize } from '../../data/print';
import { mapOf, withoutNulls, type ValueMap } from '../../data/value';
import { NotSimulated } from '../../pebble/errors';
import { objectIn, stringIn, unknownIn } from '../../shape/make';
import type { Flow } from '../flow';
import { runToEnd, type Ending } from '../run/ending';
import { attempted } from '../run/failure';
import { declaredInputs, resolveInputs } from '../run/inputs';
import { renderedLabels } from '../run/labels';
import type { EndState } from '../run/report';
import { flowCaveats } from '../run/start';
import type { Step } from '../run/step';
import { contextOf } from '../run/trigger';
import { World } from '../run/world';
import { CORE } from '../typeNames';
import { child, valueOf } from '../yaml';
import type { TaskType } from './taskType';

/** The default of Kestra 2.0. 1.3 has no limit. */
const MAX_DEPTH = 100;

export const subflow: TaskType = {
  type: `${CORE}flow.Subflow`,
  required: ['namespace', 'flowId'],
  runsIn: 'subflow',
  outputs: ({ live }) =>
    objectIn(live, {
      executionId: stringIn(live, { role: 'plain' }),
      state: stringIn(live, { role: 'plain' }),
      outputs: unknownIn(live),
    }),
  async run(step) {
    const { report, world } = step;
    const namespace = await step.properties.text(step.required('namespace'));
    const id = await step.properties.text(step.required('flowId'));
    const inputs = await step.map('inputs');
    const name = `${namespace}.${id}`;
    const flow = world.run.host.flow(namespace, id)?.onServerOf(world.flow);
    if (!flow || flow.document.problems.length > 0) {
      report.summary = `${name} is not simulated: ${flow ? 'its YAML is broken' : 'it is not in the workspace'}`;
      return 'UNSIMULATED';
    }
    const called = await start(step, flow, inputs);
    const { depth, iterations, items } = step.taskRun.inside;
    const run = (): Promise<Ending> =>
      world.run.journal.round(0, () => runToEnd(step.scheduler, { world: called, depth, iterations, items, keys: [] }));
    report.summary = name;
    if (await step.flag('wait', true)) return transmit(step, called, await run());
    step.setOutputs(mapOf({ executionId: called.id, state: 'CREATED' }));
    try {
      report.summary = `${name} is not waited for, and ends in ${(await run()).state}`;
    } catch (error) {
      if (!(error instanceof NotSimulated)) throw error;
      report.summary = `${name} is not waited for`;
      step.caveat(`The subflow is not simulated to its end. ${error.message}`);
    }
  },
};

/** The execution of the flow that is called, with its inputs. */
async function start(step: Step, flow: Flow, inputs: ValueMap): Promise<World> {
  const { task, taskRun, world: caller } = step;
  const refusal = `Cannot execute flow '${flow.namespace}'.'${flow.id}':`;
  const disabled = child(flow.node, 'disabled');
  if (disabled && valueOf(disabled) === true) step.failAt('flowId', `${refusal} it is disabled.`);
  if (caller.level >= MAX_DEPTH) {
    if (flow.version === '1.3') throw new NotSimulated(`Subflows nest ${MAX_DEPTH} deep here, and may never end.`);
    step.failAt('flowId', `${refusal} the execution chain exceeded the maximum depth of ${MAX_DEPTH}.`);
  }
  for (const caveat of flowCaveats(flow)) step.caveat(`In \`${flow.id}\`: ${caveat}`);
  if (task.property('revision')) step.caveat('The flow in the workspace runs, whatever its `revision` is.');
  for (const id of inputs.keys())
    if (!declaredInputs(flow).has(id)) step.caveat(`\`${flow.id}\` has no input \`${id}\`, so Kestra drops it.`);

  const world = new World(flow, caller.run, { caller });
  caller.run.mocks.noteSubflow(flow);
  if (await step.flag('inheritLabels', false)) world.addLabels(new Map([...caller.labels, ...world.labels]));
  world.addLabels(await renderedLabels(task.property('labels'), step.properties));
  const trigger = mapOf({
    executionId: caller.id,
    namespace: caller.flow.namespace,
    flowId: caller.flow.id,
    flowRevision: 1,
    taskRunId: taskRun.id,
    taskId: task.id,
    taskRunValue: taskRun.place.value,
    taskRunIteration: taskRun.place.iteration,
    _context: flow.version === '2.0' ? contextOf(task) : undefined,
  });
  world.variables.set('trigger', trigger);
  const failure = await attempted(resolveInputs(world, withoutNulls(inputs) as ValueMap, true));
  if (failure) step.failAt('inputs', failure.message, { summary: `\`${flow.id}\` cannot start: ${failure.summary}` });
  return world;
}

async function transmit(
  step: Step,
  called: World,
  { state, outputs, failure, stateOfTasks }: Ending,
): Promise<EndState> {
  const { report, task, world } = step;
  const { flow } = called;
  const known = mapOf({ executionId: called.id, state, outputs });
  // 1.3 still takes outputs that are declared on the task, if the flow has none.
  const isOpen = task.property('outputs') !== undefined && !child(flow.node, 'outputs');
  step.setOutputs(
    isOpen ? world.unknownOutputs(task.id, known, (key) => key === 'outputs', 'the flow does not declare') : known,
  );
  report.summary += ` ends in ${state}${outputs ? `: ${summarize(outputs, 60)}` : ''}`;
  if (failure) {
    // This fails the task even without `transmitFailed`.
    step.log(`Failed to extract outputs with the error: '${failure.message}'`, 'ERROR');
    if (stateOfTasks !== 'FAILED')
      report.summary = report.error = `The outputs of \`${flow.id}\` cannot be rendered: ${failure.summary}`;
    return 'FAILED';
  }
  if (state === 'CANCELLED' || !(await step.flag('transmitFailed', true))) return 'SUCCESS';
  const link = `[[link execution="${called.id}" flowId="${flow.id}" namespace="${flow.namespace}"]]`;
  if (state === 'FAILED' && !task.isOn('allowFailure'))
    step.log(`Subflow execution ${link} ends in FAILED state`, 'ERROR');
  return state;
}
