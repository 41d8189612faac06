import { insert, replace } from '../text/span';
import { fixIn, type Rule } from './rule';
import { isAlways } from './support/evidence';
import { transformTask } from './support/examples';
import { jsonataName } from './support/keys';
import { nodesOfKind, quote } from './support/typed';

export const suspiciousFilter: Rule = {
  name: 'suspicious-filter',
  severity: 'warning',
  explanation: `What stands in \`[ ]\` is not the filter that it looks like. A number is a position, so \`items[qty]\` keeps an item only if its
quantity equals its place in the list. Text is always true, so \`items["gift"]\` keeps every item and does not read a key.`,
  example: transformTask('[items[qty].sku]'),
  payloads: [
    {
      items: [
        { sku: 'A', qty: 2 },
        { sku: 'B', qty: 0 },
      ],
    },
  ],
  *check({ types }) {
    for (const [{ predicate, subject, anchor, end }, { scalar, typing }] of nodesOfKind(types, 'filter')) {
      if (predicate.kind === 'string' && predicate.value !== '') {
        const name = jsonataName(predicate.value);
        const asKey = fixIn(scalar, 'Read it as a key', [replace({ start: anchor - 1, end }, `.${name}`)]);
        const asTest = fixIn(scalar, 'Test the field of that name', [replace(predicate, name)]);
        yield {
          span: scalar.toFile(predicate),
          message: 'Text in `[ ]` is always true, so this keeps every item.',
          fixes: typing.typeOf(subject)?.array ? [asTest, asKey] : [asKey, asTest],
        };
      } else if (
        (predicate.kind === 'name' || (predicate.kind === 'path' && predicate.steps[0]?.kind === 'name')) &&
        isAlways(typing.typeOf(predicate), 'number', 'absent') &&
        typing.typeOf(predicate)?.number
      ) {
        const message = `${quote(scalar, predicate)} is a number, and a number in \`[ ]\` is a position, not a test.`;
        yield {
          span: scalar.toFile(predicate),
          message,
          fixes: [fixIn(scalar, 'Test that it is above 0', [insert(predicate.end, ' > 0')])],
        };
      }
    }
  },
};
