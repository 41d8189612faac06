/** The ways through a flow, and how many tests take each. */
import type { Flow, Transform } from '../../flow/flow';
import type { Task } from '../../flow/task';
import { SWITCH } from '../../flow/tasks/switch';
import { CORE, isCoreFlow } from '../../flow/typeNames';
import { itemsOf, wordOf } from '../../flow/yaml';
import type { Node } from '../../jsonata/ast';
import { textOf, type Span } from '../../text/span';
import { code } from '../../text/words';
import type { TestResult } from './result';

export const WAY_KINDS = ['steps', 'branches', 'conditions'] as const;

export interface Way {
  /** A branch is a choice that a task makes, and a condition one that its JSONata makes. */
  readonly kind: (typeof WAY_KINDS)[number];
  readonly task: string;
  /** The same for the ways of one choice. */
  readonly span: Span;
  /** Such as "`a > 1` is true". */
  readonly label: string;
  /** How many tests take it. */
  readonly tests: number;
}

type Possible = Omit<Way, 'tests'> & { readonly key: string };

const TESTS = new Set(['=', '!=', '<', '<=', '>', '>=', 'in', 'and', 'or']);
const TESTING_FUNCTIONS = new Set(['not', 'exists', 'contains', 'boolean']);

export function wayKey(offset: number, way: string): string {
  return `${offset} ${way}`;
}

/** In the order of the text. A task that is disabled has no ways. */
export function coverageOf(flow: Flow, results: readonly TestResult[]): Way[] {
  const counts = new Map<string, number>();
  for (const { reached = [] } of results) for (const key of reached) counts.set(key, (counts.get(key) ?? 0) + 1);
  const isEnabled = (task: Task): boolean => !task.lineage.some((one) => one.isOn('disabled'));
  return [
    ...flow.tasks.filter(isEnabled).flatMap(waysOfTask),
    ...flow.transforms.filter(({ task }) => isEnabled(task)).flatMap(waysOfTransform),
  ]
    .map(({ key, ...way }) => ({ ...way, tests: counts.get(key) ?? 0 }))
    .sort((a, b) => a.span.start - b.span.start);
}

function waysOfTask(task: Task): Possible[] {
  const way = (
    kind: Way['kind'],
    { start, end }: Span,
    label: string,
    name: string,
    offset = task.node.start,
  ): Possible => ({
    kind,
    task: task.id,
    span: { start, end },
    label,
    key: wayKey(offset, name),
  });
  const ways = [way('steps', task.label, `\`${task.id}\` runs`, 'runs')];
  const hasCondition = isCoreFlow(task.type, 'If') || task.type === `${CORE}execution.Fail`;
  for (const name of hasCondition ? ['runIf', 'condition'] : ['runIf']) {
    const node = task.property(name);
    for (const holds of node ? [true, false] : [])
      ways.push(
        way('branches', node ?? task.label, `the \`${name}\` of \`${task.id}\` is ${holds}`, `${name} ${holds}`),
      );
  }
  for (const node of task.type === `${CORE}execution.Assert` ? itemsOf(task.property('conditions')) : [])
    for (const holds of [true, false])
      ways.push(way('branches', node, `${code(wordOf(node) ?? '')} is ${holds}`, String(holds), node.start));
  if (task.type === SWITCH) {
    const [value = task.label, cases] = [task.property('value'), task.property('cases')];
    for (const { key } of cases?.kind === 'map' ? cases.entries : [])
      ways.push(way('branches', value, `\`${task.id}\` takes the case ${code(key)}`, `cases.${key}`));
    if (task.branches.has('defaults'))
      ways.push(way('branches', value, `\`${task.id}\` takes its \`defaults\``, 'defaults'));
  }
  return ways;
}

/** Of an expression whose syntax Pebble builds, the conditions are not known. */
function waysOfTransform({ task, scalar, tree, scopes }: Transform): Possible[] {
  const isTest = (node: Node): boolean =>
    (node.kind === 'binary' && TESTS.has(node.operator)) ||
    (node.kind === 'call' && TESTING_FUNCTIONS.has(scopes.builtinOf(node.callee)?.name ?? ''));
  const choiceOf = (node: Node): readonly [test: Node, yes: string, no: string] | undefined => {
    if (node.kind === 'condition') return [node.test, 'is true', 'is false'];
    if (node.kind === 'filter' && isTest(node.predicate)) return [node.predicate, 'keeps an item', 'drops an item'];
    const isFallback = node.kind === 'binary' && (node.operator === '??' || node.operator === '?:');
    return isFallback ? [node.left, 'is used', 'gives way to its fallback'] : undefined;
  };
  return (tree.isSound ? tree.nodes : []).flatMap((node) => {
    const choice = choiceOf(node);
    if (!choice) return [];
    const [test, ...words] = choice;
    const offset = scalar.toFile({ start: node.anchor - 1, end: node.anchor }).start;
    return words.map((word, index) => ({
      kind: 'conditions' as const,
      task: task.id,
      span: scalar.toFile(test),
      label: `${code(textOf(scalar.value, test))} ${word}`,
      key: wayKey(offset, String(index === 0)),
    }));
  });
}
