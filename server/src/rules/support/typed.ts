/** Ways through the typed parts of a flow. Text with a syntax error is left out: that error is all there is to say. */
import { objectMemo } from '../../text/memo';
import { fixIn, type Fix } from '../rule';
import type { TemplateSite, Transform } from '../../flow/flow';
import type { FlowTypes, TypedSite } from '../../flow/types/flowTypes';
import { readsOf, type Read } from '../../flow/types/reads';
import type { Node, NodeOf } from '../../jsonata/ast';
import type { Typing } from '../../jsonata/types/infer';
import type { Expression, Template } from '../../pebble/ast';
import type { ScalarText } from '../../text/scalar';
import { covers, insert, textOf, type Edit, type Span } from '../../text/span';
import { code } from '../../text/words';

export interface TypedTransform extends Transform {
  readonly typing: Typing;
}

export const soundTransforms = objectMemo(({ transforms }: FlowTypes): readonly TypedTransform[] =>
  [...transforms].flatMap(([transform, typing]) => (transform.tree.isSound ? [{ ...transform, typing }] : [])),
);

export const soundTemplates = objectMemo(({ templates }: FlowTypes): readonly TypedSite[] =>
  [...templates.values()].filter(({ site }) => site.template.problems.length === 0),
);

export const soundReads = objectMemo((types: FlowTypes): readonly Read[] =>
  readsOf(types).filter(({ place }) =>
    place.language === 'jsonata' ? place.transform.tree.isSound : place.typed.site.template.problems.length === 0,
  ),
);

const nodesByKind = objectMemo((types: FlowTypes) => {
  const byKind = new Map<Node['kind'], [Node, TypedTransform][]>();
  for (const transform of soundTransforms(types)) {
    for (const node of transform.tree.nodes) {
      if (!byKind.get(node.kind)?.push([node, transform])) byKind.set(node.kind, [[node, transform]]);
    }
  }
  return byKind;
});

export function nodesOfKind<Kind extends Node['kind']>(
  types: FlowTypes,
  kind: Kind,
): readonly [NodeOf<Kind>, TypedTransform][] {
  return (nodesByKind(types).get(kind) ?? []) as [NodeOf<Kind>, TypedTransform][];
}

/** A piece of a scalar, quoted for a message. */
export function quote(scalar: ScalarText, piece: Span): string {
  return code(textOf(scalar.value, piece));
}

export function wrap({ start, end }: Span, before: string, after: string): Edit[] {
  return [insert(start, before), insert(end, after)];
}

/** Adds a filter to a Pebble expression, with the parentheses that its place needs. */
export function withFilter(expression: Expression, filter: string, template: Template): Edit[] {
  const isLoose = ['binary', 'ternary', 'test', 'unary'].includes(expression.kind);
  const parent = parentOf(expression, template);
  const isInTighter =
    parent !== undefined &&
    (parent.kind === 'unary' ||
      parent.kind === 'attribute' ||
      (parent.kind === 'subscript' && parent.object === expression) ||
      (parent.kind === 'binary' && ['~', '..', '??', '???', 'isIn'].includes(parent.operator)));
  const edits = wrap(
    expression,
    (isInTighter ? '(' : '') + (isLoose ? '(' : ''),
    `${isLoose ? ')' : ''} | ${filter}${isInTighter ? ')' : ''}`,
  );
  return edits.filter(({ text }) => text !== '');
}

/** Each expression is listed after its parts, so the next one that covers it is the one around it. */
export function parentOf(expression: Expression, { expressions }: Template): Expression | undefined {
  return expressions.slice(expressions.indexOf(expression) + 1).find((one) => covers(one, expression));
}

export function ungrouped(expression: Expression): Expression {
  return expression.kind === 'group' ? ungrouped(expression.inner) : expression;
}

/** A Pebble string literal that needs no escape in the scalar that it goes in. */
export function pebbleString(text: string, { style }: ScalarText): string {
  return style === 'single' && !/["#]/.test(text) ? `"${text}"` : `'${text.replaceAll("'", "\\'")}'`;
}

/** Adds `?? ''` to the whole path that an expression starts. */
export function fallbackFor(expression: Expression, site: TemplateSite): Fix {
  const parent = parentOf(expression, site.template);
  if (parent && 'object' in parent && parent.object === expression) return fallbackFor(parent, site);
  const fallback = ` ?? ${pebbleString('', site.scalar)}`;
  return fixIn(
    site.scalar,
    'Fall back to empty text',
    parent ? wrap(expression, '(', `${fallback})`) : [insert(expression.end, fallback)],
  );
}
