import { textMemo } from '../text/memo';
import { matchAt, replace, span, textOf, type Span } from '../text/span';
import { code } from '../text/words';
import { childrenOf, type Node, type NodeFields, type Pair, type SortTerm, type Token, type Tree } from './ast';
import { Cursor } from './cursor';
import { structuralProblem } from './structure';

/** Chained operators count as levels too. Kestra's default `maxDepth` refuses to evaluate twice as many. */
const MAX_DEPTH = 500;

const trees = textMemo<Tree>(100_000);

const BINDING_POWER = new Map(
  (
    [
      [10, ':='],
      [20, '?'],
      [25, 'or'],
      [30, 'and'],
      [40, '= != < <= > >= in ~> ^ ?: ??'],
      [50, '+ - &'],
      [60, '* / %'],
      [70, '{'],
      [75, '.'],
      [80, '[ ( @ #'],
    ] as const
  ).flatMap(([power, operators]) => operators.split(' ').map((operator) => [operator, power] as const)),
);
const SYMBOL_OPERANDS: Record<string, NodeFields> = {
  '*': { kind: 'wildcard' },
  '**': { kind: 'descendants' },
  '%': { kind: 'parent' },
};
/** Operators of other languages, and what JSONata has for them. */
const FOREIGN: Record<string, string> = { '==': '=', '===': '=', '!==': '!=', '<>': '!=', '&&': 'and', '||': 'or' };

/** Parses JSONata. There is always a tree, with problems beside it, and it accepts what the `jsonata` package does. */
export function parseJsonata(source: string): Tree {
  return trees(source, () => parse(source));
}

function parse(source: string): Tree {
  const tree = new Parser(source, false).tree();
  if (tree.problems.length === 0) {
    const problem = tree.isSound ? structuralProblem(tree) : undefined;
    return problem ? { ...tree, problems: [problem], isSound: false } : tree;
  }
  // Strings may span lines, but in a broken expression one that does has more likely lost its closing quote.
  const spansLines = tree.tokens.some((token) => token.kind === 'string' && textOf(source, token).includes('\n'));
  const retried = spansLines ? new Parser(source, true).tree() : tree;
  return retried.problems.length > 0 && retried.problems.length <= tree.problems.length ? retried : tree;
}

class TooDeep extends Error {}

class Parser {
  private readonly cursor: Cursor;
  private depth = 0;
  private openTransforms = 0;

  constructor(
    private readonly source: string,
    stringsEndWithLine: boolean,
  ) {
    this.cursor = new Cursor(source, stringsEndWithLine);
  }

  tree(): Tree {
    const { cursor, source } = this;
    const { tokens, problems } = cursor.lexer;
    let root: Node;
    try {
      root = cursor.awaiting('', () => this.expression(0));
    } catch (error) {
      if (!(error instanceof TooDeep)) throw error;
      const message = `This expression is nested more than ${MAX_DEPTH} levels deep.`;
      problems.splice(0, Infinity, { span: span(cursor.previous.start, cursor.previous.end), message });
      cursor.lexer.skipRest();
      root = this.missing();
    }
    const nodes: Node[] = [];
    const link = (node: Node): void => {
      for (const child of childrenOf(node)) {
        child.parent = node;
        link(child);
      }
      nodes.push(node);
    };
    link(root);
    problems.sort((a, b) => a.span.start - b.span.start);
    return { source, root, nodes, tokens, problems, isSound: problems.length === 0 && !cursor.isOpaque };
  }

  private expression(minimum: number): Node {
    const outerDepth = this.depth;
    if (++this.depth > MAX_DEPTH) throw new TooDeep();
    let left = this.operand();
    for (;;) {
      const foreign = this.foreignOperator();
      const { kind, value } = this.cursor.token;
      const power = kind === 'operator' ? BINDING_POWER.get(foreign?.meant ?? value) : undefined;
      if (power === undefined || power <= minimum) break;
      if (++this.depth > MAX_DEPTH) throw new TooDeep();
      left = this.infix(left, foreign ? this.replaceForeign(foreign) : this.cursor.advance(), power);
    }
    this.depth = outerDepth;
    return left;
  }

  private node(from: Span, own: Span, fields: NodeFields): Node {
    const end = Math.max(this.cursor.previous.end, from.end);
    return Object.assign(fields, { start: from.start, end, anchor: own.end, parent: undefined });
  }

  private missing(): Node {
    const { end } = this.cursor.previous;
    return { kind: 'missing', start: end, end, anchor: -1, parent: undefined };
  }

