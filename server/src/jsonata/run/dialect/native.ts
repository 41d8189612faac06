/** Functions of ours that the `jsonata` package can call, and that can call the expression's own. */
import type { JavaPattern } from '../../../data/javaPattern';
import { bounded } from '../../../data/size';
import type { EngineNode } from '../engineTree';
import { ExactNumber, isFunction } from '../engineValues';
import { EngineError } from './failure';
import { Signature } from './signature';

/** What one evaluation has of its own. */
export interface RunState {
  readonly now: Date;
  readonly random: () => number;
  readonly caveats: Set<string>;
  /** Makes the tree of an expression for `$eval`. */
  readonly compile: (source: string) => EngineNode;
  /** What the helpers of the rewritten tree remember. */
  sortKeys?: Map<number, unknown>;
  contexts?: WeakMap<object, unknown>;
}

/** The name that the state is bound to. No variable can have it. */
export const STATE = 'run state';

/** What the package gives a function as `this`. */
export interface Focus {
  readonly input: unknown;
  readonly environment: { readonly base: { lookup(name: string): unknown } };
}

/** An entry in the table of built-ins. */
export interface Builtin {
  readonly signature: string;
  /** Whether it runs although its first argument is nothing. Most then give nothing. */
  readonly takesNothing?: boolean;
  readonly apply: (this: Focus, ...args: never[]) => unknown;
}

export type Builtins = Readonly<Record<string, Builtin>>;

/** A function that the expression made: a lambda, or the wrapper that the package puts around an argument. */
interface Foreign {
  readonly arity?: number;
  readonly arguments?: readonly unknown[];
  apply(self: null, args: readonly unknown[]): Promise<unknown>;
}

export type Callable = Native | Foreign;

/** The package wraps a function that is an argument, and copies only its arity. With this one, the wrapper is ours. */
const WRAPPED = -1;
/** Called with this, a native gives itself. */
const REVEAL = Symbol('reveal');

export class Native {
  readonly _jsonata_function = true;
  readonly arity = WRAPPED;
  readonly implementation: (this: Focus, ...args: unknown[]) => unknown;

  constructor(
    readonly call: (focus: Focus, args: unknown[]) => unknown,
    /** How many arguments `$map` gives it, whether those are one too few, and how many it has room for. */
    readonly counts: { readonly least: number; readonly most: number; readonly lacksOne?: boolean },
    /** If it is a regular expression. */
    readonly pattern?: JavaPattern,
  ) {
    const self = (): Native => this;
    this.implementation = function (...args) {
      if (args[0] === REVEAL) return self();
      if (!args.some(isWrapped)) return call(this, args);
      return Promise.all(args.map(revealed)).then((natives) => call(this, natives));
    };
  }

  static of(name: string, { signature: definition, takesNothing, apply }: Builtin): Native {
    const signature = new Signature(definition);
    // Java hands null only to a parameter that takes several types.
    const strict = signature.parameters.flatMap(({ type }, index) => (/^[snbo]$/.test(type) ? index : []));
    const call = (focus: Focus, args: unknown[]): unknown => {
      try {
        const checked = signature.validate(args, focus.input);
        for (const index of strict)
          if (checked[index] === null) throw new EngineError('T0410', { index: index + 1, value: null });
        const result = checked[0] === undefined && !takesNothing ? undefined : apply.apply(focus, checked as never[]);
        return result instanceof Promise ? result.then(asResult) : asResult(result);
      } catch (error) {
        throw error instanceof EngineError ? Object.assign(error, { token: name }) : error;
      }
    };
    const { arity, parameters } = signature;
    return new Native(call, {
      least: arity,
      most: parameters.length,
      lacksOne: arity > 0 && parameters[0]?.takesContext,
    });
  }
}

/** Of a number that a built-in gives, only a Long keeps its class. */
export function asResult(value: unknown): unknown {
  const isLong =
    value instanceof ExactNumber && typeof value.value === 'bigint' && BigInt.asIntN(64, value.value) === value.value;
  return value instanceof ExactNumber && !isLong ? Number(value) : bounded(value);
}

export function stateOf({ environment }: Focus): RunState {
  return environment.base.lookup(STATE) as RunState;
}

/** Says that Kestra's result may differ from ours. */
export function caveat(focus: Focus, text: string): void {
  stateOf(focus).caveats.add(text);
}

export function arityOf(callable: Callable): number {
  if (!isFunction(callable) || (callable instanceof Native && callable.pattern)) throw new EngineError('T1006');
  return callable instanceof Native ? callable.counts.least : (callable.arity ?? callable.arguments?.length ?? 0);
}

/** The result may be a promise. */
export function invoke({ environment }: Focus, callable: Callable, args: unknown[]): unknown {
  // eslint-disable-next-line prefer-spread -- A lambda is an object with a method of this name.
  if (!(callable instanceof Native)) return callable.apply(null, args);
  return callable.implementation.apply({ environment, input: undefined }, args);
}

/** As `$map` calls a function: a built-in gets nothing for an argument that it would take from the context. */
export function callBack(focus: Focus, callable: Callable, args: unknown[]): unknown {
  if (!(callable instanceof Native)) return invoke(focus, callable, args);
  try {
    return invoke(focus, callable, callable.counts.lacksOne ? [...args, undefined] : args);
  } catch (error) {
    if (error instanceof EngineError && error.message === 'T0410')
      caveat(
        focus,
        'Kestra does not check the arguments of a built-in that is used as a callback, so it may not fail.',
      );
    throw error;
  }
}

export function revealed(value: unknown): unknown {
  return isWrapped(value) ? (value as (token: symbol) => unknown)(REVEAL) : value;
}

function isWrapped(value: unknown): boolean {
  return typeof value === 'function' && (value as Foreign).arity === WRAPPED;
}
