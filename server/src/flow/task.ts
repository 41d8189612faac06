import type { Span } from '../text/span';
import { withPluginDefaults } from './pluginDefaults';
import { CORE, currentTypeName, isCoreFlow, KEYING_LOOPS } from './typeNames';
import { child, isTrue, itemsOf, wordOf, type YamlMap, type YamlNode } from './yaml';

/** The keys under which tasks stand, in the order in which they run. */
const TASK_LISTS = ['tasks', 'then', 'else', 'cases', 'defaults', 'onPause', 'errors', 'finally', 'afterExecution'];

/** The lists that run after a task's own children, whatever its type. */
export const HANDLERS = ['errors', 'finally', 'afterExecution'];

/** The lists of tasks in a flow or a task. A case of a Switch has the key `cases.<value>`. */
export type Branches = ReadonlyMap<string, readonly Task[]>;

/** A task or a trigger. */
export class Task {
  readonly id: string;
  /** Under its current name. */
  readonly type: string;
  readonly branches: Branches;
  private readonly properties: YamlNode;

  constructor(
    readonly node: YamlMap,
    readonly parent: Task | undefined,
    /** The key of the list that holds it. */
    readonly branch: string,
    pluginDefaults: readonly YamlNode[],
  ) {
    this.id = wordOf(child(node, 'id')) ?? '';
    this.type = currentTypeName(wordOf(child(node, 'type')) ?? '');
    this.properties = withPluginDefaults(node, pluginDefaults);
    this.branches = branchesOf(node, this, pluginDefaults);
  }

  /** Where it is named, for marks that are about the task as a whole. */
  get label(): Span {
    return child(this.node, 'id') ?? this.node.entries[0]?.keyNode ?? this.node;
  }

  /** With `pluginDefaults` applied. */
  property(name: string): YamlNode | undefined {
    return child(this.properties, name);
  }

  isOn(flag: 'disabled' | 'allowFailure' | 'allowWarning'): boolean {
    return isTrue(this.property(flag));
  }

  /** The ids under `outputs` that are its own. ForEachItem adds tasks that are not written in the flow. */
  get outputIds(): string[] {
    const suffixes = isCoreFlow(this.type, 'ForEachItem') ? ['', '_split', '_items', '_merge'] : [''];
    return suffixes.map((suffix) => this.id + suffix);
  }

  /** The loops by whose items its outputs are kept. */
  get keyingLoops(): Task[] {
    return this.lineage.flatMap(({ parent, branch }) =>
      branch === 'tasks' && parent && isCoreFlow(parent.type, ...KEYING_LOOPS) ? [parent] : [],
    );
  }

  /** From the outermost task down to this one. */
  get lineage(): Task[] {
    return [...(this.parent?.lineage ?? []), this];
  }
}

export function branchesOf(node: YamlMap, parent: Task | undefined, pluginDefaults: readonly YamlNode[]): Branches {
  // Other plugins may use these keys for things of their own.
  const holdsTasks = !parent || parent.type.startsWith(`${CORE}flow.`);
  const branches = new Map<string, Task[]>();
  const add = (key: string, list: YamlNode): void => {
    const tasks = (list.kind === 'map' ? [list] : itemsOf(list))
      .map((item) => child(item, 'task') ?? item)
      .filter((item) => item.kind === 'map')
      .filter((item) => holdsTasks || wordOf(child(item, 'type'))?.startsWith('io.kestra.'));
    if (tasks.length > 0)
      branches.set(
        key,
        tasks.map((task) => new Task(task, parent, key, pluginDefaults)),
      );
  };
  for (const key of TASK_LISTS) {
    const list = child(node, key);
    if (key === 'cases' && list?.kind === 'map')
      for (const entry of list.entries) add(`cases.${entry.key}`, entry.value);
    else if (list) add(key, list);
  }
  return branches;
}

/** Each task before those in it, in the order in which they can start. */
export function tasksIn(branches: Branches): Task[] {
  return [...branches.values()].flat().flatMap((task) => [task, ...tasksIn(task.branches)]);
}

/** For each child of a Dag, the ids in its `dependsOn`. */
export function dependenciesIn(dag: Task): Map<string, string[]> {
  return new Map(
    itemsOf(dag.property('tasks')).map((item) => [
      wordOf(child(child(item, 'task'), 'id')) ?? '',
      itemsOf(child(item, 'dependsOn')).flatMap((id) => wordOf(id) ?? []),
    ]),
  );
}