  private operand(): Node {
    const { cursor } = this;
    const { token } = cursor;
    if (!cursor.isAtOperand) return this.missingOperand();
    const { kind, value } = token;
    if (kind === 'operator' && (value === '<<' || value === '«')) return this.template(token);
    cursor.advance(kind !== 'operator' || !'-([{|'.includes(value));
    const node = (fields: NodeFields): Node => this.node(token, token, fields);
    if (kind === 'name' || kind === 'variable') return node({ kind, name: value });
    if (kind === 'string') return node({ kind, value });
    if (kind === 'number' || kind === 'keyword')
      return node({ kind: 'literal', value: JSON.parse(value) as number | boolean | null });
    if (kind === 'regex' || kind === 'hole') return node({ kind });
    switch (value) {
      case '-':
        return node({ kind: 'negation', operand: this.expression(70) });
      case '(':
        return node({ kind: 'block', expressions: cursor.list(token, ';', () => this.expression(0)) });
      case '[':
        return node({ kind: 'array', items: cursor.list(token, ',', () => this.arrayItem()) });
      case '{':
        return node({ kind: 'object', pairs: this.pairs(token) });
      case '|':
        return node(this.transform(token));
      default:
        // `and`, `or` and `in` are field names where an operand is expected.
        return node({ ...(SYMBOL_OPERANDS[value] ?? { kind: 'name', name: value }) });
    }
  }

  private missingOperand(): Node {
    const { cursor, source } = this;
    const { token, previous } = cursor;
    if (cursor.sees('!')) {
      cursor.report(token, 'JSONata has no `!`. Write `$not(…)`.');
      cursor.advance();
      return this.node(token, token, { kind: 'negation', operand: this.expression(70) });
    }
    const wanted = previous.value === '.' ? 'a field name' : 'a value';
    if (previous.kind !== 'end')
      cursor.reportMissing(previous, `Expected ${wanted} after ${code(textOf(source, previous))}.`);
    else if (cursor.isAtEnd) cursor.reportMissing(span(0, source.trimEnd().length), 'The expression is empty.');
    else if (cursor.sees('.')) cursor.report(token, 'A path does not start with a dot. Write `a.b`, or `$.a.b`.');
    else cursor.report(token, `An expression cannot start with ${code(token.value)}.`);
    return this.missing();
  }

  private infix(left: Node, operator: Token, power: number): Node {
    const { cursor } = this;
    const node = (fields: NodeFields): Node => this.node(left, operator, fields);
    switch (operator.value) {
      case '.': {
        const step = this.expression(power);
        return node({ kind: 'path', steps: left.kind === 'path' ? [...left.steps, step] : [left, step] });
      }
      case '[':
        if (cursor.accept(']')) return node({ kind: 'keep-array', subject: left });
        return node({
          kind: 'filter',
          subject: left,
          predicate: cursor.enclosed(operator, () => this.expression(0), true),
        });
      case '(':
        return node(this.callOrLambda(left, operator));
      case '{':
        return node({ kind: 'group', subject: left, pairs: this.pairs(operator) });
      case '^':
        return node(this.sort(left, operator));
      case '@':
      case '#': {
        const variable = this.expression(power);
        this.requireVariable(variable, `${code(operator.value)} must be followed by a variable, such as \`$i\`.`);
        return node({ kind: operator.value === '@' ? 'focus' : 'position', subject: left, variable });
      }
      case ':=':
        this.requireVariable(left, 'Only a variable can stand before `:=`, and its name starts with `$`.');
        return node({ kind: 'bind', variable: left, value: this.expression(power - 1) });
      case '?': {
        const then = this.expression(0);
        return node({
          kind: 'condition',
          test: left,
          then,
          otherwise: cursor.accept(':') ? this.expression(0) : undefined,
        });
      }
      default: {
        const isFallback = operator.value === '??' || operator.value === '?:';
        return node({ kind: 'binary', operator: operator.value, left, right: this.expression(isFallback ? 0 : power) });
      }
    }
  }

  private foreignOperator(): (Span & { meant: string }) | undefined {
    const { kind, start } = this.cursor.token;
    const text = kind === 'operator' ? matchAt(/[=!]==|==|<>|&&|\|\|/y, this.source, start) : undefined;
    if (text === undefined || (text === '||' && this.openTransforms > 0)) return undefined;
    return { start, end: start + text.length, meant: FOREIGN[text] ?? '' };
  }

  private replaceForeign({ start, end, meant }: Span & { meant: string }): Token {
    const { cursor, source } = this;
    const padding = (offset: number): string => (/\w/.test(meant) && /\S/.test(source.charAt(offset)) ? ' ' : '');
    cursor.report(span(start, end), `JSONata has no ${code(source.slice(start, end))}. Write ${code(meant)}.`, {
      title: `Change to ${code(meant)}`,
      edits: [replace(span(start, end), padding(start - 1) + meant + padding(end))],
    });
    while (cursor.token.start < end) cursor.advance();
    return { kind: 'operator', value: meant, start, end };
  }

