import { expect, test } from 'vitest';
import { flowOf, task, TRANSFORM } from '../support/flows';
import { say } from '../support/ion';
import { project } from '../support/project';

const flowWith = (expression) =>
  flowOf(
    task('t', TRANSFORM, 'from: "{{ trigger.body }}"', `expression: ${expression}`) +
      say('s', '{{ outputs.t.value.totl }}'),
  );
const QUERY = '{\n  "tag": "{{ \\"é\\"",\n\n\t"total": amont\n}\n';
const checked = (expression, query = QUERY) => {
  const made = project({
    'f.yaml': flowWith(expression),
    '_files/q.jsonata': query,
    'f.fixtures/a.json': '{"amount":1}',
  });
  return { ...made, found: made.cli('check', 'f.yaml', '--format', 'json').json() };
};

test.each([
  [`"{{ read('q.jsonata') }}"`, QUERY, 11],
  [`|\n    {{ read('nsfile:///q.jsonata') }}`, `\uFEFF${QUERY.replaceAll('\n', '\r\n')}`, 12],
])('an expression in a file is checked, and types later steps: %s', (expression, query, line) => {
  const { found } = checked(expression, query);
  expect(found.map(({ rule, range, fixes }) => [rule, range.start.line, fixes.length])).toEqual([
    ['unknown-field', line, 0],
    ['unknown-key', line + 3, 1],
  ]);
  expect(found[0].message).toMatch(/^`q.jsonata`, line 4: .*`amont`/);
});

test('a fix after it lands in its place', () => {
  const expression = `"{{ read('q.jsonata') }}"`;
  const { cli, read } = checked(expression);
  cli('check', 'f.yaml', '--fix', '--unsafe-fixes');
  expect([read('f.yaml'), read('_files/q.jsonata')]).toEqual([flowWith(expression).replace('totl', 'total'), QUERY]);
});

test.each(["'none.jsonata'", "'../q.jsonata'", "flow.id ~ '.jsonata'"])('read(%s) gets the hint', (name) => {
  expect(checked(`"{{ read(${name}) }}"`).found.map(({ rule }) => rule)).toEqual(['unchecked-expression']);
});
