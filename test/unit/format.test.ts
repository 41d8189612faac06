import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatTransform } from '../../server/src/features/formatting';
import { FlowFile } from '../../server/src/flow/flow';
import { formatJsonata } from '../../server/src/jsonata/format';
import { parseJsonata } from '../../server/src/jsonata/parse';
import { applyEdits, textOf } from '../../server/src/text/span';
import { flowOf, logTask, TRANSFORM } from '../support/flows';

const format = (source) => applyEdits(source, formatJsonata(parseJsonata(source)));
const wordsOf = (source) =>
  parseJsonata(source).tokens.flatMap((token) => (token.kind === 'space' ? [] : [textOf(source, token)]));

test.each([
  ['a . b [ c=1 ] [ ] . *', 'a.b[c = 1][].*'],
  ['{"a":-1,"b":[1 .. 2,x*-y]}', '{ "a": -1, "b": [1..2, x * -y] }'],
  ['$map( a,function( $v ){{"v":$v}} )', '$map(a, function($v) { { "v": $v } })'],
  ['a.{%.b:c}', 'a.{ %.b: c }'],
  ['a?b:c??d', 'a ? b : c ?? d'],
  ['a@ $x # $i ^( >b,<c ){ k:v }', 'a@$x#$i^(>b, <c){ k: v }'],
  ['$~>|a|{},["b"]|', '$ ~> | a | {}, ["b"] |'],
  ['function($a)<a<n>:n>{$f(?,1)}', 'function($a)<a<n>:n> { $f(?, 1) }'],
  ['($a:=1;\n\n\n$a;)', '(\n  $a := 1;\n\n  $a;\n)'],
  ['{"a":1, /* one */\n/* two */\n"b":/* three */2}', '{\n  "a": 1, /* one */\n  /* two */\n  "b": /* three */ 2\n}'],
  ['/* top */\n  a', '/* top */\na'],
  [
    '{"lines":[order.line_items[quantity>0].{"sku":sku,"quantity":quantity,"total":$round(quantity*unit_price,2)}]}',
    '{\n  "lines": [order.line_items[quantity > 0].{\n    "sku": sku,\n    "quantity": quantity,\n    "total": $round(quantity * unit_price, 2)\n  }]\n}',
  ],
  [
    '$exists(order.customer.email) and $contains(order.customer.email,"@") ? order.customer.email : "nobody"',
    '$exists(order.customer.email) and $contains(order.customer.email, "@")\n  ? order.customer.email\n  : "nobody"',
  ],
])('%j', (source, expected) => {
  expect(format(source)).toBe(expected);
});

const FORMS = [
  ...[
    '_ . name',
    '_ [ _ ]',
    '{ "key" : _ , "other" : _ }',
    '{ % . a : _ }',
    '[ _ , _ , _ ]',
    '( $v := _ ; _ )',
    '( _ )',
    '- _',
    '( _ ? _ : _ )',
    '_ ? _',
  ],
  ...[
    '$f( _ , _ )',
    '$map( _ , function( $v ) { _ } )',
    'function( $v )<n:n> { _ }',
    '_ . { "a" : _ }',
    '( _ ) ^( > _ )',
    '| _ | _ , _ |',
    '[ 1 .. _ ]',
  ],
  ...'+ - * / & = < and or ~> ?? ?:'.split(' ').map((operator) => `_ ${operator} _`),
];
const { expression } = fc.letrec((tie) => ({
  expression: fc.oneof(
    { maxDepth: 4, depthSize: 'large' },
    fc.constantFrom('a', 'aLongerNameOfSomeField', '"text"', '1', '$v', '*', '/r/', '`b`', '{ }'),
    {
      weight: 3,
      arbitrary: fc
        .tuple(fc.constantFrom(...FORMS), fc.array(tie('expression'), { minLength: 3, maxLength: 3 }))
        .map(([form, parts]) => form.replaceAll('_', () => parts.pop())),
    },
  ),
}));
const gap = fc.oneof(
  { weight: 12, arbitrary: fc.constantFrom(' ', '  ', '\n', '\n\n  ') },
  fc.constantFrom(' /* c */ ', ' /* c */\n', '\n/* c */\n', '\n/* c\n d */ '),
);

test('changes only white space, settles at once, and writes nothing that Pebble would take', () => {
  let formatted = 0;
  fc.assert(
    fc.property(expression, fc.infiniteStream(gap), (plain, gaps) => {
      const source = plain.replaceAll(' ', () => gaps.next().value);
      if (!parseJsonata(source).isSound) return;
      const once = format(source);
      formatted++;
      expect(wordsOf(once)).toEqual(wordsOf(source));
      expect(format(once)).toBe(once);
      expect(once).not.toMatch(/\{[{%#]| \n/);
    }),
    { numRuns: fc.readConfigureGlobal().numRuns * 3 },
  );
  expect(formatted).toBeGreaterThan(300);
});

const flow = (value) => flowOf(`- id: a\n  type: ${TRANSFORM}\n  from: "{}"\n  expression: ${value}\n${logTask('m')}`);

test.each([
  ['a+1', 'a + 1'],
  [`'{"a":1}'`, `'{ "a": 1 }'`],
  [`'($a:=1;$a)' # why`, '|- # why\n    (\n      $a := 1;\n      $a\n    )'],
  ['|\n    ($a:=1;$a)', '|\n    (\n      $a := 1;\n      $a\n    )'],
  ['>\n    a+\n    1*2', '>\n    a +\n    1 * 2'],
  ['|\n    {"a":{{ flow.revision }},"b":x.{{ flow.id }}}', '|\n    { "a": {{ flow.revision }}, "b": x.{{ flow.id }} }'],
  ['|\n    {% raw %}{"a":"{{"}{% endraw %}', '|\n    {% raw %}{ "a": "{{" }{% endraw %}'],
])('in the scalar %j', (written, expected) => {
  for (const lineBreak of ['\n', '\r\n']) {
    const text = flow(written).replaceAll('\n', lineBreak);
    const transformIn = (file) => new FlowFile(file).flows[0].transforms[0];
    const after = applyEdits(text, formatTransform(transformIn(text)));
    expect(after).toBe(flow(expected).replaceAll('\n', lineBreak));
    expect(formatTransform(transformIn(after))).toEqual([]);
  }
});

test.each(['a +', '"{% if true %}a{% endif %}"'])('says why it leaves %j alone', (written) => {
  expect(formatTransform(new FlowFile(flow(written)).flows[0].transforms[0])).toMatch(/syntax/);
});
