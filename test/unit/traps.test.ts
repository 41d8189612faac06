import { expect, test } from 'vitest';
import { check, CORE, flowOf, logTask, TRANSFORM, transformTask } from '../support/flows';

const task = (type, ...lines) =>
  [`- id: b`, `  type: ${type.includes('io.') ? type : CORE + type}`, ...lines.map((line) => `  ${line}`), ''].join(
    '\n',
  );
const nested = (id) => `[{ id: ${id}, type: ${CORE}log.Log, message: m }]`;
const when = (condition) => task('flow.If', `condition: "${condition}"`, `then: ${nested('c')}`);
const log = (template) => logTask(`"${template}"`);
const ITEMS = TRANSFORM.replace('Value', 'Items');
const download = `- id: file\n  type: ${CORE}http.Download\n  uri: x\n`;
const rows = download + task(ITEMS, 'from: "{{ outputs.file.uri }}"', 'expression: id');
const payloads = [{ ok: true, name: 'a', items: [{ sku: 'A' }, { sku: 'B' }] }];
const rulesFor = (tasks, rest) =>
  check(flowOf(transformTask('{ "ok": ok, "name": name }', 'a') + tasks, rest), { payloads }).map(({ rule }) => rule);

test.each([
  [when("{{ outputs.a.value | jq('.name') == 'a' }}"), 'jq-without-first'],
  [log("{{ outputs.a.value | jq('.name') }}"), 'jq-without-first'],
  [when("{{ not outputs.a.value | jq('.ok') | first }}"), 'not-precedence'],
  [when("{{ not outputs.a.value.name == 'a' }}"), 'not-precedence'],
  [when('{{ not outputs.a.value.name is defined }}'), 'not-precedence'],
  [log('{{ outputs.a.values }}'), 'unknown-key'],
  [log('{{ fromJson(outputs.a.value).ok }}'), 'text-or-object'],
  [task('http.Request', 'uri: x', 'method: POST', 'body: "{{ outputs.a.value | toJson | toJson }}"'), 'text-or-object'],
  [task('debug.Return', 'format: "{{ outputs.a.value }}"') + log('{{ outputs.b.value.ok }}'), 'text-or-object'],
  [download + task(TRANSFORM, 'from: "{{ outputs.file.uri }}"', 'expression: id'), 'text-or-object'],
  [task(ITEMS, 'from: "{{ trigger.body }}"', 'expression: name'), 'text-or-object'],
  [rows + log('{{ fromJson(read(outputs.b.uri)) }}'), 'text-or-object'],
  [task(TRANSFORM, `from: '{"n": "{{ trigger.body.name }}"}'`, 'expression: n'), 'unescaped-json'],
  [when("outputs.a.value.name == 'a'"), 'constant-condition'],
  [when("{{ outputs.a.value.name }} == 'a'"), 'constant-condition'],
  [when('{{ outputs.a.value }}'), 'constant-condition'],
  [when("{{ trigger.headers['X-Kind'] == 'a' }}"), 'constant-condition'],
  [task('http.Request', 'uri: x', 'body: a'), 'malformed-request'],
  [task('http.Request', 'uri: x', 'params: { n: 1 }'), 'malformed-request'],
  [task('flow.Switch', 'value: "{{ trigger.body.name }}"', `cases: { z: ${nested('c')} }`), 'unmatched-switch'],
  [
    task(
      'flow.Switch',
      'value: |',
      '  {{ trigger.body.name }} ',
      `cases: { a: ${nested('c')} }`,
      `defaults: ${nested('d')}`,
    ),
    'unmatched-switch',
  ],
  [log("{{ trigger.body.name ?? 'a' | upper }}"), 'unreliable-fallback'],
  [log("{{ kv('k') ?? 'd' }}"), 'unreliable-fallback'],
])('%s', (tasks, rule) => {
  expect(rulesFor(tasks)).toEqual([rule]);
});

test.each([
  when("{{ outputs.a.value | jq('.ok') | first }}"),
  when("{{ not (outputs.a.value.name == 'a') }}"),
  when("{{ trigger.headers['X-Kind'] contains 'a' }}"),
  task('flow.Loop', `values: "{{ trigger.body | jq('.items[].sku') }}"`, `tasks: ${nested('c')}`),
  rows + log('{{ fromIon(read(outputs.b.uri), allRows=true) }}'),
  log("{{ kv('k', errorOnMissing=false) ?? 'd' }}"),
])('the right form is left alone: %s', (tasks) => {
  expect(rulesFor(tasks)).toEqual([]);
});

test('a variable that holds a template needs `render`', () => {
  const variables = 'variables:\n  who: "{{ trigger.body.name }}"\n';
  expect([rulesFor(log('{{ vars.who }}'), variables), rulesFor(log('{{ render(vars.who) }}'), variables)]).toEqual([
    ['unrendered-variable'],
    [],
  ]);
});
