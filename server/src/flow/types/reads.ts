/** Each place at which a key is read, in any of the three languages. Checks and navigation all start from these. */
import { chainParentOf, type Node } from '../../jsonata/ast';
import type { Scopes } from '../../jsonata/scopes';
import type { Typing } from '../../jsonata/types/infer';
import { leavesOf } from '../../jsonata/types/sequences';
import { accessOf, type Expression } from '../../pebble/ast';
import { fieldOf } from '../../shape/combine';
import { NEVER, type Shape } from '../../shape/shape';
import { objectMemo } from '../../text/memo';
import type { ScalarText } from '../../text/scalar';
import { span, type Span } from '../../text/span';
import type { Transform } from '../flow';
import type { FlowTypes, TypedSite } from './flowTypes';

export interface Read {
  readonly scalar: ScalarText;
  /** The key in the scalar's value, without quotes or backticks. */
  readonly span: Span;
  readonly key: string;
  /** What it is read from. */
  readonly holder: Shape;
  /** What it is where the holder is an object. */
  readonly field: Shape;
  /** Whether the text around it allows for its absence. */
  readonly isGuarded: boolean;
  readonly place:
    | { readonly language: 'jsonata'; readonly transform: Transform; readonly typing: Typing; readonly node: Node }
    | { readonly language: 'pebble' | 'jq'; readonly typed: TypedSite; readonly expression: Expression };
}

type Found = Pick<Read, 'span' | 'key' | 'holder' | 'field' | 'isGuarded'>;

const TESTING_FUNCTIONS = new Set(['exists', 'type', 'boolean', 'not', 'count', 'assert']);
const inExpressions = new WeakMap<Typing, readonly (Found & { node: Node })[]>();

export const readsOf = objectMemo((types: FlowTypes): readonly Read[] => [
  ...[...types.transforms].flatMap(([transform, typing]) => jsonataReads(transform, typing)),
  ...[...types.templates.values()].flatMap(templateReads),
]);

export function jsonataReads(transform: Transform, typing: Typing): Read[] {
  const { tree, scopes, scalar } = transform;
  const found =
    inExpressions.get(typing) ??
    tree.nodes.flatMap((node) => {
      const key =
        node.kind === 'name'
          ? node.name
          : node.kind === 'string' && node.parent?.kind === 'path'
            ? node.value
            : undefined;
      const context =
        key === undefined || (node.parent?.kind === 'call' && node.parent.callee === node)
          ? undefined
          : typing.contextOf(node);
      if (key === undefined || !context) return [];
      const quote = Number(node.end - node.start > key.length);
      return [
        { ...read(span(node.start + quote, node.end - quote), key, leavesOf(context), isTested(node, scopes)), node },
      ];
    });
  inExpressions.set(typing, found);
  return found.map(({ span: where, key, holder, field, isGuarded, node }) => ({
    scalar,
    span: where,
    key,
    holder,
    field,
    isGuarded,
    place: { language: 'jsonata', transform, typing, node },
  }));
}

export function templateReads(typed: TypedSite): Read[] {
  const { scalar, template } = typed.site;
  return template.expressions.flatMap((expression): Read[] => {
    const access = accessOf(expression);
    const holder = access && typed.types.get(access.object);
    if (access && holder && access.key.text !== '') {
      return [
        {
          ...read(access.key, access.key.text, holder, typed.guarded.has(expression)),
          scalar,
          place: { language: 'pebble', typed, expression },
        },
      ];
    }
    const program = expression.kind === 'filter' ? expression.args[0]?.value : undefined;
    // With an escape in the string, offsets in the program are not those in the template.
    if (program?.kind !== 'literal' || template.source.slice(program.start, program.end).includes('\\')) return [];
    return (typed.jq.get(expression)?.reads ?? []).map((one) => {
      const where = span(program.start + 1 + one.span.start, program.start + 1 + one.span.end);
      return {
        ...read(where, one.key, one.holder, one.isGuarded),
        scalar,
        place: { language: 'jq', typed, expression },
      };
    });
  });
}

function read(where: Span, key: string, holder: Shape, isGuarded: boolean): Found {
  return {
    span: span(where.start, where.end),
    key,
    holder,
    field: holder.object ? fieldOf(holder.object, key) : NEVER,
    isGuarded,
  };
}

/** Whether the path that a node is part of stands where a test or a fallback expects that it may be nothing. */
function isTested(node: Node, scopes: Scopes): boolean {
  const chain = chainParentOf(node);
  if (chain) return isTested(chain, scopes);
  const { parent } = node;
  switch (parent?.kind) {
    case 'block':
      return isTested(parent, scopes);
    case 'call':
      return TESTING_FUNCTIONS.has(scopes.builtinOf(parent.callee)?.name ?? '');
    case 'condition':
      return parent.test === node;
    case 'filter':
      return true;
    case 'binary':
      return (
        parent.operator === 'and' ||
        parent.operator === 'or' ||
        (parent.left === node && (parent.operator === '??' || parent.operator === '?:'))
      );
    default:
      return false;
  }
}
