import { ancestorsOf, argumentsOf, chainParentOf, childrenOf, subtree, type Node, type Tree } from '../../jsonata/ast';
import type { Scopes } from '../../jsonata/scopes';
import { resultOf } from '../../rules/support/outputPairs';
import type { Span } from '../../text/span';
import type { Formula } from './formula';

const TESTS = new Set(['exists', 'type', 'boolean', 'not']);
const AGGREGATES = new Set(['sum', 'max', 'min', 'average', 'count', 'join', 'reduce', 'distinct']);
const ARITHMETIC = new Set(['+', '-', '*', '/', '%']);

interface Expression {
  readonly tree: Tree;
  readonly scopes: Scopes;
  readonly toFile: (range: Span) => Span;
}

/**
 * What may have made the value under some keys of a transform's result, the likeliest first. If the damage is to an
 * item, `list` is the key of its list: a fallback for all items together does not meet it.
 */
export function jsonataFormulas(
  { tree, scopes, toFile }: Expression,
  keys: readonly string[],
  list: string | undefined,
): Formula[] {
  const pairs = tree.nodes.flatMap((node) => ('pairs' in node ? node.pairs : []));
  const keyOf = (node: Node): string[] =>
    pairs.flatMap(({ key, value }) => (value === node && key.kind === 'string' ? key.value : []));
  const nearest = keys.findLastIndex((name) => pairs.some(({ value }) => keyOf(value)[0] === name));
  const fitOf = (node: Node): number => {
    const around = ancestorsOf(node).flatMap(keyOf);
    return around.reduce((sum, name) => sum + (keys.includes(name) ? 1 : -1), 0);
  };
  const named = pairs.map(({ value }) => value).filter((value) => nearest >= 0 && keyOf(value)[0] === keys[nearest]);
  const best = Math.max(...named.map(fitOf));
  const values = named.length > 0 ? named.filter((node) => fitOf(node) === best) : [resultOf(tree.root)];

  return values.map((value) => {
    const own = withDefinitions([value], scopes);
    const all = [...withDefinitions([...own, ...surroundingsOf(value, scopes)], scopes)];
    const defaults = new Set(all.flatMap((node) => defaultsIn(node, scopes)));
    const reads = all.flatMap((node) => {
      const key = node.kind === 'name' ? node.name : node.kind === 'string' ? node.value : undefined;
      if (key === undefined || (node.kind === 'string' && !isKeyOfRead(node, scopes))) return [];
      const read = node.kind === 'string' && node.parent?.kind === 'call' ? node.parent : node;
      return [{ key, span: toFile(node), isGuarded: defaults.has(key) || isGuarded(read, scopes, list, new Set()) }];
    });
    const calls = [...own].map((node) => scopes.builtinOf(node)?.name ?? '');
    const calculates =
      calls.some((name) => AGGREGATES.has(name) && name !== 'distinct' && name !== 'join') ||
      [...own].some((node) => node.kind === 'binary' && ARITHMETIC.has(node.operator));
    const kind = isCopy(value, scopes) ? 'copy' : calls.includes('sum') ? 'sum' : calculates ? 'arithmetic' : 'other';
    return { span: toFile(value), reads, kind };
  });
}

/** All nodes in these, and in the values of the variables that they use. */
function withDefinitions(nodes: readonly Node[], scopes: Scopes): Set<Node> {
  const found = new Set(nodes.flatMap(subtree));
  for (const node of found)
    for (const { parent } of scopes.bindingsOf(node))
      if (parent?.kind === 'bind') for (const inner of subtree(parent.value)) found.add(inner);
  return found;
}

/** What chooses whether a node is evaluated, and on what. */
function surroundingsOf(node: Node, scopes: Scopes): Node[] {
  return [node, ...ancestorsOf(node)].flatMap((inner): readonly Node[] => {
    const { parent } = inner;
    if (parent?.kind === 'condition') return [parent.test];
    if (parent?.kind === 'path') return parent.steps.slice(0, parent.steps.indexOf(inner));
    if (parent?.kind === 'group') return [parent.subject];
    if (parent?.kind === 'call') return inner.kind === 'lambda' ? argumentsOf(parent).slice(0, 1) : [];
    if (parent?.kind !== 'bind' || inner.kind !== 'lambda') return [];
    return usesOf(parent.variable, scopes).flatMap((use) => use.parent ?? []);
  });
}

/** The keys of the object that a `$merge` starts from. */
function defaultsIn(node: Node, scopes: Scopes): string[] {
  const [list] = node.kind === 'call' && scopes.builtinOf(node.callee)?.name === 'merge' ? argumentsOf(node) : [];
  const first = list?.kind === 'array' ? list.items[0] : undefined;
  const object = first && (scopes.valueOf(first) ?? first);
  return object?.kind === 'object' ? object.pairs.flatMap(({ key }) => (key.kind === 'string' ? key.value : [])) : [];
}

function usesOf(binding: Node, scopes: Scopes): Node[] {
  return scopes.references.filter((reference) => scopes.bindingsOf(reference).some((one) => one === binding));
}

