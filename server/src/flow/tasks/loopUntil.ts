import { mapOf } from '../../data/value';
import { NotSimulated } from '../../pebble/errors';
import { numberIn, objectIn } from '../../shape/make';
import { count } from '../../text/words';
import { resolvingState } from '../run/failure';
import { Properties } from '../run/properties';
import { stops } from '../run/report';
import { inIteration } from '../run/taskRun';
import { CORE } from '../typeNames';
import { child } from '../yaml';
import type { TaskType } from './taskType';

const DEFAULT_INTERVAL_MS = 60_000;
/** For a loop that has no limit of its own. */
const MAX_ROUNDS = 1000;

export const loopUntil: TaskType = {
  type: `${CORE}flow.LoopUntil`,
  required: ['condition'],
  outputs: ({ live }) => objectIn(live, { iterationCount: numberIn(live, 1) }),
  paths(step) {
    const end = step.walk('tasks', step.state);
    step.typeProperty('condition', end.live ? end : step.state);
    return end;
  },
  async run(step) {
    const { task, taskRun, world, report } = step;
    const frequency = task.property('checkFrequency');
    const interval = (await resolvingState(step.duration(child(frequency, 'interval')))) ?? DEFAULT_INTERVAL_MS;
    const maxDuration = (await resolvingState(step.duration(child(frequency, 'maxDuration')))) ?? Infinity;
    const maxIterations = (await resolvingState(step.integer(child(frequency, 'maxIterations')))) ?? Infinity;
    for (let index = 0; ; index++) {
      const rounds = count(index + 1, 'round');
      step.setOutputs(mapOf({ iterationCount: index + 1 }));
      report.summary = rounds;
      const place = { ...inIteration(taskRun.inside, { loop: task.id, index }), iteration: index };
      const state = await world.run.journal.round(index, () => step.scheduler.runInOrder(step.children, place));
      if (stops(state)) return step.runHandlers(state);
      // Kestra sees that a limit is passed only after one more round, and then does not look at the condition.
      const limit = index >= maxIterations ? 'iterations' : index * interval >= maxDuration ? 'duration' : undefined;
      if (limit) {
        report.summary = `Max ${limit} reached, after ${rounds}`;
        if (await step.flag('failOnMaxReached', false)) step.failAt('condition', report.summary);
        return step.runHandlers(state);
      }
      // The children may have changed the variables.
      const properties = new Properties(world.environment(taskRun), index === 0 ? report.observations : []);
      const { holds, summary } = await resolvingState(step.condition('condition', properties));
      report.summary = `${summary}, after ${rounds}`;
      if (holds) return step.runHandlers(state);
      if (index + 1 >= MAX_ROUNDS && maxIterations === Infinity && (maxDuration === Infinity || interval === 0))
        throw new NotSimulated(`The condition is still false after ${rounds}. Mock the answers of later rounds.`);
    }
  },
};
