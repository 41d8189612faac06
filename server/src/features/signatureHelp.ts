import type { FlowTypes } from '../flow/types/flowTypes';
import { argumentsOf } from '../jsonata/ast';
import { isInvoking } from '../pebble/library';
import { describeBuiltin } from '../pebble/library/about';
import { covers, textOf, type Span } from '../text/span';
import { cursorAt, type Cursor } from './cursor';

export interface Signature {
  readonly name: string;
  readonly parameters: readonly string[];
  readonly about: string;
  readonly active: number;
}

/** The innermost call around an offset whose parameters are known. */
export function signatureAt(types: FlowTypes, offset: number): Signature | undefined {
  const cursor = cursorAt(types, offset);
  return cursor?.language === 'jsonata' ? inJsonata(cursor) : cursor && inPebble(cursor);
}

function inJsonata({ transform: { tree, scopes }, at }: Cursor & { language: 'jsonata' }): Signature | undefined {
  for (const node of tree.nodes) {
    const index = node.kind === 'call' ? argumentIndex(tree, node.callee.end, node.args, at) : undefined;
    if (node.kind !== 'call' || index === undefined) continue;
    const [builtin, bound] = [scopes.builtinOf(node.callee), scopes.valueOf(node.callee)];
    const parameters =
      builtin?.parameters.map(({ name, type }) => `${name}: ${type}`) ??
      (bound?.kind === 'lambda' ? bound.parameters.map((parameter) => textOf(tree.source, parameter)) : undefined);
    if (!parameters) continue;
    const position = index + argumentsOf(node).length - node.args.length;
    const active = builtin?.most === Infinity ? Math.min(position, parameters.length - 1) : position;
    return { name: textOf(tree.source, node.callee), parameters, about: builtin?.about ?? '', active };
  }
  return undefined;
}

function inPebble({ typed, at }: Cursor & { language: 'pebble' }): Signature | undefined {
  const { template } = typed.site;
  for (const expression of template.expressions.filter(isInvoking)) {
    const { kind, name, args } = expression;
    const index = argumentIndex(
      template,
      name.end,
      args.map(({ value }) => value),
      at,
    );
    const builtin = index === undefined ? undefined : describeBuiltin(kind, name.text);
    if (index === undefined || !builtin) continue;
    const named = args[index]?.name?.text;
    const active = named === undefined ? index : builtin.parameters.findIndex((one) => one.replace('?', '') === named);
    return {
      name: name.text,
      parameters: builtin.parameters,
      about: builtin.about,
      active: active < 0 ? builtin.parameters.length : active,
    };
  }
  return undefined;
}

/** How many commas of the argument list that opens after `from` come before the cursor, if the cursor is in that list. */
function argumentIndex(
  { source, tokens }: { source: string; tokens: readonly Span[] },
  from: number,
  args: readonly Span[],
  at: number,
): number | undefined {
  const own = tokens.filter(
    (token) => from <= token.start && token.end <= at && !args.some((argument) => covers(argument, token)),
  );
  const marks = own.map((token) => textOf(source, token).trim()).filter((text) => text !== '');
  const isClosed = marks.some((text) => /^(?:\)|-?[}%]\})$/.test(text));
  return marks[0] === '(' && !isClosed ? marks.filter((text) => text === ',').length : undefined;
}