function isKeyOfRead({ parent }: Node, scopes: Scopes): boolean {
  return parent?.kind === 'path' || (parent?.kind === 'call' && scopes.builtinOf(parent.callee)?.name === 'lookup');
}

function isCopy(node: Node, scopes: Scopes): boolean {
  const isAll = (parts: readonly Node[]): boolean => parts.every((part) => isCopy(part, scopes));
  switch (node.kind) {
    case 'name':
    case 'wildcard':
    case 'descendants':
    case 'parent':
      return true;
    case 'variable': {
      const value = scopes.valueOf(node);
      return !value || (value.end <= node.start && isCopy(value, scopes));
    }
    case 'path':
      return isAll(node.steps.filter(({ kind }) => kind !== 'string'));
    case 'array':
      return isAll(node.items);
    case 'block':
      return isAll(node.expressions.slice(-1));
    case 'filter':
      return node.predicate.kind === 'literal' && isCopy(node.subject, scopes);
    default:
      return 'subject' in node && node.kind !== 'group' && isCopy(node.subject, scopes);
  }
}

function isZero(node: Node): boolean {
  return node.kind === 'array' ? node.items.some(isZero) : node.kind === 'literal' && node.value === 0;
}

/** Whether the path that a step is in gathers it from every item of the list. */
function leavesItem(step: Node, list: string | undefined, scopes: Scopes): boolean {
  const isList = (node: Node | undefined): boolean => {
    if (node?.kind === 'path' || node?.kind === 'array') return isList(childrenOf(node).at(-1));
    if (node?.kind !== 'variable') return node?.kind === 'name' && node.name === list;
    const value = scopes.valueOf(node);
    return value !== undefined && value.end <= node.start && isList(value);
  };
  const steps = step.parent?.kind === 'path' ? step.parent.steps : [];
  return steps.slice(0, steps.indexOf(step)).some(isList);
}

/** Whether a call takes all items of a list, rather than standing where each is looked at in turn. */
function spansList(call: Node, list: string, scopes: Scopes): boolean {
  const isForEach = (node: Node): boolean =>
    node.kind === 'lambda' || (node.parent?.kind === 'path' && node.parent.steps[0] !== node);
  const readsList = [...withDefinitions([call], scopes)].some((node) => node.kind === 'name' && node.name === list);
  return readsList || ![call, ...ancestorsOf(call)].some(isForEach);
}

/** Follows the nothing that a node may give outwards, through variables and functions, to a test or a fallback. */
function isGuarded(node: Node, scopes: Scopes, list: string | undefined, seen: Set<Node>): boolean {
  if (seen.has(node)) return false;
  seen.add(node);
  const goesOn = (next: Node): boolean => isGuarded(next, scopes, list, seen);
  const { parent } = node;
  if (!parent) return false;
  if (chainParentOf(node)) return !leavesItem(node, list, scopes) && goesOn(parent);
  switch (parent.kind) {
    case 'block':
      return parent.expressions.at(-1) === node && goesOn(parent);
    case 'negation':
      return goesOn(parent);
    case 'bind':
      return usesOf(parent.variable, scopes).some(goesOn);
    case 'condition':
      return parent.test === node || goesOn(parent);
    case 'filter':
      return true;
    case 'array':
      // `[a, 0][0]` and `$sum([a, 0])` are old ways to write a default.
      return parent.items.length > 1 ? parent.parent?.kind === 'filter' || parent.items.some(isZero) : goesOn(parent);
    case 'call': {
      const name = scopes.builtinOf(parent.callee)?.name;
      if (name !== undefined) return TESTS.has(name) || meetsCall(name, parent);
      const callee = scopes.valueOf(parent.callee);
      const parameter = callee?.kind === 'lambda' ? callee.parameters[argumentsOf(parent).indexOf(node)] : undefined;
      return (parameter !== undefined && usesOf(parameter, scopes).some(goesOn)) || goesOn(parent);
    }
    case 'binary': {
      const { operator, left, right } = parent;
      const other = left === node ? right : left;
      if (operator === '??' || operator === '?:') return left === node || goesOn(parent);
      if (operator === 'and' || operator === 'or') return true;
      if (operator === '=' || operator === '!=')
        return (
          (other.kind === 'literal' && typeof other.value !== 'number') ||
          (other.kind === 'string' && other.value === '')
        );
      if (operator !== '~>') return ARITHMETIC.has(operator) && goesOn(parent);
      const name = scopes.builtinOf(right.kind === 'call' ? right.callee : right)?.name ?? '';
      return TESTS.has(name) || meetsCall(name, parent);
    }
    default:
      return false;
  }

  function meetsCall(name: string, call: Node): boolean {
    if (list !== undefined && AGGREGATES.has(name) && spansList(call, list, scopes)) return false;
    const isCompared = call.parent?.kind === 'binary' && /^(?:[<>]=?|!?=)$/.test(call.parent.operator);
    const isSeeded = name === 'append' && call.kind === 'call' && call.args.some(isZero);
    return (name === 'count' && isCompared) || isSeeded || goesOn(call);
  }
}
