/** Counts the steps that an expression takes as its input grows. */
import { compileWithLibrary } from '../library';
import { covers, textOf, type Span } from '../../text/span';
import type { Tree } from '../ast';
import { parseJsonata } from '../parse';
import { EngineRanges, type EngineNode } from '../run/engineTree';
import { isFunction } from '../run/engineValues';
import { growerOf, type Grower } from './grow';

export const SIZES = [10, 30, 100, 300, 1000];
const STEP_BUDGET = 1_000_000;

export interface Measurement {
  /** One for each size, until it fails or passes the budget with nothing to project from. */
  readonly steps: readonly { readonly count: number; readonly isProjected: boolean }[];
  /** 1 for linear growth, 2 for quadratic. */
  readonly exponent: number | undefined;
  readonly hottest: { readonly text: string; readonly share: number } | undefined;
  /** Whether it gave what the first expression gave, if both ran at some size. */
  readonly isSame: boolean | undefined;
  /** Why it was not measured at the next size. */
  readonly problem: string | undefined;
}

export interface Measurements {
  /** The lists that were grown. With none, nothing was measured. */
  readonly lists: readonly string[];
  readonly measurements: readonly Measurement[];
}

class OverBudget extends Error {}

/** `input` is JSON. `onSize` is told the share of the work that is done. */
export async function measureCost(
  expressions: readonly string[],
  input: string,
  onSize: (done: number) => void,
): Promise<Measurements> {
  const trees = expressions.map((expression) => parseJsonata(expression));
  const grower = trees[0] && growerOf(JSON.parse(input), trees[0]);
  if (!grower || grower.lists.length === 0) return { lists: [], measurements: [] };
  const measurements: Measurement[] = [];
  let expected: readonly string[] | undefined;
  for (const [index, tree] of trees.entries()) {
    const { results, ...measured } = await measure(tree, grower, (share) => onSize((index + share) / trees.length));
    const compared = results.slice(0, expected?.length ?? 0);
    const isSame = compared.length > 0 ? compared.every((result, at) => result === expected?.[at]) : undefined;
    measurements.push({ ...measured, isSame });
    expected ??= results;
  }
  return { lists: grower.lists, measurements };
}

async function measure(
  tree: Tree,
  grower: Grower,
  onSize: (done: number) => void,
): Promise<Omit<Measurement, 'isSame'> & { results: string[] }> {
  const steps: { count: number; isProjected: boolean }[] = [];
  const results: string[] = [];
  let exponent: number | undefined;
  let hottest: Measurement['hottest'];
  let problem: string | undefined;
  for (const [index, size] of SIZES.entries()) {
    onSize(index / SIZES.length);
    const before = steps.at(-1)?.count ?? 0;
    const factor = size / (SIZES[index - 1] ?? size);
    const projected = exponent === undefined ? 0 : before * factor ** exponent;
    if (projected > STEP_BUDGET) {
      steps.push({ count: projected, isProjected: true });
      continue;
    }
    const counts = new Map<EngineNode, number>();
    let count = 0;
    try {
      const expression = compileWithLibrary(tree.source);
      expression.assign(Symbol.for('jsonata.__evaluate_entry') as unknown as string, (node: EngineNode) => {
        if (++count > STEP_BUDGET) throw new OverBudget();
        counts.set(node, (counts.get(node) ?? 0) + 1);
      });
      const result: unknown = await expression.evaluate(grower.grownTo(size));
      results.push(JSON.stringify([result], (key, value: unknown) => (isFunction(value) ? key : value)));
    } catch (thrown) {
      const isOver = thrown instanceof OverBudget;
      if (isOver && exponent !== undefined) {
        steps.push({ count: STEP_BUDGET, isProjected: true });
        continue;
      }
      if (isOver) hottest = hottestOf(counts, tree);
      problem = isOver ? 'It passes the budget of steps' : `It fails: ${(thrown as Error).message}`;
      break;
    }
    if (index > 0) exponent = Math.log(count / before) / Math.log(factor);
    hottest = hottestOf(counts, tree);
    steps.push({ count, isProjected: false });
  }
  return { steps, exponent, hottest, problem, results };
}

/** The smallest piece that holds the most frequent step and is itself evaluated far less often: the one that repeats it. */
function hottestOf(counts: ReadonlyMap<EngineNode, number>, tree: Tree): Measurement['hottest'] {
  const ranges = new EngineRanges(tree);
  const pieces = [...counts].flatMap(([node, count]) => {
    const own = ranges.nodeAt(node.position);
    // A function stands for the call that it is given to.
    const range = own?.kind === 'lambda' && own.parent?.kind === 'call' ? own.parent : ranges.rangeOf(node);
    return range ? [{ range, count }] : [];
  });
  const lengthOf = ({ start, end }: Span): number => end - start;
  const stepsIn = (range: Span): number =>
    pieces.reduce((sum, piece) => sum + (covers(range, piece.range) ? piece.count : 0), 0);
  const [hot] = pieces.toSorted((a, b) => b.count - a.count);
  const [around] = pieces
    .filter(({ range, count }) => hot && covers(range, hot.range) && count * 3 < hot.count)
    .sort((a, b) => lengthOf(a.range) - lengthOf(b.range));
  return around && { text: textOf(tree.source, around.range), share: stepsIn(around.range) / stepsIn(tree.root) };
}
