/** What a test tells about the values that it reads. Which payloads pass it is known from its type already. */
import { without } from '../../shape/combine';
import { differentFrom, equalTo, ofKind, refined, type Constant } from '../../shape/compare';
import { KINDS, type Shape } from '../../shape/shape';
import { argumentsOf, stepsOf, type Node } from '../ast';
import type { Scopes } from '../scopes';
import { boundValue, type Place } from './place';
import { truthyPart } from './truth';

type Refine = (value: Shape) => Shape;

const exists: Refine = (value) => without(value, 'absent');

/** The place, given that a test is true or false there. */
export function narrow(test: Node, holds: boolean, place: Place, scopes: Scopes): Place {
  const learn = (node: Node | undefined, refine: Refine, at = place): Place =>
    node ? learnAbout(node, refine, at) : at;
  const call = builtinCall(test, scopes);
  if (test.kind === 'block' && test.expressions.length === 1 && test.expressions[0])
    return narrow(test.expressions[0], holds, place, scopes);
  if (call?.name === 'exists') return learn(call.argument, holds ? exists : (value) => ofKind(value, 'absent'));
  // `$not` of nothing is nothing, so where it is not true its argument is true or absent.
  if (call?.name === 'not')
    return holds || isAlwaysBoolean(call.argument, scopes) ? narrow(call.argument, !holds, place, scopes) : place;
  if (call?.name === 'boolean') return narrow(call.argument, holds, place, scopes);
  if (test.kind !== 'binary') return holds ? learn(test, truthyPart) : place;

  const { operator, left, right } = test;
  if (operator === 'and' || operator === 'or') {
    return holds === (operator === 'and') ? narrow(right, holds, narrow(left, holds, place, scopes), scopes) : place;
  }
  if (!['=', '!=', '<', '<=', '>', '>=', 'in'].includes(operator)) return place;
  const [subject, constant] = constantIn(right) ? [left, constantIn(right)] : [right, constantIn(left)];
  if (!constant || (operator !== '=' && operator !== '!='))
    return holds ? learn(right, exists, learn(left, exists)) : place;

  // Both operators are false for a value that is absent.
  const isEqual = holds === (operator === '=');
  if (isEqual && !holds) return place;
  const typeTest = builtinCall(subject, scopes);
  const kind =
    typeTest?.name === 'type' ? KINDS.find((name) => name === constant.value && name !== 'absent') : undefined;
  const refine: Refine = (value) => {
    const there = holds ? exists(value) : value;
    if (kind) return isEqual ? ofKind(there, kind) : without(there, kind);
    return isEqual ? equalTo(there, constant.value) : differentFrom(there, constant.value);
  };
  return learn(kind ? typeTest?.argument : subject, refine);
}

function learnAbout(node: Node, refine: Refine, place: Place): Place {
  const [first, ...others] = stepsOf(node);
  const steps = first?.kind === 'variable' ? others : [first, ...others];
  const keys = steps.flatMap((step) => (step?.kind === 'name' ? [step.name] : []));
  if (keys.length < steps.length) return place;
  if (first?.kind !== 'variable' || first.name === '') {
    return { ...place, context: { ...place.context, value: refined(place.context.value, keys, refine) } };
  }
  const bound = boundValue(place.frame, first.name);
  if (!bound) return place;
  return {
    ...place,
    narrowed: new Map(place.narrowed).set(bound, refined(place.narrowed.get(bound) ?? bound, keys, refine)),
  };
}

/** A call of a built-in with one argument. */
function builtinCall(node: Node, scopes: Scopes): { name: string; argument: Node } | undefined {
  const call = node.kind === 'binary' && node.operator === '~>' ? node.right : node;
  const name = call.kind === 'call' ? scopes.builtinOf(call.callee)?.name : undefined;
  const [argument, another] = call.kind === 'call' ? argumentsOf(call) : [];
  return name && argument && !another ? { name, argument } : undefined;
}

function isAlwaysBoolean(node: Node, scopes: Scopes): boolean {
  return (
    builtinCall(node, scopes)?.name === 'exists' ||
    (node.kind === 'binary' && ['=', '!=', 'and', 'or', 'in'].includes(node.operator))
  );
}

function constantIn(node: Node): { value: Constant } | undefined {
  return node.kind === 'string' || node.kind === 'literal' ? node : undefined;
}
