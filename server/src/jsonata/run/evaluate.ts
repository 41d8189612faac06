import jsonata from 'jsonata';
import { summarize } from '../../data/print';
import { kindOf, type Value } from '../../data/value';
import { NotSimulated } from '../../pebble/errors';
import { span, textOf, type Span } from '../../text/span';
import { code } from '../../text/words';
import { argumentsOf, type Node, type Tree } from '../ast';
import { Scopes } from '../scopes';
import { engineNodes, EngineRanges, type EngineNode } from './engineTree';
import { EngineValues } from './engineValues';
import { withExactNumbers } from './exactNumbers';
import { TooDeep, Tracer, type Trace } from './tracer';

export interface Failure {
  /** In the engine's words. */
  readonly message: string;
  readonly range: Span;
  /** The value that caused it, as a sentence. */
  readonly evidence: string | undefined;
  /** Whether `$error` or `$assert` raised it. */
  readonly isDeliberate: boolean;
}

export interface Evaluation {
  readonly value: Value | undefined;
  readonly failure: Failure | undefined;
  readonly caveats: readonly string[];
  readonly traces: readonly Trace[];
}

/** What the engine throws. */
interface Thrown {
  readonly code?: string;
  readonly message?: string;
  readonly position?: number;
  readonly index?: number;
  readonly value?: unknown;
}

/** What a task sets, and what a scenario can pin. */
export interface EngineSettings {
  readonly maxDepth?: number;
  readonly timeoutMs?: number;
  readonly now?: Date;
  readonly random?: () => number;
}

/** An expression that is ready for many inputs. Its evaluations have no traces. */
export interface CompiledJsonata {
  run(input: Value | undefined): Promise<Evaluation>;
}

export function compileJsonata(tree: Tree, settings: EngineSettings = {}): CompiledJsonata {
  return { run: (input) => evaluateJsonata(tree, input, settings) };
}

const IMPURE = new Set(['now', 'millis', 'random', 'shuffle', 'eval', 'toMillis']);
const remembered = new WeakMap<Tree, { input: Value | undefined; maxDepth?: number; evaluation: Evaluation }>();

/** As `evaluateJsonata`, but the same tree on the same input object is not evaluated again. */
export async function evaluateRemembering(
  tree: Tree,
  input: Value | undefined,
  settings: EngineSettings,
): Promise<Evaluation> {
  const { maxDepth } = settings;
  const last = remembered.get(tree);
  if (last && last.input === input && last.maxDepth === maxDepth) return last.evaluation;
  const evaluation = await evaluateJsonata(tree, input, settings);
  const isPure = !tree.nodes.some((node) => node.kind === 'variable' && IMPURE.has(node.name));
  // Each keystroke makes a new tree, and those of the recent ones are kept, so large results must not stay with them.
  if (isPure && evaluation.traces.reduce((sum, { count }) => sum + count, 0) < 2000)
    remembered.set(tree, { input, maxDepth, evaluation });
  return evaluation;
}

/** Evaluates a tree that has no problems, with the `jsonata` package. It may never end, so it belongs in a worker. */
export async function evaluateJsonata(
  tree: Tree,
  input: Value | undefined,
  { maxDepth = 1000 }: EngineSettings = {},
): Promise<Evaluation> {
  const expression = compile(tree.source);
  const root = expression.ast() as EngineNode;
  restorePatterns(root);
  const values = new EngineValues(tree.nodes.some(({ kind }) => kind === 'transform'));
  const ranges = new EngineRanges(tree);
  const scopes = Scopes.of(tree);
  const tracer = new Tracer(root, ranges, scopes, values, maxDepth);
  const boxed = input === undefined ? undefined : values.toEngine(input);
  // `$eval` builds a tree of its own, in which nothing would open the boxes.
  const losesNumbers = values.hasExactNumbers && tree.nodes.some((node) => scopes.builtinOf(node)?.name === 'eval');
  const caveats = losesNumbers
    ? ['Because of `$eval`, long ids are rounded here and `5.0` becomes `5`. Kestra keeps both.']
    : [];
  const data = losesNumbers ? values.unbox(boxed) : boxed;
  const bindings = values.hasExactNumbers && !losesNumbers ? await withExactNumbers(root, values) : {};
  expression.assign(Symbol.for('jsonata.__evaluate_entry') as unknown as string, tracer.enter);
  expression.assign(Symbol.for('jsonata.__evaluate_exit') as unknown as string, tracer.exit);
  try {
    const value = values.fromEngine(await expression.evaluate(data, bindings));
    return { value, failure: undefined, caveats, traces: tracer.traces };
  } catch (thrown) {
    const top = tracer.stack.findLast((node) => ranges.rangeOf(node));
    const whole = (top && ranges.rangeOf(top)) ?? span(tree.root.start, tree.root.end);
    const failure =
      thrown instanceof TooDeep
        ? tooDeep(maxDepth, whole)
        : explain(thrown as Thrown, ranges.nodeAt(top?.position), whole, { tree, tracer, ranges, values });
    return { value: undefined, failure, caveats, traces: tracer.traces };
  }
}

