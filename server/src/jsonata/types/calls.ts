import { changed, nullAsNothing, union, within, without } from '../../shape/combine';
import { absentIn, listIn, literalIn, numberIn, objectIn, stringIn, unknownIn } from '../../shape/make';
import { NEVER, shape, type Shape } from '../../shape/shape';
import type { Worlds } from '../../shape/worlds';
import { argumentsOf, isPartial, type Node, type NodeOf } from '../ast';
import type { Builtin } from '../builtins';
import { applyBuiltin, takesContext } from './builtinTypes';
import type { Inference } from './infer';
import { bindIn, contextAt, inNewFrame, type Place } from './place';
import { arrayOf, single } from './sequences';
import { applyTransform } from './transforms';

export type Callable =
  | { readonly kind: 'lambda'; readonly node: NodeOf<'lambda'>; readonly place: Place }
  | { readonly kind: 'transform'; readonly node: NodeOf<'transform'>; readonly place: Place }
  | { readonly kind: 'builtin'; readonly builtin: Builtin }
  | { readonly kind: 'partial'; readonly target: Shape; readonly given: readonly (Shape | undefined)[] }
  | { readonly kind: 'chain'; readonly first: Shape; readonly second: Shape }
  | { readonly kind: 'regex' };

/** One call. A built-in that calls back does so with no context. */
export interface Invocation {
  readonly args: readonly Shape[];
  readonly live: Worlds;
  readonly context?: Shape;
  readonly isCallback: boolean;
}

export function functionIn(worlds: Worlds, callable: Callable): Shape {
  return shape({ function: { worlds, callables: [callable] } });
}

export function callablesOf(value: Shape | undefined): readonly Callable[] {
  return (value?.function?.callables ?? []) as readonly Callable[];
}

export function inferCall(call: NodeOf<'call'>, place: Place, inference: Inference): Shape {
  const target = inference.infer(call.callee, place);
  const given = argumentsOf(call).map((argument) =>
    argument.kind === 'placeholder' ? undefined : inference.infer(argument, place),
  );
  if (isPartial(call)) return functionIn(place.live, { kind: 'partial', target, given });
  const args = given.map((argument) => argument ?? NEVER);
  const live = args.reduce((worlds, argument) => worlds & argument.worlds, place.live);
  const isTail = isInTailPosition(call);
  // A final call runs in the context of whoever called the function.
  const context = isTail ? unknownIn(live) : contextAt(place);
  return apply(target, { args, live, context, isCallback: isTail && place.isCallback === true }, inference);
}

/** `value ~> function`, where the right side is not a call. Between two functions it makes one of both. */
export function inferChaining(value: Shape, target: Shape, inference: Inference): Shape {
  const composed = functionIn(value.function?.worlds ?? 0n, { kind: 'chain', first: value, second: target });
  const argument = without(value, 'function');
  return union(
    composed,
    unknownIn(value.unknown),
    apply(target, { args: [argument], live: argument.worlds, isCallback: false }, inference),
  );
}

export function apply(target: Shape, invocation: Invocation, inference: Inference): Shape {
  const { live } = invocation;
  const results = callablesOf(target).map((callable) => applyOne(callable, invocation, inference));
  // To call what is no function fails, and has a diagnostic of its own.
  return within(union(...results, unknownIn(live & without(target, 'function').worlds)), live);
}

function applyOne(callable: Callable, invocation: Invocation, inference: Inference): Shape {
  const { args, live } = invocation;
  const again = (target: Shape, passed: readonly Shape[]): Shape =>
    apply(target, { args: passed, live, isCallback: true }, inference);
  switch (callable.kind) {
    case 'lambda':
      return applyLambda(callable, invocation, inference);
    case 'transform':
      return applyTransform(
        callable.node,
        nullAsNothing(args[0] ?? absentIn(live)),
        { ...callable.place, live },
        inference,
      );
    case 'chain':
      return again(callable.second, [again(callable.first, args.slice(0, 1))]);
    case 'partial': {
      const rest = [...args];
      const result = again(
        callable.target,
        callable.given.map((argument) => (argument ? within(argument, live) : (rest.shift() ?? absentIn(live)))),
      );
      // A built-in is then called unchecked, so a bare value is not made a list first.
      return callablesOf(callable.target).some(
        (one) => one.kind === 'builtin' && one.builtin.returns !== 'string' && one.builtin.returns !== 'number',
      )
        ? unknownIn(live)
        : result;
    }
    case 'regex': {
      const match = {
        match: stringIn(live),
        start: numberIn(live),
        end: numberIn(live),
        groups: listIn(live, union(stringIn(live), absentIn(live), literalIn(live, null))),
        next: unknownIn(live),
      };
      return union(objectIn(live, match), absentIn(live));
    }
    case 'builtin': {
      const { builtin } = callable;
      const complete = takesContext(builtin, args) ? [invocation.context ?? unknownIn(live), ...args] : args;
      const result = applyBuiltin(
        builtin,
        complete,
        live,
        (target, passed, worlds) =>
          apply(target, { args: passed.map((one) => within(one, worlds)), live: worlds, isCallback: true }, inference),
        inference,
      );
      return invocation.isCallback ? uncollapsed(result, builtin) : result;
    }
  }
}

/** A function is typed where it is called, with the arguments of that call. A second round of a recursion has wider ones. */
function applyLambda(
  { node, place }: Extract<Callable, { kind: 'lambda' }>,
  { args, live, isCallback }: Invocation,
  inference: Inference,
): Shape {
  const { running } = inference;
  const rounds = running.filter((lambda) => lambda === node).length;
  if (rounds > 1 || running.length > 24) return unknownIn(live);
  const inner = { ...inNewFrame(place), live, isCallback };
  for (const [index, parameter] of node.parameters.entries()) {
    const given = args[index] ?? absentIn(live);
    // A signature can make a list of a bare value, or fill in the context.
    const value = /[a-]/.test(node.signature ?? '') ? unknownIn(live) : rounds > 0 ? widened(given) : given;
    if (parameter.kind === 'variable')
      inference.note(parameter, inner, bindIn(inner, parameter.name, changed(value, { collapsed: undefined })));
  }
  running.push(node);
  const result = inference.infer(node.body, inner);
  running.pop();
  return result;
}

function widened(value: Shape): Shape {
  return union(value, stringIn(value.string?.worlds ?? 0n), numberIn(value.number?.worlds ?? 0n));
}

/** What a built-in returns is collapsed by the expression around the call. A callback's result has none around it. */
function uncollapsed(result: Shape, { name }: Builtin): Shape {
  if (!['map', 'filter', 'each', 'keys', 'spread', 'lookup', 'match', 'distinct'].includes(name)) return result;
  return union(result, arrayOf({ ...single(without(result, 'absent')), none: result.absent }));
}

function isInTailPosition(node: Node): boolean {
  const { parent } = node;
  if (parent?.kind === 'block') return parent.expressions.at(-1) === node && isInTailPosition(parent);
  if (parent?.kind === 'condition') return parent.test !== node && isInTailPosition(parent);
  if (parent?.kind === 'binary')
    return (parent.operator === '??' || parent.operator === '?:') && isInTailPosition(parent);
  return parent?.kind === 'lambda';
}
