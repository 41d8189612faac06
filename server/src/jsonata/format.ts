/** Lays an expression out. Only the white space between tokens changes. */
import { covers, replace, span, textOf, type Edit, type Span } from '../text/span';
import type { Token, Tree } from './ast';
import { DROPPED } from './lexer';

const WIDTH = 80;
const INDENT = '  ';
/** A line that is too long breaks before the operators of the first of these groups that it has. */
const BREAKS = [['?', ':'], ['~>'], ['??', '?:'], ['or'], ['and'], ['&', '+', '-']];

interface Word extends Span {
  readonly text: string;
  readonly isComment: boolean;
  /** Whether it stands between two operands. */
  readonly isInfix: boolean;
  /** The white space before it, as written. */
  readonly written: string;
  /** The white space before it, if the line does not break there. */
  gap: string;
  /** Whether that has to stay as it is. */
  readonly isFixed: boolean;
}

interface Group {
  readonly open: Word;
  readonly items: Item[];
  close?: Word;
}

type Item = Word | Group;

/** The edits to the source. There are none for an expression with a syntax error. */
export function formatJsonata(tree: Tree): Edit[] {
  if (!tree.isSound) return [];
  const words = wordsOf(tree);
  const layout = new Layout();
  layout.sequence(grouped(words), '');
  return words.flatMap((word, index) => {
    const gap = index === 0 ? '' : word.gap;
    return word.isFixed || gap === word.written
      ? []
      : [replace(span(word.start - word.written.length, word.start), gap)];
  });
}

function wordsOf({ source, tokens, nodes }: Tree): Word[] {
  const whole: Span[] = nodes.filter(({ kind }) => kind === 'template');
  const signatures = nodes.flatMap((node) =>
    node.kind === 'lambda' && node.signature !== undefined
      ? [span(node.header.end, source.lastIndexOf('{', node.body.start))]
      : [],
  );
  // What stands between the parts of these is theirs: an operator, or a comment.
  const between = nodes.flatMap((node) => {
    if (node.kind === 'binary') return node.operator === '..' ? [] : [span(node.left.end, node.right.start)];
    if (node.kind === 'bind') return [span(node.variable.end, node.value.start)];
    if (node.kind === 'condition')
      return [span(node.test.end, node.then.start), span(node.then.end, node.otherwise?.start ?? 0)];
    return [];
  });
  const bodies = new Set(nodes.flatMap((node) => (node.kind === 'lambda' ? [node.header.end] : [])));
  const words: Word[] = [];
  for (const token of tokens.filter(({ kind }) => kind !== 'space')) {
    const last = words.at(-1);
    const template = whole.findLast((one) => covers(one, token));
    if (last && covers(last, token)) continue;
    const own: Span = template ?? token;
    const written = source.slice(last?.end ?? 0, own.start);
    const isInSignature = signatures.some((one) => covers(one, token));
    const word = {
      start: own.start,
      end: own.end,
      text: textOf(source, own),
      isComment: token.kind === 'comment',
      isInfix: token.kind === 'operator' && between.some((one) => covers(one, token)),
      written,
      isFixed: written.includes(DROPPED) || isInSignature,
    };
    const opensBody = last !== undefined && (bodies.has(last.end) || signatures.some((one) => covers(one, last)));
    words.push({
      ...word,
      text: isInSignature ? word.text.replace(/./g, '_') : word.text,
      gap: word.isFixed ? written : last && (opensBody || isSpaced(last, word, token)) ? ' ' : '',
    });
  }
  return words;
}

function isSpaced(before: Word, word: Omit<Word, 'gap'>, { kind }: Token): boolean {
  if (word.text === ',' || word.text === ';') return false;
  if (before.text === '{') return word.text !== '}';
  if (word.text === '}' || before.isInfix || word.isInfix || before.isComment || word.isComment) return true;
  if (/^[,;:|]$/.test(before.text)) return word.text !== ')';
  // Two words only meet where Pebble writes one of them.
  return word.text === '|' || (kind !== 'operator' && /[^\p{P}\p{S}]$/u.test(before.text) && word.written !== '');
}

