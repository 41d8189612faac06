import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { existsSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { captureOf } from '../support/captures';
import { flowOf, task } from '../support/flows';
import { project } from '../support/project';
import { caseOf, GOOD, SHOP, shopWith, SUITE } from '../support/testing';

const SNAPSHOT = 'shop.fixtures/_expected/a.snap.json';

function testing(files) {
  const folder = project(files);
  const json = (...args) => {
    const result = folder.cli('test', '--format', 'json', ...(args.length > 0 ? args : ['shop.yaml']));
    return { ...result.json(), exit: result.status };
  };
  return { ...folder, json };
}

test('with no snapshot, a success or rejection passes and a crash fails at its place', () => {
  const { cli, path } = testing(shopWith({ 'a.json': GOOD, 'b.json': {}, 'c.json': { id: 1, price: '2' } }));
  const { status, stdout } = cli('test', 'shop.yaml');
  expect(stdout).toMatch(/^shop\.yaml {2}1 of 3 forwarded, 1 rejected, 1 failed\n {2}✓ a\.json {2}forwarded\n/);
  expect(stdout).toMatch(
    /✗ c\.json {2}failed\n +`shape` fails: .*\n +at shop\.yaml:11:\d+\n[^]*3 tests: 2 passed, 1 failed/,
  );
  expect([status, existsSync(path('shop.fixtures/_expected'))]).toEqual([1, false]);
});

test('a fixture that is unreadable or never ends fails alone, with its cause', () => {
  const endless = SHOP.replace('price * 2', 'spin ? ($f := function($n) { $f($n + 1) }; $f(0)) : 1');
  const fixtures = {
    'a.json': '{\n  "id": 1,\n}',
    'b.json': Buffer.from([0x22, 0xe9, 0x22]),
    'c.case.json': { asertions: [] },
    'd.json': { spin: true },
    'e.jsonl': `${GOOD}\n{oops\n${GOOD}`,
    'f.json': '',
    'g.json': `\uFEFF${GOOD}\r\n`,
  };
  const { tests, exit } = testing(shopWith(fixtures, endless)).json('shop.yaml', '--time-limit', '2');
  expect(tests.map(({ failures }) => failures[0]?.message)).toEqual([
    expect.stringMatching(/^The file cannot be used: /),
    expect.stringContaining('not UTF-8'),
    expect.stringContaining('the nearest is `assertions`'),
    expect.stringContaining('Stopped after 2 s.'),
    undefined,
    expect.stringMatching(/^The file cannot be used: /),
    undefined,
    expect.stringContaining('the file is empty'),
    undefined,
  ]);
  expect([exit, tests[5].failures[0].places]).toEqual([1, [{ file: 'shop.fixtures/e.jsonl', line: 2, column: 2 }]]);
});

describe('snapshots', () => {
  test('hold what was sent, and a change fails with a diff until it is accepted', () => {
    const { cli, json, read, write } = testing(shopWith({ 'a.json': GOOD }));
    expect(cli('test', 'shop.yaml', '--update').stdout).toContain('Snapshots: 1 written.');
    const stored = read(SNAPSHOT);
    expect(stored).toContain('"id": 820982911946154508');
    expect(JSON.parse(stored)).toMatchObject({
      version: 1,
      state: 'SUCCESS',
      steps: { shape: 'SUCCESS', guard: 'SUCCESS', send: 'SUCCESS' },
      transformed: { shape: { total: 8 } },
      forwarded: { send: { method: 'POST', uri: 'https://shop.example.com/orders', body: { total: 8 } } },
    });
    write(SNAPSHOT, `\uFEFF${stored.replaceAll('\n', '\r\n').replaceAll('  ', '\t')}`);
    expect(json().tests).toMatchObject([{ status: 'passed', snapshot: 'matches' }]);

    write('shop.yaml', SHOP.replace('/orders', '/v2'));
    const { status, stdout } = cli('test', 'shop.yaml');
    expect(stdout).toMatch(
      /`forwarded\.send\.uri` was[^]*at shop\.yaml:19:9[^]*- +"uri": ".*orders"[^]*\+ +"uri": ".*v2"/,
    );
    expect([status, json('shop.yaml', '-u').exit, json().exit]).toEqual([1, 0, 0]);
  });

  test('are the same on every run, whatever the time and the folder', () => {
    const flow = SHOP.replace('"id": id', '"at": $now(), "dice": $random()').replace(
      '/orders',
      '/{{ execution.id }}/{{ uuid() }}/{{ now() | timestampMilli }}',
    );
    const [first, second] = [0, 1].map(() => {
      const { cli, read } = testing(shopWith({ 'a.json': GOOD }, flow));
      cli('test', 'shop.yaml', '-u');
      return read(SNAPSHOT);
    });
    expect(first).toMatch(/"state": "SUCCESS"[^]*"dice": 0\.\d+/);
    expect(second).toBe(first);
  });

  test('of captures are one for each request', () => {
    const requests = [GOOD, '{}'].map((body) => ({ body, headers: {} }));
    const { json, path } = testing(shopWith({ 'c.har': captureOf('HAR', requests) }));
    expect(json('shop.yaml', '-u').tests).toMatchObject([
      { name: 'c.har:1', outcome: 'forwarded' },
      { name: 'c.har:2', outcome: 'rejected' },
    ]);
    expect(readdirSync(path('shop.fixtures/_expected'))).toEqual(['c.har@1.snap.json', 'c.har@2.snap.json']);
  });

  test('with no fixture are removed only by an update of all tests', () => {
    const { json, path } = testing(shopWith({ 'a.json': GOOD, 'b.json': GOOD }));
    json('shop.yaml', '-u');
    rmSync(path('shop.fixtures/a.json'));
    expect(json()).toMatchObject({ exit: 0, stale: [{ file: SNAPSHOT, removed: false }] });
    json('shop.yaml', '-u', '--filter', 'b');
    expect(existsSync(path(SNAPSHOT))).toBe(true);
    json('shop.yaml', '-u');
    expect(existsSync(path(SNAPSHOT))).toBe(false);
  });

  test('are not written over a newer format, nor for a run that fails its assertions', () => {
    const wrong = caseOf({ id: 1, price: 1 }, { expectedState: 'FAILED' });
    const files = { 'a.json': GOOD, '_expected/a.snap.json': '{"version": 2}', 'b.case.json': wrong };
    const { json, read, path } = testing(shopWith(files));
    const { tests } = json('shop.yaml', '-u');
    expect(tests.map(({ failures }) => failures[0].message)).toEqual([
      expect.stringContaining('format version 2'),
      'Expected the state FAILED, but it is SUCCESS.',
    ]);
    expect([read(SNAPSHOT), readdirSync(path('shop.fixtures/_expected'))]).toEqual(['{"version": 2}', ['a.snap.json']]);
  });
});

describe("Kestra's test suites", () => {
  test('find their flow anywhere, and a mocked task has exactly its outputs', () => {
    const { json } = testing({ 'flows/shop.yaml': SHOP, 'tests/shop.yml': SUITE });
    expect(json('tests')).toMatchObject({
      exit: 0,
      tests: [{ suite: 'shop_tests', flow: 'test', name: 'doubles', status: 'passed' }, { status: 'skipped' }],
    });
  });

  test('can mock a download with an inline or a namespace file, and assert on flow outputs', () => {
    const flow = flowOf(
      task('get', 'http.Download', 'uri: https://example.com/a'),
      'outputs:\n  - id: text\n    type: STRING\n    value: "{{ read(outputs.get.uri) }}"',
    );
    const testCase = (id, uri) => ({
      id,
      type: 'io.kestra.core.tests.flow.UnitTest',
      fixtures: { files: { 'a.txt': 'inline' }, tasks: [{ id: 'get', outputs: { uri } }] },
      assertions: [{ value: '{{ execution.outputs.text }}', equalTo: id }],
    });
    const testCases = [testCase('inline', "{{ files['a.txt'] }}"), testCase('stored', "{{ fileURI('b.txt') }}")];
    const suite = stringify({ id: 's', namespace: 'demo', flowId: 'test', testCases });
    const { tests } = testing({ 'shop.yaml': flow, 's.yml': suite, '_files/b.txt': 'stored' }).json('s.yml');
    expect(tests.map(({ failures }) => failures)).toEqual([[], []]);
  });

  test('fail at the assertion, or say that the flow is missing', () => {
    const { json } = testing({
      'shop.yaml': SHOP,
      'a.yml': SUITE.replace('400', '401'),
      'b.yml': SUITE.replace('flowId: test', 'flowId: gone'),
    });
    expect(json('a.yml').tests[0].failures).toMatchObject([
      { step: 'shape', expected: '401', actual: '400', places: [{ file: 'shop.yaml' }, { file: 'a.yml', line: 18 }] },
    ]);
    expect(json('b.yml').tests[0].failures[0].message).toContain('no flow `gone`');
  });
});

test('coverage lists what no test reaches', () => {
  const { stdout, status } = testing(shopWith({ 'a.json': GOOD })).cli('test', 'shop.yaml', '--coverage');
  expect(stdout).toContain('steps 3 of 4, branches 1 of 2, conditions 1 of 2');
  expect(stdout.match(/no test in which .*/g)).toEqual([
    'no test in which `price > 100` is true',
    'no test in which the `condition` of `guard` is true',
    'no test in which `reject` runs',
  ]);
  expect(status).toBe(0);
});

test('JUnit tells failures from errors, and keeps any text as text', () => {
  const odd = caseOf(
    { id: '<a>&"]]>\u0001', price: 1 },
    { assertions: [{ value: '{{ trigger.body.id }}', equalTo: 1 }] },
  );
  const files = shopWith({ 'a & é.json': GOOD, 'b.case.json': odd, 'c.json': '{' });
  const { stdout, status } = testing({ ...files, 's.yml': SUITE }).cli(
    'test',
    'shop.yaml',
    's.yml',
    '--format',
    'junit',
  );
  expect([status, XMLValidator.validate(stdout), stdout.includes('\u0001')]).toEqual([1, true, false]);
  const { testsuites } = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '' }).parse(stdout);
  expect(testsuites).toMatchObject({ tests: '5', failures: '1', errors: '1', skipped: '1' });
  expect(testsuites.testsuite[0].testcase).toMatchObject([
    { name: 'a & é.json', classname: 'demo.test', file: 'shop.fixtures/a & é.json' },
    { failure: { type: 'assertion', message: expect.stringContaining('<a>&"]]>') } },
    { error: { type: 'error' } },
  ]);
});

