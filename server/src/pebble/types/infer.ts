/** Types a template. A value is `absent` where Kestra would fail with "Unable to find". */
import { changed, itemOf, union, valuesOf, withField, within, without } from '../../shape/combine';
import { constantOf, equality, ordering, type Outcome } from '../../shape/compare';
import { booleanIn, listIn, literalIn, numberIn, objectIn, stringIn, unknownIn } from '../../shape/make';
import { NEVER, shape, type Shape } from '../../shape/shape';
import { NOWHERE, UNSEEN, type Worlds } from '../../shape/worlds';
import type { Expression, ExpressionOf, Statement, Template } from '../ast';
import { builtinOf } from '../library';
import { inferJq, type JqTyping } from './jqPaths';
import { containment, member, oneOf, orAbsent, present, subscript } from './operations';
import { FILTER_SIGNATURES, fromIon, FUNCTION_SIGNATURES } from './signatures';
import { constantIn, emptinessOf, narrow, truthOf } from './truth';

/** What a template can see, as one object, and the payloads with which it is rendered. */
export interface Scope {
  readonly variables: Shape;
  readonly live: Worlds;
}

export interface TemplateTyping {
  readonly types: ReadonlyMap<Expression, Shape>;
  readonly scopes: ReadonlyMap<Expression, Scope>;
  /** The expressions that may be absent without harm, because of `??`, `default` or `is defined`. */
  readonly guarded: ReadonlySet<Expression>;
  readonly jq: ReadonlyMap<Expression, JqTyping>;
}

export function inferTemplate(template: Template, scope: Scope): TemplateTyping {
  const inference = new TemplateInference();
  inference.statements(template.body, scope);
  return inference;
}

/** The scope on one side of a test. Unseen payloads take both. */
export function branch(scope: Scope, test: Expression | undefined, holds: boolean, { yes, no }: Outcome): Scope {
  return {
    variables: test ? narrow(test, holds, scope.variables) : scope.variables,
    live: scope.live & ((holds ? yes : no) | UNSEEN),
  };
}

export function withVariable({ variables, live }: Scope, name: string, value: Shape): Scope {
  return {
    live,
    variables: changed(variables, { object: variables.object && withField(variables.object, name, value) }),
  };
}

class TemplateInference implements TemplateTyping {
  readonly types = new Map<Expression, Shape>();
  readonly scopes = new Map<Expression, Scope>();
  readonly guarded = new Set<Expression>();
  readonly jq = new Map<Expression, JqTyping>();

  statements(body: readonly Statement[], outer: Scope): Scope {
    let scope = outer;
    for (const statement of body) {
      if (statement.kind === 'print') this.infer(statement.value, scope);
      else if (statement.kind === 'set')
        scope = withVariable(scope, statement.name.text, present(this.infer(statement.value, scope)));
      else if (statement.kind !== 'text') scope = this.block(statement, scope);
    }
    return scope;
  }

  private block(statement: Extract<Statement, { kind: 'if' | 'for' | 'macro' }>, outer: Scope): Scope {
    const { live } = outer;
    const bodies = statement.kind === 'if' ? statement.branches.map(({ body }) => body) : [statement.body];
    // What is set inside may or may not be, or be set again on a later round.
    const after = namesSetIn(bodies.flat()).reduce((scope, name) => withVariable(scope, name, unknownIn(live)), outer);
    if (statement.kind === 'if') {
      let rest = outer;
      for (const { test, body } of statement.branches) {
        const outcome = test ? truthOf(this.infer(test, rest)) : { yes: rest.live, no: NOWHERE };
        this.statements(body, branch(rest, test, true, outcome));
        rest = branch(rest, test, false, outcome);
      }
    } else if (statement.kind === 'for') {
      const items = this.infer(statement.items, outer);
      const entry =
        items.object && objectIn(items.object.worlds, { key: stringIn(live), value: valuesOf(items.object) });
      const item = union(
        items.array ? itemOf(items.array) : NEVER,
        entry ?? NEVER,
        unknownIn(without(items, 'array', 'object').worlds),
      );
      const [count, flag] = [numberIn(live), booleanIn(live)];
      const loop = objectIn(live, { index: count, revindex: count, length: count, first: flag, last: flag });
      this.statements(statement.body, {
        ...withVariable(withVariable(after, 'loop', loop), statement.name.text, item),
        live: item.worlds,
      });
      this.statements(statement.otherwise, outer);
    } else {
      this.statements(statement.body, { variables: objectIn(live, {}, unknownIn(live)), live });
    }
    return after;
  }

