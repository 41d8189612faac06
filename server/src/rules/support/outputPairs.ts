import { ancestorsOf, type Node, type Pair, type Tree } from '../../jsonata/ast';
import { objectMemo } from '../../text/memo';

/** The keys of constructors that can end up in the result, and do not just serve a look-up or a test. */
export const outputPairs = objectMemo((tree: Tree): Pair[] =>
  tree.nodes.flatMap((node) => {
    if (node.kind !== 'object') return [];
    const isUsedUp = ancestorsOf(node).some((above) => {
      if (above.kind === 'filter') return above.predicate.start <= node.start;
      return (
        above.kind === 'call' &&
        above.callee.kind === 'variable' &&
        ['lookup', 'count', 'exists', 'keys'].includes(above.callee.name)
      );
    });
    return isUsedUp ? [] : node.pairs;
  }),
);

/** The expression that gives a block its value. */
export function resultOf(node: Node): Node {
  const last = node.kind === 'block' ? node.expressions.at(-1) : undefined;
  return last ? resultOf(last) : node;
}
