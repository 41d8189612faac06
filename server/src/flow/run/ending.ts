import type { ValueMap } from '../../data/value';
import { NotSimulated } from '../../pebble/errors';
import { child } from '../yaml';
import { renderOutputs } from './declared';
import { attempted, EarlyExit, StepFailure } from './failure';
import type { EndState } from './report';
import type { Scheduler } from './scheduler';
import type { Place } from './taskRun';

/** How an execution ended. */
export interface Ending {
  readonly state: EndState;
  readonly outputs?: ValueMap;
  /** Why the flow's outputs could not be rendered. */
  readonly failure?: StepFailure;
  /** The state before that. */
  readonly stateOfTasks: EndState;
}

/** Runs the tasks of an execution that has its inputs, then its handlers, outputs and `afterExecution`. */
export async function runToEnd(scheduler: Scheduler, place: Place): Promise<Ending> {
  const { flow, execution, level, properties } = place.world;
  const declared = child(flow.node, 'outputs');
  const { state: stateOfTasks, hasExited } = await untilExit(async () =>
    scheduler.runHandlers(flow.branches, await scheduler.runInOrder(flow.branches.get('tasks') ?? [], place), place),
  );
  let rendered: ValueMap | StepFailure | undefined;
  try {
    // After an Exit, only a calling flow still renders them.
    if (declared && (!hasExited || level > 0)) rendered = await attempted(renderOutputs(declared, properties));
  } catch (error) {
    // A run that has failed has its answer without them.
    if (!(error instanceof NotSimulated) || stateOfTasks !== 'FAILED' || level > 0) throw error;
  }
  const [outputs, failure] = rendered instanceof StepFailure ? [undefined, rendered] : [rendered, undefined];
  const state = failure && !hasExited ? 'FAILED' : stateOfTasks;
  execution.set('state', state);
  if (flow.version === '2.0') execution.set('endDate', execution.get('startDate') ?? null);
  if (outputs && !hasExited) execution.set('outputs', outputs);
  for (const task of flow.branches.get('afterExecution') ?? [])
    await untilExit(() => scheduler.runInOrder([task], place));
  return { state, outputs, failure, stateOfTasks };
}

export async function untilExit(action: () => Promise<EndState>): Promise<{ state: EndState; hasExited: boolean }> {
  try {
    return { state: await action(), hasExited: false };
  } catch (error) {
    if (error instanceof EarlyExit) return { state: error.state, hasExited: true };
    throw error;
  }
}
