import { bounded } from '../data/size';
import { isNumeric, type Value, type ValueMap } from '../data/value';
import type { Expression, ExpressionOf, Statement } from './ast';
import { collectionKind } from './collections';
import { computed } from './computed';
import { memberOf, MissingAttribute, NotSimulated, OpenMap, PebbleError } from './errors';
import { inHashOrder, javaString } from './java';
import { builtinOf, type Invoking } from './library';
import { Call, type Environment } from './library/builtin';
import { callMethod, readProperty } from './methods';
import { concatenate, multiply, OPERATORS, truthOf } from './operators';
import { memberOfPlaceholder, placeholdersIn, requireKnown, ServerMap } from './placeholders';

const KIND_NAMES = { filter: 'Filter', call: 'Function or Macro', test: 'Test' };

/** What an expression needs from the template around it. */
export interface Scope {
  readonly environment: Environment;
  variable(name: string): Value | undefined;
  /** `undefined` if there is no such macro. */
  callMacro(call: ExpressionOf<'call'>): string | undefined;
  renderBody(body: readonly Statement[]): string;
  renderSource(source: string): string;
  renderBlock(name: string): string;
}

export function evaluate(expression: Expression, scope: Scope): Value {
  const value = evaluatePartly(expression, scope);
  if (value instanceof Map) {
    for (const part of [value, ...value.values()]) {
      if (part instanceof OpenMap) part.lookUp();
      if (part instanceof ServerMap) scope.environment.caveat?.(part.caveat);
    }
  }
  return value;
}

export function truthIn(value: Value, scope: Scope): boolean {
  return computed([value], scope.environment, () => truthOf(value));
}

/** Gives failures inside `action` the message that Pebble wraps them in. A missing attribute is then no longer one. */
export function wrapping<T>(message: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof PebbleError)) throw error;
    throw Object.assign(new PebbleError(message, { cause: error }), { span: error.span });
  }
}

/** The result may be a map that is not fully known, which will do for reading one key of it. */
function evaluatePartly(expression: Expression, scope: Scope): Value {
  try {
    return bounded(compute(expression, scope));
  } catch (error) {
    if (error instanceof PebbleError)
      error.span ??= 'name' in expression && typeof expression.name === 'object' ? expression.name : expression;
    throw error;
  }
}

function compute(expression: Expression, scope: Scope): Value {
  switch (expression.kind) {
    case 'missing':
      return null;
    case 'literal':
      return expression.value;
    case 'group':
      return evaluatePartly(expression.inner, scope);
    case 'body':
      return scope.renderBody(expression.body);
    case 'interpolation':
      return concatenate(expression.parts.map((part) => evaluate(part, scope)));
    case 'list':
      return expression.items.map((item) => evaluate(item, scope));
    case 'map': {
      const entries = expression.entries.map(
        ([key, value]) => [javaString(evaluate(key, scope)), evaluate(value, scope)] as const,
      );
      return inHashOrder(new Map(entries), Math.ceil(entries.length / 0.75));
    }
    case 'variable':
      return found(scope.variable(expression.name), expression.name);
    case 'attribute':
      return member(expression.object, expression.name.text, scope);
    case 'subscript':
      return member(expression.object, evaluate(expression.key, scope), scope);
    case 'method': {
      const self = evaluate(expression.input, scope);
      const args = expression.args.map(({ value }) => evaluate(value, scope));
      return computed([self, ...args], scope.environment, () => callMethod(self, expression.name.text, args));
    }
    case 'call':
      return (builtinOf(expression) ? undefined : scope.callMacro(expression)) ?? invoke(expression, scope);
    case 'filter':
      return invoke(expression, scope);
    case 'test':
      return invoke(expression, scope) !== expression.negated;
    case 'unary': {
      const operand = evaluate(expression.operand, scope);
      return computed([operand], scope.environment, () => unary(expression.operator, operand));
    }
    case 'binary':
      return binary(expression, scope);
    case 'ternary':
      return evaluate(
        truthIn(evaluate(expression.test, scope) ?? false, scope) ? expression.then : expression.otherwise,
        scope,
      );
  }
}

function found(value: Value | undefined, name: string): Value {
  if (value === undefined) throw new MissingAttribute(name);
  return value;
}

function orIfMissing(expression: Expression, scope: Scope): Value | undefined {
  try {
    return evaluate(expression, scope);
  } catch (error) {
    if (error instanceof MissingAttribute) return undefined;
    throw error;
  }
}

