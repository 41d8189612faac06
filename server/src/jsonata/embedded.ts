import type { KestraVersion, Tag, Template } from '../pebble/ast';
import { CONTEXT_VARIABLES } from '../pebble/library';
import { parseTemplate } from '../pebble/parse';
import { applyEdits, covers, holds, matchAt, replace, span, textOf } from '../text/span';
import type { Token, Tree } from './ast';
import { DROPPED, PRINTED } from './lexer';
import { parseJsonata } from './parse';
import { Scopes } from './scopes';

/** Each one costs another parse. Any beyond these are reported as Pebble's syntax errors. */
const MAX_STRAY_BRACES = 50;

/** A `{{`, `{%` or `{#` that was meant as JSONata, but that Pebble takes first. */
export interface StrayBraces {
  readonly offset: number;
  /** The JSONata token that holds the first brace. */
  readonly token: Token;
  /** Whether Pebble fails on it, rather than changing the text. */
  readonly fails: boolean;
}

/** A JSONata expression that Pebble renders first. Both trees use the offsets of the same text. */
export interface EmbeddedExpression {
  readonly template: Template;
  readonly tree: Tree;
  readonly scopes: Scopes;
  readonly strayBraces: readonly StrayBraces[];
}

export function parseEmbedded(source: string, version: KestraVersion): EmbeddedExpression {
  const strayBraces: StrayBraces[] = [];
  for (;;) {
    const template = parseTemplate(source, version, new Set(strayBraces.map(({ offset }) => offset)));
    const stray = strayBraces.length < MAX_STRAY_BRACES ? firstStrayBraces(template) : undefined;
    if (stray) {
      strayBraces.push(stray);
      continue;
    }
    const parsed = parseJsonata(masked(source, template.tags));
    // With `{% if %}` or `{% for %}` the text that JSONata gets is not known, and with a broken tag there is none.
    const isKnown =
      !template.tags.some((tag) => tag.isBroken) &&
      !template.body.some(({ kind }) => kind === 'if' || kind === 'for' || kind === 'macro');
    const tree = isKnown ? parsed : { ...parsed, problems: [], isSound: false };
    return { template, tree, scopes: Scopes.of(tree), strayBraces };
  }
}

function masked(source: string, tags: readonly Tag[]): string {
  const mask = (tag: Tag): string => (tag.kind === 'print' ? PRINTED : DROPPED).repeat(tag.end - tag.start);
  return applyEdits(
    source,
    tags.map((tag) => replace(tag, mask(tag))),
  );
}

function firstStrayBraces(template: Template): StrayBraces | undefined {
  const { source, tags } = template;
  for (const [index, tag] of tags.entries()) {
    const fails = tag.isBroken || readsUnknownVariable(template, tag);
    if (!fails && tag.kind !== 'comment') continue;
    const tree = parseJsonata(masked(source, tags.slice(0, index)));
    const token = tree.tokens.find((candidate) => holds(candidate, tag.start));
    if (token && isMeantAsJsonata(tag, token, tree)) return { offset: tag.start, token, fails };
  }
  return undefined;
}

/** As `"Hello {{name}}"` does, where the braces are a placeholder for `$replace`. */
function readsUnknownVariable({ body, locals }: Template, tag: Tag): boolean {
  const print = body.find((statement) => statement.start === tag.start);
  if (print?.kind !== 'print' || print.value.kind !== 'variable') return false;
  return !CONTEXT_VARIABLES.has(print.value.name) && !locals.has(print.value.name);
}

/** `tree` is the expression with the tag read as JSONata. */
function isMeantAsJsonata(tag: Tag, token: Token, tree: Tree): boolean {
  if (token.kind === 'operator') {
    if (!tag.isBroken || tag.kind === 'comment') return false;
    // A function that returns an object, or an object whose key starts with the parent operator.
    const next = tree.nodes.find(
      (node) => node.start === tag.start + 1 && (node.kind === 'object' || node.kind === 'parent'),
    );
    if (next?.kind === 'object') {
      const keyEnd = next.pairs[0]?.key.end;
      const opensBody = tree.nodes.some((node) => node.kind === 'lambda' && node.body.start === next.start);
      return opensBody && (keyEnd === undefined || matchAt(/\s*:/y, tree.source, keyEnd) !== undefined);
    }
    return next !== undefined && /^\{%\s*[.:[]/.test(tree.source.slice(tag.start));
  }
  if (token.kind !== 'string' && token.kind !== 'name') return token.kind === 'regex' || token.kind === 'comment';
  if (!tag.isBroken) return true;
  // In a string, a broken tag that starts as Pebble does is Pebble with a mistake.
  const [, firstWord = ''] = /^-?\s*(\w+\(?)/.exec(textOf(tree.source, span(tag.start + 2, token.end))) ?? [];
  if (tag.kind === 'control') return !covers(token, tag) || firstWord === '';
  return tag.kind === 'comment' || !(CONTEXT_VARIABLES.has(firstWord) || firstWord.endsWith('('));
}