  private infer(expression: Expression, scope: Scope, isGuarded = false): Shape {
    const type = within(this.compute(expression, scope, isGuarded), scope.live);
    this.types.set(expression, type);
    this.scopes.set(expression, scope);
    if (isGuarded) this.guarded.add(expression);
    return type;
  }

  private compute(expression: Expression, scope: Scope, isGuarded: boolean): Shape {
    const { live } = scope;
    const part = (inner: Expression): Shape => this.infer(inner, scope, isGuarded);
    switch (expression.kind) {
      case 'missing':
        return unknownIn(live);
      case 'literal':
        return literalIn(live, constantIn(expression)?.value ?? null);
      case 'group':
        return part(expression.inner);
      case 'body':
        this.statements(expression.body, scope);
        return stringIn(live);
      case 'interpolation':
        return orAbsent(stringIn(live), expression.parts.map(part));
      case 'list':
        return listIn(live, present(union(...expression.items.map(part))));
      case 'map': {
        const entries = expression.entries.map(
          ([key, value]) => [constantOf(part(key))?.value, present(part(value))] as const,
        );
        const named = entries.flatMap(([key, value]) => (typeof key === 'string' ? [[key, value] as const] : []));
        return objectIn(live, new Map(named), named.length < entries.length ? unknownIn(live) : undefined);
      }
      case 'variable':
        return member(scope.variables, expression.name);
      case 'attribute':
        return expression.name.text === ''
          ? unknownIn(part(expression.object).worlds)
          : member(part(expression.object), expression.name.text);
      case 'subscript':
        return subscript(part(expression.object), part(expression.key));
      case 'method':
        [expression.input, ...expression.args.map(({ value }) => value)].forEach(part);
        return unknownIn(live);
      case 'call': {
        const args = expression.args.map(({ value }) => part(value));
        const [first = unknownIn(live)] = args;
        if (expression.name.text === 'fromIon') return orAbsent(fromIon(present(first), flagOf(args[1])), args);
        const gives = FUNCTION_SIGNATURES.get(expression.name.text)?.gives(present(first)) ?? unknownIn(live);
        return orAbsent(gives, args);
      }
      case 'filter':
        return this.filter(expression, scope, isGuarded);
      case 'test':
        return this.test(expression, scope, isGuarded);
      case 'unary': {
        const operand = part(expression.operand);
        const { yes, no } = truthOf(operand);
        return expression.operator === 'not' ? booleanIn(no, yes) : numberIn(live);
      }
      case 'ternary': {
        const outcome = truthOf(part(expression.test));
        const side = (value: Expression, holds: boolean): Shape =>
          this.infer(value, branch(scope, expression.test, holds, outcome), isGuarded);
        return union(side(expression.then, true), side(expression.otherwise, false));
      }
      case 'binary':
        return this.binary(expression, scope, isGuarded);
    }
  }

  private filter(expression: ExpressionOf<'filter'>, scope: Scope, isGuarded: boolean): Shape {
    const name = expression.name.text;
    const input = this.infer(expression.input, scope, isGuarded || name === 'default');
    const [first] = expression.args.map(({ value }) => this.infer(value, scope, isGuarded));
    if (name === 'default')
      return union(without(input, 'absent', 'null'), within(present(first ?? NEVER), emptinessOf(input).yes));
    const takesNull = builtinOf(expression)?.takesNull;
    const subject = without(input, 'absent', ...(takesNull ? [] : ['null' as const]));
    const program = name === 'jq' && first ? constantOf(first)?.value : undefined;
    let result: Shape;
    if (typeof program === 'string') {
      const parsed = FUNCTION_SIGNATURES.get('fromJson')?.gives(changed(NEVER, { string: subject.string })) ?? NEVER;
      const typing = inferJq(program, subject.string ? union(without(subject, 'string'), parsed) : subject);
      this.jq.set(expression, typing);
      result = shape({ array: typing.results });
    } else {
      result = FILTER_SIGNATURES.get(name)?.gives(subject) ?? unknownIn(subject.worlds);
    }
    return orAbsent(takesNull || !input.null ? result : union(result, literalIn(input.null, null)), [input]);
  }

