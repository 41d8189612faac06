/** Tasks that Kestra runs at the same time. Here they run one after another, in waves of those that start together. */
import { NotSimulated } from '../../pebble/errors';
import { outputReferencesOf } from '../outputReferences';
import { stops, worstOf, type EndState, type StepState } from '../run/report';
import type { Step } from '../run/step';
import type { Place } from '../run/taskRun';
import { tasksIn, type Task } from '../task';

type Dependencies = ReadonlyMap<string, readonly string[]>;

export const AFTER_FAILURE = 'How far the others get after a failure depends on timing.';

/** Runs the step's children, at most `limit` at a time unless that is 0, each once those that it depends on have ended. */
export async function runSideBySide(
  step: Step,
  place: Place,
  limit: number,
  dependencies: Dependencies = new Map(),
): Promise<EndState> {
  const states = new Map<string, StepState | undefined>();
  let waiting = step.children;
  const total = waiting.length;
  while (waiting.length > 0 && !stops(worstOf([...states.values()]))) {
    const ready = waiting.filter(({ id }) => dependencies.get(id)?.every((other) => states.has(other)) ?? true);
    const wave = limit > 0 ? ready.slice(0, limit) : ready;
    if (wave.length === 0)
      throw new NotSimulated(`\`${waiting[0]?.id}\` depends on a disabled task, for which Kestra would wait for ever.`);
    const isFirst = states.size === 0;
    for (const task of wave) {
      const others = wave.filter((other) => other !== task);
      const peers = isFirst && task.branches.size === 0 ? new Set(others.flatMap(idsIn)) : undefined;
      if (!peers && limit !== 1) warnOfRaces(step, task, dependencies);
      states.set(task.id, await step.scheduler.runTask(task, { ...place, peers }));
    }
    waiting = waiting.filter((task) => !wave.includes(task));
  }
  const state = worstOf([...states.values()]);
  if (stops(state) && limit !== 1 && total > 1) step.caveat(AFTER_FAILURE);
  return state;
}

/** The ids that a task waits for, directly or not. */
export function awaitedBy(id: string, dependencies: Dependencies): Set<string> {
  const awaited = new Set(dependencies.get(id));
  for (const other of awaited) for (const further of dependencies.get(other) ?? []) awaited.add(further);
  return awaited;
}

function idsIn(task: Task): string[] {
  return [task, ...tasksIn(task.branches)].map(({ id }) => id);
}

function warnOfRaces(step: Step, task: Task, dependencies: Dependencies): void {
  const awaited = awaitedBy(task.id, dependencies);
  const rivals = new Set(step.children.filter((other) => other !== task && !awaited.has(other.id)).flatMap(idsIn));
  for (const { site, name } of outputReferencesOf(step.world.flow)) {
    if (rivals.has(name.text) && site.owner?.lineage.includes(task))
      step.caveat(`\`${site.owner.id}\` reads the outputs of \`${name.text}\`, but does not wait for it.`);
  }
}
