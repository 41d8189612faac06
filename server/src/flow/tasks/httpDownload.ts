import { listIn, numberIn, objectIn, stringIn } from '../../shape/make';
import { CORE } from '../typeNames';
import type { TaskType } from './taskType';

export const httpDownload: TaskType = {
  type: `${CORE}http.Download`,
  required: ['uri'],
  outputs(step) {
    const { live } = step;
    const uri = stringIn(live, { role: 'file', encodes: step.given('uri') });
    return objectIn(live, {
      uri,
      code: numberIn(live),
      length: numberIn(live),
      headers: objectIn(live, {}, listIn(live, stringIn(live))),
    });
  },
};
