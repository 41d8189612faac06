/** The tree that `jsonata` evaluates. It is internal to that package, whose version is therefore pinned. */
import { span, type Span } from '../../text/span';
import type { Node, Tree } from '../ast';

type EnginePair = [EngineNode, EngineNode];

export interface EngineSignature {
  readonly definition: string;
  validate(args: unknown[], context: unknown): unknown[];
}

export interface EngineNode {
  type: string;
  value?: unknown;
  /** The end of the node's own token. Paths and `%` have none. */
  position?: number;
  steps?: EngineNode[];
  lhs?: EngineNode | EnginePair[];
  rhs?: EngineNode;
  expression?: EngineNode;
  expressions?: EngineNode[];
  procedure?: EngineNode;
  arguments?: EngineNode[];
  body?: EngineNode;
  thunk?: boolean;
  signature?: EngineSignature;
  condition?: EngineNode;
  then?: EngineNode;
  else?: EngineNode;
  pattern?: EngineNode;
  update?: EngineNode;
  delete?: EngineNode;
  terms?: { expression: EngineNode }[];
  predicate?: EngineStage[];
  stages?: EngineStage[];
  group?: { lhs: EnginePair[]; position: number };
  keepArray?: boolean;
  /** Whether it is a list constructor at either end of a path. */
  consarray?: boolean;
  /** Whether `@`, `#` or `%` makes it a stream of bindings. */
  tuple?: boolean;
  /** Ours: the dialect added it. */
  isHelper?: boolean;
  /** Ours: it is a comparison that the dialect made a call. */
  isBoolean?: boolean;
}

export interface EngineStage {
  expr?: EngineNode;
  position: number;
}

export function pairsOf(node: EngineNode): EnginePair[] {
  return [...(Array.isArray(node.lhs) ? node.lhs : []), ...(node.group?.lhs ?? [])];
}

export function stagesOf(node: EngineNode): EngineStage[] {
  return [...(node.predicate ?? []), ...(node.stages ?? [])];
}

/** Every node, each before those in it. */
export function engineNodes(root: EngineNode): EngineNode[] {
  const found = [root];
  for (const node of found) {
    const children = [
      ...(node.steps ?? []),
      ...(node.expressions ?? []),
      ...(node.type === 'lambda' ? [] : (node.arguments ?? [])),
      ...pairsOf(node).flat(),
      ...stagesOf(node).map(({ expr }) => expr),
      ...(node.terms ?? []).map(({ expression }) => expression),
      Array.isArray(node.lhs) ? undefined : node.lhs,
      ...[node.rhs, node.expression, node.procedure, node.body, node.condition, node.then, node.else],
      ...[node.pattern, node.update, node.delete],
    ];
    for (const child of children) if (child) found.push(child);
  }
  return found;
}

/** Finds the text that each of the engine's nodes stands for. */
export class EngineRanges {
  private readonly byAnchor: ReadonlyMap<number, Node>;

  constructor(tree: Tree) {
    this.byAnchor = new Map(tree.nodes.map((node) => [node.anchor, node]));
  }

  /** Our node for the same token. */
  nodeAt(position: number | undefined): Node | undefined {
    return this.byAnchor.get(position ?? NaN);
  }

  /** The text whose value the node gives. A step's filters are applied by its path, not by the step. */
  rangeOf(node: EngineNode): Span | undefined {
    const own = this.nodeAt(node.position);
    // The engine folds a minus into the number after it.
    const parts: (Span | undefined)[] = [own?.kind === 'literal' && own.parent?.kind === 'negation' ? own.parent : own];
    for (const step of node.steps ?? []) {
      parts.push(this.rangeOf(step), ...stagesOf(step).map(({ position }) => this.nodeAt(position)));
    }
    parts.push(
      ...(node.predicate ?? []).map(({ position }) => this.nodeAt(position)),
      this.nodeAt(node.group?.position),
    );
    const known = parts.filter((part) => part !== undefined);
    if (known.length === 0) return undefined;
    const whole = span(Math.min(...known.map(({ start }) => start)), Math.max(...known.map(({ end }) => end)));
    return node.steps ? this.widenToChain(whole, this.nodeAt(node.steps.at(-1)?.position)) : whole;
  }

  /** `%`, `@$v`, `#$i` and `[]` have no position of their own, but belong to their path. */
  private widenToChain(range: Span, last: Node | undefined): Span {
    let { start, end } = range;
    for (let node = last; node?.parent; node = node.parent) {
      const { parent } = node;
      const isAttached = 'subject' in parent && parent.subject === node && parent.kind !== 'group';
      if (!isAttached && parent.kind !== 'path') break;
      if (parent.kind === 'filter' && parent.end > end) break;
      if (parent.kind === 'path' && parent.steps.some((step) => step.start >= end && step.kind !== 'parent')) break;
      if (parent.kind === 'sort' && parent.end > end) break;
      [start, end] = [Math.min(start, parent.start), Math.max(end, parent.end)];
    }
    return span(start, end);
  }
}
