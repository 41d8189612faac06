import { noOutputs } from '../types/typedStep';
import { kindOf } from '../../data/value';
import { CORE } from '../typeNames';
import { valueOf } from '../yaml';
import type { TaskType } from './taskType';

export const log: TaskType = {
  type: `${CORE}log.Log`,
  required: ['message'],
  outputs: noOutputs,
  async run(step) {
    const level = await step.text('level');
    const message = step.required('message');
    const value = valueOf(message);
    if (typeof value !== 'string' && message.kind !== 'list') {
      step.failAt('message', `Invalid message type: it is ${kindOf(value)}, but must be text or a list.`);
    }
    for (const entry of message.kind === 'list' ? message.items : [message])
      step.log(await step.properties.text(entry), level);
    step.report.summary = `logs ${step.report.logs.map((entry) => `"${entry.trim()}"`).join(', ')}`;
  },
};
