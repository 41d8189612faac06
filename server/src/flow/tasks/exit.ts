import { CORE } from '../typeNames';
import { ended } from '../types/flowState';
import type { TaskType } from './taskType';

export const exit: TaskType = { type: `${CORE}execution.Exit`, required: [], paths: ({ state }) => ended(state) };
