import { headOf, type Node } from '../jsonata/ast';
import { span } from '../text/span';
import { fixIn, type Rule } from './rule';
import { faultIn } from './support/evidence';
import { transformTask } from './support/examples';
import { soundTransforms, wrap } from './support/typed';

export const mergedItems: Rule = {
  name: 'merged-items',
  severity: 'warning',
  explanation: `The input is an array, and the expression is one object that copies fields. It does not run once per item: it gives a single
object in which each key holds the values of all items. An object that sums or counts is left alone.`,
  example: transformTask('{ "id": id, "name": name }'),
  payloads: [
    [
      { id: 1, name: 'a' },
      { id: 2, name: 'b' },
    ],
  ],
  explains: ['collapsing-list', 'operand-type', 'argument-type'],
  *check({ types }) {
    for (const {
      scalar,
      tree: { root },
      typing,
    } of soundTransforms(types)) {
      if (root.kind !== 'object' || !typing.input.array?.item.object) continue;
      const isField = (value: Node): boolean =>
        headOf(value).kind === 'name' && (value.kind !== 'path' || value.steps.every(({ kind }) => kind === 'name'));
      const copies = root.pairs.filter(
        ({ key, value }) => isField(value) && !(key.kind === 'string' && key.value.endsWith('s')),
      );
      const readsList = root.pairs.some(({ value }) =>
        /\$(?![\w$])|\$(?:sum|count|max|min|average|distinct)\b/.test(scalar.value.slice(value.start, value.end)),
      );
      const fault = copies.length > 0 && !readsList ? faultIn(typing.input, ['array'], types) : undefined;
      if (!fault) continue;
      yield {
        span: scalar.toFile(span(root.start, root.start + 1)),
        reach: scalar.toFile(root),
        message: `The input is ${fault.phrase}, so this builds one object from all items together, not one for each.`,
        related: fault.related,
        fixes: [fixIn(scalar, 'Build one object for each item', wrap(root, '[$.', ']'))],
      };
    }
  },
};
