import type { Span, SyntaxProblem } from '../text/span';

export interface Token extends Span {
  readonly kind:
    | 'space'
    | 'comment'
    | 'name'
    | 'variable'
    | 'string'
    | 'number'
    | 'keyword'
    | 'regex'
    | 'operator'
    | 'template-text'
    /** A word that Pebble fills in, wholly or in part. */
    | 'hole'
    | 'end';
  /** A name without backticks, a variable without `$`, a string without quotes and escapes; else the text. */
  readonly value: string;
}

export interface Pair {
  readonly key: Node;
  readonly value: Node;
}

export interface SortTerm {
  readonly descending: boolean;
  readonly value: Node;
}

export type NodeFields =
  | { readonly kind: 'missing' | 'hole' | 'wildcard' | 'descendants' | 'parent' | 'placeholder' | 'regex' }
  | { readonly kind: 'name'; readonly name: string }
  /** `$` has the name `''`, and `$$` the name `'$'`. */
  | { readonly kind: 'variable'; readonly name: string }
  | { readonly kind: 'string'; readonly value: string }
  | { readonly kind: 'literal'; readonly value: number | boolean | null }
  | { readonly kind: 'template'; readonly parts: readonly Node[] }
  | { readonly kind: 'path'; readonly steps: readonly Node[] }
  | { readonly kind: 'filter'; readonly subject: Node; readonly predicate: Node }
  | { readonly kind: 'keep-array'; readonly subject: Node }
  | { readonly kind: 'sort'; readonly subject: Node; readonly terms: readonly SortTerm[] }
  | { readonly kind: 'group'; readonly subject: Node; readonly pairs: readonly Pair[] }
  /** `subject@$variable` */
  | { readonly kind: 'focus'; readonly subject: Node; readonly variable: Node }
  /** `subject#$variable` */
  | { readonly kind: 'position'; readonly subject: Node; readonly variable: Node }
  | { readonly kind: 'object'; readonly pairs: readonly Pair[] }
  | { readonly kind: 'array'; readonly items: readonly Node[] }
  | { readonly kind: 'block'; readonly expressions: readonly Node[] }
  | { readonly kind: 'negation'; readonly operand: Node }
  | { readonly kind: 'binary'; readonly operator: string; readonly left: Node; readonly right: Node }
  | { readonly kind: 'condition'; readonly test: Node; readonly then: Node; readonly otherwise: Node | undefined }
  | { readonly kind: 'bind'; readonly variable: Node; readonly value: Node }
  | { readonly kind: 'call'; readonly callee: Node; readonly args: readonly Node[] }
  | {
      readonly kind: 'lambda';
      readonly parameters: readonly Node[];
      readonly signature: string | undefined;
      /** From `function` to the `)` after the parameters. */
      readonly header: Span;
      readonly body: Node;
    }
  | { readonly kind: 'transform'; readonly location: Node; readonly update: Node; readonly removal: Node | undefined };

interface NodeBase extends Span {
  /** The end of the node's own token: its operator, opening bracket or only word. The engine knows a node by it. */
  readonly anchor: number;
  parent: Node | undefined;
}

export type Node = NodeBase & NodeFields;
export type NodeOf<Kind extends Node['kind']> = Extract<Node, { readonly kind: Kind }>;

export interface Tree {
  readonly source: string;
  readonly root: Node;
  /** Every node, each after its children. */
  readonly nodes: readonly Node[];
  /** Every character of the source is in exactly one token. */
  readonly tokens: readonly Token[];
  readonly problems: readonly SyntaxProblem[];
  /** Whether the tree is all that was meant: there is no problem, and no piece of syntax comes from Pebble. */
  readonly isSound: boolean;
}

/** In source order. */
export function childrenOf(node: NodeFields): readonly Node[] {
  switch (node.kind) {
    case 'template':
      return node.parts;
    case 'path':
      return node.steps;
    case 'filter':
      return [node.subject, node.predicate];
    case 'keep-array':
      return [node.subject];
    case 'sort':
      return [node.subject, ...node.terms.map((term) => term.value)];
    case 'group':
      return [node.subject, ...node.pairs.flatMap(({ key, value }) => [key, value])];
    case 'focus':
    case 'position':
      return [node.subject, node.variable];
    case 'object':
      return node.pairs.flatMap(({ key, value }) => [key, value]);
    case 'array':
      return node.items;
    case 'block':
      return node.expressions;
    case 'negation':
      return [node.operand];
    case 'binary':
      return [node.left, node.right];
    case 'condition':
      return node.otherwise ? [node.test, node.then, node.otherwise] : [node.test, node.then];
    case 'bind':
      return [node.variable, node.value];
    case 'call':
      return [node.callee, ...node.args];
    case 'lambda':
      return [...node.parameters, node.body];
    case 'transform':
      return node.removal ? [node.location, node.update, node.removal] : [node.location, node.update];
    default:
      return [];
  }
}

/** A node and everything in it, in source order. */
export function subtree(node: Node): Node[] {
  const found: Node[] = [];
  const visit = (next: Node): void => {
    found.push(next);
    childrenOf(next).forEach(visit);
  };
  visit(node);
  return found;
}

/** From the parent outwards. */
export function ancestorsOf(node: Node): Node[] {
  const found: Node[] = [];
  for (let above = node.parent; above; above = above.parent) found.push(above);
  return found;
}

/** The `a[0].b` of `a[0].b[1]` and the like: the parent, if the node is a step of it or what it is attached to. */
export function chainParentOf(node: Node): Node | undefined {
  const { parent } = node;
  return parent && (parent.kind === 'path' || ('subject' in parent && parent.subject === node)) ? parent : undefined;
}

/** The leftmost part of a chain of steps, filters, sorts and groups. */
export function headOf(node: Node): Node {
  if (node.kind === 'path' && node.steps[0]) return headOf(node.steps[0]);
  return 'subject' in node ? headOf(node.subject) : node;
}

/** A call's arguments, with the one that `~>` hands it first. */
export function argumentsOf(call: NodeOf<'call'>): readonly Node[] {
  let whole: Node = call;
  while (whole.parent && whole.parent.kind !== 'path' && whole.parent.kind !== 'sort' && chainParentOf(whole)) {
    whole = whole.parent;
  }
  const { parent } = whole;
  const isChained = parent?.kind === 'binary' && parent.operator === '~>' && parent.right === whole;
  return isChained && !isPartial(call) ? [parent.left, ...call.args] : call.args;
}

export function isPartial(call: NodeOf<'call'>): boolean {
  return call.args.some((argument) => argument.kind === 'placeholder');
}

/** Anything but a path is its own only step. */
export function stepsOf(node: Node): readonly Node[] {
  return node.kind === 'path' ? node.steps : [node];
}

export function withoutFilters(step: Node): Node {
  return step.kind === 'filter' ? withoutFilters(step.subject) : step;
}
