import { objectIn, stringIn } from '../../shape/make';
import { CORE } from '../typeNames';
import type { TaskType } from './taskType';

export const write: TaskType = {
  type: `${CORE}storage.Write`,
  required: ['content'],
  outputs: (step) =>
    objectIn(step.live, { uri: stringIn(step.live, { role: 'file', encodes: step.jsonOf('content') }) }),
};
