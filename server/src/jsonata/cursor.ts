import { insert, replace, span, textOf, type Span, type SyntaxProblem } from '../text/span';
import { code } from '../text/words';
import type { Token } from './ast';
import { Lexer } from './lexer';

const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };
const OPERAND_OPERATORS = new Set(['-', '(', '[', '{', '|', '*', '**', '%', '<<', '«', 'and', 'or', 'in']);

/** Walks the tokens of an expression, and finds its way again after a mistake in brackets or separators. */
export class Cursor {
  readonly lexer: Lexer;
  token: Token;
  previous: Token = { kind: 'end', value: '', start: 0, end: 0 };
  /** Whether Pebble supplies a piece of syntax, such as an operator. Nothing after that place is judged. */
  isOpaque = false;
  /** The closing brackets that are awaited, outermost first. */
  private readonly awaited: string[] = [];
  private lastReportedAt = -1;

  constructor(
    readonly source: string,
    stringsEndWithLine: boolean,
  ) {
    this.lexer = new Lexer(source, stringsEndWithLine);
    this.token = this.lexer.next(false);
  }

  get isAtEnd(): boolean {
    return this.token.kind === 'end';
  }

  get isAtOperand(): boolean {
    const { kind, value } = this.token;
    if (kind !== 'operator') return kind !== 'end';
    return OPERAND_OPERATORS.has(value);
  }

  advance(afterOperand = false): Token {
    return this.moveTo(this.lexer.next(afterOperand));
  }

  moveTo(next: Token): Token {
    if (!this.isAtEnd) this.previous = this.token;
    this.token = next;
    return this.previous;
  }

  sees(operator: string): boolean {
    return this.token.kind === 'operator' && this.token.value === operator;
  }

  accept(operator: string): boolean {
    const isThere = this.sees(operator);
    if (isThere) this.advance();
    return isThere;
  }

  /** One problem a place: a second one there would follow from the first. */
  report(where: Span, message: string, repair?: SyntaxProblem['repair']): void {
    this.isOpaque ||= this.token.kind === 'hole' || (this.previous.kind === 'hole' && this.isAtOperand);
    if (this.isOpaque || this.lastReportedAt >= this.token.start) return;
    this.lastReportedAt = this.token.start;
    this.lexer.problems.push({ span: span(where.start, where.end), message, repair });
  }

  /** A missing bracket or separator, which an unclosed string or comment may have swallowed. */
  reportMissing(where: Span, message: string, repair?: SyntaxProblem['repair']): void {
    if (!this.lexer.hasSwallowed) this.report(where, message, repair);
  }

  /** Parses up to the bracket that closes `opener`, with `separator` between the items. */
  list<T>(opener: Token, separator: ',' | ';', item: () => T, afterOperand = true): T[] {
    const closer = CLOSERS[opener.value] ?? '';
    const items: T[] = [];
    this.awaited.push(closer);
    while (!this.isAtBoundary()) {
      const before = this.token;
      items.push(item());
      if (this.token === before && !this.sees(separator) && !this.isAtBoundary()) this.advance();
      if (!this.separate(separator, closer)) break;
    }
    this.awaited.pop();
    this.close(opener, afterOperand);
    return items;
  }

  /** Parses one thing up to the bracket that closes `opener`, and drops what else stands before it. */
  enclosed<T>(opener: Token, item: () => T, afterOperand: boolean): T {
    const result = this.awaiting(CLOSERS[opener.value] ?? '', item);
    this.close(opener, afterOperand);
    return result;
  }

  /** Parses one thing, and stops at `closer`, an outer closing bracket or the end. */
  awaiting<T>(closer: string, item: () => T): T {
    this.awaited.push(closer);
    const result = item();
    for (let isFirst = true; !this.isAtBoundary(); isFirst = false) {
      if (isFirst) this.reportStray();
      // The rest is still parsed, so that its brackets pair up and its own mistakes are found.
      if (!this.isAtOperand) this.advance();
      if (this.isAtOperand && !this.isAtBoundary()) item();
    }
    this.awaited.pop();
    return result;
  }

  /** Whether the token ends the innermost list, or one around it. */
  isAtBoundary(): boolean {
    const { kind, value } = this.token;
    if (kind !== 'operator') return kind === 'end';
    return this.awaited.includes(value);
  }

  /** Reports a token that cannot stand after a complete expression. */
  private reportStray(): void {
    const text = code(textOf(this.source, this.token));
    if (this.sees(';')) this.report(this.token, '`;` separates expressions only inside `( )`. Put them all in `( )`.');
    else if (/^`[)\]}]`$/.test(text)) this.reportMissing(this.token, `This ${text} closes nothing.`);
    else if (this.isAtOperand) this.reportMissing(this.token, `Expected an operator before ${text}.`);
    else this.reportMissing(this.token, `${text} cannot stand here.`);
  }

  /** Steps over what stands between two items, and says whether another one follows. */
  private separate(separator: string, closer: string): boolean {
    const { token, previous } = this;
    if (this.isAtBoundary()) return false;
    const change = (to: string): SyntaxProblem['repair'] => ({
      title: `Change to ${code(to)}`,
      edits: [replace(token, to)],
    });
    if (this.accept(separator)) {
      if (separator === ',' && this.sees(closer)) {
        this.report(token, `JSONata allows no comma before ${code(closer)}.`, {
          title: 'Remove the comma',
          edits: [replace(token, '')],
        });
      }
    } else if (this.sees(',') || this.sees(';')) {
      this.report(token, `Expected ${code(separator)} here, not ${code(token.value)}.`, change(separator));
      this.advance();
    } else if (this.isAtOperand) {
      const next = code(textOf(this.source, token));
      this.reportMissing(previous, `Expected ${code(separator)} or an operator between this and ${next}.`, {
        title: `Insert ${code(separator)}`,
        edits: [insert(previous.end, separator)],
      });
    } else if (/^[)\]}]$/.test(token.value)) {
      this.reportMissing(token, `Expected ${code(closer)} here, not ${code(token.value)}.`, change(closer));
      this.token = { ...token, value: closer };
    } else {
      this.reportStray();
      this.advance();
    }
    return true;
  }

  private close(opener: Token, afterOperand: boolean): void {
    const closer = CLOSERS[opener.value] ?? '';
    if (this.sees(closer)) this.advance(afterOperand);
    else this.reportMissing(opener, `This ${code(opener.value)} is never closed by ${code(closer)}.`);
  }
}
