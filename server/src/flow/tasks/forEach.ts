/** The loops of Kestra 1.3. */
import { resolvingState } from '../run/failure';
import { stops, worstOf, type EndState } from '../run/report';
import type { Step } from '../run/step';
import { inIteration, type Place } from '../run/taskRun';
import { CORE } from '../typeNames';
import { noOutputs } from '../types/typedStep';
import { describeItems, itemsIn } from './loopItems';
import { AFTER_FAILURE, runSideBySide } from './sideBySide';
import type { TaskType } from './taskType';

export const forEach = loopType('ForEach', 'values', 'concurrencyLimit', 1);
export const eachSequential = loopType('EachSequential', 'value', 'concurrencyLimit', 1);
export const eachParallel = loopType('EachParallel', 'value', 'concurrent', 0, runSideBySide);

function loopType(
  name: string,
  valuesKey: string,
  limitKey: string,
  defaultLimit: number,
  runItem: (step: Step, place: Place, limit: number) => Promise<EndState> = (step, place) =>
    step.scheduler.runInOrder(step.children, place),
): TaskType {
  return {
    type: `${CORE}flow.${name}`,
    required: [valuesKey],
    outputs: noOutputs,
    paths: (step) => step.walkForEach(valuesKey),
    async run(step) {
      const found = await resolvingState(itemsIn(step, step.required(valuesKey), false));
      const limit = (await resolvingState(step.integer(step.task.property(limitKey)))) ?? defaultLimit;
      const { items } = found;
      const { inside } = step.taskRun;
      step.report.summary = describeItems(found);
      if (items.length === 0 || step.children.length === 0) return;
      let state: EndState = 'SUCCESS';
      for (const [index, { value }] of items.entries()) {
        // Those that started together with the one that failed still run.
        if (stops(state) && limit > 0 && index >= limit) break;
        const round = inIteration(inside, { loop: step.task.id, index, value });
        const place = { ...round, keys: [...inside.keys, value], value, iteration: index };
        state = worstOf([state, await step.world.run.journal.round(index, () => runItem(step, place, limit))]);
      }
      if (stops(state) && limit !== 1 && items.length > 1) step.caveat(AFTER_FAILURE);
      return step.runHandlers(state);
    },
  };
}
