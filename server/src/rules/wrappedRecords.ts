import { TRANSFORM_ITEMS } from '../flow/typeNames';
import { itemOf } from '../shape/combine';
import { replace, span } from '../text/span';
import { code } from '../text/words';
import { fixIn, type Rule } from './rule';
import { isAlways } from './support/evidence';
import { soundTransforms } from './support/typed';

export const wrappedRecords: Rule = {
  name: 'wrapped-records',
  severity: 'info',
  explanation: `TransformItems writes one record for each item of a result that is a list. A list that is the only value of an object is
not taken apart, so all its items end up in one record.`,
  example: `- id: rows\n  type: ${TRANSFORM_ITEMS}\n  from: "{{ trigger.uri }}"\n  expression: |\n    { "rows": [data.{ "id": id }] }\n`,
  *check({ types }) {
    for (const { task, tree, scalar, typing } of soundTransforms(types)) {
      const { root } = tree;
      const [pair, another] = task.type === TRANSFORM_ITEMS && root.kind === 'object' ? root.pairs : [];
      const list = pair && !another ? typing.typeOf(pair.value)?.array : undefined;
      if (!list || pair?.key.kind !== 'string' || !isAlways(itemOf(list), 'object')) continue;
      const edits = [replace(span(root.start, pair.value.start), ''), replace(span(pair.value.end, root.end), '')];
      yield {
        span: scalar.toFile(pair.key),
        message: `All items of ${code(pair.key.value)} are written as one record. For one record each, return the list itself.`,
        fixes: [fixIn(scalar, 'Return the list itself (one record for each item)', edits)],
      };
    }
  },
};
