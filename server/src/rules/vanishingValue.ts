import type { Node } from '../jsonata/ast';
import type { Scopes } from '../jsonata/scopes';
import { seen } from '../shape/worlds';
import { code } from '../text/words';
import { fixIn, type Rule } from './rule';
import { faultIn } from './support/evidence';
import { transformTask } from './support/examples';
import { outputPairs } from './support/outputPairs';
import { soundTransforms, wrap } from './support/typed';

/** What each is expected to give for no input. */
const NEUTRAL: Record<string, string> = { sum: '0', boolean: 'false', not: 'true' };

export const vanishingValue: Rule = {
  name: 'vanishing-value',
  severity: 'warning',
  explanation: `A total or a flag is left out of the result for a fixture that the flow accepts. \`$sum\` of a path with no matches is nothing,
not 0, and \`$boolean\` and \`$not\` of nothing are nothing too. A key whose value is nothing is dropped.`,
  example: transformTask('{ "total": $sum(items.qty) }'),
  payloads: [{ items: [{ qty: 2 }] }, { items: [] }],
  *check({ types }) {
    for (const transform of soundTransforms(types)) {
      const { scalar, typing, scopes } = transform;
      for (const { key, value } of outputPairs(transform.tree)) {
        const call = neutralCall(value, scopes);
        const fault = call && faultIn(typing.typeOf(value), ['absent'], types, types.rejected | types.samples.declared);
        if (!call || !fault || !seen(fault.worlds)) continue;
        const neutral = NEUTRAL[call.name];
        yield {
          span: scalar.toFile(call.node),
          message: `${key.kind === 'string' ? code(key.value) : 'This key'} is left out${fault.phrase.replace('absent', '')}: ${code(`$${call.name}`)} of nothing is nothing, not ${neutral}.`,
          related: fault.related,
          fixes: [
            fixIn(
              scalar,
              `Fall back to ${neutral}`,
              call.node === value ? wrap(value, '', ` ?? ${neutral}`) : wrap(call.node, '(', ` ?? ${neutral})`),
            ),
          ],
        };
      }
    }
  },
};

function neutralCall(node: Node, scopes: Scopes): { node: Node; name: string } | undefined {
  const name = node.kind === 'call' ? scopes.builtinOf(node.callee)?.name : undefined;
  if (node.kind !== 'call' || name === undefined) return undefined;
  if (name === 'round' && node.args[0]) return neutralCall(node.args[0], scopes);
  return Object.hasOwn(NEUTRAL, name) ? { node, name } : undefined;
}
