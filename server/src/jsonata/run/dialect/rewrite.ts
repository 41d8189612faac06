/** Changes the package's tree so that it evaluates as Kestra's engine does. One table says how for each kind of node. */
import { JavaPattern } from '../../../data/javaPattern';
import type { Node } from '../../ast';
import { engineNodes, pairsOf, stagesOf, type EngineNode } from '../engineTree';
import { encodeKey, ExactNumber, isNumber, type List } from '../engineValues';
import { descendantsOf, membersOf } from './collections';
import { EngineError } from './failure';
import { partial, pipe, transformer } from './functions';
import { caveat, revealed, stateOf, type Focus } from './native';
import { isTrue, negate, OPERATORS } from './operators';
import { regexOf } from './patterns';
import { regexParts } from './refusals';
import { Signature } from './signature';

/** Our own syntax tree, for what the package's does not say. */
export interface Syntax {
  readonly source: string;
  nodeOf(node: EngineNode): Node | undefined;
  takesContext(call: EngineNode): boolean;
  /** Whether a constructor may get a whole list for context again and again, and has the same keys for each item. */
  regroups(node: EngineNode): boolean;
}

type Rewrite = (node: EngineNode, syntax: Syntax) => void;

const BOOLEAN_OPERATORS = new Set(['=', '!=', '<', '<=', '>', '>=', 'in', 'and', 'or']);

const REWRITES: Readonly<Record<string, Rewrite>> = {
  name: (node) => void (node.value = encodeKey(String(node.value))),
  wildcard: (node) =>
    call(
      node,
      withFocus(({ input }) => membersOf(input)),
    ),
  descendant: (node) =>
    call(
      node,
      withFocus(({ input }) => descendantsOf(input)),
    ),
  regex(node, syntax) {
    const [pattern, flags] = regexParts(syntax.source, syntax.nodeOf(node) as Node);
    Object.assign(node, literal(regexOf(JavaPattern.of(pattern, flags))));
  },
  binary(node) {
    const [left, right] = [node.lhs, node.rhs] as [EngineNode, EngineNode];
    const operator = OPERATORS[String(node.value)];
    if (operator) call(node, operator, [left, right]);
    else [node.lhs, node.rhs] = [asTest(left), asTest(right)];
  },
  unary(node, syntax) {
    if (node.expression) call(node, negate, [node.expression]);
    else if (node.value === '{' && syntax.regroups(node)) groupOnce(node);
  },
  condition: (node) => void (node.condition &&= asTest(node.condition)),
  lambda(node, syntax) {
    node.signature &&= new Signature(node.signature.definition);
    if (!node.thunk) node.body &&= withTailCalls(node.body, syntax);
  },
  sort(node) {
    for (const term of node.terms ?? []) term.expression = through(withFocus(sortKey), term.expression);
  },
  transform(node) {
    const { pattern, update, delete: keys } = node;
    call(node, transformer, [{ type: 'transform', pattern, update, delete: keys && through(encodeKeys, keys) }]);
    Object.assign(node, { pattern: undefined, update: undefined, delete: undefined });
  },
  apply(node) {
    const [left, right] = [node.lhs, node.rhs] as [EngineNode, EngineNode];
    if (right.type !== 'function' || right.procedure?.isHelper) call(node, withFocus(pipe), [left, right]);
  },
  partial(node) {
    const args = (node.arguments ?? []).map((argument) =>
      argument.type === 'operator' ? literal(undefined) : argument,
    );
    call(node, partial, [node.procedure as EngineNode, ...args]);
  },
  path(node) {
    const steps = node.steps ?? [];
    const [first] = steps;
    if (first?.consarray && (first.predicate ?? first.type === 'block'))
      steps[0] = { ...through(asList, first), consarray: true, tuple: first.tuple };
    if (!steps.some(({ tuple }) => tuple)) return;
    // With `@`, `#` or `%`, Java flattens even a list that the last step builds, and cannot group no items.
    for (const step of steps.slice(1)) if (step.type === 'unary') step.consarray = false;
    if (node.group && !node.tuple) call(node, withItems, [{ type: 'path', steps, tuple: true }]);
  },
};

export function rewrite(root: EngineNode, syntax: Syntax): void {
  // Children first, so that each node is rewritten once, and its parent sees what it has become.
  for (const node of engineNodes(root).reverse()) {
    for (const stage of stagesOf(node)) stage.expr &&= asFilter(stage.expr);
    for (const pair of pairsOf(node)) pair[0] = asKey(pair[0]);
    REWRITES[node.type]?.(node, syntax);
  }
}

/** A node that only gives a value. It has no place in the text, and Java does not count it for the depth. */
export function literal(value: unknown): EngineNode {
  return { type: 'value', value, isHelper: true };
}

