import { Double, type Value } from '../data/value';
import { matchAt, replace, span, textOf, type Span } from '../text/span';
import { code } from '../text/words';
import type { Argument, Expression, Invocation, KestraVersion, Name } from './ast';
import type { Lookahead, Scanner } from './scanner';

const MAX_DEPTH = 200;
const UNARY = 500;
const KEYWORDS = new Map<string, Value>(
  Object.entries({
    true: true,
    TRUE: true,
    false: false,
    FALSE: false,
    null: null,
    NULL: null,
    none: null,
    NONE: null,
  }),
);

function precedences(coalescing: number): ReadonlyMap<string, number> {
  const levels: [number, string[]][] = [
    [10, ['or']],
    [15, ['and']],
    [20, ['is', 'is not', 'contains']],
    [30, ['==', 'equals', '!=', '<', '>', '<=', '>=']],
    [40, ['+', '-']],
    [60, ['*', '/', '%']],
    [100, ['|']],
    [110, ['~']],
    [120, ['..']],
    [coalescing, ['??', '???', 'isIn']],
  ];
  return new Map(levels.flatMap(([level, operators]) => operators.map((operator) => [operator, level] as const)));
}

const PRECEDENCE = { '1.3': precedences(120), '2.0': precedences(30) };

/** Parses what stands inside a tag. */
export class ExpressionParser {
  readonly expressions: Expression[] = [];
  private depth = 0;

  constructor(
    private readonly scanner: Scanner,
    private readonly version: KestraVersion,
  ) {}

  expression(minimum = 0): Expression {
    const { scanner } = this;
    const outerDepth = this.depth;
    this.deepen();
    let left = this.operand();
    for (;;) {
      const { kind, text: operator } = scanner.peek();
      const level = kind === 'symbol' ? PRECEDENCE[this.version].get(operator) : undefined;
      if (level === undefined || level < minimum) break;
      scanner.next();
      this.deepen();
      if (operator === '|') {
        left = this.filter(left);
      } else if (operator === 'is' || operator === 'is not') {
        const test = this.invocation('the name of a test, such as `defined`');
        left = this.node(left, { kind: 'test', input: left, negated: operator !== 'is', ...test });
      } else {
        left = this.node(left, { kind: 'binary', operator, left, right: this.expression(level + 1) });
      }
    }
    if (minimum === 0 && scanner.sees('?')) left = this.ternary(left);
    this.depth = outerDepth;
    return left;
  }

  filter(input: Expression): Expression {
    return this.node(input, { kind: 'filter', input, ...this.invocation('the name of a filter') });
  }

  name(what: string): Name {
    const { scanner } = this;
    if (scanner.peek().kind === 'name') return scanner.next();
    this.expected(what);
    return { text: '', start: scanner.position, end: scanner.position };
  }

  expect(symbol: string): void {
    if (!this.scanner.accept(symbol)) this.expected(code(symbol));
  }

  /** Reports what should come next. At the end of a tag, the last token is marked. */
  expected(what: string): void {
    const { scanner } = this;
    const found = scanner.peek();
    const last = scanner.tokens.at(-1) ?? found;
    if (found.text === '{{') scanner.fail(found, '`{{ }}` does not nest. Write the inner expression without braces.');
    else if (found.kind !== 'end') scanner.fail(found, `Expected ${what}, but found ${code(found.text)}.`);
    else scanner.fail(last, `Expected ${what} after ${code(textOf(scanner.source, last))}.`);
  }

  /** Items with commas between them, up to the bracket that closes `opener`. */
  separated<T>(opener: Span, closer: string, item: () => T): T[] {
    const { scanner } = this;
    const items: T[] = [];
    if (!scanner.sees(closer) && scanner.peek().kind !== 'end') {
      do items.push(item());
      while (scanner.accept(','));
    }
    this.close(opener, closer, `\`,\` or ${code(closer)}`);
    return items;
  }

  private close(opener: Span, closer: string, what = code(closer)): void {
    const { scanner } = this;
    if (scanner.accept(closer)) return;
    const { kind, text } = scanner.peek();
    if (kind !== 'end' || text === '{{') this.expected(what);
    else scanner.fail(opener, `This ${code(textOf(scanner.source, opener))} is never closed.`);
  }

  private deepen(): void {
    if (++this.depth > MAX_DEPTH) {
      this.scanner.fail(this.scanner.peek(), `This expression is nested more than ${MAX_DEPTH} levels deep.`);
    }
  }

  private node<Fields extends Omit<Expression, keyof Span>>(from: Span, fields: Fields): Span & Fields {
    const node = Object.assign(fields, { start: from.start, end: Math.max(from.start, this.scanner.position) });
    this.expressions.push(node as Expression);
    return node;
  }

  private ternary(test: Expression): Expression {
    const mark = this.scanner.next();
    if (this.scanner.sees(':')) {
      const elvis = span(mark.start, this.scanner.peek().end);
      const repair = { title: 'Change to `??`', edits: [replace(elvis, '??')] };
      this.scanner.fail(elvis, 'Pebble has no `?:`. For a fallback, write `??`.', repair);
    }
    const then = this.expression();
    this.expect(':');
    return this.node(test, { kind: 'ternary', test, then, otherwise: this.expression() });
  }

