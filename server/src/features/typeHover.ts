import type { FlowTypes } from '../flow/types/flowTypes';
import { chainParentOf } from '../jsonata/ast';
import { isInvoking } from '../pebble/library';
import { describeBuiltin } from '../pebble/library/about';
import { printType } from '../shape/describe';
import type { Shape } from '../shape/shape';
import { holds, span, type Span } from '../text/span';
import { cursorAt, readAt, type Cursor } from './cursor';
import type { Hover } from './hover';
import { codeBlock, plain } from './markdown';
import { presenceOf, verdictsOf } from './presence';

/** The type of what is at an offset, how often the fixtures have it, and what a built-in does. */
export function typeHover(types: FlowTypes, offset: number): Hover | undefined {
  const cursor = cursorAt(types, offset);
  if (!cursor) return undefined;
  const read = readAt(cursor);
  const found =
    read && holds(read.span, cursor.at) && read.holder.object
      ? { span: read.span, parts: describeType(read.key, read.field, types) }
      : cursor.language === 'jsonata'
        ? inJsonata(cursor, types)
        : inPebble(cursor, types);
  return found && found.parts.length > 0
    ? { span: cursor.scalar.toFile(found.span), markdown: found.parts.join('\n\n') }
    : undefined;
}

interface Found {
  readonly span: Span;
  readonly parts: readonly string[];
}

function inJsonata(
  { transform: { tree, scopes, typing }, at }: Cursor & { language: 'jsonata' },
  types: FlowTypes,
): Found | undefined {
  const token = tree.tokens.find((one) => holds(one, at));
  const node =
    token && token.kind !== 'space' && token.kind !== 'comment' ? tree.nodes.find((one) => holds(one, at)) : undefined;
  if (!node) return undefined;
  const { parent } = node;
  const builtin = scopes.builtinOf(node);
  if (builtin) {
    const parameters = builtin.parameters.map(({ name, type }) => `${name}: ${type}`).join(', ');
    const here = parent?.kind === 'call' && parent.callee === node ? typing.typeOf(parent) : undefined;
    const context = builtin.takesContext ? ' Without its first argument, it works on the context.' : '';
    const usage = codeBlock(`$${builtin.name}(${parameters}): ${builtin.returns}`, 'typescript');
    return {
      span: node,
      parts: [usage, plain(builtin.about + context), ...describeType('here', here, types).slice(0, 1)],
    };
  }
  const pair = parent && 'pairs' in parent ? parent.pairs.find(({ key }) => key === node) : undefined;
  if (pair && node.kind === 'string')
    return { span: node, parts: describeType(node.value, typing.typeOf(pair.value), types) };
  if (node.kind === 'string' || node.kind === 'literal') return undefined;
  const whole = typing.typeOf(node) ? node : (chainParentOf(node) ?? node);
  return {
    span: whole,
    parts: describeType(node.kind === 'variable' ? `$${node.name}` : undefined, typing.typeOf(whole), types),
  };
}

function inPebble({ typed, at }: Cursor & { language: 'pebble' }, types: FlowTypes): Found | undefined {
  const expression = typed.site.template.expressions.find((one) => holds(one, at));
  if (!expression || expression.kind === 'literal') return undefined;
  const type = typed.types.get(expression);
  const builtin =
    isInvoking(expression) && holds(expression.name, at) && describeBuiltin(expression.kind, expression.name.text);
  if (!builtin || !isInvoking(expression))
    return {
      span: expression,
      parts: describeType(expression.kind === 'variable' ? expression.name : undefined, type, types),
    };
  const parts = [
    codeBlock(builtin.usage, 'typescript'),
    plain(builtin.about.replaceAll('`', '')),
    ...describeType('here', type, types).slice(0, 1),
  ];
  return { span: span(expression.name.start, expression.name.end), parts };
}

function describeType(name: string | undefined, type: Shape | undefined, types: FlowTypes): string[] {
  const printed = type?.worlds ? printType(type, 1) : 'unknown';
  if (!type || printed === 'unknown') return [];
  const presence = presenceOf(type, types).join(', ');
  return [
    codeBlock(name === undefined ? printed : `${name}: ${printed}`, 'typescript'),
    ...(presence ? [plain(presence.charAt(0).toUpperCase() + presence.slice(1))] : []),
    ...verdictsOf(type, types).map(plain),
  ];
}
