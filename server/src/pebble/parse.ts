import { textMemo } from '../text/memo';
import { insert, matchAt, replace, span, textOf, type Span } from '../text/span';
import { code, nearest } from '../text/words';
import type { Branch, Expression, KestraVersion, Name, Statement, Tag, Template } from './ast';
import { ExpressionParser } from './parseExpression';
import { Scanner } from './scanner';

/** Kestra cuts these out before Pebble runs. Its pattern does not match across lines. */
export const RAW_BLOCK = /(\{%-*\s*raw\s*-*%\})(.*?)(\{%-*\s*endraw\s*-*%\})/g;

const templates = textMemo<Template>(200_000);

const MAX_DEPTH = 100;
const OPENING_TAGS = ['if', 'for', 'set', 'macro', 'filter', 'block'];
const CONTINUING_TAGS = ['elseif', 'else', 'endif', 'endfor', 'endmacro', 'endfilter', 'endblock'];
const REMOVED_TAGS = ['include', 'import', 'from', 'extends', 'embed', 'autoescape', 'cache', 'flush', 'parallel'];

/**
 * Parses a Pebble template as Kestra configures it. There is always a tree, with problems beside it.
 * `plainBraces` are offsets at which a `{{`, `{%` or `{#` is to be read as text.
 */
export function parseTemplate(source: string, version: KestraVersion, plainBraces?: ReadonlySet<number>): Template {
  const parse = (): Template => new TemplateParser(source, version, plainBraces).template();
  return plainBraces?.size ? parse() : templates(version + source, parse);
}

class TemplateParser {
  private readonly scanner: Scanner;
  private readonly parser: ExpressionParser;
  private readonly tags: Tag[] = [];
  private readonly locals = new Set<string>();
  private readonly blocks = new Map<string, readonly Statement[]>();
  /** The tags that each open block waits for, outermost first. */
  private readonly awaited: (readonly string[])[] = [];
  private trimsNextText = false;

  constructor(
    private readonly source: string,
    version: KestraVersion,
    private readonly plainBraces: ReadonlySet<number> | undefined,
  ) {
    this.scanner = new Scanner(source);
    this.parser = new ExpressionParser(this.scanner, version);
  }

  template(): Template {
    const body = this.statements([]);
    const { source, tags, locals, blocks } = this;
    const { tokens, problems } = this.scanner;
    return { source, body, tokens, tags, locals, blocks, problems, expressions: this.parser.expressions };
  }

