import { expect, test } from 'vitest';
import { CORE, flowOf, logTask, transformTask } from '../support/flows';
import { project } from '../support/project';

const nested = (open, inner, close) => open.repeat(50_000) + inner + close.repeat(50_000);
const logging = (template) => flowOf(logTask(`|\n    ${template}`));
const doubled = (twice, first) => `($f := function($v) { $f(${twice}) }; $f(${first}))`;
const calling = (id, other) =>
  `id: ${id}\nnamespace: demo\ntasks:\n  - { id: s, type: ${CORE}flow.Subflow, namespace: demo, flowId: ${other} }\n`;
const aliases = Array.from({ length: 40 }, (_, level) => `a${level + 1}: &a${level + 1} [*a${level}, *a${level}]`);

test.each([
  ['brackets in JSONata', flowOf(transformTask(nested('[', '1', ']'))), /more than 500 levels/],
  ['brackets in a pattern', flowOf(transformTask(`$match("a", /${nested('(', 'a', ')')}/)`)), /more than 200 levels/],
  ['brackets in Pebble', logging(`{{ ${nested('(', '1', ')')} }}`), /more than 200 levels/],
  ['brackets in YAML', flowOf(`- ${nested('[', '1', ']')}\n`), /nested too deeply/],
  ['brackets in JSON', logging(`{{ fromJson('${nested('[', '1', ']')}') }}`), /more than 1000 levels/],
  ['brackets in Ion', logging(`{{ fromIon('${nested('[', '1', ']')}') }}`), /more than 1000 levels/],
  ['a growing jq value', logging(`{{ [1] | jq('until(false; . + .)') }}`), /grew too large/],
  ['a doubling list', flowOf(transformTask(doubled('$append($v, $v)', '[1]'))), /more than 10,000,000 items/],
  ['a doubling text', flowOf(transformTask(doubled('$v & $v', '"x"'))), /more than 64 MB/],
  ['a doubling text in Pebble', logging(`{% set s = "x" %}${'{% set s = s ~ s %}'.repeat(40)}`), /✗ report .*64 MB/],
  ['a huge padding', flowOf(transformTask('$split($pad("x", 300000000), "")')), /more than 64 MB/],
  ['many large texts', flowOf(transformTask('[1..200].$uppercase($pad($string(), 50000000, "x"))')), /1536 MB/],
  ['a huge flow', flowOf(logTask('x'.repeat(5 * 2 ** 20))), /a\.yaml: it is larger than 4 MB/],
  ['a huge range', logging('{% for i in 1..2000000000 %}x{% endfor %}'), /more than 1000000/],
  ['an endless macro', logging('{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}'), /more than 50 levels/],
  ['a cycle of subflows', `${calling('a', 'b')}---\n${calling('b', 'a')}`, /100/],
])('a run refuses %s, and names the limit', (_, flow, limit) => {
  const { status, stdout, stderr } = project({ 'a.yaml': flow, 'a.fixtures/a.json': '{}' }).cli(
    'run',
    'a.yaml',
    '--time-limit',
    '60',
  );
  expect([1, 2]).toContain(status);
  expect(stdout + stderr).toMatch(limit);
  expect(stdout + stderr).not.toMatch(/a fault in|Aborted|\n\s+at /);
});

test.each([
  ['countless empty objects', { 'a.json': `[${'{},'.repeat(2_000_000)}{}]` }, 'more than 2,000,000 objects and lists'],
  ['50,000 brackets', { 'a.json': nested('[', '1', ']') }, 'more than 1000 levels'],
  [
    'a slow pattern in the schema',
    { 'a.json': `"${'a'.repeat(50)}!"`, '_schema.json': '{"pattern": "^(a+)+$"}' },
    'more than 5 s on a.json',
  ],
])('a check gets over fixtures with %s', (_, fixtures, limit) => {
  const files = Object.entries(fixtures).map(([name, text]) => [`a.fixtures/${name}`, text]);
  const { cli } = project({ 'a.yaml': flowOf(transformTask('$')), ...Object.fromEntries(files) });
  expect(cli('check', 'a.yaml').stdout).toContain(limit);
});

test('an endless jq program is stopped', () => {
  const { cli } = project({ 'a.yaml': logging(`{{ [1] | jq('def f: f; f') }}`) });
  const { status, stdout } = cli('run', 'a.yaml', '--time-limit', '1');
  expect([status, stdout]).toEqual([1, expect.stringContaining('Stopped after 1 s.')]);
});

test('YAML aliases are never expanded', () => {
  const flow =
    logging(`{{ yaml('{a0: &a0 [x], ${aliases.join(', ')} }').a40 }}`) + `a0: &a0 [x]\n${aliases.join('\n')}\n`;
  const { cli } = project({ 'a.yaml': flow });
  expect(cli('run', 'a.yaml', '--format', 'json').json().steps[0].logs).toEqual(['["a39","a39"]\n']);
});

test('jq works again after a program has run out of memory', () => {
  const failing = `${logTask(`"{{ [1] | jq('until(false; . + .)') }}"`, 'first')}  allowFailure: true\n`;
  const { cli } = project({ 'a.yaml': flowOf(failing + logTask(`"{{ [1] | jq('. + .') }}"`)) });
  expect(cli('run', 'a.yaml', '--format', 'json').json().steps[1].logs).toEqual(['[[1,1]]']);
});
