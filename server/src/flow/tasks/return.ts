import { summarize } from '../../data/print';
import { mapOf } from '../../data/value';
import { objectIn } from '../../shape/make';
import { CORE } from '../typeNames';
import type { TaskType } from './taskType';

export const returnTask: TaskType = {
  type: `${CORE}debug.Return`,
  required: [],
  outputs: (step) => objectIn(step.live, { value: step.textOf(step.task.property('format')) }),
  async run(step) {
    const value = await step.text('format');
    step.setOutputs(mapOf({ value }));
    step.report.summary = summarize(value ?? null);
  },
};
