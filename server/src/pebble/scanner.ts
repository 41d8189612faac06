import { matchAt, replace, span, type Span, type SyntaxProblem } from '../text/span';
import { code } from '../text/words';
import type { Token } from './ast';

/** A token that is not consumed yet. `end` stands for the end of the tag, however it ends. */
export interface Lookahead extends Span {
  readonly kind: 'name' | 'number' | 'string' | 'symbol' | 'end';
  readonly text: string;
}

const SPACE = /\s*/y;
const TAG_END = /-?(?:\}\}|%\})/y;
const TAG_START = /\{[{%]/y;
const PATTERNS: readonly (readonly [Lookahead['kind'], RegExp])[] = [
  ['symbol', /(?:is not|is|not|and|or|contains|equals|isIn)(?!\w)|\?\?\??|[=!<>]=|\.\.|[-+*/%~<>|()[\]{}?:.,=]/y],
  ['name', /[\p{L}_][\p{L}\p{Nd}_]*/uy],
  ['number', /\d+(?:L|\.\d+)?/y],
  ['string', /'(?:[^'\\]|\\[^])*'|"(?:[^#"\\]|\\[^])*"/y],
  // A double-quoted string with a `#` in it is read piece by piece, because it may interpolate.
  ['symbol', /"/y],
];
const FOREIGN_OPERATORS: Record<string, string> = { '&&': 'and', '||': 'or', '!': 'not', '===': '==', '!==': '!=' };

/** Reads the tokens of a template. After a problem, the rest of that tag reads as ended, so it has one problem only. */
export class Scanner {
  readonly tokens: Token[] = [];
  readonly problems: SyntaxProblem[] = [];
  position = 0;
  hasFailed = false;
  /** While a map or `#{` is open, a `}` closes it and not the tag. */
  openBraces = 0;
  private ahead: Lookahead | undefined;

  constructor(readonly source: string) {}

  /** Takes everything up to an offset as one token. */
  consume(kind: Token['kind'], end: number): Span {
    const token = { kind, start: this.position, end };
    if (end > token.start) this.tokens.push(token);
    this.position = end;
    this.ahead = undefined;
    return token;
  }

  peek(): Lookahead {
    const next = (this.ahead ??= this.scan());
    return this.hasFailed ? { kind: 'end', text: '', start: this.position, end: this.position } : next;
  }

  next(): Lookahead {
    const token = this.peek();
    if (token.kind !== 'end') {
      this.consume('space', token.start);
      this.consume(token.kind, token.end);
    }
    return token;
  }

  sees(symbol: string): boolean {
    const { kind, text } = this.peek();
    return kind === 'symbol' && text === symbol;
  }

  accept(symbol: string): boolean {
    const isThere = this.sees(symbol);
    if (isThere) this.next();
    return isThere;
  }

  fail(where: Span, message: string, repair?: SyntaxProblem['repair']): void {
    if (!this.hasFailed) this.problems.push({ span: span(where.start, where.end), message, repair });
    this.hasFailed = true;
  }

  private scan(): Lookahead {
    const { source } = this;
    const start = this.position + (matchAt(SPACE, source, this.position)?.length ?? 0);
    const token = (kind: Lookahead['kind'], text: string): Lookahead => ({
      kind,
      text,
      start,
      end: start + text.length,
    });
    if (start === source.length || this.hasFailed) return token('end', '');
    const edge = (this.openBraces === 0 && matchAt(TAG_END, source, start)) || matchAt(TAG_START, source, start);
    if (edge) return token('end', edge);

    const foreign = matchAt(/&&|\|\||[=!]==|!(?!=)/y, source, start);
    if (foreign) {
      const word = FOREIGN_OPERATORS[foreign] ?? '';
      const before = /\w$/.test(word) && /\S/.test(source.charAt(start - 1)) ? ' ' : '';
      const after = /\w$/.test(word) && /\S/.test(source.charAt(start + foreign.length)) ? ' ' : '';
      const edits = [replace(token('symbol', foreign), before + word + after)];
      this.fail(token('symbol', foreign), `Pebble has no ${code(foreign)}. Write ${code(word)}.`, {
        title: `Change to ${code(word)}`,
        edits,
      });
      return token('end', '');
    }
    for (const [kind, pattern] of PATTERNS) {
      const text = matchAt(pattern, source, start);
      if (text) return token(kind, text);
    }
    const character = String.fromCodePoint(source.codePointAt(start) ?? 0);
    const message =
      character === "'"
        ? 'This string is never closed.'
        : /[‘’“”]/.test(character)
          ? `${code(character)} is a typographic quote. Pebble needs \`'\` or \`"\`.`
          : `Pebble does not allow ${code(character)} outside a string.`;
    this.fail(token('symbol', character), message);
    return token('end', '');
  }
}
