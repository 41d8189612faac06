import { listIn, objectIn, stringIn } from '../../shape/make';
import { isTransform, type TemplateSite } from '../flow';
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
    const later = world.flow.tasks.slice(world.flow.tasks.indexOf(task) + 1);
    const mayRead = ({ owner, scalar }: TemplateSite): boolean =>
      owner !== undefined && later.includes(owner) && (isTransform(owner) || /uri|file|read/i.test(scalar.value));
    if (world.flow.templates.some(mayRead))
      step.caveat('Here later steps can still read the files. In Kestra they fail.');
    return Promise.resolve();
  },
};
