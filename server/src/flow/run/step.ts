import type { Content } from '../../data/content';
import { readDuration } from '../../data/time';
import type { ValueMap } from '../../data/value';
import type { TaskMock } from '../../payloads/scenario';
import { PebbleError } from '../../pebble/errors';
import { isTruthyText } from '../../pebble/operators';
import { placeholdersIn, requireKnown } from '../../pebble/placeholders';
import type { Task } from '../task';
import type { YamlNode } from '../yaml';
import { StepFailure } from './failure';
import { Properties } from './properties';
import type { EndState, StepReport } from './report';
import type { Scheduler } from './scheduler';
import type { Storage } from './storage';
import type { TaskRun } from './taskRun';
import type { World } from './world';

/** One attempt at a task: what a task type has to work with. */
export class Step {
  readonly task: Task;
  readonly world: World;
  readonly properties: Properties;
  mock: TaskMock | undefined;
  /** The task's `timeout`, if it has one. */
  timeoutMs: number | undefined;

  constructor(
    readonly taskRun: TaskRun,
    readonly report: StepReport,
    readonly scheduler: Scheduler,
    isInWorker: boolean,
    /** Shows the report as it is, while the step goes on. */
    readonly publish: () => void,
  ) {
    this.task = taskRun.task;
    this.world = taskRun.place.world;
    const observations = this.isQuick ? undefined : report.observations;
    const caveat = (text: string): void => this.caveat(text);
    this.properties = new Properties({ ...this.world.environment(taskRun, isInWorker), caveat }, observations);
  }

  /** Whether nobody will look at the values on the way. */
  get isQuick(): boolean {
    return this.world.run.options.isQuick === true;
  }

  get storage(): Storage {
    return this.world.run.storage;
  }

  /** Replaces the `from` of a transform that runs alone. */
  get givenInput(): string | undefined {
    return this.world.run.givenInput;
  }

  /** The children under `tasks` that are not disabled. */
  get children(): Task[] {
    return (this.task.branches.get('tasks') ?? []).filter((task) => !task.isOn('disabled'));
  }

  /** Gives the URI of a new file of this execution. */
  store(name: string, content: string | Content): string {
    return this.storage.put(name, content, this.world);
  }

  /** Fails the step at `property` if the file is gone. */
  open(uri: string, property: string): Content {
    try {
      return this.storage.open(uri);
    } catch (error) {
      if (!(error instanceof PebbleError)) throw error;
      return this.failAt(property, error.message);
    }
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

  async flag(name: string, fallback: boolean): Promise<boolean> {
    const read = (text: string): boolean | undefined =>
      /^(?:true|false)$/i.test(text) ? text.toLowerCase() === 'true' : undefined;
    return (await this.parsed(this.task.property(name), read, '`true` or `false`')) ?? fallback;
  }

  integer(node: YamlNode | undefined): Promise<number | undefined> {
    return this.parsed(node, (text) => (/^\d+$/.test(text) ? Number(text) : undefined), 'a whole number');
  }

  /** In milliseconds. */
  duration(node: YamlNode | undefined): Promise<number | undefined> {
    return this.parsed(node, readDuration, 'a duration such as `PT30S`');
  }

  /** A condition's truth, and words for it that show the text when that is not plain `true` or `false`. */
  async condition(name: string, properties = this.properties): Promise<{ holds: boolean; summary: string }> {
    const text = await properties.choice(this.required(name));
    const holds = isTruthyText(text);
    this.reach(`${name} ${holds}`);
    const detail = text.trim() === String(holds) ? '' : `: it renders as ${JSON.stringify(text.trim())}`;
    return { holds, summary: `${name} is ${holds}${detail}` };
  }

  /** Whether the ways that it takes are counted. */
  get isCovered(): boolean {
    return this.world.level === 0 && this.world.run.options.onReach !== undefined;
  }

  reach(way: string, offset = this.task.node.start): void {
    if (this.isCovered) this.world.run.options.onReach?.(offset, way);
  }

  log(message: string, level = 'INFO'): void {
    this.report.logs.push(message);
    if (level === 'ERROR') this.world.logError(this.taskRun, message);
  }

  caveat(text: string): void {
    if (!this.report.caveats.includes(text)) this.report.caveats.push(text);
  }

  /** Makes outputs visible to later steps, and to this one's children. */
  setOutputs(outputs: ValueMap | undefined): void {
    this.taskRun.outputs = outputs;
    this.world.setOutputs(this.task.id, this.taskRun.place.keys, outputs);
  }

  /** Runs a list of the task's children, then its `errors` and `finally`. With nothing to run, those do not either. */
  async runChildren(tasks: readonly Task[] = this.children): Promise<EndState> {
    if (tasks.every((task) => task.isOn('disabled'))) return 'SUCCESS';
    return this.runHandlers(await this.scheduler.runInOrder(tasks, this.taskRun.inside));
  }

  runHandlers(state: EndState): Promise<EndState> {
    return this.scheduler.runHandlers(this.task.branches, state, this.taskRun.inside);
  }

  /** Fails the step at one of its properties. */
  failAt(name: string, message: string, details: { cause?: string; summary?: string } = {}): never {
    throw StepFailure.at(this.task.property(name) ?? this.task.label, message, details);
  }

  /** A property that renders as nothing is not set. */
  private async parsed<Result>(
    node: YamlNode | undefined,
    read: (text: string) => Result | undefined,
    wanted: string,
  ): Promise<Result | undefined> {
    const text = node && (await this.properties.text(node)).trim();
    if (!node || !text) return undefined;
    const result = read(text);
    if (result !== undefined) return result;
    requireKnown(placeholdersIn(text));
    throw StepFailure.at(node, `This must be ${wanted}, but is ${JSON.stringify(text)}.`);
  }
}
