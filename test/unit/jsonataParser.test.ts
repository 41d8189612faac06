import fc from 'fast-check';
import jsonata from 'jsonata';
import { describe, expect, test } from 'vitest';
import { childrenOf } from '../../server/src/jsonata/ast';
import { BUILTINS } from '../../server/src/jsonata/builtins';
import { parseJsonata } from '../../server/src/jsonata/parse';
import { applyEdits, covers, textOf } from '../../server/src/text/span';
import { outcomeOf } from '../support/engine';

const accepts = (source) => {
  try {
    jsonata(source);
    return true;
  } catch {
    return false;
  }
};

const { expression } = fc.letrec((tie) => {
  const sub = tie('expression');
  const form = (pattern) =>
    fc.array(sub, { minLength: 3, maxLength: 3 }).map((parts) => pattern.replaceAll('_', () => parts.pop()));
  const operator = fc.constantFrom(...'+ - * / % & = != < <= > >= and or in ?? ?: . ~>'.split(' '));
  return {
    expression: fc.oneof(
      { depthSize: 'small', maxDepth: 4 },
      fc.constantFrom(
        'a',
        'b',
        '`c d`',
        '$x',
        '$',
        '$$',
        '1',
        '2.5',
        '"s"',
        "'t'",
        'true',
        'null',
        '*',
        '**',
        '/a+/i',
        '$sum',
      ),
      fc.tuple(sub, operator, sub).map((parts) => parts.join(' ')),
      fc.tuple(sub, operator, sub, operator, sub).map((parts) => parts.join(' ')),
      ...[
        '(_; _)',
        '[_, _.._]',
        '{"k": _}',
        '_[_]',
        '_[]',
        '_{_: _}',
        '_^(>_, _)',
        '_@$v._',
        '_#$i',
        '$x := _',
        '_ ? _ : _',
        '_ ? _',
        '$f(_, ?)',
        '$count(_)',
        'function($x)<n:n>{ _ }',
        '|_|_, _|',
        '-_',
        '_ /* c */',
        'a.%._',
        '<<t {_}>>',
      ].map(form),
    ),
  };
});
const PIECES = [
  ...'.[]{}(),@#;:?+-*/%|=<>^&!~"\'`\\$ \n',
  '..',
  ':=',
  '~>',
  '??',
  '<<',
  '>>',
  '/*',
  '*/',
  'a',
  '1',
  'and',
  'function',
  '$x',
  '😀',
];
const damaged = fc
  .tuple(expression, fc.nat(), fc.nat(2), fc.array(fc.constantFrom(...PIECES), { maxLength: 2 }))
  .map(
    ([text, at, length, pieces]) =>
      text.slice(0, at % text.length) + pieces.join('') + text.slice((at % text.length) + length),
  );
const anyText = fc.oneof(
  expression,
  damaged,
  fc.array(fc.constantFrom(...PIECES), { maxLength: 8 }).map((pieces) => pieces.join('')),
);

describe('for any text', () => {
  test('the tokens are the text, and each node lies within its parent', () => {
    fc.assert(
      fc.property(anyText, (source) => {
        const { tokens, nodes, problems } = parseJsonata(source);
        const whole = { start: 0, end: source.length };
        expect(tokens.map((token) => textOf(source, token)).join('')).toBe(source);
        for (const node of nodes)
          expect(childrenOf(node).every((child) => covers(node, child)) && covers(whole, node)).toBe(true);
        for (const { span } of problems) expect(covers(whole, span) && span.start <= span.end).toBe(true);
      }),
      { numRuns: fc.readConfigureGlobal().numRuns * 5 },
    );
  });

  test('there is a problem exactly when the engine refuses it', () => {
    fc.assert(
      fc.property(anyText, (source) => {
        const { problems, nodes } = parseJsonata(source);
        // A pattern that only Java takes is no problem.
        fc.pre(nodes.every((node) => node.kind !== 'regex' || problems.length > 0 || accepts(textOf(source, node))));
        expect(problems.length === 0).toBe(accepts(source));
      }),
      { numRuns: fc.readConfigureGlobal().numRuns * 10 },
    );
  });
});

