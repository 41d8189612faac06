import { ended } from '../types/flowState';
import { noOutputs } from '../types/typedStep';
import { StepFailure } from '../run/failure';
import { CORE } from '../typeNames';
import type { TaskType } from './taskType';

export const fail: TaskType = {
  type: `${CORE}execution.Fail`,
  required: [],
  outputs: noOutputs,
  paths(step) {
    const condition = step.task.property('condition');
    const [fails, goesOn] = condition ? step.split(condition) : [step.state, ended(step.state)];
    step.typeProperty('errorMessage', fails);
    step.reject(fails);
    return goesOn;
  },
  async run(step) {
    const condition = step.task.property('condition') && (await step.condition('condition'));
    if (condition?.holds === false) {
      step.report.summary = condition.summary;
      return;
    }
    const message = (await step.text('errorMessage')) ?? 'Task failure';
    if (!condition) throw new StepFailure(message, { isRejection: true });
    step.log(message, 'ERROR');
    throw new StepFailure('Fail on a condition', { summary: message, isRejection: true });
  },
};
