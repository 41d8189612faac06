import { builtinOf, isInvoking } from '../pebble/library';
import type { ScalarText } from '../text/scalar';
import type { Span } from '../text/span';
import { code } from '../text/words';
import type { Flow } from './flow';
import { isCoreFlow, isRetiredName, shortTypeName } from './typeNames';
import { child, entryOf, wordOf } from './yaml';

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

export function legacyUsesOf(flow: Flow): LegacyUse[] {
  const uses: LegacyUse[] = [];
  for (const key of ['pluginDefaults', 'taskDefaults', 'listeners']) {
    const span = entryOf(flow.node, key)?.keyNode;
    const advice = key === 'listeners' ? 'Use `afterExecution`.' : 'Set the values on the tasks.';
    if (span) uses.push({ span, subject: code(key), advice });
  }
  for (const { node, type, branch } of [...flow.triggers, ...flow.tasks]) {
    const typeNode = child(node, 'type');
    const scalar = typeNode?.kind === 'scalar' ? typeNode.text : undefined;
    if (scalar && isCoreFlow(type, 'ForEach', 'ForEachItem', 'EachSequential', 'EachParallel')) {
      uses.push({ span: scalar.outer, subject: code(shortTypeName(type)), advice: 'It has `Loop` instead.' });
    } else if (scalar && isRetiredName(wordOf(typeNode) ?? '')) {
      uses.push({ span: { start: 0, end: scalar.value.length }, scalar, subject: 'this old type name', rename: type });
    }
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