test('operators group as they do in the engine', async () => {
  const operand = fc.constantFrom('a', 'b', '2', '0', '"s"', 'nope', '- a');
  const operator = fc.constantFrom(...'+ - * / % & = != < >= and or in ?? ?: ?'.split(' '));
  await fc.assert(
    fc.asyncProperty(operand, fc.array(fc.tuple(operator, operand), { maxLength: 4 }), async (first, rest) => {
      const source = [first, ...rest.flat()].join(' ');
      const compound = parseJsonata(source).nodes.filter((node) => childrenOf(node).length > 0);
      const brackets = compound.flatMap(({ start, end }) => [
        { start, end: start, text: '(' },
        { start: end, end, text: ')' },
      ]);
      const input = { a: 3, b: 5 };
      expect(await outcomeOf(applyEdits(source, brackets), input)).toBe(await outcomeOf(source, input));
    }),
  );
});

describe('problems', () => {
  test.each([
    ['{ "a": order., "b": x.y }', [['.', 'Expected a field name after `.`.']]],
    ['items[price > ].sku', [['>', 'Expected a value after `>`.']]],
    ['$sum(items.price', [['(', 'This `(` is never closed by `)`.']]],
    ['{ "a": [1, 2 }', [['[', 'This `[` is never closed by `]`.']]],
    ['{ "a": $f(1] }', [[']', 'Expected `)` here, not `]`.']]],
    ['a.b)', [[')', 'This `)` closes nothing.']]],
    ['$a := 1; $a', [[';', '`;` separates expressions only inside `( )`. Put them all in `( )`.']]],
    ['total := 1', [['total', 'Only a variable can stand before `:=`, and its name starts with `$`.']]],
    ['{\n "a": "open,\n "b": 2,\n "c": 3\n}', [['"open,', 'This string is never closed by `"`.']]],
    ['a /* open', [['/*', 'This comment is never closed by `*/`.']]],
    ['.order', [['.', 'A path does not start with a dot. Write `a.b`, or `$.a.b`.']]],
    ['a ^ 2', [['^', '`^` sorts, and needs its keys in `( )`. For a power, write `$power(a, b)`.']]],
    ['%.id', [['%', 'There is no parent for `%` to refer to here.']]],
    [
      '$match(a, /[b-a]/)',
      [['/[b-a]/', 'This is not a valid regular expression: range out of order in character class.']],
    ],
    [
      'function($r) { "id": $r.id }',
      [['{', 'This `{` opens the body of the function. To return an object, add its own: `{ { … } }`.']],
    ],
    [
      '{ "a": 1 "b": x == 2, "c": , }',
      [
        ['1', 'Expected `,` or an operator between this and `"b"`.'],
        ['==', 'JSONata has no `==`. Write `=`.'],
        [':', 'Expected a value after `:`.'],
        [',', 'JSONata allows no comma before `}`.'],
      ],
    ],
  ])('%j', (source, expected) => {
    expect(parseJsonata(source).problems.map(({ span, message }) => [textOf(source, span), message])).toEqual(expected);
  });

  test.each([
    ['a&&b || c', 'a and b or c'],
    ['a !== b', 'a != b'],
    ['[1, 2,]', '[1, 2]'],
    ['( $a := 1 $a )', '( $a := 1; $a )'],
    ['a // note\n+ b', 'a /* note */\n+ b'],
    ['"C:\\dir"', '"C:\\\\dir"'],
  ])('%j is repaired to %j', (source, expected) => {
    expect(
      applyEdits(
        source,
        parseJsonata(source).problems.flatMap(({ repair }) => repair.edits),
      ),
    ).toBe(expected);
  });

  test('a pattern that only Java knows is no problem', () => {
    expect(parseJsonata('$contains(a, /(?i)b++/)').problems).toEqual([]);
  });

  test.each(['('.repeat(50_000), `a${' + a'.repeat(50_000)}`, `a${'.b'.repeat(50_000)}`])(
    'nesting is limited: %#',
    (source) => {
      expect(parseJsonata(source).problems.map(({ message }) => message)).toEqual([
        'This expression is nested more than 500 levels deep.',
      ]);
    },
  );
});

test("the table of built-ins agrees with the engine's signatures", async () => {
  for (const { name, required, most, takesContext } of BUILTINS.values()) {
    const { definition } = (await jsonata(`$${name}`).evaluate({})).signature;
    const parameters =
      definition
        .slice(1)
        .replace(/<[^<>]*>(?=.)/g, '')
        .split(/[:>]/)[0]
        .match(/(?:\(\w+\)|\w)[-?+]?/g) ?? [];
    // `$sift` fails without its function, although its signature lets that pass.
    const optional = name === 'sift' ? 0 : parameters.filter((parameter) => parameter.endsWith('?')).length;
    expect({ name, required, most, takesContext }).toEqual({
      name,
      required: parameters.length - optional,
      most: definition.includes('+') ? Infinity : parameters.length,
      takesContext: definition.includes('-'),
    });
  }
});
