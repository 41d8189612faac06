import { count } from '../../text/words';
import { resolvingState } from '../run/failure';
import { CORE } from '../typeNames';
import { noOutputs } from '../types/typedStep';
import { runSideBySide } from './sideBySide';
import type { TaskType } from './taskType';

export const parallel: TaskType = {
  type: `${CORE}flow.Parallel`,
  required: [],
  outputs: noOutputs,
  paths: (step) => step.walkApart(step.task.branches.get('tasks') ?? []),
  async run(step) {
    const limit = (await resolvingState(step.integer(step.task.property('concurrent')))) ?? 0;
    step.report.summary = `${count(step.children.length, 'task')} side by side`;
    if (step.children.length > 0) return step.runHandlers(await runSideBySide(step, step.taskRun.inside, limit));
  },
};