function grouped(words: readonly Word[]): Item[] {
  const top: Item[] = [];
  const open: Group[] = [];
  for (const word of words) {
    const current = open.at(-1);
    if (/^[)\]}]$/.test(word.text) && current) {
      current.close = word;
      open.pop();
    } else {
      const group = /^[([{]$/.test(word.text) ? { open: word, items: [] } : undefined;
      (current?.items ?? top).push(group ?? word);
      if (group) open.push(group);
    }
  }
  return top;
}

const firstWordOf = (item: Item): Word => ('open' in item ? item.open : item);
const isSeparator = (item: Item | undefined): boolean =>
  item !== undefined && 'text' in item && /^[,;]$/.test(item.text);
const isComment = (item: Item | undefined): boolean => item !== undefined && 'text' in item && item.isComment;

/** Whether a comment makes a line break before an item. */
function breaksForComment(before: Item | undefined, word: Word): boolean {
  return (word.isComment || isComment(before)) && word.written.includes('\n');
}

function hasCommentBreak(items: readonly Item[], close?: Word): boolean {
  return [...items, ...(close ? [close] : [])].some((item, index) =>
    breaksForComment(items[index - 1], firstWordOf(item)),
  );
}

function hasStatements({ items }: Group): boolean {
  return items.slice(0, -1).some((item) => 'text' in item && item.text === ';');
}

class Layout {
  private column = 0;
  private isAtLineStart = true;
  private readonly widths = new Map<Group, number>();

  /** Items with no separator among them, or at the top. */
  sequence(items: readonly Item[], indent: string): void {
    const fits = this.fits(items);
    const operators = BREAKS.find((group) =>
      items.some((item) => 'text' in item && item.isInfix && group.includes(item.text)),
    );
    if (fits || !operators) {
      for (const [index, item] of items.entries()) {
        if (index > 0 && breaksForComment(items[index - 1], firstWordOf(item)))
          this.breakBefore(firstWordOf(item), indent);
        if ('open' in item) this.group(item, indent, fits);
        else this.write(item);
      }
      return;
    }
    const pieces: Item[][] = [[]];
    for (const item of items) {
      if ('text' in item && item.isInfix && operators.includes(item.text)) pieces.push([]);
      pieces.at(-1)?.push(item);
    }
    for (const [index, piece] of pieces.entries()) {
      const [operator, ...rest] = piece;
      if (index === 0 || !operator || 'open' in operator) {
        this.sequence(piece, indent);
        continue;
      }
      this.breakBefore(operator, indent + INDENT);
      this.write(operator);
      if (rest[0] && breaksForComment(operator, firstWordOf(rest[0])))
        this.breakBefore(firstWordOf(rest[0]), indent + INDENT);
      this.sequence(rest, indent + INDENT);
    }
  }

  private group(group: Group, indent: string, isKnownToFit: boolean): void {
    const { open, items, close } = group;
    const fits = isKnownToFit || items.length === 0 || this.fits([group]);
    this.write(open);
    if (fits || this.hugs(group)) {
      for (const item of items) {
        if ('open' in item) this.group(item, indent, fits || item !== items.at(-1));
        else this.write(item);
      }
    } else {
      const lines: Item[][] = [[]];
      for (const [index, item] of items.entries()) {
        const previous = items.slice(0, index).findLast((one) => !isComment(one));
        const isNext = isSeparator(previous) || previous === undefined;
        const staysOnLine = isComment(item) && !firstWordOf(item).written.includes('\n');
        const followsOwnComment =
          isComment(items[index - 1]) &&
          lines.at(-1)?.every(isComment) &&
          !firstWordOf(item).written.includes('\n') &&
          lines.length > 1;
        if (isNext && !staysOnLine && !followsOwnComment) lines.push([]);
        lines.at(-1)?.push(item);
      }
      for (const [index, line] of lines.entries()) {
        if (index > 0 && line[0]) this.breakBefore(firstWordOf(line[0]), indent + INDENT, index > 1);
        this.sequence(line, indent + INDENT);
      }
      if (close) this.breakBefore(close, indent);
    }
    if (close) this.write(close);
  }

  /** As in `$map(items, function($item) {` and `[items.{`, only the last bracket inside opens up. */
  private hugs(group: Group): boolean {
    const { open, items, close } = group;
    const last = items.at(-1);
    if (
      open.text === '{' ||
      !last ||
      !('open' in last) ||
      last.items.length === 0 ||
      hasStatements(group) ||
      hasCommentBreak(items, close)
    )
      return false;
    const head = items.slice(0, -1);
    const isList = open.text === '[' && head.some(isSeparator);
    return (
      !isList && !head.some((item) => 'text' in item && item.isInfix) && this.column + this.widthOf(head) + 2 <= WIDTH
    );
  }

  private fits(items: readonly Item[]): boolean {
    // Comments at the ends stand apart from the code, and do not count.
    const code = items.slice(
      Math.max(
        0,
        items.findIndex((item) => !isComment(item)),
      ),
      items.findLastIndex((item) => !isComment(item)) + 1,
    );
    return !hasCommentBreak(items) && this.column + this.widthOf(code) <= WIDTH + Number(this.isAtLineStart);
  }

  private widthOf(items: readonly Item[]): number {
    return items.reduce((sum, item) => {
      if ('text' in item) return sum + Math.min(1, item.gap.length) + item.text.length;
      const isBroken = hasStatements(item) || hasCommentBreak(item.items, item.close);
      const width =
        this.widths.get(item) ??
        (isBroken ? Infinity : this.widthOf([item.open, ...item.items, ...(item.close ? [item.close] : [])]));
      this.widths.set(item, width);
      return sum + width;
    }, 0);
  }

  /** One blank line between statements or pairs is kept. */
  private breakBefore(word: Word, indent: string, keepsBlank = false): void {
    word.gap = (keepsBlank && /\n\s*\n/.test(word.written) ? '\n\n' : '\n') + indent;
    [this.column, this.isAtLineStart] = [indent.length, true];
  }

  private write({ text, gap }: Word): void {
    this.column += (this.isAtLineStart ? 0 : gap.length) + text.length;
    this.isAtLineStart = false;
  }
}
