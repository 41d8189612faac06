import { insert, type Edit } from '../../text/span';
import { chainParentOf, subtree, type NodeOf, type Tree } from '../ast';
import type { Scopes } from '../scopes';
import { isFirstStep, readsContext } from './contextUse';
import type { Regrouping } from './regrouping';

/**
 * Writes `[0].{ … }` for each constructor, so that its context is one item. The result stays the same for every input,
 * as long as no constructor reads its context.
 */
export function pinConstructors(
  { constructors, isInFirstStep }: Regrouping,
  tree: Tree,
  scopes: Scopes,
): Edit[] | undefined {
  const canPin = (constructor: NodeOf<'object'>): boolean =>
    (chainParentOf(constructor)?.kind ?? 'path') === 'path' &&
    !isFirstStep(constructor) &&
    !readsContext(constructor, tree, scopes);
  if (!tree.isSound || isInFirstStep || !constructors.every(canPin)) return undefined;
  return constructors.map((constructor) => {
    // Given text, `$fromMillis` takes it for the picture and the context for the time. With 0 there, it would not fail.
    const needsNoNumber = subtree(constructor).some((node) => scopes.builtinOf(node)?.name === 'fromMillis');
    return insert(constructor.start, needsNoNumber ? '[true].' : '[0].');
  });
}