  private operand(): Expression {
    const { scanner } = this;
    const token = scanner.peek();
    if (token.kind === 'name' || token.kind === 'number' || token.kind === 'string') {
      return this.postfix(this.atom(scanner.next()));
    }
    if (scanner.accept('not') || scanner.accept('-') || scanner.accept('+')) {
      return this.node(token, { kind: 'unary', operator: token.text, operand: this.expression(UNARY) });
    }
    if (scanner.accept('"')) return this.postfix(this.interpolation(token));
    if (scanner.accept('(')) {
      const inner = this.expression();
      this.close(token, ')');
      return this.postfix(this.node(token, { kind: 'group', inner }));
    }
    if (scanner.accept('[')) {
      return this.node(token, { kind: 'list', items: this.separated(token, ']', () => this.expression()) });
    }
    if (scanner.accept('{')) {
      scanner.openBraces++;
      const entries = this.separated(token, '}', () => {
        const key = this.expression();
        this.expect(':');
        return [key, this.expression()] as const;
      });
      scanner.openBraces--;
      return this.node(token, { kind: 'map', entries });
    }
    this.expected('a value');
    return this.node(span(scanner.position, scanner.position), { kind: 'missing' });
  }

  private atom(token: Lookahead): Expression {
    const { kind, text } = token;
    const literal = (value: Value): Expression => this.node(token, { kind: 'literal', value });
    if (kind === 'string') return literal(text.slice(1, -1).replaceAll(`\\${text.charAt(0)}`, text.charAt(0)));
    if (kind === 'number')
      return literal(text.includes('.') ? new Double(Number(text)) : BigInt(text.replace('L', '')));
    if (KEYWORDS.has(text)) return literal(KEYWORDS.get(text) ?? null);
    if (this.scanner.sees('(')) return this.node(token, { kind: 'call', name: token, args: this.arguments() });
    return this.node(token, { kind: 'variable', name: text });
  }

  private interpolation(quote: Span): Expression {
    const { scanner } = this;
    const parts: Expression[] = [];
    while (!scanner.hasFailed) {
      const text = matchAt(/(?:[^#"\\]|\\[^]|#(?!\{))*/y, scanner.source, scanner.position) ?? '';
      if (scanner.position + text.length >= scanner.source.length - (scanner.source.endsWith('\\') ? 1 : 0)) {
        scanner.fail(quote, 'This string is never closed.');
        break;
      }
      parts.push(
        this.node(scanner.consume('string', scanner.position + text.length), { kind: 'literal', value: text }),
      );
      if (scanner.source[scanner.position] === '"') {
        scanner.consume('symbol', scanner.position + 1);
        break;
      }
      const opener = scanner.consume('symbol', scanner.position + 2);
      scanner.openBraces++;
      parts.push(this.expression());
      this.close(opener, '}');
      scanner.openBraces--;
    }
    return this.node(quote, { kind: 'interpolation', parts });
  }

  private postfix(base: Expression): Expression {
    const { scanner } = this;
    for (let object = base; ; this.deepen()) {
      const opener = scanner.peek();
      if (scanner.accept('.')) {
        this.rejectUnfitKey(opener);
        const name = this.name('a name');
        object = scanner.sees('(')
          ? this.node(object, { kind: 'method', input: object, name, args: this.arguments() })
          : this.node(object, { kind: 'attribute', object, name });
      } else if (scanner.accept('[')) {
        const key = this.expression();
        this.close(opener, ']');
        object = this.node(object, { kind: 'subscript', object, key });
      } else {
        return object;
      }
    }
  }

  /** Numbers and operator words cannot follow a dot. */
  private rejectUnfitKey(dot: Span): void {
    const { scanner } = this;
    const { kind, start } = scanner.peek();
    const key = kind !== 'name' && start === dot.end ? matchAt(/\w+/y, scanner.source, start) : undefined;
    if (key === undefined) return;
    const where = span(dot.start, start + key.length);
    const brackets = /^\d+$/.test(key) ? `[${key}]` : `['${key}']`;
    scanner.fail(where, `${code(key)} cannot follow a dot. Write ${code(brackets)}.`, {
      title: `Change to ${code(brackets)}`,
      edits: [replace(where, brackets)],
    });
  }

  private invocation(what: string): Invocation {
    const name = this.name(what);
    return { name, args: this.scanner.sees('(') ? this.arguments() : [] };
  }

  private arguments(): Argument[] {
    const { scanner } = this;
    let hasNamed = false;
    return this.separated(scanner.next(), ')', () => {
      const first = scanner.peek();
      const isNamed = first.kind === 'name' && matchAt(/\s*=(?!=)/y, scanner.source, first.end) !== undefined;
      const name = isNamed ? scanner.next() : undefined;
      if (isNamed) scanner.next();
      else if (hasNamed && first.kind !== 'end') scanner.fail(first, 'Arguments without a name go before named ones.');
      hasNamed ||= isNamed;
      return { name, value: this.expression() };
    });
  }
}
