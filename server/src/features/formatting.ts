import type { Flow, Transform } from '../flow/flow';
import { formatJsonata } from '../jsonata/format';
import { editAsBlock } from '../text/scalarEdits';
import { touches, span, type Edit } from '../text/span';

/** The transform whose task holds an offset. */
export function transformAt({ transforms }: Flow, offset: number): Transform | undefined {
  return transforms.find(({ task }) => touches(task.node, span(offset, offset)));
}

/** Why an expression is left as it is, or else the edits to the file that lay it out. */
export function formatTransform({ scalar, tree, strayBraces }: Transform): Edit[] | string {
  if (tree.problems.length > 0) return 'The expression has a syntax error.';
  if (!tree.isSound) return 'Pebble writes part of the syntax of this expression, so its structure is not known.';
  // Such braces make Kestra fail, and one space between them is a fix of its own.
  if (strayBraces.some(({ token }) => token.kind !== 'operator'))
    return 'Pebble takes some braces in this expression for its own.';
  const edits = formatJsonata(tree);
  return edits.length === 0 ? [] : editAsBlock(scalar, edits);
}
