import type { Value } from '../data/value';
import type { Span, SyntaxProblem } from '../text/span';

export type KestraVersion = '1.3' | '2.0';

export interface Token extends Span {
  readonly kind: 'text' | 'space' | 'delimiter' | 'name' | 'number' | 'string' | 'symbol' | 'comment' | 'skipped';
}

export interface Name extends Span {
  readonly text: string;
}

export interface Argument {
  readonly name: Name | undefined;
  readonly value: Expression;
}

/** The name and arguments of a filter, function or test. */
export interface Invocation {
  readonly name: Name;
  readonly args: readonly Argument[];
}

export type Expression = Span &
  (
    | { readonly kind: 'missing' }
    | { readonly kind: 'literal'; readonly value: Value }
    | { readonly kind: 'interpolation'; readonly parts: readonly Expression[] }
    | { readonly kind: 'variable'; readonly name: string }
    | { readonly kind: 'attribute'; readonly object: Expression; readonly name: Name }
    | { readonly kind: 'subscript'; readonly object: Expression; readonly key: Expression }
    | ({ readonly kind: 'call' } & Invocation)
    | ({ readonly kind: 'method'; readonly input: Expression } & Invocation)
    | ({ readonly kind: 'filter'; readonly input: Expression } & Invocation)
    | ({ readonly kind: 'test'; readonly input: Expression; readonly negated: boolean } & Invocation)
    | { readonly kind: 'unary'; readonly operator: string; readonly operand: Expression }
    | { readonly kind: 'binary'; readonly operator: string; readonly left: Expression; readonly right: Expression }
    | { readonly kind: 'ternary'; readonly test: Expression; readonly then: Expression; readonly otherwise: Expression }
    | { readonly kind: 'group'; readonly inner: Expression }
    | { readonly kind: 'list'; readonly items: readonly Expression[] }
    | { readonly kind: 'map'; readonly entries: readonly (readonly [Expression, Expression])[] }
    /** The rendered body of a `{% filter %}` tag. */
    | { readonly kind: 'body'; readonly body: readonly Statement[] }
  );

export type ExpressionOf<Kind> = Extract<Expression, { readonly kind: Kind }>;

export interface Branch {
  /** `undefined` for `else`. */
  readonly test: Expression | undefined;
  readonly body: readonly Statement[];
}

export interface Parameter {
  readonly name: Name;
  readonly fallback: Expression | undefined;
}

export type Statement = Span &
  (
    | { readonly kind: 'text' }
    | { readonly kind: 'print'; readonly value: Expression }
    | { readonly kind: 'set'; readonly name: Name; readonly value: Expression }
    | { readonly kind: 'if'; readonly branches: readonly Branch[] }
    | {
        readonly kind: 'for';
        readonly name: Name;
        readonly items: Expression;
        readonly body: readonly Statement[];
        readonly otherwise: readonly Statement[];
      }
    | {
        readonly kind: 'macro';
        readonly name: Name;
        readonly parameters: readonly Parameter[];
        readonly body: readonly Statement[];
      }
  );

/** One `{{ }}`, `{% %}` or `{# #}`. Markers are the tags of `raw` and `verbatim`, which render as nothing. */
export interface Tag extends Span {
  readonly kind: 'print' | 'control' | 'comment' | 'marker';
  readonly isBroken: boolean;
}

export interface Template {
  readonly source: string;
  readonly body: readonly Statement[];
  /** Every character of the source is in exactly one token. */
  readonly tokens: readonly Token[];
  readonly tags: readonly Tag[];
  /** Every expression and sub-expression, each after its parts. */
  readonly expressions: readonly Expression[];
  /** The names that `set`, `for` and `macro` introduce. */
  readonly locals: ReadonlySet<string>;
  /** The body of each `{% block %}`, which `body` has in its place too. */
  readonly blocks: ReadonlyMap<string, readonly Statement[]>;
  readonly problems: readonly SyntaxProblem[];
}

/** A variable and the literal keys after it, such as `outputs['a'].value`. */
export function pathOf(expression: Expression): string[] | undefined {
  if (expression.kind === 'variable') return [expression.name];
  if (expression.kind === 'group') return pathOf(expression.inner);
  const access = accessOf(expression);
  const base = access && pathOf(access.object);
  return base && [...base, access.key.text];
}

/** The object and the key of `a.b` or `a['b']`. */
export function accessOf(expression: Expression): { object: Expression; key: Name } | undefined {
  if (expression.kind === 'attribute') return { object: expression.object, key: expression.name };
  if (expression.kind !== 'subscript') return undefined;
  const { object, key } = expression;
  if (key.kind !== 'literal' || typeof key.value !== 'string') return undefined;
  return { object, key: { start: key.start + 1, end: key.end - 1, text: key.value } };
}

/** The expression of a template that is one `{{ }}` and nothing else but white space. */
export function soleExpression({ body, source }: Template): Expression | undefined {
  const parts = body.filter((part) => part.kind !== 'text' || source.slice(part.start, part.end).trim() !== '');
  return parts.length === 1 && parts[0]?.kind === 'print' ? parts[0].value : undefined;
}

/** Each statement before those in it. */
export function statementsIn(body: readonly Statement[]): Statement[] {
  return body.flatMap((statement) => {
    if (statement.kind === 'if') return [statement, ...statementsIn(statement.branches.flatMap((one) => one.body))];
    if (statement.kind === 'for') return [statement, ...statementsIn([...statement.body, ...statement.otherwise])];
    return statement.kind === 'macro' ? [statement, ...statementsIn(statement.body)] : [statement];
  });
}

/** Whether it needs parentheses to be an operand. */
export function isCompound({ kind }: Expression): boolean {
  return ['binary', 'ternary', 'filter', 'test', 'unary'].includes(kind);
}
