/** What the way a step is written says about the lists around it. */
import { childrenOf, headOf, type Node } from '../ast';
import { AGGREGATES } from '../builtins';
import type { Scopes } from '../scopes';
import { likelihoodOf } from './extent';

/** Whether a step shows that a list comes before it: it names its item, or gives a list of one field. */
export function showsList(step: Node, scopes: Scopes): boolean {
  const [first] = step.kind === 'block' ? step.expressions : [];
  if (first?.kind === 'bind') return first.value.kind === 'variable' && first.value.name === '';
  const { parent: path } = step;
  if (step.kind !== 'name' || likelihoodOf(step.name) === 'yes' || path?.end !== step.end) return false;
  const before = path.kind === 'path' ? path.steps.at(-2) : undefined;
  if (before?.kind === 'name' && likelihoodOf(before.name) === 'no') return false;
  const { parent: user } = path;
  if (user?.kind === 'binary' && user.operator === 'in') return user.right === path;
  const call = user?.kind === 'binary' && user.operator === '~>' ? headOf(user.right) : user;
  const name = call && scopes.builtinOf(call.kind === 'call' ? call.callee : call)?.name;
  return name !== undefined && (AGGREGATES.has(name) || name === 'distinct');
}

/** Whether a filter keeps a few items of any list: it spells out their positions, or asks for one id. */
export function picksFew(predicate: Node): boolean {
  if (predicate.kind === 'array')
    return predicate.items.every((item) => (item.kind === 'binary' ? childrenOf(item) : [item]).every(isPosition));
  if (predicate.kind !== 'binary' || predicate.operator !== '=') return false;
  const sides = [predicate.left, predicate.right];
  const names = sides.filter((side) => side.kind === 'name');
  return names.length === 1 && names.every(({ name }) => /^(?:_?id|uuid)$/i.test(name));
}

export function isPosition(predicate: Node): boolean {
  return predicate.kind === 'negation'
    ? isPosition(predicate.operand)
    : predicate.kind === 'literal' && typeof predicate.value === 'number';
}

/** A filter or a group alone does not make a path of what it follows. */
export function startsPath(node: Node): boolean {
  const { parent } = node;
  if (parent?.kind === 'path' || parent?.kind === 'sort' || parent?.kind === 'position') return true;
  return parent !== undefined && 'subject' in parent && parent.subject === node && startsPath(parent);
}
