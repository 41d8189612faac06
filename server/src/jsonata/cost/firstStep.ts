/** Rewrites of a path whose first step runs once for each item of a list that is its context. */
import { insert, replace, span, type Edit } from '../../text/span';
import { ancestorsOf, type Node, type Tree } from '../ast';
import type { Scopes } from '../scopes';
import { readsContext } from './contextUse';

/** Makes the step run once. The path then gives its result once, where it gave it once for each item. */
export function evaluateOnce(step: Node, tree: Tree, scopes: Scopes): Edit[] | undefined {
  if (!tree.isSound || readsContext(step, tree, scopes)) return undefined;
  const [inner, another] = step.kind === 'block' && step.parent?.kind === 'path' ? step.expressions : [];
  const [head, ...rest] = inner?.kind === 'path' ? inner.steps : [inner];
  const isPlain = !another && head?.kind === 'variable' && rest.every((part) => part?.kind === 'name');
  if (!inner || !isPlain) return [insert(step.start, '[0].')];
  return [replace(span(step.start, step.start + 1), ''), replace(span(step.end - 1, step.end), '')];
}

/** The parameter that holds the item, in the function that a loop calls. A bare name was probably meant to be its field. */
export function itemParameterOf(name: Node, loop: Node, scopes: Scopes): string | undefined {
  const lambda = ancestorsOf(name).find((above) => above.kind === 'lambda');
  if (name.kind !== 'name' || loop.kind !== 'call' || lambda?.kind !== 'lambda' || lambda.parent !== loop)
    return undefined;
  const index = { map: 0, filter: 0, single: 0, reduce: 1 }[scopes.builtinOf(loop.callee)?.name ?? ''];
  const parameter = index === undefined ? undefined : lambda.parameters[index];
  return parameter?.kind === 'variable' ? `$${parameter.name}` : undefined;
}
