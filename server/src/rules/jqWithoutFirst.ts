import { statementsIn, type Expression } from '../pebble/ast';
import type { TypedSite } from '../flow/types/flowTypes';
import { covers } from '../text/span';
import { fixIn, type Rule } from './rule';
import { conditionsIn } from './support/conditions';
import { logTask } from './support/examples';
import { parentOf, soundTemplates, withFilter } from './support/typed';

export const jqWithoutFirst: Rule = {
  name: 'jq-without-first',
  severity: 'warning',
  explanation: `The \`jq\` filter always gives a list of results. Without \`| first\`, \`false\` is \`[false]\`, which a condition takes for true; a
comparison with a value is always false; and a message shows \`["x"]\`.`,
  example: logTask(`"Order {{ trigger.body | jq('.id') }}"`),
  explains: ['constant-condition', 'operand-type', 'argument-type', 'unescaped-json'],
  *check({ types, flow }) {
    for (const typed of soundTemplates(types)) {
      const { scalar, template } = typed.site;
      for (const expression of template.expressions) {
        if (expression.kind !== 'filter' || expression.name.text !== 'jq') continue;
        const effect = effectOf(expression, typed, conditionsIn(flow).includes(scalar));
        if (effect === undefined) continue;
        yield {
          span: scalar.toFile({ start: expression.name.start, end: expression.end }),
          reach: scalar.toFile(userOf(expression, typed) ?? expression),
          message: `\`jq\` gives a list of results, so ${effect}. Add \`| first\`.`,
          fixes: [fixIn(scalar, 'Add `| first`', withFilter(expression, 'first', template))],
        };
      }
    }
  },
};

/** The expression that takes this one's value, parentheses aside. */
function userOf(expression: Expression, typed: TypedSite): Expression | undefined {
  const parent = parentOf(expression, typed.site.template);
  return parent?.kind === 'group' ? userOf(parent, typed) : parent;
}

function effectOf(expression: Expression, typed: TypedSite, isCondition: boolean): string | undefined {
  const user = userOf(expression, typed);
  const results = typed.jq.get(expression)?.results;
  const isSingle = results !== undefined && !results.many;
  if (!user) {
    const statement = statementsIn(typed.site.template.body).findLast((one) => covers(one, expression));
    if (statement?.kind === 'if') return '`if` fails on it';
    if (statement?.kind !== 'print') return undefined;
    return isCondition
      ? 'this condition is always true, even for `[false]`'
      : isSingle
        ? 'this prints in brackets'
        : undefined;
  }
  if (user.kind === 'unary' || (user.kind === 'ternary' && user.test.end >= expression.end))
    return 'this test fails on it';
  if (user.kind === 'binary') {
    const other = user.left.end >= expression.end ? user.right : user.left;
    if (['==', '!=', 'equals'].includes(user.operator))
      return other.kind === 'literal' && other.value !== null ? 'it never equals this value' : undefined;
    if (user.operator === '~') return isSingle ? 'this prints in brackets' : undefined;
    return /^(?:and|or|[<>]=?|[*/%])$/.test(user.operator) ? `\`${user.operator}\` fails on it` : undefined;
  }
  if (!isSingle) return undefined;
  if (user.kind === 'attribute' && user.name.text !== 'size') return 'it has no such key';
  const isMisled =
    user.kind === 'filter' &&
    user.input.end >= expression.end &&
    ['toJson', 'json', 'length', 'upper', 'lower', 'trim', 'number'].includes(user.name.text);
  return isMisled ? `\`${user.name.text}\` gets a list of one` : undefined;
}