test('no tests, or a path that is not there, is no success', () => {
  const { cli } = testing({ 'bare.yaml': SHOP });
  expect(cli('test', 'bare.yaml')).toMatchObject({ status: 2, stderr: expect.stringContaining('bare.fixtures/') });
  expect(cli('test', 'none.yaml')).toMatchObject({ status: 2, stderr: expect.stringContaining('no such file') });
});

test('a flow that Kestra would refuse, or that needs a mock, fails its tests', () => {
  const script = task('script', 'io.kestra.plugin.scripts.python.Script', 'script: x');
  const needy = flowOf(script + task('say', 'log.Log', 'message: "{{ outputs.script.vars.a }}"'));
  const messageOf = (flow) => testing(shopWith({ 'a.json': GOOD }, flow)).json().tests[0].failures[0].message;
  expect(messageOf(SHOP.replace('id: send', 'id: shape'))).toContain('Kestra would refuse to load the flow.');
  expect(messageOf(needy)).toContain('Mock `script` under `tasks`.');
});

test('a link does not lead a snapshot out of the workspace', () => {
  const { json, path, write } = testing({ ...shopWith({ 'a.json': GOOD }), '.git/HEAD': '' });
  write('../outside/keep.snap.json', '{"version": 1}');
  symlinkSync(path('../outside'), path('shop.fixtures/_expected'), 'junction');
  expect(json('shop.yaml', '-u').tests[0].failures[0].message).toContain('outside the workspace');
  expect(readdirSync(path('../outside'))).toEqual(['keep.snap.json']);
});

