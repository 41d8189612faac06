import { UntranslatedRegex } from '../../data/javaRegex';
import type { Value } from '../../data/value';
import { NotSimulated } from '../../pebble/errors';
import { lazy } from '../../shape/shape';
import { objectMemo } from '../../text/memo';
import type { Node, Tree } from '../ast';
import { Scopes } from '../scopes';
import type { RunState } from './dialect/native';
import { refusalsOf } from './dialect/refusals';
import { EngineValues } from './engineValues';
import { explain, type Failure, type Thrown } from './explain';
import { assumeObjectInput } from './objectInput';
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
  /** Hears of each test of a `? :`, `?:`, `??` or filter. To listen makes an evaluation slower. */
  readonly onCondition?: (node: Node, holds: boolean) => void;
}

/** An expression that is ready for many inputs. Its evaluations have no traces, unless they fail. */
export interface CompiledJsonata {
  run(input: Value | undefined): Promise<Evaluation>;
}

const DEFAULT_MAX_DEPTH = 1000;
const NONE: readonly never[] = [];
const remembered = new WeakMap<Tree, { input: Value | undefined; maxDepth?: number; evaluation: Evaluation }>();
const idleTracers = new WeakMap<Tree, { program: Program; tracer: Tracer }>();
const untimedProgramsOf = objectMemo((tree: Tree) => programsOf(tree, undefined));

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
  const quick = canBeQuick(tree, settings) ? await trace(tree, input, settings, true) : undefined;
  return quick && !quick.failure ? quick : trace(tree, input, settings, false);
}

export function compileJsonata(tree: Tree, settings: EngineSettings = {}): CompiledJsonata {
  if (!canBeQuick(tree, settings) || settings.onCondition || refusalsOf(tree).length > 0)
    return { run: (input) => evaluateJsonata(tree, input, settings) };
  const { timeoutMs } = settings;
  const { forAny, forObjects } = timeoutMs === undefined ? untimedProgramsOf(tree) : programsOf(tree, timeoutMs);
  return {
    async run(input) {
      const values = new EngineValues(undefined, true);
      const state = stateOf(settings);
      try {
        const program = input instanceof Map ? forObjects() : forAny();
        return outcomeOf(await program.evaluate(values.toEngine(input), state), values, state, NONE);
      } catch {
        return trace(tree, input, settings, false);
      }
    },
  };
}

/**
 * To count the depth and keep Kestra's order of evaluation halves the speed. It is left out where neither can change
 * the result, and an input that fails is evaluated again with it.
 */
function canBeQuick(tree: Tree, { maxDepth = DEFAULT_MAX_DEPTH }: EngineSettings): boolean {
  return depthBoundOf(tree) <= maxDepth;
}

async function trace(
  tree: Tree,
  input: Value | undefined,
  settings: EngineSettings,
  isQuick: boolean,
): Promise<Evaluation> {
  const { timeoutMs, maxDepth = DEFAULT_MAX_DEPTH } = settings;
  const kept = timeoutMs === undefined ? idleTracers.get(tree) : undefined;
  idleTracers.delete(tree);
  const program = kept?.program ?? programOf(tree, timeoutMs);
  const { root, ranges } = program;
  const tracer = kept?.tracer ?? new Tracer(root, ranges, Scopes.of(tree));
  const values = new EngineValues(
    tree.nodes.some(({ kind }) => kind === 'transform') ? undefined : new WeakMap(),
    isQuick,
  );
  tracer.start(values, maxDepth);
  program.watch(isQuick ? undefined : tracer.enter, isQuick ? tracer.note : tracer.exit, settings.onCondition);
  const state = stateOf(settings);
  try {
    const evaluation = outcomeOf(await program.evaluate(values.toEngine(input), state), values, state, tracer.traces);
    // After a failure, parts of a constructor may still be running, so only then is a tracer not used again.
    tracer.start(new EngineValues(), maxDepth);
    if (timeoutMs === undefined) idleTracers.set(tree, { program, tracer });
    return evaluation;
  } catch (thrown) {
    if (thrown instanceof UntranslatedRegex) throw notSimulated(thrown);
    const failure = explain(thrown as Thrown, { tree, tracer, ranges, values });
    return { value: undefined, failure, caveats: [...state.caveats], traces: tracer.traces };
  }
}

function programsOf(tree: Tree, timeoutMs: number | undefined): Record<'forAny' | 'forObjects', () => Program> {
  const forObjects = lazy(() => {
    const program = programOf(tree, timeoutMs);
    assumeObjectInput(program.root);
    return program;
  });
  return { forAny: lazy(() => programOf(tree, timeoutMs)), forObjects };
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