function compile(source: string): jsonata.Expression {
  try {
    return jsonata(source);
  } catch (thrown) {
    if (thrown instanceof SyntaxError)
      throw new NotSimulated('A regular expression that only Java knows is not simulated.');
    throw thrown;
  }
}

/** For `??` and `?:` the package copies the left side through JSON, which empties its patterns. `$match` then never ends. */
function restorePatterns(root: EngineNode): void {
  const patterns = engineNodes(root).filter(({ type }) => type === 'regex');
  for (const copy of patterns) {
    copy.value = patterns.find(({ position, value }) => position === copy.position && value instanceof RegExp)?.value;
  }
}

function tooDeep(maxDepth: number, range: Span): Failure {
  const message = `JSONata expression exceeded maxDepth=${maxDepth} nested evaluation levels.`;
  return { message, range, evidence: 'Does this recursion have a way out?', isDeliberate: false };
}

function explain(
  thrown: Thrown,
  innermost: Node | undefined,
  whole: Span,
  { tree, tracer, ranges, values }: { tree: Tree; tracer: Tracer; ranges: EngineRanges; values: EngineValues },
): Failure {
  if (thrown instanceof RangeError) {
    return {
      message: 'A value grew too large, or too deeply nested',
      range: whole,
      evidence: undefined,
      isDeliberate: false,
    };
  }
  const message = thrown.message ?? 'The evaluation failed';
  const isDeliberate = thrown.code === 'D3137' || thrown.code === 'D3141';
  const culprits = isDeliberate ? [] : culpritsOf(thrown, innermost ?? ranges.nodeAt(thrown.position));
  const facts = culprits.flatMap((culprit) => {
    const known = tracer.latestValueAt(culprit);
    return known ? [`${code(textOf(tree.source, culprit))} is ${describe(known.value)}`] : [];
  });
  const [only] = culprits.length === 1 ? culprits : [];
  const thrownValue = thrown.value === undefined || isDeliberate ? undefined : values.fromEngine(thrown.value);
  if (facts.length === 0 && thrownValue !== undefined) facts.push(`The value is ${describe(thrownValue)}`);
  const evidence = facts.length > 0 ? `${facts.join(', and ')}.` : undefined;
  return { message, range: only ? span(only.start, only.end) : whole, evidence, isDeliberate };
}

/** The operands or arguments that the error is about. */
function culpritsOf({ code: errorCode = '', index }: Thrown, node: Node | undefined): readonly Node[] {
  const failed = node?.kind === 'binary' && node.operator === '~>' ? node.right : node;
  if (failed?.kind === 'binary') {
    if (errorCode === 'T2001' || errorCode === 'T2003') return [failed.left];
    return errorCode === 'T2002' || errorCode === 'T2004' ? [failed.right] : [failed.left, failed.right];
  }
  if (failed?.kind === 'negation') return [failed.operand];
  if (failed?.kind !== 'call') return [];
  if (/^T100[5-8]$/.test(errorCode)) return [failed.callee];
  const args = argumentsOf(failed);
  if (index === undefined) return args.slice(0, 1);
  return errorCode === 'T0411' ? [] : args.slice(index - 1, index);
}

function describe(value: Value | undefined): string {
  if (value === undefined) return 'nothing';
  return value === null ? 'null' : `${kindOf(value).replace(/^an?/, 'the')} ${summarize(value, 60)}`;
}
