import type { Node } from '../jsonata/ast';
import { seen } from '../shape/worlds';
import { replace, textOf, type Edit } from '../text/span';
import { fixIn, type Rule } from './rule';
import { inPayloads, relatedTo } from './support/evidence';
import { transformTask } from './support/examples';
import { nodesOfKind, quote } from './support/typed';

export const longId: Rule = {
  name: 'long-id',
  severity: 'warning',
  explanation: `A number has more digits than a double holds, as Shopify's ids do. Kestra copies it exactly, but compares and computes with it
as a double: neighbouring ids are then equal, and a sum has other digits. Compare such ids as text.`,
  example: transformTask('id = 820982911946154508'),
  payloads: ['{ "id": 820982911946154509 }'],
  *check({ types }) {
    for (const [node, { scalar, typing }] of nodesOfKind(types, 'binary')) {
      const { operator, left, right } = node;
      const isEquality = operator === '=' || operator === '!=';
      if (!isEquality && !/^[-+*/%]$/.test(operator)) continue;
      const longIn = (side: Node): bigint =>
        typing.typeOf(side)?.origins ? seen(typing.typeOf(side)?.number?.long ?? 0n) : 0n;
      const side = [left, right].find(longIn);
      const value = side && typing.typeOf(side);
      // Against a small number or null, the rounding changes nothing.
      if (!side || !value || (isEquality && ![left, right].every((one) => typing.typeOf(one)?.number?.long))) continue;
      const asText = (one: Node): Edit =>
        replace(
          one,
          one.kind === 'literal' ? `"${textOf(scalar.value, one)}"` : `$string(${textOf(scalar.value, one)})`,
        );
      yield {
        span: scalar.toFile(side),
        message: `${quote(scalar, side)} has more digits than a double holds${inPayloads(longIn(side), seen(value.worlds), types)}, so ${isEquality ? 'ids that differ can compare as equal' : 'the result is rounded'}.`,
        related: relatedTo(value, ['number'], longIn(side), types, 'The long number is here.'),
        fixes: isEquality ? [fixIn(scalar, 'Compare them as text', [asText(left), asText(right)])] : [],
      };
    }
  },
};
