import { printJson } from '../../data/print';
import { mapOf, merged } from '../../data/value';
import type { Fixture } from '../../payloads/fixture';
import { NotSimulated } from '../../pebble/errors';
import { impliedHeaderOf } from '../eventHeader';
import type { Flow } from '../flow';
import { scenarioOf } from '../payloadRoute';
import type { Task } from '../task';
import { runToEnd, untilExit } from './ending';
import { StepFailure } from './failure';
import type { RunOutcome, RunReport } from './report';
import { Run, type RunOptions } from './run';
import { Scheduler } from './scheduler';
import { check, filter, flowCaveats, setInputs, setTrigger } from './start';
import { topOf } from './taskRun';
import { isTriggered, triggerOf } from './trigger';
import { World } from './world';

export type { RunOptions };

type Verdict = Omit<RunOutcome, 'caveats'>;

/** Runs a flow as Kestra would, but sends nothing. */
export async function runFlow(flow: Flow, fixture: Fixture, options: RunOptions = {}): Promise<RunReport> {
  return (await execute(flow, fixture, options)).report;
}

/** As `runFlow`, with what templates could see at the end. */
export async function execute(
  flow: Flow,
  fixture: Fixture,
  options: RunOptions,
): Promise<{ report: RunReport; world: World }> {
  const header = impliedHeaderOf(flow, fixture);
  const stated = scenarioOf(flow, fixture);
  const scenario = header
    ? { ...stated, trigger: merged(stated.trigger, mapOf({ headers: new Map([header]) })) }
    : stated;
  const run = new Run(flow, scenario, options, options.only?.payloadIsInput ? fixture.payload?.text : undefined);
  const world = new World(flow, run);
  const only = options.only && flow.task(options.only.task);
  const caveats = only ? [] : flowCaveats(flow);
  if (header && !only) caveats.push(`The header \`${header.join(': ')}\` is taken from the fixture's folder.`);
  const passedOver = ['when', 'conditions', 'inputs'].find((key) => triggerOf(flow, scenario)?.property(key));
  if (passedOver && fixture.payload && !isTriggered(scenario) && !only)
    caveats.push(`The payload does not come through the trigger, so its \`${passedOver}\` is not followed.`);
  const verdict = await (only ? runAlone(world, only) : runWhole(world, caveats)).catch(verdictOn);
  if (!only) caveats.push(...run.mocks.caveats());
  caveats.push(...run.caveats);
  run.journal.close();
  return { report: { ...verdict, caveats, steps: run.journal.steps }, world };
}

async function runWhole(world: World, caveats: string[]): Promise<Verdict> {
  const trigger = setTrigger(world);
  const refusal = trigger && (await filter(world, trigger, caveats));
  if (refusal) return { state: 'FILTERED', reason: refusal.message, mark: refusal };
  await setInputs(world, trigger);
  await check(world, trigger, caveats);
  const { state, outputs, failure, stateOfTasks } = await runToEnd(new Scheduler(world.run), topOf(world));
  // After a failed task, outputs that cannot be rendered are only its consequence.
  if (failure && stateOfTasks !== 'FAILED')
    return { state, error: `Failed to render output values: ${failure.summary}`, mark: failure.details.mark };
  return { state, outputs: outputs && printJson(outputs) };
}

async function runAlone(world: World, task: Task): Promise<Verdict> {
  const { flow, run } = world;
  const trigger = setTrigger(world);
  if (run.givenInput === undefined) await setInputs(world, trigger);
  for (const { id } of flow.tasks) world.unsimulated.add(id);
  for (const [id, { outputs }] of run.scenario.tasks) world.setOutputs(id, [], outputs);
  const { state } = await untilExit(() => new Scheduler(run).runInOrder([task], topOf(world)));
  return { state };
}

/** A step keeps its own failures, so one that gets here is from before the first. */
function verdictOn(error: unknown): Verdict {
  if (error instanceof NotSimulated) return { state: 'INCOMPLETE', error: error.message, need: error.need };
  if (!(error instanceof StepFailure)) throw error;
  return { state: 'FAILED', error: `The execution cannot start: ${error.summary}`, mark: error.details.mark };
}
