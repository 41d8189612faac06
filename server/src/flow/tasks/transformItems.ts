import { TRANSFORM_ITEMS } from '../typeNames';
import type { TaskType } from './taskType';

/** It is checked, but not simulated. */
export const transformItems: TaskType = { type: TRANSFORM_ITEMS, required: ['from', 'expression'] };
