import { listIn, objectIn, stringIn } from '../../shape/make';
import { CORE } from '../typeNames';
import type { TaskType } from './taskType';

export const purge: TaskType = {
  type: `${CORE}storage.PurgeCurrentExecutionFiles`,
  required: [],
  outputs: ({ live }) => objectIn(live, { uris: listIn(live, stringIn(live)) }),
  run(step) {
    const { task, world } = step;
    step.setOutputs(world.unknownOutputs(task.id, new Map(), (key = 'uris') => key === 'uris', 'only a server knows'));
    step.report.summary = "deletes the execution's files";
    step.storage.purge(task.id, world);
    return Promise.resolve();
  },
};
