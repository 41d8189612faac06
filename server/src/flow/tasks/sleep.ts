import { clock } from '../../data/time';
import { StepFailure } from '../run/failure';
import { CORE } from '../typeNames';
import { noOutputs } from '../types/typedStep';
import type { TaskType } from './taskType';

export const sleep: TaskType = {
  type: `${CORE}flow.Sleep`,
  required: ['duration'],
  outputs: noOutputs,
  async run(step) {
    const duration = (await step.duration(step.required('duration'))) ?? step.failAt('duration', 'It is empty.');
    const { timeoutMs = Infinity } = step;
    if (duration > timeoutMs) throw StepFailure.at(step.required('timeout'), `Timeout after ${clock(timeoutMs)}`);
    step.report.summary = `would wait ${clock(duration).replace(/\.000$/, '')}`;
  },
};
