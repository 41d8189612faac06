import type { FlowTypes, TypedSite } from '../flow/types/flowTypes';
import { argumentsOf, isPartial, type Node, type NodeOf } from '../jsonata/ast';
import type { Builtin } from '../jsonata/builtins';
import { kindsFor, takesContext } from '../jsonata/types/builtinTypes';
import { FILTER_SIGNATURES } from '../pebble/types/signatures';
import { itemOf } from '../shape/combine';
import { describeKinds } from '../shape/describe';
import { NEVER, type Kind } from '../shape/shape';
import { seen } from '../shape/worlds';
import { insert } from '../text/span';
import { code } from '../text/words';
import { fixIn, type Finding, type Fix, type Rule } from './rule';
import { allBut, faultIn, inPayloads, relatedTo, type Fault } from './support/evidence';
import { transformTask } from './support/examples';
import { severityOfFailureIn } from './support/severity';
import { nodesOfKind, quote, soundTemplates, wrap, type TypedTransform } from './support/typed';

export const argumentType: Rule = {
  name: 'argument-type',
  severity: 'warning',
  explanation: `A JSONata function or a Pebble filter gets a kind of value that it fails on. Most JSONata functions take nothing for an
answer but refuse null, \`$sum\` refuses prices that come as text, and \`$number\` refuses text that spells no number. In Kestra,
\`$contains\` fails if its second argument is nothing. It is an error where no payload could make it work.`,
  example: transformTask('$sum(line_items.price)'),
  payloads: [{ line_items: [{ price: '9.99' }, { price: '4.50' }] }],
  *check({ types }) {
    for (const [call, transform] of nodesOfKind(types, 'call')) {
      const builtin = transform.scopes.builtinOf(call.callee);
      if (builtin && !isPartial(call)) yield* checkCall(call, builtin, transform, types);
    }
    for (const typed of soundTemplates(types)) yield* checkFilters(typed, types);
  },
};

function* checkCall(
  call: NodeOf<'call'>,
  builtin: Builtin,
  transform: TypedTransform,
  types: FlowTypes,
): Generator<Finding> {
  const { scalar, typing } = transform;
  const args = argumentsOf(call);
  if (args.length > builtin.most) return;
  const shift = Number(
    takesContext(
      builtin,
      args.map((argument) => typing.typeOf(argument) ?? NEVER),
    ),
  );
  const name = code(`$${builtin.name}`);
  for (const [index, argument] of args.entries()) {
    const type = builtin.parameters[index + shift]?.type ?? 'any';
    const value = typing.typeOf(argument);
    if (!value || type === 'any' || type === 'list') continue;
    const { value: kinds, items } = kindsFor(type);
    const report = (fault: Fault, subject: string): Finding => ({
      span: scalar.toFile(argument),
      message: `${subject} is ${fault.phrase}, and ${name} needs ${items ? `${items[0]}s` : describeKinds(kinds.filter((kind) => kind !== 'absent'))}.`,
      severity: fault.severity,
      related: fault.related,
      fixes: conversion(argument, items ?? kinds, fault, items !== undefined, transform),
    });
    // Kestra's engine takes null for an empty list.
    const inItems = items && value.array && faultIn(itemOf(value.array), allBut(...items, 'absent', 'null'), types);
    const whole = faultIn(value, allBut(...kinds, ...(items ? (['null'] as const) : [])), types);
    if (inItems) yield report(inItems, `An item of ${quote(scalar, argument)}`);
    else if (whole) yield report(whole, quote(scalar, argument));
    else if (builtin.name === 'number') yield* unparsable(argument, transform, types);
    else if (builtin.name === 'contains' && index + shift === 1) {
      const fault = faultIn(value, ['absent'], types);
      if (fault)
        yield {
          span: scalar.toFile(argument),
          message: `${quote(scalar, argument)} is ${fault.phrase}, and in Kestra ${name} then fails.`,
          related: fault.related,
        };
    }
  }
}

function conversion(
  argument: Node,
  wanted: readonly Kind[],
  { kinds }: Fault,
  isList: boolean,
  { scalar }: TypedTransform,
): Fix[] {
  const convert =
    wanted.includes('number') && kinds.includes('string')
      ? '$number'
      : wanted.includes('string') && kinds.includes('number')
        ? '$string'
        : undefined;
  if (!convert) return [];
  const isChain = ['path', 'name', 'variable', 'block', 'filter'].includes(argument.kind);
  const edits = !isList
    ? wrap(argument, `${convert}(`, ')')
    : isChain
      ? [insert(argument.end, `.${convert}()`)]
      : wrap(argument, '(', `).${convert}()`);
  return [fixIn(scalar, `Convert ${isList ? 'each' : 'it'} with ${code(convert)}`, edits)];
}

function* unparsable(argument: Node, { scalar, typing }: TypedTransform, types: FlowTypes): Generator<Finding> {
  const value = typing.typeOf(argument);
  const isShown = (worlds: bigint): boolean => value?.origins !== undefined && seen(worlds) !== 0n;
  const [text, worlds] =
    [...(value?.string?.literals ?? [])].find(
      ([literal, where]) =>
        (literal.trim() === '' || Number.isNaN(Number(literal))) && (isShown(where) || argument.kind === 'string'),
    ) ?? [];
  if (!value || text === undefined || worlds === undefined) return;
  const where = argument.kind === 'string' ? '' : inPayloads(seen(worlds), seen(value.worlds), types);
  yield {
    span: scalar.toFile(argument),
    message: `${quote(scalar, argument)} is ${JSON.stringify(text)}${where}, and \`$number\` fails on that.`,
    related: value.origins && relatedTo(value, ['string'], seen(worlds), types),
  };
}

function* checkFilters({ site, types: known }: TypedSite, types: FlowTypes): Generator<Finding> {
  const { scalar, template } = site;
  for (const filter of template.expressions) {
    if (filter.kind !== 'filter') continue;
    const takes = FILTER_SIGNATURES.get(filter.name.text)?.takes;
    const fault =
      takes && faultIn(known.get(filter.input), allBut(...takes, 'null', 'absent'), types, types.samples.meantToFail);
    if (!takes || !fault) continue;
    yield {
      span: scalar.toFile(filter.name),
      message: `${quote(scalar, filter.input)} is ${fault.phrase}, and ${code(filter.name.text)} needs ${describeKinds(takes)}.`,
      severity: fault.severity === 'error' ? severityOfFailureIn(site) : 'warning',
      related: fault.related,
    };
  }
}
