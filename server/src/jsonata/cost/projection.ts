import { indentationAt } from '../../text/lines';
import { covers, replace, span, textOf, type Edit, type Span } from '../../text/span';
import { ancestorsOf, argumentsOf, chainParentOf, headOf, subtree, type Node, type NodeOf, type Tree } from '../ast';
import { DROPPED } from '../lexer';
import type { Scopes } from '../scopes';
import { readsContext, sharingContext, wholeChainOf } from './contextUse';

/** The ways to write a `$map` as a path. */
export interface Projections {
  /** `source.{ … }`, with the same result. */
  readonly exact: Edit[] | undefined;
  /** `[ source.{ … } ]`, which is an array for one item and for none too. */
  readonly asArray: Edit[] | undefined;
}

/** `$map(source, function($item) { constructor })`, or the same with `~>`. */
interface Mapping {
  readonly whole: Node;
  readonly source: Node;
  readonly constructor: NodeOf<'object'>;
  /** Each `$item.` in the constructor. */
  readonly prefixes: readonly Span[];
}

export function projectionsOf(call: Node, tree: Tree, scopes: Scopes): Projections | undefined {
  const mapping = tree.isSound && call.kind === 'call' ? mappingOf(call, tree, scopes) : undefined;
  if (!mapping) return undefined;
  const { whole } = mapping;
  const chain = chainParentOf(whole);
  const rewrite = (replaced: Span, open: string, close: string): Edit[] | undefined =>
    editsFor(mapping, tree, replaced, open, close);
  // A group can be null, for which the engines' paths give nothing but `$map` gives an object.
  const isInGroup = ancestorsOf(whole).some((above) => above.kind === 'group' && !covers(above.subject, whole));
  const isExact = !isInGroup && !isKeptAsArray(whole);
  const isInArray = whole.parent?.kind === 'array';
  const bracketed = chain?.kind === 'keep-array' ? chain : whole;
  return {
    exact: isExact ? rewrite(whole, chain ? '(' : '', chain ? ')' : '') : undefined,
    asArray: isInArray || chainParentOf(bracketed) ? undefined : rewrite(bracketed, '[ ', ' ]'),
  };
}

function mappingOf(call: NodeOf<'call'>, tree: Tree, scopes: Scopes): Mapping | undefined {
  const [source, lambda, extra] = argumentsOf(call);
  if (scopes.builtinOf(call.callee)?.name !== 'map' || !source || lambda?.kind !== 'lambda' || extra) return undefined;
  const whole = call.args.includes(source) ? call : call.parent;
  const { body: constructor, parameters, signature } = lambda;
  if (!whole || (whole !== call && whole.kind !== 'binary') || !isPlainSource(source, scopes)) return undefined;
  if (constructor.kind !== 'object' || parameters.length !== 1 || signature !== undefined) return undefined;
  if (readsContext(constructor, tree, scopes)) return undefined;

  const ownLevel = new Set(sharingContext(constructor));
  const prefixes: Span[] = [];
  for (const node of subtree(constructor)) {
    const isOwn = ownLevel.has(node);
    // For an item that is a list, a computed key would be evaluated once per element.
    if (isOwn && node.kind === 'object' && node.pairs.some(({ key }) => key.kind !== 'string')) return undefined;
    if (node.kind === 'focus' || (node.kind === 'bind' && node.parent?.kind !== 'block')) return undefined;
    if (node.kind === 'call' && scopes.builtinOf(node.callee)?.name === 'eval') return undefined;
    if (!scopes.bindingsOf(node).some((binding) => binding === parameters[0])) continue;
    const [first, field] = node.parent?.kind === 'path' ? node.parent.steps : [];
    const isNested = ancestorsOf(node).some(
      (above) =>
        covers(constructor, above) && (above.kind === 'lambda' || (above.kind === 'array' && chainParentOf(above))),
    );
    if (!isOwn || isNested || first !== node || !field || !isField(field)) return undefined;
    prefixes.push(span(node.start, field.start));
  }
  return { whole, source, constructor, prefixes };
}

/** A name, with filters or without. */
function isField(step: Node): boolean {
  return step.kind === 'filter' || step.kind === 'keep-array' ? isField(step.subject) : step.kind === 'name';
}

/** Whether a step after it visits the same items as `$map` does. */
function isPlainSource(source: Node, scopes: Scopes, depth = 0): boolean {
  if (source.kind === 'variable') {
    const value = scopes.valueOf(source);
    return (
      source.name === '' ||
      source.name === '$' ||
      (value !== undefined && depth < 8 && isPlainSource(value, scopes, depth + 1))
    );
  }
  if (source.kind === 'filter') return isPlainSource(source.subject, scopes, depth);
  if (source.kind !== 'path') return source.kind === 'name';
  const parts = source.steps.flatMap(subtree);
  if (parts.some(({ kind }) => kind === 'keep-array' || kind === 'parent')) return false;
  return source.steps.every(
    (step, index) =>
      isField(step) ||
      (index === 0 && step.kind === 'variable') ||
      (index === 0 && step.kind === 'filter' && headOf(step) === step.subject && step.subject.kind === 'variable'),
  );
}

/** `[]` anywhere in a chain, or beside `~>`, acts on a call and on a path in different ways. */
function isKeptAsArray(whole: Node): boolean {
  return subtree(wholeChainOf(whole)).some(
    (node) => node.kind === 'keep-array' && !(covers(whole, node) && node !== whole),
  );
}

function editsFor(
  { whole, source, constructor, prefixes }: Mapping,
  tree: Tree,
  replaced: Span,
  open: string,
  close: string,
): Edit[] | undefined {
  const text = tree.source;
  const margin = indentationAt(text, whole.start);
  // What is cut out gives way to new text, but its comments stay.
  const cut = (gap: Span, before: string, after: string): Edit => {
    const comments = tree.tokens.filter((token) => token.kind === 'comment' && covers(gap, token));
    const kept = comments.map((comment) => textOf(text, comment)).join(' ');
    const padded = kept && (gap.end > constructor.end ? ` ${kept}` : `${kept} `);
    return replace(gap, before + padded + after);
  };
  const cuts = [
    cut(span(replaced.start, source.start), open, ''),
    cut(span(source.end, constructor.start), '.', ''),
    ...prefixes.map((prefix) => cut(prefix, '', '')),
    cut(span(constructor.end, replaced.end), '', close),
  ];
  if (cuts.some((edit) => textOf(text, edit).includes(DROPPED))) return undefined;

  const surplus = indentationAt(text, constructor.start).length - margin.length;
  const dedents = tree.tokens.flatMap((token) => {
    if (
      surplus <= 0 ||
      token.kind !== 'space' ||
      !covers(constructor, token) ||
      prefixes.some((prefix) => covers(prefix, token))
    )
      return [];
    const [, indentation = ''] = /\n( *)$/.exec(textOf(text, token)) ?? [];
    return indentation.length >= surplus ? [replace(span(token.end - surplus, token.end), '')] : [];
  });
  return [...cuts, ...dedents].filter((edit) => edit.end > edit.start || edit.text !== '');
}
