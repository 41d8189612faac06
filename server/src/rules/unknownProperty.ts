import { CORE, shortTypeName, TRANSFORM_ITEMS, TRANSFORM_VALUE } from '../flow/typeNames';
import { replace } from '../text/span';
import { code, nearest } from '../text/words';
import type { Rule } from './rule';

/** Those of every task, in either version. */
const COMMON =
  `id type version description retry timeout disabled logLevel logToFile runIf allowFailure allowWarning taskCache
assets workerGroup pluginDefaultsRef workerSelector policyRefs`.split(/\s/);

const OWN: ReadonlyMap<string, readonly string[]> = new Map([
  [TRANSFORM_VALUE, ['from', 'expression', 'maxDepth']],
  [TRANSFORM_ITEMS, ['from', 'expression', 'maxDepth', 'explodeArray']],
  [`${CORE}flow.If`, ['condition', 'then', 'else', 'errors', 'finally']],
  [`${CORE}flow.Switch`, ['value', 'cases', 'defaults', 'errors', 'finally']],
  [`${CORE}log.Log`, ['message', 'level']],
]);

export const unknownProperty: Rule = {
  name: 'unknown-property',
  severity: 'warning',
  neverFails: true,
  explanation: `A transform, \`If\`, \`Switch\` or \`Log\` has a property that neither Kestra 1.3 nor 2.0 knows. Those refuse to save the
flow, and a run here passes over it. It is a warning because a later release may have the property.`,
  example: `- id: reshape\n  type: ${TRANSFORM_VALUE}\n  from: "{{ trigger.body }}"\n  expression: order.id\n  maxdepth: 50\n`,
  *check({ flow }) {
    if (flow.document.problems.length > 0) return;
    for (const task of flow.tasks) {
      const own = OWN.get(task.type);
      if (!own) continue;
      const known = [...own, ...COMMON];
      for (const { key, keyNode } of task.node.entries) {
        if (known.includes(key)) continue;
        const unused = known.filter((name) => !task.property(name));
        const meant = nearest(key, unused);
        yield {
          span: keyNode,
          message: `${shortTypeName(task.type)} has no property ${code(key)}, so Kestra refuses the flow.${meant ? ` Did you mean ${code(meant)}?` : ''}`,
          fixes: meant ? [{ title: `Change to ${code(meant)}`, safe: false, edits: [replace(keyNode, meant)] }] : [],
        };
      }
    }
  },
};
