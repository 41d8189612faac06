import { declarationsOf } from '../flow/declarations';
import { wordOf } from '../flow/yaml';
import { pathOf } from '../pebble/ast';
import { CONTEXT_VARIABLES } from '../pebble/library';
import { matchAt, replace, span } from '../text/span';
import { code } from '../text/words';
import { logTask, transformTask } from './support/examples';
import { fixIn, type Rule } from './rule';
import { severityOfFailureIn } from './support/severity';
import { pebbleString } from './support/typed';

export const hyphenatedName: Rule = {
  name: 'hyphenated-name',
  severity: 'error',
  explanation: `After a dot, Pebble reads a hyphen as a minus, so \`outputs.my-task.value\` is \`outputs.my - task.value\`. Ids,
header names and keys with a hyphen go in brackets.`,
  example: transformTask('order.id', 'shape-order') + logTask('"{{ outputs.shape-order.value }}"'),
  explains: [
    'unknown-task',
    'unavailable-output',
    'pebble-syntax',
    'unknown-field',
    'unknown-key',
    'possibly-absent',
    'operand-type',
  ],
  *check({ flow }) {
    for (const site of flow.templates) {
      const { scalar, template } = site;
      let reportedTo = 0;
      for (const expression of template.expressions) {
        if (expression.kind !== 'attribute' || expression.name.start < reportedTo) continue;
        const { start } = expression.name;
        const name = matchAt(/[\p{L}\w]+(?:-+[\p{L}\w]+)+/uy, scalar.value, start);
        if (name === undefined) continue;
        const holder = pathOf(expression.object)?.join('.');
        const isDeclared = declarationsOf(holder, flow).some((node) => wordOf(node) === name);
        // `a.b-c` is a subtraction if `c` is something that can be subtracted.
        const isOperand = (word: string): boolean =>
          /^\d+$/.test(word) ||
          template.locals.has(word) ||
          (CONTEXT_VARIABLES.has(word) && /[.[]/.test(scalar.value.charAt(start + name.length)));
        const isCall = scalar.value[start + name.length] === '(';
        if (!isDeclared && (isCall || name.split(/-+/).slice(1).every(isOperand))) continue;

        reportedTo = start + name.length;
        const written = span(scalar.value.lastIndexOf('.', start), reportedTo);
        const brackets = `[${pebbleString(name, scalar)}]`;
        yield {
          span: scalar.toFile(span(start, reportedTo)),
          message: `Pebble reads the hyphen in ${code(name)} as a minus. Write ${code(brackets)}.`,
          severity: severityOfFailureIn(site),
          fixes: [
            fixIn(
              scalar,
              `Change to ${code(brackets)}`,
              [replace(written, brackets)],
              isDeclared || /\.headers$/.test(holder ?? ''),
            ),
          ],
        };
      }
    }
  },
};
