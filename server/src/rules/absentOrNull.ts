import { replace, span, textOf } from '../text/span';
import { fixIn, type Rule } from './rule';
import { faultIn } from './support/evidence';
import { transformTask } from './support/examples';
import { nodesOfKind, quote } from './support/typed';

export const absentOrNull: Rule = {
  name: 'absent-or-null',
  severity: 'warning',
  explanation: `To JSONata a field that is not there is not null. \`phone = null\` and \`status != "cancelled"\` are both false for it, while
\`??\` replaces only what is not there and keeps a null. Kestra drops null members from a webhook's body, so a field that was sent as
null is not there either.`,
  example: transformTask('{ "tel": phone = null ? "none" : phone }'),
  payloads: [
    { id: 1, phone: '555' },
    { id: 2, phone: null },
  ],
  *check({ types }) {
    for (const [node, { scalar, typing, tree, scopes }] of nodesOfKind(types, 'binary')) {
      const { operator, left, right } = node;
      const isNull = right.kind === 'literal' && right.value === null;
      const isConstant = right.kind === 'string' || right.kind === 'literal';
      const lookedFor =
        operator === '??'
          ? 'null'
          : (operator === '=' && isNull) ||
              (operator === '!=' && isConstant && !isNull && !(right.kind === 'string' && right.value === ''))
            ? 'absent'
            : undefined;
      const value = lookedFor && typing.typeOf(left);
      const fault = lookedFor && value?.origins && faultIn(value, [lookedFor], types, types.rejected);
      if (!fault) continue;
      const subject = textOf(scalar.value, left);
      // `a = null or $not($exists(a))` allows for both.
      const testsBoth = tree.nodes.some(
        (other) =>
          other.kind === 'call' &&
          scopes.builtinOf(other.callee)?.name === 'exists' &&
          other.args[0] &&
          textOf(scalar.value, other.args[0]) === subject &&
          node.parent?.kind === 'binary',
      );
      if (testsBoth) continue;
      const [effect, title, edits] =
        operator === '??'
          ? ([
              '`??` keeps a null',
              'Use `?:`, which also replaces false, 0 and empty values',
              [replace(span(node.anchor - 2, node.anchor), '?:')],
            ] as const)
          : operator === '='
            ? (['`= null` is then false', 'Test for both', [replace(left, `(${subject} ?? null)`)]] as const)
            : ([
                '`!=` is then false, as `=` is',
                'Negate `=` instead',
                [replace(node, `$not(${subject} = ${textOf(scalar.value, right)})`)],
              ] as const);
      yield {
        span: scalar.toFile(operator === '??' ? left : node),
        message: `${quote(scalar, left)} is ${fault.phrase}, and ${effect}.`,
        related: fault.related,
        fixes: [fixIn(scalar, title, edits)],
      };
    }
  },
};
