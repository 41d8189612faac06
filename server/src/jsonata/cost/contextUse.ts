import { chainParentOf, childrenOf, headOf, subtree, type Node, type Tree } from '../ast';
import type { Scopes } from '../scopes';

/** A node and the nodes in it that are evaluated in the same context, functions written there included. */
export function sharingContext(node: Node): Node[] {
  if (node.kind === 'transform') return [node];
  if (node.kind === 'path' || 'subject' in node) {
    const chain = chainOf(node);
    // After `@`, later steps go back to the context of an earlier one.
    if (chain.some(({ kind }) => kind === 'focus')) return subtree(node);
    return [...chain.filter((link) => link.kind === 'path' || 'subject' in link), ...sharingContext(headOf(node))];
  }
  return [node, ...childrenOf(node).flatMap(sharingContext)];
}

/** Whether the result of an expression can change with its context. */
export function readsContext(expression: Node, tree: Tree, scopes: Scopes): boolean {
  const reads = (node: Node): boolean => {
    switch (node.kind) {
      case 'name':
      case 'wildcard':
      case 'descendants':
      case 'hole':
        return true;
      case 'variable':
        return node.name === '';
      case 'call':
        return scopes.takesContext(node) || (!scopes.builtinOf(node.callee) && passesContextOn(tree, scopes));
      case 'path':
      case 'sort':
      case 'position': {
        // Any other first step runs once for each item of the context.
        const { kind } = headOf(node);
        return kind !== 'variable' && kind !== 'array';
      }
      default:
        return false;
    }
  };
  return sharingContext(expression).some(reads) || subtree(expression).some(({ kind }) => kind === 'parent');
}

/** Whether a node is, apart from parentheses, the first step of a path. */
export function isFirstStep(node: Node): boolean {
  const { parent } = node;
  if (parent?.kind === 'block') return isFirstStep(parent);
  const chain = chainParentOf(node);
  if (!chain) return false;
  return chain.kind === 'path'
    ? chain.steps[0] === node
    : chain.kind === 'sort' || chain.kind === 'position' || isFirstStep(chain);
}

/** The whole chain of steps that a node is a link of. */
export function wholeChainOf(node: Node): Node {
  const chain = chainParentOf(node);
  return chain ? wholeChainOf(chain) : node;
}

/** The engine makes such a call after its function has ended. It takes no depth, and a list of one or none stays a list. */
export function isTailCall(node: Node): boolean {
  return node.kind === 'call' && comesLast(node);
}

function comesLast(node: Node): boolean {
  const { parent } = node;
  if (!parent || parent.kind === 'lambda') return parent !== undefined;
  const isBranch =
    (parent.kind === 'condition' && parent.test !== node) ||
    (parent.kind === 'binary' && ['??', '?:'].includes(parent.operator) && parent.right === node) ||
    (parent.kind === 'block' && parent.expressions.at(-1) === node);
  return isBranch && comesLast(parent);
}

function chainOf(node: Node): Node[] {
  if (node.kind === 'path') return [node, ...node.steps.flatMap(chainOf)];
  return 'subject' in node ? [node, ...chainOf(node.subject)] : [node];
}

/** Whether some function of the expression's own may take a missing argument from its caller's context. */
function passesContextOn({ nodes }: Tree, scopes: Scopes): boolean {
  return nodes.some((node) => {
    if (node.kind === 'lambda') {
      return (
        node.signature?.includes('-') ||
        subtree(node.body).some((part) => part.kind === 'call' && scopes.takesContext(part))
      );
    }
    const isRenamed =
      node.parent?.kind !== 'call' || (node.parent.callee !== node && !scopes.builtinOf(node.parent.callee));
    return isRenamed && scopes.builtinOf(node)?.takesContext === true;
  });
}
