import jsonata from 'jsonata';
import { describe, expect, test } from 'vitest';
import { ourAnswer } from '../support/dialect';
import { check, CORE, expressionIn, flowOf, TRANSFORM } from '../support/flows';

const flow = (expression) =>
  flowOf(
    `- id: get\n  type: ${CORE}http.Request\n  uri: https://example.com\n- id: t\n  type: ${TRANSFORM}\n  from: "{{ outputs.get.body }}"\n  expression: |-\n    ${expression}\n`,
  );
const PAYLOAD = `{"prices": [9.99, 5, 1.25], "ints": [3, 1], "ref": "A-1 A-2 A-3", "mail": "a.b@c.d", "zero": 0, "n": 4, "emoji": "😀ab", "nil": null,
  "o": {"a": null, "b": 1}, "holes": [null, 1, null], "q": "a+b", "ms": 1717243200005, "month": "2024-06", "words": ["abc", "def"], "city": "ÉCOLE",
  "rows": [{"k": 1, "n": "a"}, {"k": 2, "n": "b"}, {"k": 1, "n": "c"}], "half": 2.675}`;
const found = (expression) =>
  check(flow(expression), { payloads: [PAYLOAD] }).filter(({ rule }) => rule === 'engine-difference');
const inKestra = async (expr) => (await ourAnswer({ expr, input: PAYLOAD })).traced;
const inPlayground = async (expr) => JSON.stringify(await jsonata(expr).evaluate(JSON.parse(PAYLOAD))) ?? 'null';

describe('the fix makes Kestra give what the playground gave', () => {
  test.each([
    ['<<Order {n + 1} of {ref}>>', 'error'],
    ['$length(<<{n}>>) + 1', 'error'],
    ['n /* four */', 'error'],
    ['$contains(ref, /A{x}|A-\\d{1}/)', 'error'],
    ['$contains(city, /école/i)', 'warning'],
    ['$sort(prices)', 'warning'],
    ['$sort(rows, function($a, $b) { $a.k > $b.k }).n', 'info'],
    ['$sort(rows, function($x, $y) { $y.k > $x.k })', 'info'],
    ['$sort(rows, function($a, $b) { $abs($a.k) < $abs($b.k) })', 'info'],
    ['$match(ref, /\\d/, 1).match', 'warning'],
    ['ref.$match(/\\d/, 2).match', 'warning'],
    ['$replace(mail, ".", "_", 1)', 'warning'],
    ['$replace(ref, /-/, "\\\\-")', 'warning'],
    ['$replace(ref, /A/, "$$")', 'warning'],
    ['$replace(ref, /(A)-(\\d)/, function($m) { $m.groups[1] & $m.groups[0] })', 'warning'],
    ['$map(words, $substring(?, 1))', 'warning'],
    ['$decodeUrlComponent(q)', 'info'],
    ['(function($l) { $filter($l, function($v) { $v = 1 })[] })(ints)', 'warning'],
    ['(function($l) { n ? ($sort($l))[0] })(ints)', 'warning'],
    ['$formatNumber(half, "0.00")', 'hint'],
    ['$fromMillis(ms, "[s].[f]")', 'warning'],
    ['$keys($sift(o, function($v) { $v = null }))', 'warning'],
    ['$count($filter(holes, function($v) { $v = null }))', 'warning'],
  ])('%s', async (expression, severity) => {
    const [finding, ...others] = found(expression);
    expect([finding?.severity, others]).toEqual([severity, []]);
    const expected = await inPlayground(expression);
    expect(await inKestra(expression)).not.toBe(expected);
    const fixed = expressionIn(finding.fixed[0]);
    expect(await inKestra(fixed), fixed).toBe(expected);
    expect(found(fixed)).toEqual([]);
  });
});

test.each([
  ['$encodeUrl("https://example.com/a")', '$encodeUrl'],
  ['n / zero', 'zero'],
  ['$substring(emoji, 1)', 'emoji'],
  ['$toMillis(month)', 'month'],
  ['$count(nil)', 'nil'],
  ['$number("0b11")', '"0b11"'],
  ['$map(prices, $round)', '$round'],
  ['$formatNumber(0.5, "#.##")', '"#.##"'],
  ['$fromMillis(ms, "[H]", "+05:30")', '"+05:30"'],
  ['$fromMillis(ms, "[MNn,3]")', '"[MNn,3]"'],
  ['$fromMillis(1735603200000, "[X0001]")', '"[X0001]"'],
  ['$replace(ref, /A/, function($m) { "b" }, 1)', '1'],
  ['$replace(ref, /A/, "AB", 2)', '2'],
  ['$contains(ref, /\\p{L}/)', '/\\p{L}/'],
  ['[1] in [[1]]', '[1]'],
])('%s is reported, and does differ', async (expression, marked) => {
  expect(found(expression).map((finding) => finding.marked)).toEqual([marked]);
  expect(await inKestra(expression)).not.toBe(await inPlayground(expression));
});

test.each([
  '$sort(ints)',
  '(function($l) { $sort($l)[0] })(ints)',
  '$sort(words)',
  'rows^(>k).n',
  '$match(ref, /\\d/).match',
  '$replace(ref, /A-(\\d)/, "$1 $$ x")',
  '$replace(mail, "a", "_", 1)',
  '$replace(mail, ".", "\\\\")',
  '$map(ints, $string)',
  '$sift(o, function($v) { $v != null })',
  'o.a = null',
  'zero = 0 ? 0 : n / zero',
  '$formatNumber($round(half, 2), "#,##0.00")',
  '$fromMillis(ms, "[Y0001]-[M01]-[D01] [MNn,3-3] [f001]", "-0500")',
  '/* first */ n',
  '$contains(ref, /a{1,2}/i)',
  '($sort := function($l, $f) { $l }; $sort(ints, 1))',
])('%s is the same in both, and not reported', async (expression) => {
  expect(found(expression)).toEqual([]);
  expect(await inKestra(expression)).toBe(await inPlayground(expression));
});
