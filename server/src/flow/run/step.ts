import type { ValueMap } from '../../data/value';
import type { TaskMock } from '../../payloads/scenario';
import { isTruthyText } from '../../pebble/operators';
import type { Task } from '../task';
import type { YamlNode } from '../yaml';
import { StepFailure } from './failure';
import { Properties } from './properties';
import type { StepReport } from './report';
import type { Storage } from './storage';
import type { World } from './world';

export type ListState = 'SUCCESS' | 'WARNING' | 'FAILED';

/** One task while it runs: what a task type has to work with. */
export class Step {
  readonly properties: Properties;
  readonly mock: TaskMock | undefined;

  constructor(
    readonly task: Task,
    readonly report: StepReport,
    private readonly world: World,
    isInWorker: boolean,
    /** Runs a list of the task's children, then its `errors` and `finally`. */
    readonly runChildren: (tasks: readonly Task[]) => Promise<ListState>,
    /** Shows the report as it is, while the step goes on. */
    readonly publish: () => void,
    /** Replaces the `from` of a transform that runs alone. */
    readonly givenInput?: string,
  ) {
    this.properties = new Properties(world.environment(task, { isInWorker }), report.observations);
    this.mock = world.scenario.tasks.get(task.id);
  }

  get storage(): Storage {
    return this.world.storage;
  }

  required(name: string): YamlNode {
    const node = this.task.property(name);
    if (!node) throw new StepFailure(`\`${name}\` is missing.`);
    return node;
  }

  async text(name: string): Promise<string | undefined> {
    const node = this.task.property(name);
    return node && this.properties.text(node);
  }

  async map(name: string): Promise<ValueMap> {
    const node = this.task.property(name);
    return node ? this.properties.map(node) : new Map();
  }

  /** A condition's truth, and words for it that show the text when that is not plain `true` or `false`. */
  async condition(name: string): Promise<{ holds: boolean; summary: string }> {
    const text = await this.properties.text(this.required(name));
    const holds = isTruthyText(text);
    const detail = text.trim() === String(holds) ? '' : `: it renders as ${JSON.stringify(text.trim())}`;
    return { holds, summary: `${name} is ${holds}${detail}` };
  }

  log(message: string, level = 'INFO'): void {
    this.report.logs.push(message);
    if (level === 'ERROR') this.world.logError(this.task, message);
  }

  /** Makes outputs visible to later steps, and to this one's children. */
  setOutputs(outputs: ValueMap): void {
    this.world.outputs.set(this.task.id, outputs);
  }

  /** Fails the step at one of its properties. */
  failAt(name: string, message: string, details: { cause?: string; summary?: string } = {}): never {
    const { start, end } = this.task.property(name) ?? this.task.label;
    const mark = { span: { start, end }, message: details.summary ?? message, isDeliberate: false };
    throw new StepFailure(message, { ...details, mark });
  }
}
