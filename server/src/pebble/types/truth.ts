import { changed, itemOf, without } from '../../shape/combine';
import { differentFrom, equalTo, ofKind, refined, type Constant, type Outcome } from '../../shape/compare';
import { worldsOfKinds, type Shape } from '../../shape/shape';
import { NOWHERE } from '../../shape/worlds';
import { isNumeric, toNumber } from '../../data/value';
import { pathOf, type Expression } from '../ast';
import { isTruthyText } from '../operators';

/** Truth inside Pebble. Where it would fail, both ways stay open, so that one mistake does not hide the next. */
export function truthOf(value: Shape): Outcome {
  const open = value.unknown | worldsOfKinds(value, ['absent', 'array', 'object']);
  const yes = differentFrom(differentFrom(without(value, 'null'), ''), 0);
  return {
    yes: open | changed(yes, { false: NOWHERE }).worlds,
    no: open | value.null | value.false | equalTo(value, '').worlds | equalTo(value, 0).worlds,
  };
}

/** Truth of a value that is printed as a whole condition. */
export function truthOfPrinted(value: Shape): Outcome {
  const { string, number } = value;
  let yes =
    value.unknown |
    value.absent |
    value.true |
    worldsOfKinds(value, ['array', 'object']) |
    (string?.other ?? NOWHERE) |
    (number?.other ?? NOWHERE);
  let no = value.unknown | value.absent | value.false | value.null | (string?.other ?? NOWHERE);
  for (const [literal, worlds] of [...(string?.literals ?? []), ...(number?.literals ?? [])]) {
    if (isTruthyText(String(literal))) yes |= worlds;
    else no |= worlds;
  }
  return { yes, no };
}

export function emptinessOf(value: Shape): Outcome {
  const { array, object } = value;
  const open = value.unknown | value.absent | (object && object.keys().length === 0 ? object.worlds : NOWHERE);
  const filled = differentFrom(without(value, 'null', 'array'), '').worlds | (array ? itemOf(array).worlds : NOWHERE);
  return { yes: open | value.null | (array?.none ?? NOWHERE) | equalTo(value, '').worlds, no: open | filled };
}

/** The variables, given that a test is true or false. */
export function narrow(test: Expression, holds: boolean, variables: Shape): Shape {
  const learn = (subject: Expression, refine: (value: Shape) => Shape): Shape => {
    const path = pathOf(subject);
    return path ? refined(variables, path, refine) : variables;
  };
  const isThere = (value: Shape): Shape => without(value, 'absent', 'null');
  switch (test.kind) {
    case 'group':
      return narrow(test.inner, holds, variables);
    case 'unary':
      return test.operator === 'not' ? narrow(test.operand, !holds, variables) : variables;
    case 'test': {
      const passes = holds !== test.negated;
      const { text: name } = test.name;
      if (name === 'defined' ? passes : (name === 'null' || name === 'empty') && !passes)
        return learn(withoutFallback(test.input), isThere);
      if (name === 'iterable' || name === 'map') {
        const kind = name === 'map' ? 'object' : 'array';
        return learn(test.input, (value) => (passes ? ofKind(value, kind) : without(value, kind)));
      }
      return variables;
    }
    case 'binary': {
      const { operator, left, right } = test;
      if (operator === 'and' || operator === 'or')
        return holds === (operator === 'and') ? narrow(right, holds, narrow(left, holds, variables)) : variables;
      const constant = constantIn(right);
      if (operator === 'contains' && holds && typeof constant?.value === 'string') {
        const path = pathOf(left);
        return path ? refined(variables, [...path, constant.value], (value) => without(value, 'absent')) : variables;
      }
      if (operator === '??') return holds && constant && !constant.value ? learn(left, isThere) : variables;
      if (!constant || !['==', 'equals', '!='].includes(operator)) return variables;
      const isEqual = holds === (operator !== '!=');
      if (constant.value === null && !isEqual) return learn(withoutFallback(left), isThere);
      return learn(left, (value) => (isEqual ? equalTo : differentFrom)(value, constant.value));
    }
    default:
      return holds ? learn(test, isThere) : variables;
  }
}

export function constantIn(expression: Expression): { value: Constant } | undefined {
  if (expression.kind !== 'literal') return undefined;
  const { value } = expression;
  return { value: isNumeric(value) ? toNumber(value) : (value as Constant) };
}

/** `(a ?? null) is not null` and `a | default('') is not empty` are tests of `a`. */
function withoutFallback(expression: Expression): Expression {
  if (expression.kind === 'group') return withoutFallback(expression.inner);
  const isEmptyLiteral = (fallback: Expression | undefined): boolean =>
    fallback?.kind === 'literal' && (fallback.value === null || fallback.value === '');
  if (expression.kind === 'binary' && expression.operator === '??' && isEmptyLiteral(expression.right))
    return expression.left;
  return expression.kind === 'filter' && expression.name.text === 'default' && isEmptyLiteral(expression.args[0]?.value)
    ? expression.input
    : expression;
}
