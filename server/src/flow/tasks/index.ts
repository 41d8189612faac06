import type { Task } from '../task';
import { allowFailure } from './allowFailure';
import { assert } from './assert';
import { dag } from './dag';
import { exit } from './exit';
import { fail } from './fail';
import { eachParallel, eachSequential, forEach } from './forEach';
import { httpDownload } from './httpDownload';
import { httpRequest } from './httpRequest';
import { ifTask } from './if';
import { kvDelete, kvGet, kvGetKeys, kvSet } from './kv';
import { labels } from './labels';
import { log } from './log';
import { loop } from './loop';
import { loopUntil } from './loopUntil';
import { outputValues } from './outputValues';
import { parallel } from './parallel';
import { purge } from './purge';
import { returnTask } from './return';
import { sequential } from './sequential';
import { slack } from './slack';
import { sleep } from './sleep';
import { subflow } from './subflow';
import { switchTask } from './switch';
import type { TaskType } from './taskType';
import { transformItems } from './transformItems';
import { transformValue } from './transformValue';
import { setVariables, unsetVariables } from './variables';
import { workingDirectory } from './workingDirectory';
import { write } from './write';

const TASK_TYPES: ReadonlyMap<string, TaskType> = new Map(
  [
    allowFailure,
    assert,
    dag,
    eachParallel,
    eachSequential,
    exit,
    fail,
    forEach,
    httpDownload,
    httpRequest,
    ifTask,
    kvDelete,
    kvGet,
    kvGetKeys,
    kvSet,
    labels,
    log,
    loop,
    loopUntil,
    outputValues,
    parallel,
    purge,
    returnTask,
    sequential,
    setVariables,
    slack,
    sleep,
    subflow,
    switchTask,
    transformItems,
    transformValue,
    unsetVariables,
    workingDirectory,
    write,
  ].map((type) => [type.type, type]),
);

export function taskTypeOf(task: Task): TaskType | undefined {
  return TASK_TYPES.get(task.type);
}
