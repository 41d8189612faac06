import type { FlowTypes, TypedSite } from '../flow/types/flowTypes';
import type { Node } from '../jsonata/ast';
import { statementsIn, type Expression } from '../pebble/ast';
import type { Kind } from '../shape/shape';
import { code } from '../text/words';
import { fixIn, type Finding, type Rule } from './rule';
import { allBut, faultIn, isAlways } from './support/evidence';
import { transformTask } from './support/examples';
import { severityOfFailureIn } from './support/severity';
import { quote, soundTemplates, soundTransforms, withFilter, wrap, type TypedTransform } from './support/typed';

const NOT_NUMBER = allBut('number', 'absent');
const NOT_ORDERED = allBut('number', 'string', 'absent');

export const operandType: Rule = {
  name: 'operand-type',
  severity: 'warning',
  explanation: `An operator gets a kind of value that it fails on. JSONata converts nothing by itself, so \`qty * "4.50"\` fails, as do a
comparison of text with a number, a sort by null and a key that is no string. \`&\` does not fail on null, but writes "null". In Pebble,
\`not\`, \`and\`, \`or\` and \`{% if %}\` fail on null, lists and maps. It is an error where no payload could make it work.`,
  example: transformTask('$sum(line_items.(qty * unit_price))'),
  payloads: [
    {
      line_items: [
        { qty: 2, unit_price: 9.99 },
        { qty: 1, unit_price: '4.50' },
      ],
    },
  ],
  *check({ types }) {
    for (const transform of soundTransforms(types))
      for (const node of transform.tree.nodes) yield* checkJsonata(node, transform, types);
    for (const typed of soundTemplates(types)) yield* checkPebble(typed, types);
  },
};

function checkJsonata(node: Node, transform: TypedTransform, types: FlowTypes): Finding[] {
  const { scalar, typing } = transform;
  const require = (operand: Node, wrong: readonly Kind[], need: string, wantsNumber = false): Finding[] => {
    const fault = faultIn(typing.typeOf(operand), wrong, types);
    if (!fault) return [];
    const fixes =
      wantsNumber && fault.kinds.includes('string')
        ? [fixIn(scalar, 'Convert it with `$number`', wrap(operand, '$number(', ')'))]
        : [];
    return [
      {
        span: scalar.toFile(operand),
        message: `${quote(scalar, operand)} is ${fault.phrase}, and ${need}.`,
        severity: fault.severity,
        related: fault.related,
        fixes,
      },
    ];
  };
  if (node.kind === 'negation') return require(node.operand, NOT_NUMBER, '`-` needs a number', true);
  if (node.kind === 'sort')
    return node.terms.flatMap(({ value }) =>
      require(value, NOT_ORDERED, 'a sort needs numbers or strings').map((found) => ({
        ...found,
        severity: 'warning',
      })),
    );
  if ('pairs' in node)
    return node.pairs.flatMap(({ key }) =>
      key.kind === 'string'
        ? []
        : require(key, allBut('string', 'absent'), 'a key must be a string').map((found) => ({
            ...found,
            fixes: [fixIn(scalar, 'Convert it with `$string`', wrap(key, '$string(', ')'))],
          })),
    );
  if (node.kind !== 'binary') return [];

  const { operator, left, right } = node;
  const sides = [
    [left, right],
    [right, left],
  ] as const;
  if ('+-*/%'.includes(operator) || operator === '..') {
    const joinsText = operator === '+' && [left, right].some(({ kind }) => kind === 'string');
    return sides
      .flatMap(([side]) =>
        require(side, NOT_NUMBER, `${code(operator)} needs numbers${joinsText ? '. To join text, write `&`' : ''}`, !joinsText),
      )
      .slice(0, joinsText ? 1 : 2);
  }
  if (/^[<>]/.test(operator)) {
    return sides.flatMap(([side, other]) => {
      const isAgainstNumber =
        isAlways(typing.typeOf(other), 'number', 'absent') && typing.typeOf(other)?.number !== undefined;
      return isAgainstNumber
        ? require(side, NOT_NUMBER, `${code(operator)} cannot compare that with a number`, true)
        : require(side, NOT_ORDERED, `${code(operator)} needs numbers or strings`);
    });
  }
  if (operator !== '&') return [];
  return sides.flatMap(([side]) => {
    const fault = side.kind === 'literal' ? undefined : faultIn(typing.typeOf(side), ['null'], types, types.rejected);
    return fault
      ? [
          {
            span: scalar.toFile(side),
            message: `${quote(scalar, side)} is ${fault.phrase}, and \`&\` then writes the word "null".`,
            related: fault.related,
          },
        ]
      : [];
  });
}

function* checkPebble({ site, types: known }: TypedSite, types: FlowTypes): Generator<Finding> {
  const { scalar, template } = site;
  function* require(operand: Expression, wrong: readonly Kind[], need: string, filter?: string): Generator<Finding> {
    const fault = faultIn(known.get(operand), wrong, types, types.samples.meantToFail);
    if (!fault) return;
    const fixes =
      filter && fault.kinds.includes('string')
        ? [fixIn(scalar, `Convert it with ${code(`| ${filter}`)}`, withFilter(operand, filter, template))]
        : [];
    const severity = fault.severity === 'error' ? severityOfFailureIn(site) : 'warning';
    yield {
      span: scalar.toFile(operand),
      message: `${quote(scalar, operand)} is ${fault.phrase}, and ${need}.`,
      severity,
      related: fault.related,
      fixes,
    };
  }
  const noTruth = ['array', 'object', 'null'] as const;
  const hint = 'a boolean, a number or a string. Test it with `is empty` or `is defined`';
  for (const expression of template.expressions) {
    if (expression.kind === 'unary' && expression.operator === 'not')
      yield* require(expression.operand, noTruth, `\`not\` needs ${hint}`);
    if (expression.kind === 'ternary') yield* require(expression.test, ['array', 'object'], `\`?\` needs ${hint}`);
    if (expression.kind !== 'binary') continue;
    const { operator, left, right } = expression;
    for (const [side, other] of [
      [left, right],
      [right, left],
    ] as const) {
      if (operator === 'and' || operator === 'or') yield* require(side, noTruth, `${code(operator)} needs ${hint}`);
      else if ('*/%'.includes(operator))
        yield* require(side, ['array', 'object', 'boolean', 'null'], `${code(operator)} needs numbers`);
      else if (/^[<>]/.test(operator) && isAlways(known.get(other), 'number'))
        yield* require(side, [
          'string',
          'array',
          'object',
          'boolean',
        ], `${code(operator)} cannot compare that with a number`, 'number');
    }
  }
  for (const statement of statementsIn(template.body)) {
    if (statement.kind === 'for')
      yield* require(statement.items, ['string', 'number', 'boolean'], '`for` needs a list or a map');
    if (statement.kind === 'if')
      for (const { test } of statement.branches) if (test) yield* require(test, noTruth, `\`if\` needs ${hint}`);
  }
}