/** Makes the node a call. Its filters, its group and its place in a path stay. */
function call(node: EngineNode, helper: unknown, args: EngineNode[] = []): void {
  const isBoolean = node.type === 'binary' && BOOLEAN_OPERATORS.has(String(node.value));
  const unused = { lhs: undefined, rhs: undefined, expression: undefined, steps: undefined, value: undefined };
  Object.assign(node, unused, { type: 'function', procedure: literal(helper), arguments: args, isBoolean });
}

function through(helper: unknown, node: EngineNode): EngineNode {
  return { type: 'function', procedure: literal(helper), arguments: [node], isHelper: true };
}

function withFocus(helper: (focus: Focus, ...args: never[]) => unknown): object {
  return {
    _jsonata_function: true,
    implementation(this: Focus, ...args: never[]): unknown {
      return helper(this, ...args);
    },
  };
}

function isBare(node: EngineNode): boolean {
  return !node.predicate && !node.group;
}

function isBoolean(node: EngineNode): boolean {
  return isBare(node) && (node.isBoolean === true || node.type === 'binary');
}

function asTest(node: EngineNode): EngineNode {
  return isBoolean(node) ? node : through(isTrue, node);
}

/** Java rounds an index towards zero. */
function asFilter(node: EngineNode): EngineNode {
  if (node.type === 'number') return Object.assign(node, { value: Math.trunc(Number(node.value)) + 0 });
  const selection = (value: unknown): unknown => {
    const indexes = Array.isArray(value) ? (value as unknown[]) : [value];
    return indexes.every(isNumber) ? indexes.map((index) => Math.trunc(Number(index))) : isTrue(value);
  };
  return isBoolean(node) ? node : through(selection, node);
}

function asKey(node: EngineNode): EngineNode {
  const key = (value: unknown): unknown => (typeof value === 'string' ? encodeKey(value) : value);
  return node.type === 'string' && isBare(node) ? Object.assign(node, { value: key(node.value) }) : through(key, node);
}

function encodeKeys(keys: unknown): unknown {
  return Array.isArray(keys) ? keys.map(encodeKeys) : typeof keys === 'string' ? encodeKey(keys) : keys;
}

function asList(value: unknown): unknown {
  if (value === undefined || Array.isArray(value)) return value;
  throw new EngineError('Kestra fails on a path that starts with one item picked from `[…]`. Put that in a variable');
}

/** Java also makes a tail call of one that has `[]` or `{…}` after it, or is in a block that has a filter. Those are lost. */
function withTailCalls(node: EngineNode, syntax: Syntax): EngineNode {
  const { type, thunk, body, procedure, expressions } = node;
  if (type === 'function' && !procedure?.isHelper && !node.predicate)
    return withTailCalls({ type: 'lambda', thunk: true, arguments: [], position: node.position, body: node }, syntax);
  if (thunk && body?.procedure && syntax.takesContext(body))
    body.procedure = through(withFocus(doubtContext), body.procedure);
  if (type === 'block' && expressions?.length) expressions.push(withTailCalls(expressions.pop() as EngineNode, syntax));
  if (type === 'condition')
    [node.then, node.else] = [node.then, node.else].map((arm) => arm && withTailCalls(arm, syntax));
  return node;
}

function doubtContext(focus: Focus, callee: unknown): unknown {
  caveat(
    focus,
    'A built-in at the end of a function takes the context for a missing argument. In Kestra that may be another one.',
  );
  return revealed(callee);
}

function withItems(tuples: List | undefined): unknown {
  if (tuples?.length) return tuples;
  throw new EngineError('Kestra cannot group an empty list that is bound with `@` or `#`');
}

/** To Java, `1.0` and `1`, or two long ids that are the same double, are neither equal nor in order. */
function sortKey(focus: Focus, value: unknown): unknown {
  if (!isNumber(value)) return value;
  const seen = (stateOf(focus).sortKeys ??= new Map());
  const [key, form] =
    value instanceof ExactNumber ? [Number(value), typeof value.value === 'bigint' && value.value] : [value, true];
  if ((seen.get(key) ?? form) !== form)
    caveat(focus, 'Kestra may order `1.0` and `1`, or long ids that are close to each other, differently in `^(…)`.');
  seen.set(key, form);
  return key;
}

/**
 * A constructor evaluates each key once for each item of its context, and collects the items under it, which is what
 * makes `$map` slow. If the keys are the same for all items, it gets them collected already, as a single item.
 */
function groupOnce(node: EngineNode): void {
  const collected = (focus: Focus): unknown => {
    const { input } = focus;
    if (!Array.isArray(input) || input.length < 2) return input;
    const known = (stateOf(focus).contexts ??= new WeakMap());
    if (!known.has(input)) {
      const items = input.filter((item) => item !== undefined) as unknown[];
      known.set(input, [items.length < 2 ? items[0] : items.flat()]);
    }
    return known.get(input);
  };
  const group = { lhs: pairsOf(node), position: node.position ?? 0 };
  call(node, withFocus(collected));
  node.group = group;
}
