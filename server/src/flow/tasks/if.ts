import { booleanIn, objectIn } from '../../shape/make';
import { mapOf } from '../../data/value';
import { StepFailure } from '../run/failure';
import { CORE } from '../typeNames';
import type { TaskType } from './taskType';

export const ifTask: TaskType = {
  type: `${CORE}flow.If`,
  required: ['condition', 'then'],
  outputs: ({ live }) => objectIn(live, { evaluationResult: booleanIn(live) }),
  paths(step) {
    const [yes, no] = step.split(step.task.property('condition'));
    return step.join([step.walk('then', yes), step.walk('else', no)]);
  },
  async run(step) {
    const { holds, summary } = await step.condition('condition').catch((error: unknown) => {
      if (!(error instanceof StepFailure)) throw error;
      throw new StepFailure(`Unable to resolve state from the Flowable task: ${error.message}`, error.details);
    });
    step.report.summary = summary;
    step.setOutputs(mapOf({ evaluationResult: holds }));
    const tasks = step.task.branches.get(holds ? 'then' : 'else') ?? [];
    // With nothing to run, the task ends before its `finally`.
    return tasks.every((task) => task.isOn('disabled')) ? 'SUCCESS' : step.runChildren(tasks);
  },
};
