import type { Flow } from '../flow/flow';
import { dependenciesIn, type Task } from '../flow/task';
import { awaitedBy } from '../flow/tasks/sideBySide';
import { CORE, isCoreFlow } from '../flow/typeNames';
import { child, itemsOf, wordOf, type YamlNode } from '../flow/yaml';
import { code, nearest } from '../text/words';
import type { Finding, Rule } from './rule';

/** What each kind of name must match, and that in words. */
const NAMES = {
  "A flow's id": [/^[a-z\d][\w.-]*$/i, 'letters, digits, `.`, `_` and `-`'],
  'A namespace': [/^[a-z\d][a-z\d._-]*$/, 'small letters, digits, `.`, `_` and `-`'],
  "A task's id": [/^[a-z\d][\w-]*$/i, 'letters, digits, `_` and `-`'],
} as const;

export const refusedOnSave: Rule = {
  name: 'refused-on-save',
  severity: 'error',
  mayRefuse: true,
  explanation: `Kestra would not save the flow. An id or the namespace has a character that is not allowed; two triggers, inputs or
outputs share an id; a \`Subflow\` calls its own flow; or a task of a \`Dag\` waits for itself or for one that is not there.
With the version set to \`1.3\`, also \`Loop\` and a trigger's \`when\`, which came with 2.0.`,
  example: `- id: log.order\n  type: ${CORE}log.Log\n  message: Accepted\n`,
  *check({ flow }) {
    if (flow.document.problems.length > 0) return;
    for (const finding of refusalsOf(flow)) yield { ...finding, isRefused: true };
  },
};

function* refusalsOf(flow: Flow): Generator<Finding> {
  yield* badName("A flow's id", child(flow.node, 'id'));
  yield* badName('A namespace', child(flow.node, 'namespace'));
  for (const key of ['triggers', 'inputs', 'outputs']) yield* duplicatesUnder(key, flow);
  const isOld = flow.versionSetting === '1.3';
  for (const task of flow.tasks) {
    yield* badName("A task's id", child(task.node, 'id'));
    if (isCoreFlow(task.type, 'Dag')) yield* badDependencies(task);
    const [namespace, id] = ['namespace', 'flowId'].map((key) => wordOf(task.property(key)));
    if (
      isCoreFlow(task.type, 'Subflow') &&
      namespace === flow.namespace &&
      id === flow.id &&
      !task.property('revision')
    )
      yield { span: task.label, message: 'A flow cannot call itself.' };
    if (isOld && isCoreFlow(task.type, 'Loop'))
      yield { span: task.label, message: 'Kestra 1.3 has no `Loop`. It has `ForEach` instead.' };
  }
  for (const trigger of isOld ? flow.triggers : []) {
    const when = trigger.type.startsWith(CORE) ? child(trigger.node, 'when') : undefined;
    if (when) yield { span: when, message: 'Kestra 1.3 has no `when` on a trigger. It has `conditions` instead.' };
  }
}

function* badName(subject: keyof typeof NAMES, node: YamlNode | undefined): Generator<Finding> {
  const [pattern, words] = NAMES[subject];
  if (node?.kind === 'scalar' && typeof node.value === 'string' && !pattern.test(node.value))
    yield { span: node, message: `${subject} can have only ${words}, and starts with a letter or digit.` };
}

function* duplicatesUnder(key: string, flow: Flow): Generator<Finding> {
  const seen = new Set<string>();
  for (const item of itemsOf(child(flow.node, key))) {
    const node = child(item, 'id');
    const id = wordOf(node);
    if (!node || id === undefined) continue;
    if (seen.has(id)) yield { span: node, message: `Another of the ${code(key)} has the id ${code(id)}.` };
    seen.add(id);
  }
}

function* badDependencies(dag: Task): Generator<Finding> {
  const dependencies = dependenciesIn(dag);
  for (const item of itemsOf(dag.property('tasks'))) {
    const id = wordOf(child(child(item, 'task'), 'id')) ?? '';
    for (const node of itemsOf(child(item, 'dependsOn'))) {
      const other = wordOf(node) ?? '';
      if (!dependencies.has(other)) {
        const meant = nearest(other, dependencies.keys());
        yield {
          span: node,
          message: `${code(dag.id)} has no task ${code(other)}.${meant ? ` Did you mean ${code(meant)}?` : ''}`,
        };
      } else if (awaitedBy(other, dependencies).has(id)) {
        yield { span: node, message: `${code(id)} waits for itself through ${code(other)}.` };
      }
    }
  }
}
