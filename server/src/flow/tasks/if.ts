import { booleanIn, objectIn } from '../../shape/make';
import { mapOf } from '../../data/value';
import { resolvingState } from '../run/failure';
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
    const { holds, summary } = await resolvingState(step.condition('condition'));
    step.report.summary = summary;
    step.setOutputs(mapOf({ evaluationResult: holds }));
    return step.runChildren(step.task.branches.get(holds ? 'then' : 'else') ?? []);
  },
};
