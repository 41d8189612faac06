import { mapOf, type ValueMap } from '../../data/value';
import { abbreviate } from '../../text/words';
import type { Task } from '../task';
import type { Iteration } from './report';
import type { World } from './world';

const MAX_SHOWN_ITEM = 200;

/** Where in a run a task starts. */
export interface Place {
  readonly world: World;
  readonly parent?: TaskRun;
  readonly depth: number;
  readonly iterations: readonly Iteration[];
  /** The items and keys of those iterations in full, by which a mock can be chosen. */
  readonly items: readonly string[];
  /** The items of the loops of 1.3 around it, outermost first. Its outputs are kept under these. */
  readonly keys: readonly string[];
  /** `taskrun.value` and `taskrun.iteration`, which only the direct children of a loop have. */
  readonly value?: string;
  readonly iteration?: number;
  /** Tasks that start at the same moment, so that it cannot see their outputs. */
  readonly peers?: ReadonlySet<string>;
}

export function topOf(world: World): Place {
  return { world, depth: 0, iterations: [], items: [], keys: [] };
}

/** The same place, in one round of a loop. */
export function inIteration(place: Place, { loop, index, value, key }: Iteration): Place {
  const shown = value && value.length > MAX_SHOWN_ITEM ? abbreviate(value, MAX_SHOWN_ITEM) : value;
  return {
    ...place,
    iterations: [...place.iterations, { loop, index, value: shown, key }],
    items: [...place.items, ...[key, value].filter((text) => text !== undefined)],
  };
}

/** One run of a task, with all its attempts. */
export class TaskRun {
  /** How many attempts came before this one. */
  attempt = 0;
  outputs: ValueMap | undefined;

  constructor(
    readonly task: Task,
    readonly place: Place,
  ) {}

  get id(): string {
    return this.place.iterations.reduce((id, { index }) => `${id}-${index}`, `local-${this.task.id}`);
  }

  /** Where its children start. */
  get inside(): Place {
    const { world, depth, iterations, items, keys } = this.place;
    return { world, parent: this, depth: depth + 1, iterations, items, keys };
  }

  /** The `parents` variable, nearest first. 1.3 lists only those that have an item or outputs. */
  get parents(): ValueMap[] {
    const { parent, world } = this.place;
    if (!parent) return [];
    const { task, place, outputs } = parent;
    const taskrun = place.value === undefined ? undefined : mapOf({ value: place.value });
    const entry = mapOf(
      world.flow.version === '2.0' ? { task: mapOf({ id: task.id }), taskrun } : { taskrun, outputs },
    );
    return entry.size > 0 ? [entry, ...parent.parents] : parent.parents;
  }
}
