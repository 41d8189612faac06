import type { Task } from '../task';
import { fail } from './fail';
import { httpRequest } from './httpRequest';
import { ifTask } from './if';
import { log } from './log';
import { slack } from './slack';
import type { TaskType } from './taskType';
import { transformItems } from './transformItems';
import { transformValue } from './transformValue';

const TASK_TYPES: readonly TaskType[] = [fail, httpRequest, ifTask, log, slack, transformItems, transformValue];

export function taskTypeOf(task: Task): TaskType | undefined {
  return TASK_TYPES.find(({ type }) => type === task.type);
}
