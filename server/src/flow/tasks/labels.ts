import { summarize } from '../../data/print';
import { renderedLabels } from '../run/labels';
import { CORE } from '../typeNames';
import { noOutputs } from '../types/typedStep';
import type { TaskType } from './taskType';

export const labels: TaskType = {
  type: `${CORE}execution.Labels`,
  required: ['labels'],
  runsIn: 'executor',
  outputs: noOutputs,
  async run(step) {
    const added = await renderedLabels(step.required('labels'), step.properties);
    for (const [key, value] of added) {
      if (key.startsWith('system.'))
        step.failAt('labels', `System labels can only be set by Kestra itself, offending label: ${key}=${value}`);
      if (value === '') step.failAt('labels', `Label values cannot be empty, offending label: ${key}`);
    }
    step.world.addLabels(added);
    step.report.summary = summarize(new Map(added));
  },
};
