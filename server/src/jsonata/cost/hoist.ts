/** Moves what does not depend on a loop's item out of the loop. */
import { covers, type Edit } from '../../text/span';
import { argumentsOf, chainParentOf, childrenOf, headOf, stepsOf, subtree, withoutFilters, type Node } from '../ast';
import type { Scopes } from '../scopes';
import { isTailCall, sharingContext } from './contextUse';
import { isAlwaysEvaluated, type Hoister } from './hoisting';
import { reachOf, type Scan } from './scans';

export interface Hoist {
  readonly expression: Node;
  readonly edits: readonly Edit[];
  /** Whether it can fail before the loop, for an input on which the loop would never have evaluated it. */
  readonly mayFail: boolean;
}

const NEVER_FAIL = new Set(['count', 'exists', 'not', 'boolean']);
/** Given nothing, they give nothing. */
const PASS_NOTHING = new Set(['sum', 'max', 'min', 'average', 'distinct', 'sort', 'reverse']);

/** The largest piece around a scan that can move. If that may fail, also the largest that cannot. */
export function hoistsOf(scan: Scan, hoister: Hoister): Hoist[] {
  const anchor = hoister.anchorOf(scan);
  if (!anchor) return [];
  const { scopes } = hoister;
  const pieces: Node[] = [];
  const start = scan.site.kind === 'binary' ? scan.site.right : reachOf(scan.site);
  for (let piece: Node | undefined = start; piece && piece !== anchor && covers(anchor, piece); piece = piece.parent) {
    if (piece.kind === 'lambda' || piece.kind === 'object' || !hoister.canMove(piece, anchor)) break;
    if (canBeVariable(piece, scopes) && !isPlainPath(piece, scan)) pieces.unshift(piece);
  }
  const mayFail = (piece: Node): boolean => !neverFails(piece, scopes) && !failsOnlyInLoop(piece, scan, hoister);
  const [largest] = pieces;
  return [...new Set([largest, pieces.find((piece) => !mayFail(piece))])].flatMap((expression) => {
    const moved = expression && hoister.move(expression, anchor, wordsFor(expression, scopes));
    return moved ? [{ expression, edits: moved.edits, mayFail: mayFail(expression) }] : [];
  });
}

/** Whether a variable with its value can stand in its place. */
function canBeVariable(piece: Node, scopes: Scopes): boolean {
  const { parent } = piece;
  const isLaterCall = piece.kind === 'call' && parent?.kind === 'path' && parent.start < piece.start;
  if ((reachOf(piece) !== piece && !isLaterCall) || (piece.kind === 'binary' && piece.operator === '..')) return false;
  // In a list, brackets keep their items apart and a variable does not.
  if (parent?.kind === 'array' && headOf(piece).kind === 'array') return false;
  const mayGiveList = (call: Node): boolean =>
    call.kind === 'call' && !['number', 'string', 'boolean'].includes(scopes.builtinOf(call.callee)?.returns ?? '');
  const functions = subtree(piece).filter(({ kind }) => kind === 'lambda');
  return !subtree(piece).some(
    (node) => isTailCall(node) && mayGiveList(node) && !functions.some((inner) => covers(inner, node)),
  );
}

/** The list of an `in` that costs nothing to get. */
function isPlainPath(piece: Node, { site }: Scan): boolean {
  return site.kind === 'binary' && piece === site.right && piece.kind !== 'call';
}

function wordsFor(expression: Node, scopes: Scopes): string[] {
  const nodes = subtree(expression);
  const builtin = nodes.map((node) => scopes.builtinOf(node)?.name).find(Boolean);
  const names = nodes.flatMap((node) =>
    node.kind === 'name' && !(node.parent?.kind === 'binary' && node.parent !== expression) ? [node.name] : [],
  );
  return builtin ? [builtin, 'of', names.at(-1) ?? 'all'] : names.length > 1 ? names.slice(-2) : ['all', ...names];
}

