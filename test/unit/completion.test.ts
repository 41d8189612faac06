import { describe, expect, test } from 'vitest';
import { completionsAt } from '../../server/src/features/completion';
import { semanticTokensOf } from '../../server/src/features/semanticTokens';
import { signatureAt } from '../../server/src/features/signatureHelp';
import { typeHover } from '../../server/src/features/typeHover';
import { LIBRARY } from '../../server/src/pebble/library';
import { describeBuiltin } from '../../server/src/pebble/library/about';
import { applyEdits, textOf } from '../../server/src/text/span';
import { atCursor, flowOf, logTask, TRANSFORM, transformTask } from '../support/flows';

const payloads = [
  {
    id: 7,
    'ship-to': { city: 'Oslo' },
    items: [
      { sku: 'A', qty: 2 },
      { sku: 'B', qty: 1, note: 'x' },
    ],
  },
  { id: 8, coupon: 'TEN', 'ship-to': { city: 'Riga' }, items: [{ sku: 'C', qty: '3' }] },
];
const ROOT = ['id', 'ship-to', 'items', 'coupon'];
const ITEM = ['sku', 'qty', 'note'];
const jsonata = (expression) => flowOf(transformTask(expression));
const pebble = (message) =>
  flowOf(
    transformTask('{ "total": 1, "lines": [items.{ "code": sku }] }') +
      transformTask('1', 'my-task') +
      logTask(message) +
      logTask('m', 'later'),
  );

function offers(marked, besideKestra) {
  const { text, offset, types } = atCursor(marked, { payloads });
  return completionsAt(types, offset, besideKestra).map((offer) => ({
    ...offer,
    text: applyEdits(text, [offer.edit]),
  }));
}
const fieldsAt = (marked, besideKestra) =>
  offers(marked, besideKestra).flatMap(({ kind, label }) => (kind === 'field' ? [label] : []));
const offerOf = (marked, name) => offers(marked).find(({ label }) => label === name);

describe('completion in JSONata', () => {
  test.each([
    ['‸', ROOT],
    ['it‸', ROOT],
    ['items.‸', ITEM],
    ['items.s‸ku', ITEM],
    ['items[‸', ITEM],
    ['items[qty > 1].‸', ITEM],
    ['items^(>‸)', ITEM],
    ['$sum(items.(qty * ‸', ITEM],
    ['{\n  "a": items.‸\n  "b": id\n}', ITEM],
    ['{\n  "a": id,\n  "b":\n    ‸\n}', ROOT],
    ['items.{ "a": $$.‸ }', ROOT],
    ['items.%.‸', ROOT],
    ['items@$i.$i.‸', ITEM],
    ['$map(items, function($i) { $i.‸', ITEM],
    ['( $f := function($i) { $i.‸ }; $f(items[0]) )', ITEM],
    ['( $to := `ship-to`; $to.‸ )', ['city']],
    ['items ~> $filter(function($i) { $i.‸ })', ITEM],
    ['$ ~> | items | { "n": ‸ } |', ITEM],
    ['items.{ "code": sku }.‸', ['code']],
    ['id.‸', []],
    ['"it‸"', []],
    ['id /* it‸ */', []],
    ['1‸', []],
  ])('%j', (expression, expected) => {
    expect(fieldsAt(jsonata(expression))).toEqual(expected);
  });

  test.each([
    ['id + ‸', 'id + coupon'],
    ['id and ‸', 'id and coupon'],
    ['"id & co‸"', '"id & coupon"'],
    ["'\"''\" & co‸'", "'\"''\" & coupon'"],
    ['>-\n    id &\n    co‸', '>-\n    id &\n    coupon'],
  ])('in the scalar %j', (written, expected) => {
    const flow = (value) =>
      flowOf(`- id: a\n  type: ${TRANSFORM}\n  from: "{{ trigger.body }}"\n  expression: ${value}\n`);
    expect(offerOf(flow(written), 'coupon').text).toBe(flow(expected));
  });

  test('gives presence and a sample', () => {
    expect(offerOf(jsonata('‸'), 'coupon')).toMatchObject({
      detail: 'string | absent',
      note: 'absent in 1 of 2 fixtures, e.g. "TEN"',
    });
    expect(offerOf(jsonata('items.‸'), 'qty').note).toBe('a string in 1 of 3 items, a number in 2 of 3 items, e.g. 2');
  });

  test('writes backticks where they are needed, once', () => {
    expect(offerOf(jsonata('sh‸'), 'ship-to').text).toBe(jsonata('`ship-to`'));
    expect(offerOf(jsonata('`sh‸`'), 'ship-to').text).toBe(jsonata('`ship-to`'));
  });

  test.each(['$‸', '$to‸', '‸'])('offers the variables in scope, then the built-ins, for %j', (typed) => {
    const found = offers(jsonata(`( $total := 1; ($inner := 2); ${typed}; $later := 3 )`)).filter(
      ({ kind }) => kind !== 'field',
    );
    expect(found.slice(0, 3).map(({ label }) => label)).toEqual(['$total', '$$', '$sum']);
    expect(found[0]).toMatchObject({
      detail: 'number',
      text: jsonata('( $total := 1; ($inner := 2); $total; $later := 3 )'),
    });
  });

  test('offers nothing for the name of a new variable', () => {
    expect(offers(jsonata('function($a‸) { 1 }'))).toEqual([]);
  });

  test('leaves out the fields of other event types after a test of the type', () => {
    const events = [
      { type: 'paid', amount: 1 },
      { type: 'sent', carrier: 'x' },
    ];
    const { offset, types } = atCursor(jsonata('type = "paid" ? $.‸'), { payloads: events });
    expect(completionsAt(types, offset).map(({ label }) => label)).toEqual(['type', 'amount']);
  });
});

