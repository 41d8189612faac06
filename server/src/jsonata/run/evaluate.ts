import { UntranslatedRegex } from '../../data/javaRegex';
import type { Value } from '../../data/value';
import { NotSimulated } from '../../pebble/errors';
import { lazy } from '../../shape/shape';
import { objectMemo } from '../../text/memo';
import type { Tree } from '../ast';
import { Scopes } from '../scopes';
import type { RunState } from './dialect/native';
import { refusalsOf } from './dialect/refusals';
import { EngineValues } from './engineValues';
import { explain, type Failure, type Thrown } from './explain';
import { compileText, depthBoundOf, isPure, Program } from './program';
import { Tracer, type Trace } from './tracer';

export type { Failure };

export interface Evaluation {
  readonly value: Value | undefined;
  readonly failure: Failure | undefined;
  readonly caveats: readonly string[];
  readonly traces: readonly Trace[];
}

/** What a task sets, and what a scenario can pin. */
export interface EngineSettings {
  readonly maxDepth?: number;
  readonly timeoutMs?: number;
  readonly now?: Date;
  readonly random?: () => number;
}

/** An expression that is ready for many inputs. Its evaluations have no traces, unless they fail. */
export interface CompiledJsonata {
  run(input: Value | undefined): Promise<Evaluation>;
}

const DEFAULT_MAX_DEPTH = 1000;
const NONE: readonly never[] = [];
const remembered = new WeakMap<Tree, { input: Value | undefined; maxDepth?: number; evaluation: Evaluation }>();
const untimedProgramOf = objectMemo((tree: Tree) => programOf(tree, undefined));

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
  const isSmall = evaluation.traces.reduce((sum, { count }) => sum + count, 0) < 2000;
  // Each keystroke makes a new tree, and those of the recent ones are kept, so large results must not stay with them.
  if (isPure(tree.nodes) && isSmall && settings.timeoutMs === undefined)
    remembered.set(tree, { input, maxDepth, evaluation });
  return evaluation;
}

/** Evaluates a tree that has no problems, as Kestra would. It may never end, so it belongs in a worker. */
export async function evaluateJsonata(
  tree: Tree,
  input: Value | undefined,
  settings: EngineSettings = {},
): Promise<Evaluation> {
  const [refusal] = refusalsOf(tree);
  if (refusal) {
    const failure = { message: refusal.message, range: refusal.span, evidence: undefined, isDeliberate: false };
    return { value: undefined, failure, caveats: NONE, traces: NONE };
  }
  const program = programOf(tree, settings.timeoutMs);
  const { root, ranges } = program;
  const values = new EngineValues(tree.nodes.some(({ kind }) => kind === 'transform') ? undefined : new WeakMap());
  const tracer = new Tracer(root, ranges, Scopes.of(tree), values, settings.maxDepth ?? DEFAULT_MAX_DEPTH);
  program.watch(tracer.enter, tracer.exit);
  const state = stateOf(settings);
  try {
    const result = await program.evaluate(values.toEngine(input), state);
    return outcomeOf(result, values, state, tracer.traces);
  } catch (thrown) {
    if (thrown instanceof UntranslatedRegex) throw notSimulated(thrown);
    const failure = explain(thrown as Thrown, { tree, tracer, ranges, values });
    return { value: undefined, failure, caveats: [...state.caveats], traces: tracer.traces };
  }
}

/**
 * Without the hooks that trace, count the depth and keep Kestra's order, the package is twice as fast. They are left
 * out where none of that can change the result, and an input that fails is evaluated again with them.
 */
export function compileJsonata(tree: Tree, settings: EngineSettings = {}): CompiledJsonata {
  const traced = (input: Value | undefined): Promise<Evaluation> => evaluateJsonata(tree, input, settings);
  const { timeoutMs, maxDepth = DEFAULT_MAX_DEPTH } = settings;
  if (depthBoundOf(tree) > maxDepth || refusalsOf(tree).length > 0) return { run: traced };
  const program = lazy(() => (timeoutMs === undefined ? untimedProgramOf(tree) : programOf(tree, timeoutMs)));
  return {
    async run(input) {
      const values = new EngineValues(undefined, true);
      const state = stateOf(settings);
      try {
        return outcomeOf(await program().evaluate(values.toEngine(input), state), values, state, NONE);
      } catch {
        return traced(input);
      }
    },
  };
}

function programOf(tree: Tree, timeoutMs: number | undefined): Program {
  try {
    return new Program(tree, timeoutMs);
  } catch (thrown) {
    throw thrown instanceof UntranslatedRegex ? notSimulated(thrown) : thrown;
  }
}

function stateOf({ now = new Date(), random = Math.random }: EngineSettings): RunState {
  return { now, random, caveats: new Set(), compile: compileText };
}

function outcomeOf(result: unknown, values: EngineValues, { caveats }: RunState, traces: readonly Trace[]): Evaluation {
  const value = values.resultOf(result);
  if (values.hasMetFunction) caveats.add('The result holds a function. Kestra prints its inner workings, or fails.');
  return { value, failure: undefined, caveats: caveats.size > 0 ? [...caveats] : NONE, traces };
}

function notSimulated({ message }: UntranslatedRegex): NotSimulated {
  return new NotSimulated(`A regular expression with ${message} is not simulated.`);
}