  private requireVariable(node: Node, message: string): void {
    const bare = node.kind === 'keep-array' ? node.subject : node;
    if (bare.kind === 'variable' || bare.kind === 'missing' || bare.kind === 'hole' || this.cursor.isOpaque) return;
    this.cursor.lexer.problems.push({ span: span(node.start, node.end), message });
  }

  private arrayItem(): Node {
    const left = this.expression(0);
    if (!this.cursor.sees('..')) return left;
    const operator = this.cursor.advance();
    const right = this.expression(0);
    return this.node(left, operator, { kind: 'binary', operator: '..', left, right });
  }

  private pairs(opener: Token): Pair[] {
    const { cursor } = this;
    return cursor.list(opener, ',', () => {
      const key = this.expression(0);
      if (cursor.accept(':')) return { key, value: this.expression(0) };
      cursor.isOpaque ||= key.kind === 'hole';
      cursor.reportMissing(key, `Expected \`:\` and a value after the key ${code(textOf(this.source, key))}.`);
      return { key, value: cursor.isAtOperand ? this.expression(0) : this.missing() };
    });
  }

  private callOrLambda(callee: Node, opener: Token): NodeFields {
    const { cursor } = this;
    const args = cursor.list(opener, ',', () => {
      const { token } = cursor;
      return cursor.accept('?') ? this.node(token, token, { kind: 'placeholder' }) : this.expression(0);
    });
    if (callee.kind !== 'name' || (callee.name !== 'function' && callee.name !== 'λ'))
      return { kind: 'call', callee, args };

    for (const parameter of args)
      this.requireVariable(parameter, 'A parameter is a variable, so its name starts with `$`.');
    const header = span(callee.start, cursor.previous.end);
    const signature = cursor.sees('<') ? this.signature() : undefined;
    const { token: brace } = cursor;
    if (cursor.accept('{')) {
      return {
        kind: 'lambda',
        parameters: args,
        signature,
        header,
        body: cursor.enclosed(brace, () => this.body(brace), false),
      };
    }
    cursor.reportMissing(header, 'Expected the body of this function, in `{ }`.');
    return { kind: 'lambda', parameters: args, signature, header, body: this.missing() };
  }

  private body(brace: Token): Node {
    const { cursor } = this;
    const body = this.expression(0);
    if (cursor.sees(':') && body.kind === 'string') {
      cursor.report(brace, 'This `{` opens the body of the function. To return an object, add its own: `{ { … } }`.');
    }
    return body;
  }

  private signature(): string {
    const { cursor } = this;
    const { start } = cursor.token;
    for (let depth = 0; !cursor.sees('{') && !cursor.isAtEnd;) {
      depth += Number(cursor.sees('<')) - Number(cursor.sees('>'));
      cursor.advance();
      if (depth === 0) return this.source.slice(start, cursor.previous.end);
    }
    cursor.reportMissing(span(start, start + 1), 'This signature is never closed by `>`.');
    return '';
  }

  private sort(subject: Node, caret: Token): NodeFields {
    const { cursor } = this;
    const { token: opener } = cursor;
    if (!cursor.accept('(')) {
      cursor.report(caret, '`^` sorts, and needs its keys in `( )`. For a power, write `$power(a, b)`.');
      return { kind: 'sort', subject, terms: [{ descending: false, value: this.expression(40) }] };
    }
    if (cursor.sees(')')) cursor.report(opener, 'Expected a key to sort by.');
    const term = (): SortTerm => ({
      descending: !cursor.accept('<') && cursor.accept('>'),
      value: this.expression(0),
    });
    return { kind: 'sort', subject, terms: cursor.list(opener, ',', term, false) };
  }

  private transform(opener: Token): NodeFields {
    const { cursor } = this;
    this.openTransforms++;
    const location = this.expression(0);
    const hasUpdate = cursor.accept('|');
    const update = hasUpdate ? this.expression(0) : this.missing();
    const removal = hasUpdate && cursor.accept(',') ? this.expression(0) : undefined;
    this.openTransforms--;
    if (!hasUpdate || !cursor.accept('|')) {
      cursor.reportMissing(opener, 'This `|` starts a transform, which has the form `| location | update |`.');
    }
    return { kind: 'transform', location, update, removal };
  }

  private template(opener: Token): Node {
    const { cursor } = this;
    const closer = opener.value === '«' ? '»' : '>>';
    const parts: Node[] = [];
    do {
      cursor.moveTo(cursor.lexer.templateText(closer));
      if (cursor.accept('{') && !cursor.sees('}')) parts.push(cursor.awaiting('}', () => this.expression(0)));
    } while (cursor.sees('}'));
    if (cursor.sees(closer)) cursor.advance(true);
    else cursor.reportMissing(opener, `This template string is never closed by ${code(closer)}.`);
    return this.node(opener, opener, { kind: 'template', parts });
  }
}
