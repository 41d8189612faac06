import type { Value, ValueMap } from '../../data/value';
import type { Scenario, TaskMock } from '../../payloads/scenario';
import type { Flow } from '../flow';
import type { Properties } from './properties';
import type { TaskRun } from './taskRun';

/** Hands out a scenario's mocks. Those of one task and item are used in turn, and the last one again and again. */
export class Mocks {
  private readonly uses = new Map<string, number>();
  private readonly used = new Set<TaskMock>();
  private readonly subflows = new Set<Flow>();

  constructor(
    private readonly flow: Flow,
    private readonly scenario: Scenario,
  ) {}

  /** The id under which a scenario mocks a task. One of a subflow has that flow's id before it. */
  idOf(flow: Flow, id: string): string {
    if (flow === this.flow) return id;
    const qualified = `${flow.id}.${id}`;
    // The id alone will do where it is not ambiguous.
    const { tasks } = this.scenario;
    return !tasks.has(qualified) && tasks.has(id) && !this.flow.task(id) ? id : qualified;
  }

  noteSubflow(flow: Flow): void {
    this.subflows.add(flow);
  }

  next({ task, place }: TaskRun): TaskMock | undefined {
    const id = this.idOf(place.world.flow, task.id);
    const all = this.allOf(id);
    if (all.length === 0) return undefined;
    const item = place.items.findLast((one) => all.some(({ value }) => value === one));
    const candidates = all.filter(({ value }) => value === item);
    let turn = 0;
    if (candidates.length > 1) {
      const key = JSON.stringify([id, place.items]);
      turn = this.uses.get(key) ?? 0;
      this.uses.set(key, turn + 1);
    }
    const mock = candidates[turn] ?? candidates.at(-1);
    if (mock) this.used.add(mock);
    return mock;
  }

  /** The mocks that have no effect, most probably by a slip. */
  caveats(): string[] {
    const ids = [...this.scenario.tasks.keys()];
    if (ids.length === 0) return [];
    const known = new Set(
      [this.flow, ...this.subflows].flatMap((flow) => flow.tasks.map(({ id }) => this.idOf(flow, id))),
    );
    // A subflow that this run did not call may have the task.
    const mayBeElsewhere = (id: string): boolean =>
      id.includes('.') && ![...this.subflows].some((flow) => id.startsWith(`${flow.id}.`));
    return ids.flatMap((id) => {
      if (!known.has(id))
        return mayBeElsewhere(id) ? [] : [`The fixture mocks \`${id}\`, but the flow has no such task.`];
      return this.allOf(id)
        .filter((mock) => mock.value !== undefined && !this.used.has(mock))
        .map(({ value }) => `A mock of \`${id}\` for the item ${JSON.stringify(value)} was not used.`);
    });
  }

  private allOf(id: string): TaskMock[] {
    const first = this.scenario.tasks.get(id);
    return first ? [first, ...(this.scenario.laterMocks.get(id) ?? [])] : [];
  }
}

/** Renders the templates in a mock's outputs. */
export async function renderedMock(mock: TaskMock, { task }: TaskRun, properties: Properties): Promise<TaskMock> {
  const render = async (value: Value): Promise<Value> => {
    if (typeof value === 'string') return mock.templates?.includes(value) ? properties.again(value, task.node) : value;
    if (!Array.isArray(value) && !(value instanceof Map)) return value;
    const members: ValueMap = new Map();
    for (const [key, member] of value.entries()) members.set(String(key), await render(member));
    return Array.isArray(value) ? [...members.values()] : members;
  };
  return { ...mock, outputs: (await render(mock.outputs)) as ValueMap };
}
