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

/** `HH:mm:ss.SSS`, with any number of hours. */
function clock(milliseconds: number): string {
  const hours = String(Math.floor(milliseconds / 3_600_000)).padStart(2, '0');
  return hours + new Date(milliseconds % 3_600_000).toISOString().slice(13, 23);
}
