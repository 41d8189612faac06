import { builtinOf, isInvoking } from '../pebble/library';
import type { ScalarText } from '../text/scalar';
import type { Span } from '../text/span';
import { code } from '../text/words';
import type { Flow } from './flow';
import { CORE, isCoreFlow, isRetiredName, shortTypeName } from './typeNames';
import { child, entryOf, itemsOf, wordOf, type YamlNode } from './yaml';

/** A place that uses something Kestra 1.3 has and 2.0 does not. */
export interface LegacyUse {
  /** In `scalar` if there is one, else in the file. */
  readonly span: Span;
  readonly scalar?: ScalarText;
  readonly subject: string;
  /** What both versions accept in its place, if it is only a matter of the name. */
  readonly rename?: string;
  readonly advice?: string;
}

const REMOVED_TASKS = ['flow.Template', 'execution.Count', 'execution.Resume', 'storage.LocalFiles'].map(
  (name) => CORE + name,
);
const RENAMED_TYPES = new Map([
  ['BOOLEAN', 'BOOL'],
  ['ENUM', 'SELECT'],
]);

export function legacyUsesOf(flow: Flow): LegacyUse[] {
  const uses: LegacyUse[] = [];
  for (const key of ['pluginDefaults', 'taskDefaults', 'listeners']) {
    const span = entryOf(flow.node, key)?.keyNode;
    const advice = key === 'listeners' ? 'Use `afterExecution`.' : 'Set the values on the tasks.';
    if (span) uses.push({ span, subject: code(key), advice });
  }
  const renamed = (node: YamlNode | undefined, subject: string, rename: string | undefined): void => {
    const scalar = node?.kind === 'scalar' ? node.text : undefined;
    if (scalar && rename) uses.push({ span: { start: 0, end: scalar.value.length }, scalar, subject, rename });
  };
  for (const declaration of ['inputs', 'outputs'].flatMap((key) => itemsOf(child(flow.node, key)))) {
    const type = wordOf(child(declaration, 'type')) ?? '';
    renamed(child(declaration, 'type'), `the type ${code(type)}`, RENAMED_TYPES.get(type));
  }
  for (const { node } of [flow, ...flow.tasks])
    renamed(entryOf(child(node, 'retry'), 'maxAttempt')?.keyNode, '`maxAttempt`', 'maxAttempts');
  for (const { node, type, branch } of [...flow.triggers, ...flow.tasks]) {
    const typeNode = child(node, 'type');
    const scalar = typeNode?.kind === 'scalar' ? typeNode.text : undefined;
    if (scalar && isCoreFlow(type, 'ForEach', 'ForEachItem', 'EachSequential', 'EachParallel')) {
      uses.push({ span: scalar.outer, subject: code(shortTypeName(type)), advice: 'It has `Loop` instead.' });
    } else if (scalar && REMOVED_TASKS.includes(type)) {
      uses.push({ span: scalar.outer, subject: code(shortTypeName(type)) });
    } else if (isRetiredName(wordOf(typeNode) ?? '')) {
      renamed(typeNode, 'this old type name', type);
    }
    const outputs = isCoreFlow(type, 'Subflow') ? entryOf(node, 'outputs') : undefined;
    if (outputs)
      uses.push({
        span: outputs.keyNode,
        subject: "a Subflow's `outputs`",
        advice: 'Declare them in the flow that it calls.',
      });
    const conditions = branch === 'triggers' ? entryOf(node, 'conditions') : undefined;
    if (conditions)
      uses.push({ span: conditions.keyNode, subject: "a trigger's `conditions`", advice: 'It has `when` instead.' });
  }
  for (const { scalar, template } of flow.templates) {
    for (const expression of template.expressions.filter(isInvoking)) {
      const { only, successor } = builtinOf(expression) ?? {};
      if (only !== '1.3' || template.locals.has(expression.name.text)) continue;
      const subject = `the ${code(expression.name.text)} ${expression.kind === 'call' ? 'function' : 'filter'}`;
      uses.push({ span: expression.name, scalar, subject, rename: successor });
    }
  }
  return uses;
}
