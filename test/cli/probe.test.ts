import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { captureOf } from '../support/captures';
import { flowOf, task, transformTask } from '../support/flows';
import { ORDER, post, TRUSTING } from '../support/probing';
import { project } from '../support/project';

const trusting = (more = {}) =>
  project({ 'f.yaml': TRUSTING, 'f.fixtures/order.json': JSON.stringify(ORDER), ...more });

test('the example survives its probe', () => {
  const { cli } = project();
  const { status, stdout } = cli('probe', 'orders.yaml');
  expect(status).toBe(0);
  expect(stdout).toMatch(/^order\.line_items\[\]\.qty +rejected +rejected +rejected /m);
  expect(stdout).toContain('Left out, because the flow rejects the payload: rejected.json.');
  expect(cli('probe', 'orders.yaml', '--format', 'json').json()).toEqual([]);
});

test('a finding has its place, its payload and its cell in the table', () => {
  const { status, stdout } = trusting().cli('probe', 'f.yaml');
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /^f\.yaml:\d+:\d+ silent: When `lines\[\]\.qty` is missing, `send` sends `sum` as 5 instead of 11\./m,
  );
  expect(stdout).toContain('  payload: {"id":"A-1","lines":[{"sku":"a","price":3},{"sku":"b","qty":1,"price":5}]}');
  expect(stdout).toMatch(/^lines +rejected +rejected +· +rejected +SHAPE/m);
});

test('the JSON form keeps every digit of a payload', () => {
  const { cli } = trusting({ 'f.fixtures/order.json': JSON.stringify(ORDER).replace('"A-1"', '820982911946154508') });
  const { json, stdout } = cli('probe', 'f.yaml', '--format', 'json');
  expect(json()[0]).toMatchObject({ finding: 'silent', path: 'lines[].qty', change: 'removed', step: 'send' });
  expect(stdout).toContain('"id": 820982911946154508');
});

test('saved findings are fixtures that show the fault, and are saved once', () => {
  const { cli, path } = trusting();
  cli('probe', 'f.yaml', '--save');
  const saved = readdirSync(path('f.fixtures'));
  expect(saved).toHaveLength(7);
  expect(cli('run', 'f.yaml', 'probe-id-quoted').stdout).toContain('FAILED at tell');
  expect(cli('probe', 'f.yaml', '--save', '--format', 'json').json()).toHaveLength(6);
  expect(readdirSync(path('f.fixtures'))).toEqual(saved);
});

test('a request of a capture is saved with its headers', () => {
  const flow = flowOf(post(`"{{ trigger.headers['X-Shop'][0] }} {{ trigger.body.id }}"`));
  const capture = captureOf('HAR', [{ body: '{"id": "a"}', headers: { 'X-Shop': 'north' } }]);
  const { cli } = project({ 'f.yaml': flow, 'f.fixtures/c.har': capture });
  cli('probe', 'f.yaml', '--save');
  expect(cli('run', 'f.yaml', 'probe-id-removed').stdout).toContain('Unable to find `id`');
});

test('a file of records gives a finding of two', () => {
  const items = task(
    'rows',
    'io.kestra.plugin.transform.jsonata.TransformItems',
    'from: "{{ inputs.file }}"',
    'expression: n * 2',
  );
  const flow = `id: a\nnamespace: b\ninputs:\n  - id: file\n    type: FILE\ntasks:\n${items}`;
  const { cli, read } = project({ 'f.yaml': flow, 'f.fixtures/rows.ion': '{n:1}\n'.repeat(5000) });
  expect(cli('probe', 'f.yaml', '--save').stdout).toContain('Only 8 records were taken: rows.ion.');
  expect(read('f.fixtures/probe-n-null.jsonl')).toBe('{"n":null}\n{"n":1}\n');
});

test('a comment silences a finding', () => {
  const { cli } = trusting({
    'f.yaml': TRUSTING.replace('"sum"', '/* jsonata-flows-ignore: probe-silent */\n        "sum"'),
  });
  const { json, stderr } = cli('probe', 'f.yaml', '--format', 'json');
  expect(json().map(({ finding }) => finding)).toEqual(['crash', 'crash', 'shape', 'crash']);
  expect(stderr).toContain('Silenced by a comment or a setting: 2 findings.');
});

test('a run that never ends is a crash, and the probe goes on', () => {
  const flow = flowOf(
    transformTask('($f := function($n) { $n = 0 ? 0 : $f($n - 1) }; {"a": $f(n), "b": m * 2})') + post(),
  );
  const { cli } = project({ 'f.yaml': flow, 'f.fixtures/a.json': '{"n": 1, "m": 2}' });
  const findings = cli('probe', 'f.yaml', '--time-limit', '2', '--format', 'json').json();
  expect(findings[0]).toMatchObject({ finding: 'crash', path: 'n', change: 'removed', step: 'reshape' });
  expect(findings.map(({ path }) => path)).toContain('m');
});

test('an unreadable fixture is named, and control characters do not reach the terminal', () => {
  const flow = flowOf(transformTask('{"sum": $sum(*)}') + post());
  const { cli } = project({
    'f.yaml': flow,
    'f.fixtures/a.json': '{"\\u009b2J": 1, "b": 2}',
    'f.fixtures/b.json': '{',
  });
  const { status, stdout } = cli('probe', 'f.yaml');
  expect(status).toBe(1);
  expect(stdout).toContain('Left out as unreadable: b.json, line 1');
  expect(stdout).not.toContain('\u009b');
});

test.each([
  [{ 'f.yaml': TRUSTING }, 'The flow has no fixture.'],
  [{ 'f.yaml': TRUSTING, 'f.fixtures/a.json': '{}' }, 'No fixture has a payload that the flow accepts.'],
  [{ 'f.yaml': flowOf(post('x')), 'f.fixtures/a.json': '{"a": 1}' }, 'The flow reads no field'],
  [{ 'f.yaml': flowOf(post('"{{ 1 | nope }}"')), 'f.fixtures/a.json': '{}' }, 'fails at `send` (Filter [nope]'],
  [{ 'f.yaml': 'a: 1' }, 'is not a flow'],
  [{ 'f.yaml': flowOf(post() + post()) }, 'Kestra would refuse'],
])('it cannot do the job: %#', (files, reason) => {
  expect(project(files).cli('probe', 'f.yaml')).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(reason),
  });
});