function neverFails(node: Node, scopes: Scopes): boolean {
  const all = (nodes: readonly Node[]): boolean => nodes.every((part) => neverFails(part, scopes));
  switch (node.kind) {
    case 'call':
      return (
        NEVER_FAIL.has(scopes.builtinOf(node.callee)?.name ?? '') && argumentsOf(node).length === 1 && all(node.args)
      );
    case 'binary':
      if (node.operator === '~>') return node.right.kind === 'call' && all(childrenOf(node));
      return ['=', '!=', 'in', 'and', 'or'].includes(node.operator) && all(childrenOf(node));
    case 'path':
    case 'filter':
    case 'block':
      return all(childrenOf(node));
    default:
      return ['name', 'variable', 'string', 'literal'].includes(node.kind);
  }
}

/** Whether the loop evaluates a piece for its first item in any case, and the piece reads only the loop's own list. */
function failsOnlyInLoop(piece: Node, { loop }: Scan, { tree, scopes }: Hoister): boolean {
  const rootLevel = new Set(sharingContext(tree.root));
  /** Equal for two ways to write the same list. */
  const keyOf = (steps: readonly Node[]): string | undefined => {
    const [head] = steps;
    const isNamed = head?.kind === 'variable' && head.name !== '';
    if (!head || (!isNamed && (!rootLevel.has(head) || tree.nodes.some(({ kind }) => kind === 'focus'))))
      return undefined;
    const names = steps.slice(head.kind === 'variable' ? 1 : 0).map((step) => step.kind === 'name' && step.name);
    return names.includes(false) ? undefined : JSON.stringify([scopes.bindingsOf(head)[0]?.start, ...names]);
  };
  const { source, body } = partsOf(loop, scopes) ?? {};
  const key = source && keyOf(source);
  let part = piece;
  while (part !== body && part.parent && isAlwaysEvaluated(part)) part = part.parent;
  if (key === undefined || part !== body) return false;

  const isNothing = (node: Node): boolean => {
    if (node.kind === 'binary' && node.operator === '~>') return node.right.kind === 'call' && isNothing(node.right);
    if (node.kind === 'call') return takesNothing(node, PASS_NOTHING);
    const steps = stepsOf(node);
    const bare = steps.map(withoutFilters);
    const isHarmless = steps.every((step) => filtersOf(step).every(passesOnNothing));
    const length = bare.findIndex((_, index) => keyOf(bare.slice(0, index + 1)) === key) + 1;
    const isOfSource = length > 0 && steps.slice(0, length - 1).every(({ kind }) => kind !== 'filter');
    return isHarmless && isOfSource && bare.slice(length).every(({ kind }) => kind === 'name');
  };
  const takesNothing = (node: Node, functions: ReadonlySet<string>): boolean => {
    const [only, another] = node.kind === 'call' ? argumentsOf(node) : [];
    const name = node.kind === 'call' ? scopes.builtinOf(node.callee)?.name : undefined;
    return functions.has(name ?? '') && only !== undefined && !another && isNothing(only);
  };
  const passesOnNothing = (test: Node): boolean => {
    if (neverFails(test, scopes)) return true;
    if (test.kind !== 'binary') return false;
    if (test.operator === 'and' || test.operator === 'or') return childrenOf(test).every(passesOnNothing);
    const isLimit =
      test.right.kind === 'string' || (test.right.kind === 'literal' && typeof test.right.value === 'number');
    return /^[<>]=?$/.test(test.operator) && isLimit && stepsOf(test.left).every(({ kind }) => kind === 'name');
  };
  return isNothing(piece) || takesNothing(piece, NEVER_FAIL);
}

/** The steps that give a loop its list, and what it evaluates for every item. */
function partsOf(loop: Node, scopes: Scopes): { source: readonly Node[]; body: Node } | undefined {
  if (loop.kind === 'call') {
    const [list, lambda] = argumentsOf(loop);
    const visitsAll = ['map', 'filter'].includes(scopes.builtinOf(loop.callee)?.name ?? '') && !chainParentOf(loop);
    return visitsAll && list && lambda?.kind === 'lambda' ? { source: stepsOf(list), body: lambda.body } : undefined;
  }
  const before = loop.parent?.kind === 'path' ? loop.parent.steps.filter(({ end }) => end <= loop.start) : [];
  if (loop.kind === 'filter') return { source: [...before, loop.subject], body: loop.predicate };
  return { source: before, body: loop };
}

function filtersOf(step: Node): Node[] {
  return step.kind === 'filter' ? [...filtersOf(step.subject), step.predicate] : [];
}
