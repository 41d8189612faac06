import { transformTask } from './support/examples';
import { problemIn, type Rule } from './rule';

export const jsonataSyntax: Rule = {
  name: 'jsonata-syntax',
  severity: 'error',
  explanation: `The expression is not valid JSONata. Kestra saves the flow all the same, and the task fails when it runs.
A \`{{ … }}\` in the expression counts as an unknown value. An expression that \`{% if %}\` or \`{% for %}\` puts together is
checked only when it runs.`,
  example: transformTask('orders[status == "paid"].id'),
  *check({ flow }) {
    for (const { scalar, tree } of flow.transforms)
      for (const problem of tree.problems) yield problemIn(scalar, problem);
  },
};