  private test({ name, input, negated, args }: ExpressionOf<'test'>, scope: Scope, isGuarded: boolean): Shape {
    const value = this.infer(input, scope, isGuarded || name.text === 'defined');
    for (const argument of args) this.infer(argument.value, scope);
    const lacking = value.absent | value.null | value.unknown;
    const there = without(value, 'absent', 'null').worlds;
    let [yes, no] = [value.worlds, value.worlds];
    if (name.text === 'defined') [yes, no] = [there, lacking];
    else if (name.text === 'null') [yes, no] = [lacking, there | value.absent];
    else if (name.text === 'empty') ({ yes, no } = emptinessOf(value));
    return negated ? booleanIn(no, yes) : booleanIn(yes, no);
  }

  private binary({ operator, left, right }: ExpressionOf<'binary'>, scope: Scope, isGuarded: boolean): Shape {
    const { live } = scope;
    if (operator === '??' || operator === '???') {
      const value = this.infer(left, scope, true);
      const lacking = value.absent | value.unknown | (operator === '??' ? value.null : NOWHERE);
      const fallback = this.infer(right, { ...scope, live: live & (lacking | UNSEEN) }, isGuarded);
      return union(operator === '??' ? without(value, 'absent', 'null') : without(value, 'absent'), fallback);
    }
    // A missing value inside a comparison or a sum fails in a way that no fallback catches.
    const passesOn = isGuarded && ['~', 'and', 'or', 'contains', 'isIn', '..'].includes(operator);
    const a = this.infer(left, scope, passesOn);
    if (operator === 'and' || operator === 'or') {
      const first = truthOf(a);
      const second = truthOf(this.infer(right, branch(scope, left, operator === 'and', first), passesOn));
      return operator === 'and'
        ? booleanIn(second.yes, first.no | second.no)
        : booleanIn(first.yes | second.yes, second.no);
    }
    const b = this.infer(right, scope, passesOn);
    const decided = ({ yes, no }: Outcome): Shape => booleanIn(yes | a.absent | b.absent, no | a.absent | b.absent);
    if (operator === '==' || operator === 'equals') return decided(equality(a, b));
    if (operator === '!=') return decided({ yes: equality(a, b).no, no: equality(a, b).yes });
    if (/^[<>]/.test(operator)) return decided(ordering(a, operator, b));
    if (operator === 'contains') return decided(containment(a, b));
    if (operator === 'isIn')
      return decided(
        right.kind === 'list'
          ? oneOf(
              a,
              right.items.map((item) => this.types.get(item) ?? NEVER),
            )
          : { yes: live, no: live },
      );
    if (operator === '~') return orAbsent(stringIn(live), [a, b]);
    if (operator === '..') return listIn(live, a.string ? unknownIn(live) : numberIn(live));
    const isNumeric =
      operator !== '+' || (!without(a, 'number', 'absent').worlds && !without(b, 'number', 'absent').worlds);
    return isNumeric && !a.array && !a.unknown ? numberIn(live) : unknownIn(live);
  }
}

function namesSetIn(body: readonly Statement[]): string[] {
  return body.flatMap((statement) => {
    if (statement.kind === 'set') return [statement.name.text];
    if (statement.kind === 'if') return namesSetIn(statement.branches.flatMap((one) => one.body));
    return statement.kind === 'for' ? namesSetIn([...statement.body, ...statement.otherwise]) : [];
  });
}

/** The value of an optional argument that is plainly true or false. */
function flagOf(value: Shape | undefined): boolean | undefined {
  if (!value || value.false === value.worlds) return value?.true ? undefined : false;
  return value.true === value.worlds && !value.false ? true : undefined;
}
