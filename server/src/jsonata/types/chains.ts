/** How the engine arranges steps, filters, sorts and groups into one chain. */
import type { Node, NodeOf } from '../ast';

/** A step with what is attached to it. A sort is a step of its own. */
export interface Step {
  readonly base: Node;
  readonly attached: NodeOf<'filter' | 'focus' | 'position'>[];
}

export interface Chain {
  readonly steps: Step[];
  /** Whether the engine makes a path of it. If not, its one step is evaluated once, on the whole context. */
  isPath: boolean;
  isKept: boolean;
  group: NodeOf<'group'> | undefined;
}

export function chainOf(node: Node): Chain {
  if (node.kind === 'path') {
    const links = node.steps.map((step, index): Chain => {
      const link = chainOf(step);
      // A grouped path before a dot is one step.
      return link.group || (index === 0 && step.kind === 'group')
        ? { ...link, steps: [{ base: step, attached: [] }], isKept: false }
        : link;
    });
    return {
      steps: links.flatMap(({ steps }) => steps),
      isPath: true,
      isKept: links.some(({ isKept }) => isKept),
      group: undefined,
    };
  }
  if (!('subject' in node))
    return { steps: [{ base: node, attached: [] }], isPath: node.kind === 'name', isKept: false, group: undefined };
  const chain = chainOf(node.subject);
  if (node.kind === 'keep-array') chain.isKept = true;
  else if (node.kind === 'group') chain.group = node;
  else if (node.kind === 'sort') chain.steps.push({ base: node, attached: [] });
  else chain.steps.at(-1)?.attached.push(node);
  chain.isPath ||= node.kind === 'sort' || node.kind === 'position';
  return chain;
}

/** The engine evaluates such a block once, and takes its result for a list whatever it is. */
export function startsWithArray({ expressions }: NodeOf<'block'>): boolean {
  return expressions.some((part) =>
    part.kind === 'block'
      ? startsWithArray(part)
      : part.kind !== 'array' && chainOf(part).isPath && chainOf(part).steps[0]?.base.kind === 'array',
  );
}
