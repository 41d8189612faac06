import { numberIn, objectIn, stringIn, unknownIn } from '../../shape/make';
import { TRANSFORM_ITEMS } from '../typeNames';
import type { TaskType } from './taskType';

export const transformItems: TaskType = {
  type: TRANSFORM_ITEMS,
  required: ['from', 'expression'],
  outputs(step) {
    const { live } = step;
    const { string } = step.printedBy(step.task.property('from'));
    step.transform((string?.role === 'file' && string.encodes) || unknownIn(live));
    return objectIn(live, { uri: stringIn(live, { role: 'ion-file' }), processedItemsTotal: numberIn(live) });
  },
};
