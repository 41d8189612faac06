import type jsonata from 'jsonata';
import { compileWithLibrary } from '../library';
import { lazy } from '../../shape/shape';
import { objectMemo } from '../../text/memo';
import { applyEdits, replace } from '../../text/span';
import { ancestorsOf, argumentsOf, subtree, type Node, type Tree } from '../ast';
import { ITERATORS } from '../builtins';
import { readsContext } from '../cost/contextUse';
import { parseJsonata } from '../parse';
import { Scopes } from '../scopes';
import { FUNCTIONS } from './dialect';
import { EngineError } from './dialect/failure';
import { STATE, type RunState } from './dialect/native';
import { refusalsOf } from './dialect/refusals';
import { rewrite } from './dialect/rewrite';
import { engineNodes, EngineRanges, stagesOf, type EngineNode } from './engineTree';

const IMPURE = new Set(['now', 'millis', 'random', 'shuffle', 'eval', 'toMillis']);

type Exit = (node: EngineNode, input: unknown, frame: unknown, result: unknown) => void;

/** An expression in the `jsonata` package, in Kestra's dialect. */
export class Program {
  readonly root: EngineNode;
  readonly ranges: EngineRanges;
  private readonly expression: jsonata.Expression;

  /** The tree has no problems and no refusals. */
  constructor(tree: Tree, timeoutMs?: number) {
    // The package would refuse a pattern that only Java knows.
    const blanks = tree.nodes.flatMap((node) =>
      node.kind === 'regex' ? replace(node, `/${'x'.repeat(node.end - node.start - 2)}/`) : [],
    );
    this.expression = compileWithLibrary(applyEdits(tree.source, blanks), { timeout: timeoutMs });
    this.root = this.expression.ast() as EngineNode;
    this.ranges = new EngineRanges(tree);
    const nodeOf = ({ position }: EngineNode): Node | undefined => this.ranges.nodeAt(position);
    rewrite(this.root, {
      source: tree.source,
      nodeOf,
      takesContext: (node) => {
        const call = nodeOf(node);
        return call?.kind === 'call' && Scopes.of(tree).takesContext(call);
      },
      regroups: (node) => !node.predicate && !node.group && regroups(nodeOf(node), tree),
    });
    for (const [name, native] of FUNCTIONS) this.expression.assign(name, native);
  }

  /** The engine's node for the test of each condition and filter, with our node for the whole. */
  private readonly tests = lazy(
    () =>
      new Map(
        engineNodes(this.root)
          .flatMap((node) => [{ expr: node.condition, position: node.position }, ...stagesOf(node)])
          .flatMap(({ expr, position }) => (expr ? [[expr, this.ranges.nodeAt(position)] as const] : [])),
      ),
  );

  /** Calls the first two for each node that is evaluated. */
  watch(enter: unknown, onExit: Exit, onCondition?: (node: Node, holds: boolean) => void): void {
    const exit: Exit = !onCondition
      ? onExit
      : (node, input, frame, result) => {
          const whole = this.tests().get(node);
          if (whole) onCondition(whole, result === true);
          onExit(node, input, frame, result);
        };
    this.expression.assign(Symbol.for('jsonata.__evaluate_entry') as unknown as string, enter);
    this.expression.assign(Symbol.for('jsonata.__evaluate_exit') as unknown as string, exit);
  }

  evaluate(input: unknown, state: RunState): Promise<unknown> {
    return this.expression.evaluate(input, { [STATE]: state });
  }
}

/** The tree of an expression that `$eval` gets. */
export function compileText(source: string): EngineNode {
  const tree = parseJsonata(source);
  const [problem] = [...tree.problems, ...refusalsOf(tree)];
  if (problem) throw new EngineError('D3120', { value: problem.message, index: 1 });
  return new Program(tree).root;
}

/** Whether its result depends on its input alone. */
export function isPure(nodes: readonly Node[]): boolean {
  return !nodes.some((node) => node.kind === 'variable' && IMPURE.has(node.name));
}

/**
 * How deep an evaluation can get at most, or infinity if the expression may recurse, or if the order in which the
 * parts of a constructor are evaluated can matter.
 */
export const depthBoundOf = objectMemo((tree: Tree): number => {
  const scopes = Scopes.of(tree);
  // A function that never mentions itself or a later one runs at most once on the way down.
  const isSafeCallee = (callee: Node, user: Node): boolean => {
    const value = callee.kind === 'variable' ? scopes.valueOf(callee) : callee;
    const name = scopes.builtinOf(callee)?.name;
    if (name !== undefined) return name !== 'eval';
    const isLiteral = value?.kind === 'lambda' || value?.kind === 'transform' || value?.kind === 'regex';
    return isLiteral && (value === callee || value.end <= user.start);
  };
  const isBounded = tree.nodes.every((node) => {
    if (node.kind === 'bind') return node.parent?.kind === 'block' || !node.parent;
    if (node.kind === 'binary' && node.operator === '~>')
      return node.right.kind === 'call' || isSafeCallee(node.right, node);
    if (node.kind !== 'call') return true;
    const name = scopes.builtinOf(node.callee)?.name ?? '';
    const callback = ITERATORS.has(name) ? argumentsOf(node)[1] : name === 'replace' ? argumentsOf(node)[2] : undefined;
    return isSafeCallee(node.callee, node) && (!callback || callback.kind === 'string' || isSafeCallee(callback, node));
  });
  return isBounded ? 2 * tree.nodes.length : Infinity;
});

function regroups(node: Node | undefined, tree: Tree): boolean {
  if (node?.kind !== 'object') return false;
  const scopes = Scopes.of(tree);
  const ancestors = ancestorsOf(node);
  const isRepeated = ancestors.some((above) => above.kind === 'lambda' || (above.kind === 'path' && hasFocus(above)));
  const mayGetList = ancestors.some(({ kind }) => kind === 'object' || kind === 'group');
  return (
    isRepeated && mayGetList && node.pairs.every(({ key }) => !readsContext(key, tree, scopes) && isPure(subtree(key)))
  );
}

function hasFocus(path: Node): boolean {
  return subtree(path).some(({ kind }) => kind === 'focus');
}