function member(source: Expression, key: Value, scope: Scope): Value {
  const object = evaluatePartly(source, scope);
  const name = javaString(key);
  if (object instanceof Map) {
    if (isNumeric(key)) throw new PebbleError(`A map cannot be read by position, as with [${name}]`);
    const held = memberOf(object, name);
    if (held === undefined) requireKnown(placeholdersIn(key));
    return found(held, name);
  }
  const unknown = memberOfPlaceholder(object, name);
  if (unknown !== undefined) return unknown;
  const hasOrder = collectionKind(object) !== 'set' && collectionKind(object) !== 'values';
  if (Array.isArray(object) && hasOrder && /^\d+$/.test(name)) return found(object[Number(name)], name);
  const property = readProperty(object, name);
  if (property !== undefined) return computed([object], scope.environment, () => property);
  throw new MissingAttribute(object === null && source.kind === 'variable' ? source.name : name);
}

function unary(operator: string, operand: Value): Value {
  if (operator !== 'not') return multiply(operator === '-' ? -1 : 1, operand);
  if (operand === null) throw new PebbleError('null value given to not() and strict variables is set to true');
  return !truthOf(operand);
}

function binary({ operator, left, right }: ExpressionOf<'binary'>, scope: Scope): Value {
  if (operator === 'and' || operator === 'or') {
    const truth = (side: Expression): boolean => {
      const value = evaluate(side, scope);
      if (value === null) throw new PebbleError('null value used in and operator and strict variables is set to true');
      return truthIn(value, scope);
    };
    return operator === 'and' ? truth(left) && truth(right) : truth(left) || truth(right);
  }
  if (operator === '??') return orIfMissing(left, scope) ?? evaluate(right, scope);
  if (operator === '???') {
    const value = orIfMissing(left, scope);
    return value === undefined ? evaluate(right, scope) : value;
  }
  const { action, apply } = OPERATORS[operator] ?? {};
  const { version } = scope.environment;
  const sides = (): [Value, Value] => {
    const first = evaluate(left, scope);
    return [first, first === null && operator === 'contains' ? null : evaluate(right, scope)];
  };
  // Kestra 2.0 has its own ordering operators, which read their operands before they wrap failures.
  const early = action === undefined || (version === '2.0' && /^[<>]/.test(operator)) ? sides() : undefined;
  const result = (): Value => {
    const operands = early ?? sides();
    const operate = (): Value => apply?.(...operands, version) ?? null;
    return operator === '~' ? operate() : computed(operands, scope.environment, operate);
  };
  return action === undefined ? result() : wrapping(`Could not perform ${action}`, result);
}

function invoke(expression: Invoking, scope: Scope): Value {
  const { environment } = scope;
  const name = expression.name.text;
  const builtin = builtinOf(expression, environment.version);
  if (!builtin) throw new PebbleError(`${KIND_NAMES[expression.kind]} [${name}] does not exist.`);
  const args = bindArguments(expression, builtin.parameters, scope);
  let input: Value = null;
  if (expression.kind !== 'call') {
    const toleratesMissing = name === 'default' || name === 'defined';
    input = toleratesMissing ? (orIfMissing(expression.input, scope) ?? null) : evaluate(expression.input, scope);
    if (input === null && !builtin.takesNull) return null;
  }
  const absent = builtin.parameters?.slice(0, builtin.required ?? 0).find((parameter) => !args.has(parameter));
  if (absent) throw new PebbleError(`\`${name}\` expects an argument '${absent}'.`);
  const { apply } = builtin;
  if (!apply) throw new NotSimulated(`Pebble's \`${name}\` is not simulated.`);
  const call = new Call(
    name,
    args,
    environment,
    (source) => scope.renderSource(source),
    (block) => scope.renderBlock(block),
  );
  return computed([input, ...args.values()], environment, () => apply(input, call));
}

export function bindArguments({ args }: Invoking, parameters: readonly string[] | undefined, scope: Scope): ValueMap {
  return new Map(
    args.map(({ name, value }, position) => {
      const parameter = name?.text ?? (parameters ? parameters[position] : String(position));
      if (parameter === undefined) {
        throw new PebbleError(
          `The argument at position ${position + 1} is not allowed. Only ${parameters?.length} argument(s) are allowed.`,
        );
      }
      if (parameters?.includes(parameter) === false) {
        throw new PebbleError(`The following named argument does not exist: ${parameter}`);
      }
      return [parameter, evaluate(value, scope)];
    }),
  );
}