  /** Parses up to a tag that this block or one around it waits for. */
  private statements(enders: readonly string[]): Statement[] {
    const { scanner, source } = this;
    const body: Statement[] = [];
    if (this.awaited.push(enders) > MAX_DEPTH) {
      this.report(this.tags.at(-1) ?? span(0, 0), `Tags are nested more than ${MAX_DEPTH} levels deep.`);
      scanner.consume('skipped', source.length);
    }
    for (;;) {
      const start = this.nextOpener();
      this.text(body, start, matchAt(/\{[{%#]-\s/y, source, start) !== undefined);
      const keyword = this.keywordAhead();
      if (start === source.length || this.awaited.some((tags) => tags.includes(keyword))) break;
      if (source[start + 1] === '#') this.comment();
      else if (source[start + 1] === '{') body.push(this.print());
      else if (!this.literalBlock(body, keyword)) body.push(...this.control());
    }
    this.awaited.pop();
    return body;
  }

  private nextOpener(): number {
    const opener = /\{(?=[{%#])/g;
    opener.lastIndex = this.scanner.position;
    let found = opener.exec(this.source);
    while (found && this.plainBraces?.has(found.index)) found = opener.exec(this.source);
    return found?.index ?? this.source.length;
  }

  private keywordAhead(): string {
    return matchAt(/\{%-*\s*\w+/y, this.source, this.scanner.position)?.replace(/^\W+/, '') ?? '';
  }

  private text(body: Statement[], end: number, trimsEnd: boolean): void {
    const whole = this.scanner.consume('text', end);
    const text = textOf(this.source, whole);
    const start = this.trimsNextText ? end - text.trimStart().length : whole.start;
    const last = trimsEnd ? whole.start + text.trimEnd().length : end;
    if (start < last) body.push({ kind: 'text', start, end: last });
    this.trimsNextText = false;
  }

  private comment(): void {
    const { scanner, source } = this;
    const start = scanner.position;
    const close = source.indexOf('#}', start + 2);
    if (close < 0) this.report(span(start, start + 2), '`{#` opens a Pebble comment, which is never closed by `#}`.');
    scanner.consume('comment', (close < 0 ? start : close) + 2);
    this.trimsNextText = close > 0 && /\s-$/.test(source.slice(start + 2, close));
    this.tags.push({ kind: 'comment', start, end: scanner.position, isBroken: close < 0 });
  }

  private print(): Statement {
    const opener = this.open();
    const value = this.parser.expression();
    this.close(opener);
    return { kind: 'print', value, start: opener.start, end: this.scanner.position };
  }

  /** `raw` and `verbatim`, whose content is text. */
  private literalBlock(body: Statement[], keyword: string): boolean {
    const { scanner, source } = this;
    if (keyword !== 'raw' && keyword !== 'verbatim') return false;
    const opening = matchAt(/\{%-*\s*\w+\s*-*%\}/y, source, scanner.position);
    if (opening === undefined) return false;
    const opener = this.marker(opening.length);
    const closing = new RegExp(`\\{%-*\\s*end${keyword}\\s*-*%\\}`, 'g');
    closing.lastIndex = opener.end;
    const found = closing.exec(source);
    if (!found) {
      this.report(opener, `This ${code(keyword)} is never closed by ${code(`{% end${keyword} %}`)}.`);
      this.text(body, source.length, false);
      return true;
    }
    const isVerbatim = keyword === 'verbatim';
    this.trimsNextText = isVerbatim;
    this.text(body, found.index, isVerbatim && found[0].startsWith('{%-'));
    const closer = this.marker(found[0].length);
    this.trimsNextText = isVerbatim && found[0].endsWith('-%}');
    if (!isVerbatim && /[\r\n]/.test(source.slice(opener.end, closer.start))) {
      scanner.problems.push({
        span: opener,
        message: 'Kestra knows `raw` only when `endraw` is on the same line. Over several lines, use `verbatim`.',
        repair: {
          title: 'Change to `verbatim`',
          edits: [replace(opener, '{% verbatim %}'), replace(closer, '{% endverbatim %}')],
        },
      });
    }
    return true;
  }

  private marker(length: number): Span {
    const { start, end } = this.scanner.consume('delimiter', this.scanner.position + length);
    this.tags.push({ kind: 'marker', start, end, isBroken: false });
    return span(start, end);
  }

  private control(): Statement[] {
    const { scanner, parser } = this;
    const opener = this.open();
    const keyword = parser.name('the name of a tag, such as `if`');
    const whole = (): Span => span(opener.start, scanner.position);
    switch (keyword.text) {
      case 'set': {
        const name = this.local();
        parser.expect('=');
        const value = parser.expression();
        this.close(opener);
        return [{ kind: 'set', name, value, ...whole() }];
      }
      case 'if':
        return [{ kind: 'if', branches: this.branches(opener, keyword), ...whole() }];
      case 'for': {
        const name = this.local();
        this.locals.add('loop');
        if (scanner.peek().text === 'in') scanner.next();
        else parser.expected('`in`');
        const items = parser.expression();
        this.close(opener);
        const body = this.statements(['else', 'endfor']);
        const otherwise = this.bareTag('else') ? this.statements(['endfor']) : [];
        this.end(keyword);
        return [{ kind: 'for', name, items, body, otherwise, ...whole() }];
      }
      case 'macro': {
        const name = this.local();
        const bracket = scanner.peek();
        parser.expect('(');
        const parameters = parser.separated(bracket, ')', () => ({
          name: this.local(),
          fallback: scanner.accept('=') ? parser.expression() : undefined,
        }));
        return [{ kind: 'macro', name, parameters, body: this.bodyOf(opener, keyword), ...whole() }];
      }
      case 'filter': {
        const body: Statement[] = [];
        let value: Expression = { kind: 'body', body, start: keyword.start, end: keyword.end };
        do value = parser.filter(value);
        while (scanner.accept('|'));
        body.push(...this.bodyOf(opener, keyword));
        return [{ kind: 'print', value, ...whole() }];
      }
      case 'block': {
        const isQuoted = scanner.peek().kind === 'string';
        const name = isQuoted ? scanner.next().text.slice(1, -1) : parser.name('the name of the block').text;
        const body = this.bodyOf(opener, keyword);
        this.blocks.set(name, body);
        return body;
      }
      default:
        this.rejectTag(keyword);
        this.close(opener);
        return [];
    }
  }

  private branches(first: Span, keyword: Name): Branch[] {
    const branches: Branch[] = [];
    for (let opener: Span | undefined = first; opener; opener = this.openTag('elseif')) {
      const test = this.parser.expression();
      this.close(opener);
      branches.push({ test, body: this.statements(['elseif', 'else', 'endif']) });
    }
    if (this.bareTag('else')) branches.push({ test: undefined, body: this.statements(['endif']) });
    this.end(keyword);
    return branches;
  }

  private bodyOf(opener: Span, keyword: Name): Statement[] {
    this.close(opener);
    const body = this.statements([`end${keyword.text}`]);
    this.end(keyword);
    return body;
  }

  private end(keyword: Name): void {
    if (this.bareTag(`end${keyword.text}`) || this.scanner.tokens.at(-1)?.kind === 'skipped') return;
    this.report(keyword, `This ${code(keyword.text)} is never closed by ${code(`{% end${keyword.text} %}`)}.`);
  }

  private openTag(keyword: string): Span | undefined {
    if (this.keywordAhead() !== keyword) return undefined;
    const opener = this.open();
    this.parser.name(code(keyword));
    return opener;
  }

  private bareTag(keyword: string): boolean {
    const opener = this.openTag(keyword);
    if (!opener) return false;
    if (keyword === 'endblock') this.scanner.next();
    this.close(opener);
    return true;
  }

  private local(): Name {
    const name = this.parser.name('a name');
    this.locals.add(name.text);
    return name;
  }

  private rejectTag(keyword: Name): void {
    const { text } = keyword;
    if (CONTINUING_TAGS.includes(text) || text === 'endraw' || text === 'endverbatim') {
      this.scanner.fail(keyword, `No tag is open that this ${code(text)} belongs to.`);
    } else if (REMOVED_TAGS.includes(text)) {
      this.scanner.fail(keyword, `Kestra does not allow Pebble's ${code(text)} tag.`);
    } else {
      const meant = text === 'elif' ? 'elseif' : nearest(text, [...OPENING_TAGS, ...CONTINUING_TAGS]);
      const hint = meant ? ` Did you mean ${code(meant)}?` : '';
      const repair = meant ? { title: `Change to ${code(meant)}`, edits: [replace(keyword, meant)] } : undefined;
      this.scanner.fail(keyword, `Pebble has no tag ${code(text)}.${hint}`, repair);
    }
  }

  private open(): Span {
    const { scanner } = this;
    const delimiter = matchAt(/\{.(?:-(?=\s))?/y, this.source, scanner.position) ?? '';
    return scanner.consume('delimiter', scanner.position + delimiter.length);
  }

  private close(opener: Span): void {
    const { scanner, source } = this;
    const isPrint = source[opener.start + 1] === '{';
    const closer = isPrint ? '}}' : '%}';
    const found = scanner.peek();
    if (found.kind === 'end' && found.text.endsWith(closer)) {
      scanner.consume('space', found.start);
      scanner.consume('delimiter', found.end);
    } else {
      this.rejectEnd(opener, closer);
      this.skipRestOfTag();
    }
    this.trimsNextText = source[scanner.position - 3] === '-';
    const { hasFailed: isBroken, position: end } = scanner;
    this.tags.push({ kind: isPrint ? 'print' : 'control', start: opener.start, end, isBroken });
    scanner.hasFailed = false;
  }

  private rejectEnd(opener: Span, closer: string): void {
    const { scanner, source } = this;
    const found = scanner.peek();
    const rest = source.slice(scanner.position);
    const closesAt = rest.indexOf(closer);
    const opensAt = rest.search(/\{[{%]/);
    if (closesAt < 0 || (opensAt >= 0 && opensAt < closesAt)) {
      const edit = found.text === '}' ? replace(found, closer) : insert(scanner.position, ` ${closer}`);
      const message = `This ${code(textOf(source, opener))} is never closed by ${code(closer)}.`;
      scanner.fail(opener, message, { title: `Close it with ${code(closer)}`, edits: [edit] });
    } else if (found.text === '=') {
      scanner.fail(found, 'To compare in Pebble, write `==`.', {
        title: 'Change to `==`',
        edits: [replace(found, '==')],
      });
    } else if (found.text === 'in' || /^\s*not\s+in\b/.test(rest)) {
      scanner.fail(found, 'Pebble has no `in`. Write `list contains item` or `item isIn list`.');
    } else if (found.text === '.' || found.text === '[') {
      scanner.fail(
        found,
        `${code(found.text)} cannot follow a filter or a literal. Put what it applies to in \`( )\`.`,
      );
    } else {
      this.parser.expected(`an operator or ${code(closer)}`);
    }
  }

  /** Goes on after the next closing delimiter, or at the next opening one if that comes first. */
  private skipRestOfTag(): void {
    const edge = /\}\}+|%\}|(?=\{[{%])|$/g;
    edge.lastIndex = this.scanner.position;
    edge.exec(this.source);
    this.scanner.consume('skipped', edge.lastIndex);
  }

  /** A problem that is not inside one tag. */
  private report(where: Span, message: string): void {
    this.scanner.problems.push({ span: span(where.start, where.end), message });
  }
}
