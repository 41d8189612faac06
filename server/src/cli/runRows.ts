import { describeIteration } from '../features/flowRun';
import type { Flow } from '../flow/flow';
import { outcomeKey } from '../flow/run/journal';
import type { RunReport, StepReport } from '../flow/run/report';

/** Of the later rounds of a loop, only those are shown in which a task ends in a new way. */
const FIRST_ROUNDS = 3;

/** A task, with its step if it ran, or a line between tasks. Both are indented. */
export type Row =
  { readonly name: string; readonly step?: StepReport; readonly isDisabled?: boolean } | { readonly note: string };

/** The steps in the order in which they started, and between them the tasks that never did. */
export function rowsOf(flow: Flow, { steps }: RunReport, isAlone: boolean): Row[] {
  const started = new Set(steps.filter(({ subflow }) => subflow === undefined).map(({ id }) => id));
  const order = new Map(flow.tasks.map(({ id }, index) => [id, index]));
  const notRun = isAlone ? [] : flow.tasks.filter(({ id }) => !started.has(id));
  const rows: Row[] = [];
  const listNotRun = (before: number): void => {
    const count = notRun.filter(({ id }) => (order.get(id) ?? 0) < before).length;
    for (const task of notRun.splice(0, count))
      rows.push({ name: indent(task.lineage.length - 1) + task.id, isDisabled: task.isOn('disabled') });
  };

  const telling = tellingRounds(steps);
  /** For each loop around the current step, how far its rounds are indented. */
  const margins: number[] = [];
  let previous: string[] = [];
  for (const step of steps) {
    const { id, depth, subflow, iterations = [] } = step;
    const rounds = roundsOf(step);
    if (subflow === undefined && rounds.length === 0) listNotRun(order.get(id) ?? 0);
    const hidden = iterations.findIndex(
      ({ index }, level) => index >= FIRST_ROUNDS && !telling.has(rounds[level] ?? ''),
    );
    iterations.forEach((iteration, level) => {
      if (rounds[level] === previous[level] || (hidden >= 0 && level > hidden)) return;
      if (level >= previous.length) margins[level] = depth + level;
      const note = indent(margins[level] ?? 0) + (level === hidden ? '…' : describeIteration(iteration, 80));
      const last = rows.at(-1);
      if (!last || !('note' in last) || last.note !== note) rows.push({ note });
    });
    previous = rounds;
    if (hidden < 0) rows.push({ name: indent(depth + rounds.length) + id, step });
  }
  listNotRun(Infinity);
  return rows;
}

function indent(levels: number): string {
  return '  '.repeat(Math.min(levels, 12));
}

/** A name for each round that a step is in. */
function roundsOf({ iterations = [] }: StepReport): string[] {
  let path = '';
  return iterations.map(({ loop, index }) => (path += `${loop} ${index} `));
}

function tellingRounds(steps: readonly StepReport[]): Set<string> {
  const firstOfKind = new Map(steps.toReversed().map((step) => [outcomeKey(step), step]));
  return new Set([...firstOfKind.values()].flatMap(roundsOf));
}