describe('completion in Pebble and jq', () => {
  test.each([
    ['"{{ trigger.body.‸ }}"', ROOT],
    ['"{{ trigger.body.‸"', ROOT],
    [`"{{ trigger.body['‸'] }}"`, ROOT],
    ['"{{ trigger.body.items[0].‸ }}"', ITEM],
    ['"{% for i in trigger.body.items %}{{ i.‸ }}{% endfor %}"', ITEM],
    ['"{{ outputs.‸ }}"', ['reshape', 'my-task']],
    ['"{{ outputs.reshape.‸ }}"', ['value']],
    ['"{{ outputs.reshape.value.lines[0].‸ }}"', ['code']],
    [`"{{ outputs.reshape.value | jq('.‸') }}"`, ['total', 'lines']],
    [`"{{ trigger.body | jq('.items[] | .s‸') | first }}"`, ITEM],
    ['"trigger.body.‸ {{ 1 }}"', []],
    ['"{{ 1 }}‸"', []],
  ])('%s', (message, expected) => {
    expect(fieldsAt(pebble(message)).filter((key) => key !== 'report')).toEqual(expected);
  });

  test('works inside a JSONata expression', () => {
    expect(fieldsAt(jsonata('id + {{ trigger.body.items[0].‸ }}'))).toEqual(ITEM);
  });

  test('writes brackets or quotes where they are needed', () => {
    expect(offerOf(pebble('"{{ outputs.my‸ }}"'), 'my-task')).toMatchObject({
      text: pebble(`"{{ outputs['my-task'] }}"`),
      filterText: '.my-task',
    });
    expect(offerOf(pebble(`"{{ trigger.body | jq('.‸') }}"`), 'ship-to').text).toBe(
      pebble(`"{{ trigger.body | jq('.\\"ship-to\\"') }}"`),
    );
  });

  test('offers variables, functions, filters and tests, each in its place', () => {
    const labels = (message) => offers(pebble(message)).map(({ label }) => label);
    expect(labels('"{% set n = 1 %}{{ ‸ }}"')).toEqual(expect.arrayContaining(['n', 'trigger', 'secret']));
    expect(labels('"{{ 1 | ‸ }}"')).toEqual(expect.arrayContaining(['toJson', 'jq']));
    expect(labels('"{{ 1 | ‸ }}"')).not.toContain('json');
    expect(labels('"{{ 1 is de‸ }}"')).toContain('defined');
  });

  test("leaves to Kestra's extension what that completes", () => {
    expect(offers(pebble('"{{ outputs.reshape.‸ }}"'), true)).toEqual([]);
    expect(offers(pebble('"{{ 1 | ‸ }}"'), true)).toEqual([]);
    expect(fieldsAt(pebble('"{{ outputs.reshape.value.‸ }}"'), true)).toEqual(['total', 'lines']);
  });

  test('every built-in says what it does', () => {
    for (const [kind, builtins] of Object.entries(LIBRARY)) {
      for (const name of builtins.keys()) expect(describeBuiltin(kind, name).about, name).not.toBe('');
    }
  });
});

