import type { Value } from '../data/value';
import { argumentsOf, childrenOf, type Node, type NodeOf, type Tree } from './ast';
import { AGGREGATES, ITERATORS } from './builtins';
import type { Scopes } from './scopes';

const TAKE_LISTS = new Set('count map filter single reduce sort reverse distinct shuffle zip'.split(' '));
const TAKE_NUMBERS = new Set(
  'sum max min average abs floor ceil round power sqrt number formatNumber formatBase formatInteger fromMillis'.split(
    ' ',
  ),
);
const KEEP_ITEMS = new Set('filter single sort reverse distinct shuffle append'.split(' '));

/** A place in a payload that something reads, and what its use says about it. */
export class Slot {
  private readonly fields = new Map<string, Slot>();
  isList = false;
  sample: Value | undefined;

  constructor(
    private readonly name = 'value',
    readonly parent?: Slot,
  ) {}

  field(name: string): Slot {
    const slot = this.fields.get(name) ?? new Slot(name, this);
    this.fields.set(name, slot);
    return slot;
  }

  /** A payload with a made-up value at every place. Lists have two items, since JSONata treats one differently. */
  toValue(): Value {
    const one =
      this.fields.size > 0
        ? new Map([...this.fields].map(([key, slot]) => [key, slot.toValue()]))
        : (this.sample ?? (this.parent ? this.name : new Map()));
    return this.isList ? [one, one] : one;
  }
}

/** Adds to `input` every path that an expression reads. */
export function noteReads(tree: Tree, scopes: Scopes, input: Slot): void {
  const bound = new Map<Node, Slot | undefined>();
  const running = new Set<Node>();
  let calls = 0;

  const apply = (
    target: Node | undefined,
    args: readonly (Slot | undefined)[],
    context: Slot | undefined,
  ): Slot | undefined => {
    const lambda = target && (scopes.valueOf(target) ?? target);
    if (lambda?.kind !== 'lambda' || running.has(lambda) || ++calls > 1000) return undefined;
    lambda.parameters.forEach((parameter, index) => bound.set(parameter, args[index]));
    running.add(lambda);
    const result = visit(lambda.body, context);
    running.delete(lambda);
    return result;
  };

  const call = (node: NodeOf<'call'>, context: Slot | undefined): Slot | undefined => {
    const args = argumentsOf(node);
    const slots = args.map((argument) => visit(argument, context));
    const [first] = slots;
    const name = scopes.builtinOf(node.callee)?.name;
    if (name === undefined) return apply(node.callee, slots, context);
    if (TAKE_NUMBERS.has(name)) suggest(first, 1);
    if (name === 'toMillis') suggest(first, '2025-01-31T12:00:00Z');
    if (TAKE_LISTS.has(name)) repeat(first);
    // In `$sum(items.price)` the list is `items`.
    if (AGGREGATES.has(name) && args[0]?.kind !== 'path') repeat(first);
    else if (AGGREGATES.has(name) && first && !first.parent?.isList)
      repeat(first.parent?.parent ? first.parent : first);
    if (ITERATORS.has(name))
      apply(args[1], name === 'reduce' ? [undefined, first] : name === 'sort' ? [first, first] : [first], context);
    return KEEP_ITEMS.has(name) ? first : undefined;
  };

  const visit = (node: Node, context: Slot | undefined): Slot | undefined => {
    switch (node.kind) {
      case 'name':
        return context?.field(node.name);
      case 'parent':
        return context?.parent;
      case 'variable':
        return node.name === ''
          ? context
          : node.name === '$'
            ? input
            : bound.get(scopes.bindingsOf(node).at(-1) ?? node);
      case 'path':
        return node.steps.reduce((slot, step, index) => {
          if (index > 0 && (step.kind === 'object' || step.kind === 'block' || step.kind === 'array')) repeat(slot);
          return visit(step, slot);
        }, context);
      case 'call':
        return call(node, context);
      case 'lambda':
      case 'transform':
        return undefined;
      case 'bind':
        return bound.set(node.variable, visit(node.value, context)).get(node.variable);
      case 'binary': {
        const [left, right] = [visit(node.left, context), visit(node.right, context)];
        if (node.operator === '~>') return node.right.kind === 'call' ? right : apply(node.right, [left], context);
        for (const [slot, other] of [
          [left, node.right],
          [right, node.left],
        ] as const) {
          if (other.kind === 'string' || other.kind === 'literal')
            suggest(
              slot,
              node.operator === '=' && typeof other.value !== 'number'
                ? other.value
                : typeof other.value === 'number'
                  ? 1
                  : undefined,
            );
          if ('+-*/%'.includes(node.operator)) suggest(slot, 1);
        }
        return node.operator === '??' || node.operator === '?:' ? left : undefined;
      }
      default: {
        if (!('subject' in node)) {
          const last = childrenOf(node)
            .map((child) => visit(child, context))
            .at(-1);
          return node.kind === 'block' || node.kind === 'array' ? last : undefined;
        }
        const slot = visit(node.subject, context);
        repeat(slot);
        if (node.kind === 'focus') bound.set(node.variable, slot);
        for (const part of childrenOf(node).slice(1)) visit(part, slot);
        return node.kind === 'focus' ? context : node.kind === 'group' ? undefined : slot;
      }
    }
  };
  visit(tree.root, input);
}

function repeat(slot: Slot | undefined): void {
  if (slot) slot.isList = true;
}

function suggest(slot: Slot | undefined, sample: Value | undefined): void {
  if (slot && sample !== null) slot.sample ??= sample;
}
