/** A shortcut in the engine's tree that holds only while the input is one object, as each record of a batch is. */
import type { EngineNode } from './engineTree';

/**
 * A path of one name takes three rounds of the engine, since its context could be a list. Where that is the input, the
 * name alone gives the same in one.
 */
export function assumeObjectInput(root: EngineNode): void {
  const inRootContext = [root];
  for (const node of inRootContext) {
    const [step, another] = node.steps ?? [];
    // The engine takes any item of a list constructor with the value `[` for a constructor itself.
    if (step?.type === 'name' && step.value !== '[' && !another && isPlain(node) && isPlain(step))
      Object.assign(node, { type: 'name', value: step.value, steps: undefined });
    else inRootContext.push(...partsInSameContext(node).filter((part) => part !== undefined));
  }
}

/** Without filters, groups, `[]` or bindings. */
function isPlain(node: EngineNode): boolean {
  return Object.keys(node).every((key) => ['type', 'value', 'position', 'steps'].includes(key));
}

function partsInSameContext(node: EngineNode): (EngineNode | undefined)[] {
  switch (node.type) {
    case 'function':
      return node.arguments ?? [];
    case 'condition':
      return [node.condition, node.then, node.else];
    case 'bind':
      return [node.rhs];
    case 'binary':
    case 'apply':
      return [node.lhs as EngineNode, node.rhs];
    case 'block':
    case 'unary':
      return Array.isArray(node.lhs) ? node.lhs.flat() : (node.expressions ?? []);
    default:
      return [];
  }
}
