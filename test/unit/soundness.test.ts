import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseJsonata } from '../../server/src/jsonata/parse';
import { readJson } from '../../server/src/data/readJson';
import { EngineValues } from '../../server/src/jsonata/run/engineValues';
import { compileText, Program } from '../../server/src/jsonata/run/program';
import { inferTypes } from '../../server/src/jsonata/types/infer';
import { printType } from '../../server/src/shape/describe';
import { worldOf } from '../../server/src/shape/worlds';
import { belongs, shapeOfPayloads } from '../support/shapes';

const FORMS = [
  ...[
    '_.a',
    '_.b',
    'a._',
    'b._',
    '_._',
    '_.*',
    '_.(_)',
    'a.[_]',
    'a.b.%._',
    'a[]',
    '_[]',
    'a[]._',
    '_[0]',
    '_[1]',
    '_[-1]',
    '_[_]',
    'a[_]',
    'b[_].a',
    'a[_][0]',
    '_^(a)',
    'a^(>b)._',
  ],
  ...[
    'a@$v._',
    'a#$v._',
    'a#$v[$v > 0]',
    'a@$v.b[_]',
    '{"a": _}',
    '{"a": _, "b": _}',
    'a.{"a": _}',
    'a{"b": _}',
    'a{$string(b): _}',
    '{_: _}',
    '[_]',
    '[_, _]',
    '[[_], _]',
    '[1.._]',
  ],
  ...'+ * & = != < >= and or in ?? ?:'.split(' ').map((operator) => `(_ ${operator} _)`),
  ...[
    '-_',
    '(_ ? _ : _)',
    '(_ ? _)',
    '($v := _; _)',
    '($assert(_); _)',
    '($exists(a) ? _ : _)',
    '($type(a) = "string" ? _ : _)',
    '(a = null ? _ : _)',
    '(a != 1 ? _ : _)',
    '(a.b ? _ : _)',
    '($not(a) ? _ : _)',
  ],
  ...[
    'a[$type(b) = "number"]._',
    'a[b = "x"]._',
    'a[$exists(b)].b',
    '(a in ["x", 1])',
    '($count(_) > 0)',
    '($count(_) = 1)',
  ],
  ...'count sum max string length uppercase number round boolean not exists type keys spread merge reverse sort distinct clone single'
    .split(' ')
    .map((name) => `$${name}(_)`),
  ...[
    '$append(_, _)',
    '$lookup(_, _)',
    '$zip(_, _)',
    '$join(_)',
    '$split(_, "x")',
    '$contains(_, _)',
    '$match(_, /(x)|y/)',
    '$merge([_, _])',
    '$substring(_, 1)',
    'a.$string()',
    '$uppercase()',
  ],
  ...['map', 'filter', 'each', 'sift', 'single'].map((name) => `$${name}(_, function($v) { _ })`),
  ...[
    '$filter(a, function($v) { $type($v.b) = "number" })',
    '$map(_, $string)',
    '$reduce(_, function($v, $w) { _ }, _)',
    '$reduce(_, function($v, $w) { _ })',
    '(_ ~> $count())',
    '(_ ~> $exists)',
    '(_ ~> ($string ~> $length))',
    '$map(_, $append(?, _))',
  ],
  ...[
    '(_ ~> |a|{"b": _}|)',
    '(_ ~> |$|{"c": _}, "a"|)',
    '(_ ~> |a[b]|_, ["b"]|)',
    '($f := function($v) { _ }; $f(_))',
    '($f := function($v, $n) { $n > 0 ? $f(_, $n - 1) : _ }; $f(_, 2))',
  ],
];

const { expression } = fc.letrec((tie) => ({
  expression: fc.oneof(
    { maxDepth: 3, depthSize: 'large' },
    fc.constantFrom(
      'a',
      'a',
      'b',
      'a.b',
      'a.a',
      '$',
      '$$',
      '$v',
      '$v',
      '$v.b',
      '*',
      '**',
      '1',
      '0',
      '"x"',
      '"a"',
      'true',
      'null',
      'c',
    ),
    {
      weight: 2,
      arbitrary: fc
        .tuple(fc.constantFrom(...FORMS), fc.array(tie('expression'), { minLength: 3, maxLength: 3 }))
        .map(([form, parts]) => form.replaceAll('_', () => parts.pop())),
    },
  ),
}));

const { payload } = fc.letrec((tie) => ({
  object: fc.record({ a: tie('payload'), b: tie('payload') }, { requiredKeys: [] }),
  payload: fc.oneof(
    { maxDepth: 3, depthIdentifier: 'payload' },
    fc.constantFrom(0, 1, 2, 'x', '', true, false, null),
    tie('object'),
    fc.array(tie('object'), { maxLength: 3 }),
    fc.array(tie('payload'), { maxLength: 2 }).map((items) => items.filter((item) => item !== null)),
  ),
}));
const root = fc.oneof({ weight: 4, arbitrary: fc.record({ a: payload, b: payload }) }, payload);

/** A constructor whose context is an empty list adds an item to that list. That defect of the engine is not modelled. */
async function evaluate(tree, input) {
  const program = new Program(tree);
  const lists = [];
  const watch = (value) => Array.isArray(value) && value.length === 0 && !value.sequence && lists.push(value);
  program.watch(
    (_, context) => void watch(context),
    (_node, _context, _frame, result) => void watch(result),
  );
  const data = new EngineValues(undefined, true).toEngine(readJson(JSON.stringify(input)));
  const value = await program.evaluate(data, {
    now: new Date(),
    random: Math.random,
    caveats: new Set(),
    compile: compileText,
  });
  // This throws for a transform that has put an object inside itself.
  JSON.stringify(value, (_, part) => (part?._jsonata_lambda ? '' : part));
  if (lists.some((list) => list.length > 0)) throw new Error('defect');
  return value;
}

const iteratesMembers = ({ kind, name }) =>
  ['wildcard', 'descendants'].includes(kind) || name === 'each' || name === 'sift';

test('what Kestra gives on a payload belongs to the type inferred for that payload', async () => {
  const counts = { checked: 0, unknown: 0 };
  await fc.assert(
    fc.asyncProperty(expression, fc.array(root, { minLength: 1, maxLength: 3 }), async (body, payloads) => {
      const source = `($v := b; ${body})`;
      const tree = parseJsonata(source);
      if (!tree.isSound) return;
      const { result } = inferTypes(tree, shapeOfPayloads(payloads.map((one) => JSON.stringify(one))), 'task');
      for (const [index, input] of payloads.entries()) {
        // Types do not know that a null of the input is nothing, unless it is read by name.
        if (input === null || (JSON.stringify(input).includes('null') && tree.nodes.some(iteratesMembers))) continue;
        const value = await evaluate(tree, input).then(
          (given) => [given],
          () => [],
        );
        if (value.length === 0) continue;
        counts.checked++;
        if (result.unknown & worldOf(index)) counts.unknown++;
        expect(
          belongs(value[0], result, worldOf(index)),
          `${body} on ${JSON.stringify(input)} gives ${JSON.stringify(value[0])}, not ${printType(result, 3, worldOf(index))}`,
        ).toBe(true);
      }
    }),
    { numRuns: fc.readConfigureGlobal().numRuns * 10 },
  );
  // The unknown type would be sound for everything.
  expect(counts.checked).toBeGreaterThan(1000);
  expect(counts.unknown / counts.checked).toBeLessThan(0.05);
});
