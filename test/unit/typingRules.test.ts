import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseJsonata } from '../../server/src/jsonata/parse';
import { inferTypes } from '../../server/src/jsonata/types/infer';
import { printType } from '../../server/src/shape/describe';
import { shapeOfPayloads } from '../support/shapes';

const typeOf = (expression, payloads) =>
  printType(inferTypes(parseJsonata(expression), shapeOfPayloads(payloads), 'task').result, 2);

let fixtures;
for (const [, kind, block] of readFileSync('docs/typing-rules.md', 'utf8').matchAll(
  /^```(fixtures|types)\n([^]*?)\n```/gm,
)) {
  const lines = block.split('\n');
  if (kind === 'fixtures') fixtures = lines;
  else
    test.each(lines.map((line) => [...line.split(/\s+⇒ /), fixtures]))('%s ⇒ %s', (expression, expected, payloads) => {
      expect(parseJsonata(expression).problems).toEqual([]);
      expect(typeOf(expression, payloads)).toBe(expected);
    });
}

test.each([
  [
    'functions that each call the next twice',
    `( ${Array.from({ length: 40 }, (_, n) => `$f${n} := function($v) { [$f${n + 1}($v), $f${n + 1}({ "a": $v })] };`).join(' ')} $f40 := function($v) { $v }; $f0(a) )`,
  ],
  ['a function that is applied to itself', '( $w := function($f) { $f($f) }; $w($w) )'],
])('%s are unknown', (_, expression) => {
  expect(typeOf(expression, [{ a: 1 }])).toBe('unknown');
});

test.each([
  ['objects', '{ "a": $v, "b": $v }', '$count($v.**)'],
  ['objects in branches', 'a > 1 ? { "a": $v, "b": $v } : { "a": [$v], "c": $v }', '$count($v.**)'],
  ['lists', '[[$v], [$v], $v]', '$count($v.a)'],
  ['merges', '$merge([$v, a > 1 ? $v : { "b": $v }, $v])', '$count($v.b.b.b)'],
])('%s that double in size at each of 60 steps are typed', (_, step, last) => {
  expect(typeOf(`( $v := $; ${`$v := ${step}; `.repeat(60)} ${last} )`, [{ a: 1 }, { a: 2 }])).toMatch(
    /^(?:number|unknown)$/,
  );
});

test.each([
  '( $a := $random() > 0.5; $b := $random() > 0.5; $a ? ($b ? 1 : "no") : 1 )',
  '( $f := $random; $f() > 0.5 ? $a := $f() > 0.5; $f() > 0.5 ? $b := $f() > 0.5; $a ? ($b ? 1 : "no") : 1 )',
  '$.list@$a.list@$b.($a ? ($b ? 1 : "no") : 1)',
])('a test of one variable tells nothing of another of the same type: %s', (expression) => {
  expect(typeOf(expression, [{ list: [true, false] }])).toContain('string');
});

test('`[]` after `$distinct` allows for the empty list that it was given', () => {
  expect(typeOf('$distinct(a)[]', [{ a: [] }])).toContain('[]');
});

test('a filter on a negative number is unknown, since the engine applies the sign first', () => {
  expect(typeOf('-0[-1][]', [{ a: 0 }])).toBe('unknown');
});