test.each([
  [jsonata('cou‸pon'), /coupon: string \| absent[^]*Absent in 1 of 2 fixtures/],
  [jsonata('items.no‸te'), /note: string \| absent[^]*Absent in 2 of 3 items/],
  [jsonata('( $‸first := items[0]; 1 )'), /\$first: \{ sku: string, qty: string \| number, note\?: string \}/],
  [jsonata('$co‸unt(items)'), /\$count\(array: list\): number[^]*How many items/],
  [jsonata('{ "a‸ll": [items.sku] }'), /all: string\[\]/],
  [pebble('"{{ outputs.reshape.value.li‸nes }}"'), /lines: object\[\]|lines: \{ code: string \}\[\]/],
  [pebble(`"{{ trigger.body | jq('.i‸d') }}"`), /id: number[^]*Present in all 2 fixtures/],
  [pebble('"{{ 1 | to‸Json }}"'), /toJson[^]*as JSON text/],
])('hover %#', (marked, expected) => {
  const { offset, types } = atCursor(marked, { payloads });
  expect(typeHover(types, offset).markdown).toMatch(expected);
});

test('a key with Markdown in it stays text in a hover', () => {
  const { offset, types } = atCursor(jsonata('‸$'), { payloads: [{ '```\n[a](b)': 1 }] });
  expect(typeHover(types, offset).markdown).toMatch(/^````typescript\n\$: \{ "```\\n\[a\]\(b\)": number \}\n````/);
});

test.each([
  [jsonata('$substring(‸'), '$substring', 0],
  [jsonata('$substring("a,b", ‸)'), '$substring', 1],
  [jsonata('$substring($join(["a", "b"], ","), 1, ‸'), '$substring', 2],
  [jsonata('$substring($join(["a", ‸'), '$join', 0],
  [jsonata('id ~> $round(‸)'), '$round', 1],
  [jsonata('( $f := function($a, $b) { 1 }; $f(1, ‸) )'), '$f', 1],
  [jsonata('$round(id)‸'), undefined, undefined],
  [jsonata('$rou‸nd(id)'), undefined, undefined],
  [pebble('"{{ now() | dateAdd(1, ‸) }}"'), 'dateAdd', 1],
  [pebble(`"{{ now(timeZone='‸') }}"`), 'now', 1],
  [pebble('"{{ secret(‸ }}"'), 'secret', 0],
])('signature %#', (marked, name, active) => {
  const { offset, types } = atCursor(marked);
  const signature = signatureAt(types, offset);
  expect([signature?.name, signature?.active]).toEqual([name, active]);
});

test('semantic tokens tell parameters, functions, built-ins and keys apart', () => {
  const { text, types } = atCursor(
    flowOf(
      transformTask('( $f := function($a) { $a.sku }; $n := 1; $sum($f($n)) )') + logTask(`"{{ vars | jq('.k') }}"`),
    ),
  );
  expect(
    semanticTokensOf(types).map(({ span, type, modifier = '' }) => `${textOf(text, span)} ${type} ${modifier}`.trim()),
  ).toEqual([
    'trigger variable defaultLibrary',
    'body property',
    '$f function declaration',
    '$a parameter declaration',
    '$a parameter',
    'sku property',
    '$n variable declaration',
    '$sum function defaultLibrary',
    '$f function',
    '$n variable',
    'vars variable defaultLibrary',
    'jq function defaultLibrary',
    'k property',
  ]);
});
