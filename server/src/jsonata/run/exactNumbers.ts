/** Opens the boxes of `ExactNumber` wherever the engine computes with a number, and nowhere else. */
import jsonata from 'jsonata';
import { BUILTINS } from '../builtins';
import { engineNodes, pairsOf, stagesOf, type EngineNode, type EngineSignature } from './engineTree';
import { ExactNumber, isFunction, replaceBoxes, type EngineValues } from './engineValues';

interface EngineFunction {
  readonly signature: EngineSignature;
  readonly implementation: (...args: unknown[]) => unknown;
}

/** These hand their arguments on unchanged, so boxes stay in their results. */
const COPYING = new Set(
  'append reverse shuffle zip lookup spread merge map filter single reduce each sift keys count exists'.split(' '),
);
const UNBOX = 'unbox number';
const AS_TEXT = 'number as text';
/** Marks the digits of a long id while the engine prints them as a string. */
const DIGITS = '\uE002';

let originals: Promise<Record<string, EngineFunction>> | undefined;

/** Changes the tree, and gives the bindings to evaluate it with. */
export async function withExactNumbers(root: EngineNode, values: EngineValues): Promise<Record<string, unknown>> {
  const { unbox } = values;
  for (const node of engineNodes(root)) {
    unboxOperands(node);
    if (node.signature) node.signature = checkingUnboxed(node.signature, unbox, true);
  }

  const builtins = await (originals ??= loadBuiltins());
  const bindings: Record<string, unknown> = {};
  for (const [name, builtin] of Object.entries(builtins)) {
    bindings[name] = { ...builtin, signature: checkingUnboxed(builtin.signature, unbox, COPYING.has(name)) };
  }
  const { string, number, sort, distinct } = builtins as Record<
    'string' | 'number' | 'sort' | 'distinct',
    EngineFunction
  >;
  const print = (value: unknown, pretty?: unknown): unknown => {
    if (value instanceof ExactNumber)
      return typeof value.value === 'bigint' ? String(value) : string.implementation(value.valueOf());
    const text = string.implementation(withMarkedDigits(value), pretty);
    return typeof text === 'string' && typeof value === 'object' ? text.replace(/"\uE002(-?\d+)"/g, '$1') : text;
  };
  const copying = (builtin: EngineFunction, implementation: EngineFunction['implementation']): EngineFunction => ({
    ...builtin,
    signature: checkingUnboxed(builtin.signature, unbox, true),
    implementation: Object.defineProperty(implementation, 'length', { value: builtin.implementation.length }),
  });
  return {
    ...bindings,
    [UNBOX]: { _jsonata_function: true, implementation: unbox },
    [AS_TEXT]: { _jsonata_function: true, implementation: print },
    string: copying(string, print),
    number: copying(number, (value) =>
      value instanceof ExactNumber && typeof value.value === 'bigint' ? value : number.implementation(unbox(value)),
    ),
    sort: copying(sort, function (this: unknown, items, comparator) {
      const isNumbers = Array.isArray(items) && items.every((item) => typeof unbox(item) === 'number');
      const byValue = (a: number, b: number): boolean => a > b;
      return sort.implementation.call(this, items, comparator ?? (isNumbers ? byValue : undefined));
    }),
    distinct: copying(distinct, function (this: unknown, items) {
      if (!Array.isArray(items)) return items;
      // Two long ids can be one JavaScript number, so they are compared by their digits.
      const marked = withMarkedDigits(items) as unknown[];
      const kept = distinct.implementation.call(this, marked) as unknown[];
      return marked === items
        ? kept
        : Object.assign(
            kept,
            kept.map((item) => items[marked.indexOf(item)] as unknown),
          );
    }),
  };
}

async function loadBuiltins(): Promise<Record<string, EngineFunction>> {
  const members = [...BUILTINS.keys()].map((name) => `"${name}": $${name}`);
  return (await jsonata(`{${members.join(',')}}`).evaluate(null)) as Record<string, EngineFunction>;
}

function withMarkedDigits(value: unknown): unknown {
  if (value instanceof ExactNumber) return typeof value.value === 'bigint' ? DIGITS + String(value) : value.valueOf();
  return typeof value === 'object' && value !== null && !isFunction(value)
    ? replaceBoxes(value, withMarkedDigits)
    : value;
}

/** A signature that takes boxes for numbers. With `keepsBoxes`, the function gets the arguments as they came. */
function checkingUnboxed(
  signature: EngineSignature,
  unbox: (value: unknown) => unknown,
  keepsBoxes: boolean,
): EngineSignature {
  const { definition } = signature;
  const takesContext = definition.includes('-');
  return {
    definition,
    validate: (args, context) => {
      const plain = args.map(unbox);
      const plainContext = takesContext ? unbox(context) : undefined;
      const checked = signature.validate(plain, plainContext);
      if (!keepsBoxes) return checked;
      // The check may put the context first, and makes a list of a lone item.
      const given = takesContext && checked.length > args.length && checked[0] !== plain[0] ? [context, ...args] : args;
      return checked.map((argument, index) =>
        Array.isArray(argument) && !Array.isArray(given[index]) ? [given[index]] : given[index],
      );
    },
  };
}

function unboxOperands(node: EngineNode): void {
  const through = (operand: EngineNode, name = UNBOX): EngineNode =>
    ['number', 'string', 'value'].includes(operand.type) && !operand.predicate
      ? operand
      : { type: 'function', procedure: { type: 'variable', value: name }, arguments: [operand] };
  if (node.type === 'binary' && node.lhs && !Array.isArray(node.lhs) && node.rhs) {
    const name = node.value === '&' ? AS_TEXT : UNBOX;
    [node.lhs, node.rhs] = [through(node.lhs, name), through(node.rhs, name)];
  }
  if (node.expression) node.expression = through(node.expression);
  if (node.condition) node.condition = through(node.condition);
  for (const term of node.terms ?? []) term.expression = through(term.expression);
  for (const stage of stagesOf(node)) stage.expr &&= through(stage.expr);
  for (const pair of pairsOf(node)) pair[0] = through(pair[0]);
}
