/** Kestra's built-ins, which take the place of the package's. */
import { isFunction, isNumber, sequence, type List } from '../engineValues';
import { COLLECTION_FUNCTIONS } from './collections';
import { DATE_FUNCTIONS } from './dates';
import { EngineError, given } from './failure';
import { asResult, Native, stateOf, type Builtins, type Focus } from './native';
import { NUMBER_FUNCTIONS } from './numbers';
import { isTrue } from './operators';
import { PATTERN_FUNCTIONS } from './patterns';
import { literal } from './rewrite';
import { TEXT_FUNCTIONS } from './text';

const CORE_FUNCTIONS: Builtins = {
  boolean: { signature: '<x-:b>', apply: isTrue },
  not: { signature: '<x-:b>', apply: (value: unknown) => !isTrue(value) },
  exists: { signature: '<x:b>', takesNothing: true, apply: (value: unknown) => value !== undefined },
  type: { signature: '<x:s>', apply: typeOf },
  error: {
    signature: '<s?:x>',
    takesNothing: true,
    apply: (message = '$error() function evaluated') => raise('D3137', message),
  },
  assert: {
    signature: '<bs?:x>',
    takesNothing: true,
    apply: (holds?: boolean, message = '$assert() statement failed') =>
      given(holds, 1) ? undefined : raise('D3141', message),
  },
  eval: { signature: '<sx?:x>', apply: evaluateText },
};

export const FUNCTIONS: ReadonlyMap<string, Native> = new Map(
  [CORE_FUNCTIONS, NUMBER_FUNCTIONS, TEXT_FUNCTIONS, PATTERN_FUNCTIONS, COLLECTION_FUNCTIONS, DATE_FUNCTIONS]
    .flatMap((table) => Object.entries(table))
    .map(([name, builtin]) => [name, Native.of(name, builtin)]),
);

function typeOf(value: unknown): string {
  if (value === null) return 'null';
  if (isNumber(value)) return 'number';
  if (value instanceof Native && value.pattern) return 'object';
  return Array.isArray(value) ? 'array' : isFunction(value) ? 'function' : typeof value;
}

function raise(code: string, message: string): never {
  throw Object.assign(new EngineError(code), { message });
}

/** Hands the tree back as a tail call, whose arguments the package evaluates in the caller's scope. */
function evaluateText(this: Focus, source: string, context: unknown): unknown {
  const isList = Array.isArray(context) && !(context as List).sequence;
  const input = isList ? Object.assign(sequence([context]), { outerWrapper: true }) : context;
  return {
    _jsonata_lambda: true,
    thunk: true,
    environment: this.environment,
    input: context === undefined ? this.input : input,
    body: { procedure: literal(asResult), arguments: [stateOf(this).compile(source)] },
  };
}
