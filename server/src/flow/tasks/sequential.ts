import { count } from '../../text/words';
import { CORE } from '../typeNames';
import { noOutputs } from '../types/typedStep';
import type { TaskType } from './taskType';

export const sequential: TaskType = {
  type: `${CORE}flow.Sequential`,
  required: [],
  outputs: noOutputs,
  paths: (step) => step.walk('tasks', step.state),
  run(step) {
    step.report.summary = `${count(step.children.length, 'task')} in order`;
    return step.runChildren();
  },
};
