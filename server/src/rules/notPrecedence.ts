import { fixIn, type Rule } from './rule';
import { logTask } from './support/examples';
import { quote, soundTemplates, wrap } from './support/typed';

export const notPrecedence: Rule = {
  name: 'not-precedence',
  severity: 'warning',
  explanation: `In Pebble \`not\` binds tighter than anything. \`not a == b\` is \`(not a) == b\`, and \`not x | jq(…)\` applies \`not\` to \`x\` before
the filter, which fails on a map. \`not x is defined\` is always true.`,
  example: logTask(`"{{ not trigger.body.status == 'paid' }}"`),
  explains: [
    'operand-type',
    'argument-type',
    'constant-condition',
    'possibly-absent',
    'jq-without-first',
    'unknown-field',
  ],
  *check({ types }) {
    for (const {
      site: { scalar, template },
    } of soundTemplates(types)) {
      for (const negation of template.expressions) {
        if (negation.kind !== 'unary' || negation.operator !== 'not') continue;
        // The largest expression that starts with the `not`, short of `and`, `or` and `? :`.
        const whole = template.expressions.findLast(
          (outer) =>
            outer.start === negation.start &&
            (outer.kind === 'filter' ||
              outer.kind === 'test' ||
              (outer.kind === 'binary' && outer.operator !== 'and' && outer.operator !== 'or')),
        );
        if (!whole) continue;
        yield {
          span: scalar.toFile(negation),
          reach: scalar.toFile(whole),
          message: `\`not\` applies to ${quote(scalar, negation.operand)} alone, before the rest. Put what it should negate in \`( )\`.`,
          fixes: [fixIn(scalar, 'Negate all of it', wrap({ start: negation.operand.start, end: whole.end }, '(', ')'))],
        };
      }
    }
  },
};
