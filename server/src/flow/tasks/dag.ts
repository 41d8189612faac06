import { count } from '../../text/words';
import { resolvingState } from '../run/failure';
import { dependenciesIn } from '../task';
import { CORE } from '../typeNames';
import { noOutputs } from '../types/typedStep';
import { awaitedBy, runSideBySide } from './sideBySide';
import type { TaskType } from './taskType';

export const dag: TaskType = {
  type: `${CORE}flow.Dag`,
  required: [],
  outputs: noOutputs,
  paths(step) {
    const dependencies = dependenciesIn(step.task);
    // A task waits for more than any of those that it waits for.
    const ranked = (step.task.branches.get('tasks') ?? []).map((task) => ({
      task,
      rank: awaitedBy(task.id, dependencies).size,
    }));
    return step.walkApart(ranked.sort((a, b) => a.rank - b.rank).map(({ task }) => task));
  },
  async run(step) {
    const { id } = step.task;
    const dependencies = dependenciesIn(step.task);
    const missing = [...dependencies.values()].flat().filter((other) => !dependencies.has(other));
    if (missing.length > 0) step.failAt('id', `Some task doesn't exist on task '${id}': ${missing.join(', ')}`);
    const circular = [...dependencies.keys()].filter((one) => awaitedBy(one, dependencies).has(one));
    if (circular.length > 0) step.failAt('id', `Infinite loop detected on task '${id}': ${circular.join(', ')}`);
    const limit = (await resolvingState(step.integer(step.task.property('concurrent')))) ?? 0;
    step.report.summary = `${count(step.children.length, 'task')}, each after those it depends on`;
    if (step.children.length > 0)
      return step.runHandlers(await runSideBySide(step, step.taskRun.inside, limit, dependencies));
  },
};
