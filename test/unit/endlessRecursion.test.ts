import { expect, test } from 'vitest';
import { check, flowOf, transformTask } from '../support/flows';

const messagesOf = (definitions, rest = '') =>
  check(flowOf(transformTask(`( ${definitions}; $f(n) )`) + rest))
    .filter(({ rule }) => rule === 'endless-recursion')
    .map(({ message }) => message);

test.each([
  ['$f := function($n) { $f($n + 1) }', /on every path.*never stops it/],
  ['$f := function($n) { 1 + $f($n - 1) }', /on every path.*`maxDepth`/],
  ['$f := function($n) { $n > 0 ? $f($n - 1) : $f($n + 1) }', /on every path.*never stops it/],
  ['$f := function($n) { $f($f($n)) }', /`maxDepth`/],
  ['$f := function($n) { ( $rest := $f($n - 1); $n = 0 ? 0 : $rest ) }', /`maxDepth`/],
  ['$f := function($n) { $n ~> $f() }', /`maxDepth`/],
  ['$f := function($n) { $n ~> $f }', /`maxDepth`/],
  ['$f := function($n) { { "next": $f($n.next) } }', /`maxDepth`/],
  ['$f := function($n) { $g($n) }; $g := function($n) { $f($n) }', /`\$f` calls itself through `\$g`.*never stops/],
  ['$f := function($n) { $g($n) }; $g := function($n) { [$f($n)] }', /through `\$g`.*`maxDepth`/],
  ['$f := function($n) { $n = 0 ? 1 : $n * $f($n) }', /changes nothing.*`maxDepth`/],
  ['$f := function($n, $sum) { $n = 0 ? $sum : $f($n, $sum + $n) }', /changes nothing.*never stops/],
  ['$f := function($n) { $n ? $g($n) }; $g := function($m) { $m = 1 or $f($m) }', /through `\$g` and changes nothing/],
])('reports %s', (definitions, message) => {
  expect(messagesOf(definitions)).toEqual([expect.stringMatching(message)]);
});

test('knows of the timeout', () => {
  expect(messagesOf('$f := function($n) { $f($n) }', '  timeout: PT5S\n')[0]).toContain('until the `timeout`');
});

test.each([
  '$f := function($n) { $n = 0 ? 1 : $n * $f($n - 1) }',
  '$f := function($n) { $n.children.$f($) }',
  '$f := function($n) { $map($n.children, function($c) { $f($c) }) }',
  '$f := function($n) { $n.id ?? $f($n.parent) }',
  '$f := function($n) { function() { $f($n) } }',
  '$f := function($n, $i) { ( $done := $i >= $n; $done ? $i : $f($n, $i + 1) ) }',
  '$f := function($a, $b) { $a > $b ? $f($b, $a) : $a }',
  '$f := function($n) { ( $n := $n - 1; $n > 0 ? $f($n) ) }',
  '$f := function($n) { $random() < 0.5 ? $f($n) : $n }',
  '$f := function($n) { ( $assert($n < 5); $f($n + 1) ) }',
  '$f := function($n) { $n = 0 or $g($n) }; $g := function($n) { $f($n - 1) }',
  '$f := function($f) { $f($f) }',
])('leaves %s alone', (definitions) => {
  expect(messagesOf(definitions)).toEqual([]);
});