test('flows that share their fixtures have snapshots of their own', () => {
  const sharing = (id) => `# fixtures: payloads\n${SHOP.replace('id: test', `id: ${id}`).replace('orders', id)}`;
  const { json, path } = testing({ 'f/a.yaml': sharing('a'), 'f/b.yaml': sharing('b'), 'f/payloads/1.json': GOOD });
  json('f', '-u');
  expect(json('f')).toMatchObject({ tests: [{ snapshot: 'matches' }, { snapshot: 'matches' }], stale: [] });
  expect(readdirSync(path('f/payloads/_expected'))).toEqual(['@demo.a', '@demo.b']);
});

test('a change to a late record of a batch fails its snapshot', () => {
  const flow = flowOf(
    task('get', 'http.Download', 'uri: https://example.com/a') +
      task(
        'rows',
        'io.kestra.plugin.transform.jsonata.TransformItems',
        'from: "{{ outputs.get.uri }}"',
        'expression: n',
      ),
  );
  const rows = '{"n": 1}\n'.repeat(3000);
  const { json, write } = testing(shopWith({ 'a.jsonl': `${rows}{"n": 2}` }, flow));
  expect(json('shop.yaml', '-u').exit).toBe(0);
  write('shop.fixtures/a.jsonl', `${rows}{"n": 3}`);
  expect(json().tests[0].failures[0].message).toContain('transformed.rows.digestOfTheRest');
});

test('the examples match their snapshots', () => {
  const { tests, stale, exit } = testing().json('.');
  expect([exit, stale, [...new Set(tests.map(({ snapshot }) => snapshot))]]).toEqual([0, [], ['matches']]);
});
