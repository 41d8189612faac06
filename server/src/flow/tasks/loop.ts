import { RecordPrinter } from '../../data/printRecord';
import { mapOf, type Value, type ValueMap } from '../../data/value';
import { listIn, numberIn, objectIn, stringIn, unknownIn } from '../../shape/make';
import { renderOutputs } from '../run/declared';
import { untilExit } from '../run/ending';
import { attempted, failingAs, StepFailure } from '../run/failure';
import { FILE_URI } from '../run/inputs';
import { isFailure, type EndState } from '../run/report';
import type { Step } from '../run/step';
import { inIteration } from '../run/taskRun';
import { World } from '../run/world';
import { CORE } from '../typeNames';
import { describeItems, itemsIn, recordsIn, type Item } from './loopItems';
import { AFTER_FAILURE } from './sideBySide';
import type { TaskType } from './taskType';

/** The loop of Kestra 2.0. Each iteration is an execution of its own, from which only declared outputs come back. */
export const loop: TaskType = {
  type: `${CORE}flow.Loop`,
  required: ['values'],
  paths(step) {
    const { live } = step;
    const declared = step.walkLoop();
    const item = objectIn(live, { value: stringIn(live), iteration: numberIn(live, 0), key: unknownIn(live) });
    const outputs = objectIn(live, {
      iterationCount: numberIn(live, 0),
      runningIterations: numberIn(live, 0),
      terminatedIterations: objectIn(live, {}, numberIn(live, 0)),
      outputs: listIn(live, objectIn(live, { item, outputs: declared })),
    });
    return step.withOwnOutputs(outputs);
  },
  async run(step) {
    const { task, report } = step;
    const node = step.required('values');
    const words = `Failed to process flowable task ${step.taskRun.id}: `;
    const text = node.kind === 'scalar' ? await failingAs(words, step.properties.text(node)) : undefined;
    const isFile = text !== undefined && FILE_URI.test(text);
    const found = await failingAs(words, isFile ? recordsIn(step, node, text) : itemsIn(step, node, true, text));
    const limit = (await step.integer(task.property('concurrencyLimit'))) ?? 1;
    const transmitsFailure = await step.flag('transmitFailed', true);
    const fetchType = (await step.text('fetchType')) ?? 'AUTO';
    const isStored = fetchType === 'STORE' || (fetchType === 'AUTO' && isFile);
    const { items } = found;
    report.summary = describeItems(found);

    const [ended, results] = [new Map<string, number>(), [] as Value[]];
    const setOutputs = (): void =>
      step.setOutputs(
        mapOf({
          iterationCount: items.length,
          runningIterations: 0,
          terminatedIterations: ended,
          outputs: results.length > 0 ? results : undefined,
        }),
      );
    setOutputs();
    let stop: { index: number; state: EndState; failure?: StepFailure } | undefined;
    for (const [index, item] of items.entries()) {
      // Those that started together with the one that failed still run.
      if (stop && limit > 0 && index >= limit) break;
      const { state, outputs, failure } = await step.world.run.journal.round(index, () => iterate(step, item, index));
      if (stop) continue;
      ended.set(state, (ended.get(state) ?? 0) + 1);
      if (outputs && outputs.size > 0) {
        const place = mapOf({ value: item.value, iteration: index, key: item.key });
        results.push(mapOf({ item: place, outputs: isStored ? stored(step, outputs) : outputs }));
      }
      if (transmitsFailure && isFailure(state)) stop = { index, state, failure };
    }
    setOutputs();
    const failed = ended.get('FAILED');
    if (!stop) return void (report.summary += failed ? `, ${failed} failed` : '');
    if (limit !== 1 && items.length > 1) step.caveat(AFTER_FAILURE);
    step.log(`Loop iteration ${stop.index} ended in ${stop.state}, check that execution's logs for details`, 'ERROR');
    report.summary += `, stopped at #${stop.index}`;
    if (stop.failure) {
      report.summary = report.error = `Iteration ${stop.index} cannot render its outputs: ${stop.failure.summary}`;
      report.mark = stop.failure.details.mark;
    }
    return stop.state === 'FAILED' ? 'FAILED' : 'SUCCESS';
  },
};

async function iterate(
  step: Step,
  { value, key }: Item,
  index: number,
): Promise<{ state: EndState; outputs?: ValueMap; failure?: StepFailure }> {
  const { task, scheduler, world: outer } = step;
  const world = new World(outer.flow, outer.run, { loopOf: outer });
  world.variables.set('item', itemVariable(mapOf({ index, key, value }), outer.variables.get('item')));
  const place = { ...inIteration(step.taskRun.inside, { loop: task.id, index, value, key }), world, parent: undefined };
  const { state } = await untilExit(async () =>
    scheduler.runHandlers(task.branches, await scheduler.runInOrder(step.children, place), place),
  );
  const outputs = await attempted(renderOutputs(task.property('outputs'), world.properties));
  if (!(outputs instanceof StepFailure)) return { state, outputs };
  return { state: 'FAILED', failure: state === 'FAILED' ? undefined : outputs };
}

/** `item.parents` has the outermost loop first. */
function itemVariable(own: ValueMap, outer: Value | undefined): ValueMap {
  if (!(outer instanceof Map)) return own;
  const parent = new Map([...outer].filter(([name]) => !name.startsWith('parent')));
  const further = outer.get('parents');
  return own.set('parent', parent).set('parents', [...(Array.isArray(further) ? further : []), parent]);
}

function stored(step: Step, outputs: ValueMap): ValueMap {
  return mapOf({ uri: step.store('outputs.ion', new RecordPrinter('ion').print(outputs)) });
}
