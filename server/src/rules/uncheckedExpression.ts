import { soleExpression } from '../pebble/ast';
import type { Rule } from './rule';
import { transformTask } from './support/examples';

export const uncheckedExpression: Rule = {
  name: 'unchecked-expression',
  severity: 'hint',
  explanation: `The whole expression comes through \`read()\`, from a file that is not in the workspace or whose name is computed. It gets no
diagnostics, and neither do the later steps that read its result. So no warning here does not mean that all is well.`,
  example: transformTask("{{ read('queries/orders.jsonata') }}"),
  neverFails: true,
  *check({ flow }) {
    for (const { scalar, template } of flow.transforms) {
      const source = soleExpression(template);
      if (source?.kind !== 'call' || source.name.text !== 'read') continue;
      yield {
        span: scalar.toFile(source),
        message: 'This file is not found before a run, so neither its expression nor the result is type-checked.',
      };
    }
  },
};
