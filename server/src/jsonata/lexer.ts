import { regexProblem } from '../data/javaPattern';
import { lineEnd } from '../text/lines';
import { insert, matchAt, replace, span, type Span, type SyntaxProblem } from '../text/span';
import { code } from '../text/words';
import type { Token } from './ast';

/** Stands for each character of a `{{ }}`, so that offsets stay those of the template. */
export const PRINTED = '\uE000';
/** Stands for each character of a template that renders as nothing. */
export const DROPPED = '\uE001';

const SPACE = /[ \t\n\r\v\uE001]+/y;
const OPERATOR = /\.\.|:=|!=|>=|<=|\*\*|~>|\?:|\?\?|[.[\]{}(),@#;:?+\-*/%|=<>^&!~]/y;
const NUMBER = /(?:0|[1-9]\d*)(?:\.\d+)?(?:[Ee][-+]?\d+)?/y;
const WORD = /[^ \t\n\r\v\uE001.[\]{}(),@#;:?+\-*/%|=<>^&!~]+/y;
const ESCAPES: Record<string, string> = { '"': '"', '\\': '\\', '/': '/', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };

/** Reads tokens on demand, because `/` and `<<` depend on what the parser expects. */
export class Lexer {
  readonly tokens: Token[] = [];
  readonly problems: SyntaxProblem[] = [];
  /** Whether an unclosed token swallowed text, so that brackets in it are lost. */
  hasSwallowed = false;
  private position = 0;

  constructor(
    private readonly source: string,
    private readonly stringsEndWithLine: boolean,
  ) {}

  next(afterOperand: boolean): Token {
    this.skipTrivia();
    const { source, position } = this;
    const first = source.charAt(position);
    if (first === '') return { kind: 'end', value: '', start: position, end: position };
    if (first === '"' || first === "'") return this.string(first);
    if (first === '`') return this.quotedName();
    if (first === '/' && !afterOperand) return this.regex();
    if (first === '«') return this.take('operator', first);
    if (!afterOperand && source.startsWith('<<', position)) return this.take('operator', '<<');
    const operator = matchAt(OPERATOR, source, position);
    if (operator) return this.take('operator', operator);
    const number = matchAt(NUMBER, source, position);
    if (number && source[position + number.length] !== PRINTED) {
      const token = this.take('number', number);
      if (!Number.isFinite(Number(number))) this.report(token, 'This number is too large.');
      return token;
    }
    const word = (number ?? '') + (matchAt(WORD, source, position + (number?.length ?? 0)) ?? '');
    if (word.includes(PRINTED)) return this.take('hole', word);
    if (first === '$') return this.emit('variable', position + word.length, word.slice(1));
    if (word === 'and' || word === 'or' || word === 'in') return this.take('operator', word);
    return this.take(word === 'true' || word === 'false' || word === 'null' ? 'keyword' : 'name', word);
  }

  /** Reads a template string's text, then gives the `{` or the closing delimiter that ends it. */
  templateText(closer: string): Token {
    const { source } = this;
    let end = this.position;
    while (end < source.length && source[end] !== '{' && !source.startsWith(closer, end)) {
      if (source[end] === '}') this.report(span(end, end + 1), 'In a template string, write `}` as `\\}`.');
      end += source[end] === '\\' ? this.escape(end, '{}<>«»').length : 1;
    }
    if (end > this.position) this.emit('template-text', end, '');
    if (end >= source.length) return { kind: 'end', value: '', start: end, end };
    return this.take('operator', source[end] === '{' ? '{' : closer);
  }

  skipRest(): void {
    if (this.position < this.source.length) this.emit('comment', this.source.length, '');
  }

  private skipTrivia(): void {
    const { source } = this;
    for (;;) {
      const start = this.position;
      const space = matchAt(SPACE, source, start);
      if (space) {
        this.take('space', space);
      } else if (source.startsWith('/*', start)) {
        const close = source.indexOf('*/', start + 2);
        if (close < 0) this.unclosed(span(start, start + 2), 'This comment is never closed by `*/`.');
        this.emit('comment', close < 0 ? source.length : close + 2, '');
      } else if (source.startsWith('//', start) && source[start + 2] !== '*') {
        const comment = this.emit('comment', lineEnd(source, start), '');
        this.report(span(start, start + 2), 'JSONata has no `//` comments. Write `/* … */`.', {
          title: 'Change to `/* … */`',
          edits: [replace(span(start, start + 2), '/*'), insert(comment.end, ' */')],
        });
      } else {
        return;
      }
    }
  }

  private string(quote: string): Token {
    const { source, position: start } = this;
    const limit = this.stringsEndWithLine ? lineEnd(source, start) : source.length;
    const known = this.problems.length;
    let value = '';
    for (let end = start + 1; end < limit;) {
      const character = source.charAt(end);
      if (character === quote) return this.emit('string', end + 1, value.replaceAll(DROPPED, ''));
      const piece = character === '\\' ? this.escape(end, '') : { length: 1, value: character };
      value += piece.value;
      end += piece.length;
    }
    this.problems.length = known;
    const token = this.emit('string', lineEnd(source, start), '');
    this.unclosed(token, `This string is never closed by ${code(quote)}.`);
    return token;
  }

  private escape(start: number, alsoAllowed: string): { length: number; value: string } {
    const letter = this.source.charAt(start + 1);
    const digits = letter === 'u' ? matchAt(/[\da-fA-F]{4}/y, this.source, start + 2) : undefined;
    if (digits) return { length: 6, value: String.fromCharCode(parseInt(digits, 16)) };
    const value = ESCAPES[letter] ?? (letter !== '' && alsoAllowed.includes(letter) ? letter : undefined);
    const where = span(start, start + 1 + letter.length);
    if (value === undefined && letter !== PRINTED) {
      const isQuote = letter === "'";
      const meant = isQuote ? '\\u0027' : `\\\\${letter}`;
      const cause =
        letter === 'u' ? '`\\u` needs four hexadecimal digits.' : `JSONata has no escape ${code(`\\${letter}`)}.`;
      this.report(
        where,
        `${cause} For ${isQuote ? 'the quote' : 'a backslash'}, write ${code(isQuote ? meant : '\\\\')}.`,
        {
          title: `Change to ${code(meant)}`,
          edits: [replace(where, meant)],
        },
      );
    }
    return { length: where.end - start, value: value ?? letter };
  }

  private quotedName(): Token {
    const { source, position: start } = this;
    const close = source.indexOf('`', start + 1);
    if (close >= 0) return this.emit('name', close + 1, source.slice(start + 1, close));
    const token = this.emit('name', lineEnd(source, start), '');
    this.unclosed(token, 'This name is never closed by a backtick.');
    return token;
  }

  /** A slash ends it only outside brackets, which the engine counts without regard to character classes. */
  private regex(): Token {
    const { source, position: start } = this;
    let depth = 0;
    let backslashes = 0;
    for (let end = start + 1; end < source.length; end++) {
      const character = source.charAt(end);
      if (character === '/' && depth === 0 && backslashes % 2 === 0) {
        const flags = matchAt(/[im]*/y, source, end + 1) ?? '';
        const token = this.emit('regex', end + 1 + flags.length, source.slice(start + 1, end));
        this.checkPattern(token, flags);
        return token;
      }
      if (backslashes === 0) depth += Number('([{'.includes(character)) - Number(')]}'.includes(character));
      backslashes = character === '\\' ? backslashes + 1 : 0;
    }
    const token = this.emit('regex', lineEnd(source, start), '');
    this.unclosed(token, 'This `/` starts a regular expression, which is never closed.');
    return token;
  }

  private checkPattern(token: Token, flags: string): void {
    // What only one of the two engines refuses is no mistake of syntax.
    if ((token.value !== '' && regexProblem(token.value) === undefined) || token.value.includes(PRINTED)) return;
    try {
      if (token.value === '') throw new SyntaxError('it is empty');
      new RegExp(token.value, flags);
    } catch (error) {
      const cause = (error as SyntaxError).message.split(': ').at(-1)?.toLowerCase();
      this.report(token, `This is not a valid regular expression: ${cause}.`);
    }
  }

  private take(kind: Token['kind'], text: string): Token {
    return this.emit(kind, this.position + text.length, text);
  }

  private emit(kind: Token['kind'], end: number, value: string): Token {
    const token = { kind, value, start: this.position, end };
    this.tokens.push(token);
    this.position = end;
    return token;
  }

  private unclosed(where: Span, message: string): void {
    this.hasSwallowed = true;
    this.report(where, message);
  }

  private report({ start, end }: Span, message: string, repair?: SyntaxProblem['repair']): void {
    this.problems.push({ span: span(start, end), message, repair });
  }
}
