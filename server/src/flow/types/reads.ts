/** Each place at which a key is read, in any of the three languages. Checks and navigation all start from these. */
import { argumentsOf, chainParentOf, type Node } from '../../jsonata/ast';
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

interface FoundAtNode {
  readonly node: Node;
  readonly found: Found;
}

const TESTING_FUNCTIONS = new Set(['exists', 'type', 'boolean', 'not', 'count', 'assert']);
const inExpressions = new WeakMap<Typing, readonly FoundAtNode[]>();

export const readsOf = objectMemo((types: FlowTypes): readonly Read[] => {
  const reads: Read[] = [];
  for (const [transform, typing] of types.transforms)
    for (const one of jsonataReads(transform, typing)) reads.push(one);
  for (const typed of types.templates.values()) for (const one of templateReads(typed)) reads.push(one);
  return reads;
});

export function jsonataReads(transform: Transform, typing: Typing): Read[] {
  const found = inExpressions.get(typing) ?? foundIn(transform, typing);
  inExpressions.set(typing, found);
  return found.map(({ node, found: one }) =>
    placed(one, transform.scalar, { language: 'jsonata', transform, typing, node }),
  );
}

function foundIn({ tree, scopes }: Transform, typing: Typing): FoundAtNode[] {
  const found: FoundAtNode[] = [];
  for (const node of tree.nodes) {
    const { parent } = node;
    const key =
      node.kind === 'name' ? node.name : node.kind === 'string' && parent?.kind === 'path' ? node.value : undefined;
    if (key === undefined || (parent?.kind === 'call' && parent.callee === node)) continue;
    const context = typing.contextOf(node);
    // JSONata has no word for nothing, so people write a field that is not there.
    if (!context || (key === 'undefined' && !chainParentOf(node) && !context.object?.field(key))) continue;
    const quote = Number(node.end - node.start > key.length);
    found.push({
      node,
      found: read(span(node.start + quote, node.end - quote), key, leavesOf(context), isTested(node, scopes)),
    });
  }
  return found;
}

/** Keys that are named in text, for `$lookup` or to be sought among `$keys`. They are not among `readsOf`, since that is a guess. */
export function readsByName(transform: Transform, typing: Typing): Read[] {
  const { tree, scopes, scalar } = transform;
  const holders = tree.nodes.flatMap((node) => {
    const isByName = node.kind === 'call' && ['lookup', 'keys'].includes(scopes.builtinOf(node.callee)?.name ?? '');
    const [holder] = isByName ? argumentsOf(node) : [];
    return (holder && typing.typeOf(holder)) ?? [];
  });
  return holders
    .map((holder) => leavesOf(holder))
    .flatMap((holder) =>
      tree.nodes.flatMap((node) => {
        if (node.kind !== 'string' || !holder.object?.field(node.value)) return [];
        const found = read(span(node.start + 1, node.end - 1), node.value, holder, true);
        return placed(found, scalar, { language: 'jsonata', transform, typing, node });
      }),
    );
}

export function templateReads(typed: TypedSite): Read[] {
  const { scalar, template } = typed.site;
  const reads: Read[] = [];
  for (const expression of template.expressions) {
    const access = accessOf(expression);
    const holder = access && typed.types.get(access.object);
    if (access && holder && access.key.text !== '') {
      const found = read(access.key, access.key.text, holder, typed.guarded.has(expression));
      reads.push(placed(found, scalar, { language: 'pebble', typed, expression }));
      continue;
    }
    const program = expression.kind === 'filter' ? expression.args[0]?.value : undefined;
    // With an escape in the string, offsets in the program are not those in the template.
    if (program?.kind !== 'literal' || template.source.slice(program.start, program.end).includes('\\')) continue;
    for (const one of typed.jq.get(expression)?.reads ?? []) {
      const where = span(program.start + 1 + one.span.start, program.start + 1 + one.span.end);
      reads.push(
        placed(read(where, one.key, one.holder, one.isGuarded), scalar, { language: 'jq', typed, expression }),
      );
    }
  }
  return reads;
}

function placed({ span: where, key, holder, field, isGuarded }: Found, scalar: ScalarText, place: Read['place']): Read {
  return { scalar, span: where, key, holder, field, isGuarded, place };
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
