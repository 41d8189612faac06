import { count } from '../../text/words';
import { CORE } from '../typeNames';
import { noOutputs } from '../types/typedStep';
import type { TaskType } from './taskType';

export const allowFailure: TaskType = {
  type: `${CORE}flow.AllowFailure`,
  required: [],
  outputs: noOutputs,
  paths: (step) => step.allowingFailure(step.walk('tasks', step.state)),
  async run(step) {
    step.report.summary = `${count(step.children.length, 'task')} in order`;
    const state = await step.runChildren();
    if (state !== 'FAILED') return state;
    step.report.summary = 'a task failed, and the flow goes on';
    return 'WARNING';
  },
};
