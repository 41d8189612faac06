import { transformTask } from './support/examples';
import type { Rule } from './rule';

export const engineDifference: Rule = {
  name: 'engine-difference',
  severity: 'error',
  explanation: `Kestra evaluates JSONata with a Java port, and this works in the JSONata playground but not there. Template
strings are reported: the port does not have them.`,
  example: transformTask('<<Order {order.id}>>'),
  *check({ flow }) {
    for (const { scalar, tree } of flow.transforms) {
      for (const node of tree.isSound ? tree.nodes : []) {
        if (node.kind === 'template')
          yield {
            span: scalar.toFile(node),
            message: "Kestra's JSONata has no template strings. Join the parts with `&`.",
          };
      }
    }
  },
};
