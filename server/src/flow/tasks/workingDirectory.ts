import { mapOf } from '../../data/value';
import { count } from '../../text/words';
import { CORE } from '../typeNames';
import type { TaskType } from './taskType';

export const workingDirectory: TaskType = {
  type: `${CORE}flow.WorkingDirectory`,
  required: [],
  paths: (step) => step.walk('tasks', step.state),
  rendersWhenMocked: true,
  async run(step) {
    const { task, mock, world } = step;
    step.report.summary = `${count(step.children.length, 'task')} in order`;
    if (task.property('inputFiles')) step.caveat('Its `inputFiles` are not rendered.');
    const state = await step.runChildren();
    if (task.property('outputFiles'))
      step.setOutputs(
        world.unknownOutputs(task.id, mock?.outputs ?? mapOf({}), (key) => !mock || !!key, 'no mock gives'),
      );
    return mock?.state ?? state;
  },
};
