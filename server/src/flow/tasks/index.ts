import type { Task } from '../task';
import { assert } from './assert';
import { exit } from './exit';
import { fail } from './fail';
import { httpDownload } from './httpDownload';
import { httpRequest } from './httpRequest';
import { ifTask } from './if';
import { log } from './log';
import { outputValues } from './outputValues';
import { returnTask } from './return';
import { sequential } from './sequential';
import { slack } from './slack';
import { switchTask } from './switch';
import type { TaskType } from './taskType';
import { transformItems } from './transformItems';
import { transformValue } from './transformValue';
import { write } from './write';

const TASK_TYPES: ReadonlyMap<string, TaskType> = new Map(
  [
    assert,
    exit,
    fail,
    httpDownload,
    httpRequest,
    ifTask,
    log,
    outputValues,
    returnTask,
    sequential,
    slack,
    switchTask,
    transformItems,
    transformValue,
    write,
  ].map((type) => [type.type, type]),
);

export function taskTypeOf(task: Task): TaskType | undefined {
  return TASK_TYPES.get(task.type);
}
