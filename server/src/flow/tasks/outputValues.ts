import { summarize } from '../../data/print';
import { mapOf, withoutNulls } from '../../data/value';
import { objectIn } from '../../shape/make';
import { CORE } from '../typeNames';
import type { TaskType } from './taskType';

export const outputValues: TaskType = {
  type: `${CORE}output.OutputValues`,
  required: [],
  outputs(step) {
    const values = step.task.property('values');
    return objectIn(step.live, { values: values?.kind === 'map' ? step.leavesOf(values) : step.jsonOf('values') });
  },
  async run(step) {
    const values = withoutNulls(await step.map('values'));
    step.setOutputs(mapOf({ values }));
    step.report.resultKey = 'values';
    step.report.summary = summarize(values);
  },
};
