import type jsonata from 'jsonata';
import { compileWithLibrary } from './library';
import { span, type SyntaxProblem } from '../text/span';
import { headOf, type Node, type Tree } from './ast';
import { DROPPED } from './lexer';

const MESSAGES: Record<string, string> = {
  S0209: 'A filter cannot follow a grouping. Put the grouping in `( )`.',
  S0210: 'Two groupings cannot follow each other. Put the first in `( )`.',
  S0213:
    'A number, `true`, `false` or `null` cannot be a step of a path. For a position write `[0]`; for such a key, put it in backticks.',
  S0215: '`@` must come before the filters of its step.',
  S0216: '`@` must come before the sort.',
  S0217: 'There is no parent for `%` to refer to here.',
  S0401: 'In a signature, only `a` and `f` take a type in `< >`.',
  S0402: 'In a signature, a choice in `( )` cannot hold a type in `< >`.',
};

/** The engine refuses a few well-formed arrangements of steps, by rules that follow its own tree. So it is asked. */
export function structuralProblem({ source, root, nodes }: Tree): SyntaxProblem | undefined {
  if (!nodes.some(mayBeRefused)) return undefined;
  try {
    compileWithLibrary(source.replaceAll(DROPPED, ' '));
    return undefined;
  } catch (thrown) {
    const { code = '', position, message } = thrown as Partial<jsonata.JsonataError>;
    // A pattern that only Java can compile.
    if (thrown instanceof SyntaxError) return undefined;
    const culprit =
      nodes.find((node) => (code === 'S0217' ? node.kind === 'parent' : node.anchor === position)) ??
      nodes.find((node) => node.kind === 'lambda' && node.signature) ??
      root;
    const where = culprit.kind === 'lambda' ? culprit.header : span(culprit.start, culprit.end);
    return { span: where, message: MESSAGES[code] ?? `JSONata refuses this: ${message}.` };
  }
}

function mayBeRefused(node: Node): boolean {
  if (node.kind === 'lambda') return node.signature !== undefined;
  if (node.kind === 'path') return node.steps.some((step) => ['literal', 'negation'].includes(headOf(step).kind));
  return node.kind === 'parent' || node.kind === 'group' || node.kind === 'focus';
}
