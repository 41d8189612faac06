import { argumentsOf, isPartial, type Node, type NodeOf } from '../ast';
import type { Scopes } from '../scopes';

export type Callable<Fact, Context> =
  | { readonly lambda: NodeOf<'lambda'>; readonly context: Context }
  | { readonly builtin: string }
  | { readonly target: Fact; readonly given: readonly (Fact | undefined)[] };

export interface Place<Context, Loop> {
  readonly context: Context;
  /** The loops around the place, outermost first. */
  readonly loops: readonly Loop[];
}

/** Functions that call each other in many ways stop being followed after this many calls. */
const MAX_CALLS = 2000;
const MAX_CALL_DEPTH = 20;

/**
 * Follows an expression as the engine would, with facts in place of data. This part follows calls: a function's body
 * has the context of the place where it is written, and the loops of the place where it is called.
 */
export abstract class Follower<
  Fact extends { readonly callables?: readonly Callable<Fact, Context>[] },
  Context,
  Loop,
> {
  /** Of each binding. */
  protected readonly facts = new Map<Node, Fact>();
  protected abstract readonly unknown: Fact;
  protected abstract readonly constant: Fact;
  /** How often a function is followed into itself. */
  protected readonly reentries: number = 0;
  private readonly running: Node[] = [];
  private calls = 0;

  constructor(protected readonly scopes: Scopes) {}

  abstract visit(node: Node, place: Place<Context, Loop>): Fact;

  protected abstract either(facts: readonly Fact[]): Fact;

  protected abstract valueOf(context: Context): Fact;

  protected abstract applyBuiltin(name: string, args: readonly Fact[], site: Node, loops: readonly Loop[]): Fact;

  protected functionOf(callable: Callable<Fact, Context>): Fact {
    return { ...this.constant, callables: [callable] };
  }

  protected named(variable: Node): Fact {
    const builtin = this.scopes.builtinOf(variable);
    if (builtin) return this.functionOf({ builtin: builtin.name });
    return this.either(this.scopes.bindingsOf(variable).map((binding) => this.facts.get(binding) ?? this.unknown));
  }

  protected bind({ variable, value }: NodeOf<'bind'>, place: Place<Context, Loop>): Fact {
    const fact = this.visit(value, place);
    this.facts.set(variable, fact);
    return fact;
  }

  protected chain({ left, right }: NodeOf<'binary'>, place: Place<Context, Loop>): Fact {
    let call = right;
    while ('subject' in call) call = call.subject;
    if (call.kind === 'call' && argumentsOf(call)[0] === left) return this.visit(right, place);
    const [input, target] = [this.visit(left, place), this.visit(right, place)];
    // Between two functions, `~>` makes one that calls both.
    return input.callables ? this.either([input, target]) : this.apply(target, [input], right, place.loops);
  }

  protected call(node: NodeOf<'call'>, place: Place<Context, Loop>): Fact {
    const target = this.visit(node.callee, place);
    const given = argumentsOf(node).map((argument) =>
      argument.kind === 'placeholder' ? undefined : this.visit(argument, place),
    );
    if (isPartial(node)) return this.functionOf({ target, given });
    if (this.scopes.takesContext(node)) given.unshift(this.valueOf(place.context));
    const args = given.map((fact) => fact ?? this.unknown);
    return this.apply(target, args, node, place.loops);
  }

  protected apply(target: Fact, args: readonly Fact[], site: Node, loops: readonly Loop[]): Fact {
    if (++this.calls > MAX_CALLS) return this.unknown;
    const results = target.callables?.map((callable) => {
      if ('builtin' in callable) return this.applyBuiltin(callable.builtin, args, site, loops);
      if ('target' in callable) {
        const rest = [...args];
        const all = callable.given.map((fact) => fact ?? rest.shift() ?? this.constant);
        return this.apply(callable.target, all, site, loops);
      }
      const { lambda, context } = callable;
      const entries = this.running.filter((other) => other === lambda).length;
      if (entries > this.reentries || this.running.length > MAX_CALL_DEPTH) return this.unknown;
      const outer = lambda.parameters.map((parameter) => [parameter, this.facts.get(parameter)] as const);
      lambda.parameters.forEach((parameter, index) => this.facts.set(parameter, args[index] ?? this.constant));
      this.running.push(lambda);
      const fact = this.visit(lambda.body, { context, loops });
      this.running.pop();
      if (entries > 0) for (const [parameter, was] of outer) this.facts.set(parameter, was ?? this.unknown);
      return fact;
    });
    return this.either(results ?? []);
  }
}
