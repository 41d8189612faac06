import { chmodSync, lstatSync, statSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CORE, flowOf, logTask, transformTask } from '../support/flows';
import { project } from '../support/project';

const ECHO = flowOf(logTask('"{{ trigger.body }}"'));
const loggedBy = (result) => result.json().steps[0].logs[0];

test('help, and wrong usage', () => {
  const { cli } = project();
  expect(cli('--help')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/check[^]*run[^]*lsp[^]*Exit status/),
  });
  expect(cli('run', '--help')).toMatchObject({ status: 0, stdout: expect.stringContaining('--task') });
  for (const args of [
    [],
    ['chek'],
    ['check'],
    ['check', '.', '--format', 'xml'],
    ['run', 'orders.yaml', '--time-limit', 'x'],
  ]) {
    expect(cli(...args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(/\S/) });
  }
});

describe('check', () => {
  test('tells those who stay on Kestra 1.3 how to end the warnings about 2.0', () => {
    const { cli, read, write } = project();
    write('orders.yaml', `${read('orders.yaml')}pluginDefaults: []\n`);
    expect(cli('check', 'orders.yaml').stdout).toContain('--kestra 1.3 ends 1 warning.');
    expect(cli('check', 'orders.yaml', '--kestra', '1.3').stdout).toBe('Checked 1 flow: no problems.\n');
  });

  test('passes a clean flow, and frames a problem', () => {
    const { cli } = project();
    expect(cli('check', 'orders.yaml')).toMatchObject({
      status: 0,
      stdout: 'Checked 1 flow: no problems.\n',
      stderr: '',
    });
    const { status, stdout } = cli('check', '.');
    expect(status).toBe(1);
    expect(stdout).toContain('batch.yaml:17:19: warning[quadratic-map]: Quadratic');
    expect(stdout).toContain(
      ' 17 |         "items": [$map($, function($event) {\n    |                   ^^^^^^^^^^^^^^^^^^^^^^^^\n',
    );
  });

  test('prints JSON, with columns from 1 after a byte order mark too', () => {
    const { cli } = project({ 'a.yml': `\uFEFFvariables: { a: "{{ $ }}" }\n${ECHO}` });
    expect(cli('check', 'a.yml', '--format', 'json').json()).toEqual([
      {
        file: 'a.yml',
        rule: 'pebble-syntax',
        severity: 'warning',
        message: expect.any(String),
        range: { start: { line: 1, column: 21 }, end: { line: 1, column: 22 } },
        fixes: [],
      },
    ]);
  });

  test('goes on past a file that it cannot read', () => {
    const { cli } = project({ 'latin.yaml': Buffer.from(`# caf\xe9\n${ECHO}`, 'latin1') });
    const { status, stdout, stderr } = cli('check', 'nope.yaml', 'latin.yaml', 'batch.yaml');
    expect([status, stderr]).toEqual([
      2,
      'error: nope.yaml: there is no such file.\nerror: latin.yaml: it is not UTF-8; save it in that encoding.\n',
    ]);
    expect(stdout).toContain('quadratic-map');
  });

  test('--fix keeps the result, the line ends, the mode and a link', () => {
    const { cli, read, write, path } = project();
    write('real.txt', `\uFEFF${read('batch.yaml').replaceAll('\n', '\r\n')}`);
    chmodSync(path('real.txt'), 0o640);
    symlinkSync(path('real.txt'), path('link.yaml'));
    const runIt = () => cli('run', 'link.yaml', 'batch.fixtures/three-events.json', '--format', 'json').json();
    const before = runIt();
    expect(cli('check', '--fix', 'link.yaml')).toMatchObject({
      status: 0,
      stdout: 'Fixed 1 problem. Checked 1 flow: no problems.\n',
    });
    expect(read('real.txt')).toContain(
      '"items": [$.{\r\n          "id": eventId,\r\n          /* The ledger counts in cents. */\r\n',
    );
    expect(read('real.txt')).toMatch(/^\uFEFFid/);
    expect([statSync(path('real.txt')).mode & 0o777, lstatSync(path('link.yaml')).isSymbolicLink()]).toEqual([
      0o640,
      true,
    ]);
    expect([before.state, runIt()]).toEqual(['SUCCESS', before]);
  });

  test('only --unsafe-fixes applies a guess', () => {
    const text = flowOf(transformTask('$uppercas(a)'));
    const { cli, read } = project({ 'a.yaml': text });
    expect([cli('check', '--fix', 'a.yaml').status, read('a.yaml')]).toEqual([1, text]);
    expect([cli('check', '--fix', '--unsafe-fixes', 'a.yaml').status, read('a.yaml')]).toEqual([
      0,
      text.replace('cas(', 'case('),
    ]);
  });
});

describe('run', () => {
  test('takes the first fixture by name, and shows each step', () => {
    const { status, stdout } = project().cli('run', 'orders.yaml');
    expect(status).toBe(0);
    expect(stdout).toMatch(/^orders on accepted.json/);
    expect(stdout).toContain(
      '○   fail_on_missing_fields  not run\n✓ forward_to_order_service  POST <secret:ORDER_SERVICE_URL>/orders · 200, simulated',
    );
  });

  test('finds a fixture by path or by name', () => {
    const { cli } = project();
    for (const name of ['orders.fixtures/rejected.json', 'rejected.json', 'rejected', 'service-down']) {
      const result = cli('run', 'orders.yaml', name, '--format', 'json');
      expect([result.status, result.json().state]).toEqual([1, 'FAILED']);
    }
    expect(cli('run', 'orders.yaml', 'rejectd.json')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Did you mean rejected.json?'),
    });
  });

  test('numbers the records of JSON Lines, and a broken one has its line', () => {
    const { cli } = project({ 'a.yaml': ECHO, 'a.fixtures/all.jsonl': '\uFEFF{"n":1}\r\n\r\n{"n":2}\r\n{"n":}\r\n' });
    expect(loggedBy(cli('run', 'a.yaml', '--format', 'json'))).toBe('{"n":1}');
    expect(loggedBy(cli('run', 'a.yaml', 'all.jsonl:2', '--format', 'json'))).toBe('{"n":2}');
    expect(cli('run', 'a.yaml', 'all.jsonl:3')).toMatchObject({
      status: 2,
      stdout: '',
      stderr: 'error: a.fixtures/all.jsonl:4:6: expected a value.\n',
    });
    expect(cli('run', 'a.yaml', 'all.jsonl:4').stderr).toContain('it has 3 records');
  });

  test('applies _defaults.json, and follows a fixtures comment', () => {
    const { cli, read, write } = project();
    write('other.yaml', `# fixtures: orders.fixtures/one-*.json\n${read('orders.yaml')}`);
    write(
      'orders.fixtures/_defaults.json',
      '{"tasks": [{"id": "forward_to_order_service", "outputs": {"code": 201}}]}',
    );
    expect(cli('run', 'other.yaml').stdout).toMatch(/on one-line-item.json[^]*201, mocked/);
  });

  test("reads nothing outside the workspace on a flow's say-so", () => {
    const { cli, path } = project({
      '../outside/x.json': '["private"]',
      'up.yaml': `# fixtures: ../outside\n${ECHO}`,
      'glob.yaml': `# fixtures: "*/../../outside/*.json"\n${ECHO}`,
      'linked.yaml': ECHO,
      'a.yaml': ECHO,
      'a.fixtures/z.json': '[1]',
    });
    symlinkSync(path('../outside'), path('linked.fixtures'));
    symlinkSync(path('../outside/x.json'), path('a.fixtures/a.json'));
    for (const flow of ['up.yaml', 'linked.yaml'])
      expect(cli('run', flow)).toMatchObject({ status: 2, stderr: expect.stringContaining('outside the workspace') });
    for (const flow of ['glob.yaml', 'a.yaml']) expect(cli('run', flow).stdout).not.toContain('private');
    expect(cli('run', 'a.yaml', '../outside/x.json').stdout).toContain('private');
  });

  test('--task prints the result of one transform, with every digit', () => {
    const { cli } = project({
      'a.yaml': flowOf(transformTask('{ "id": id }').replace('trigger.body', 'trigger.body.order')),
      'p.json': '{"id": 820982911946154508}',
    });
    expect(cli('run', 'a.yaml', 'p.json', '--task', 'reshape')).toMatchObject({
      status: 0,
      stdout: '{\n  "id": 820982911946154508\n}\n',
    });
    expect(cli('run', 'a.yaml', 'p.json', '--task', 'reshape', '--format', 'json').stdout).toContain(
      '820982911946154508',
    );
    expect(cli('run', 'a.yaml', 'p.json', '--task', 'reshap')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Did you mean reshape?'),
    });
  });

  test('goes ahead despite a diagnostic, unless Kestra would refuse the flow', () => {
    const { cli } = project({ 'a.yaml': flowOf(transformTask('a +')), 'b.yaml': flowOf(logTask('a') + logTask('b')) });
    expect(cli('run', 'a.yaml', 'orders.fixtures/accepted.json')).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('Expected a value after `+`'),
    });
    expect(cli('run', 'b.yaml')).toMatchObject({ status: 2, stderr: expect.stringContaining('duplicate-task-id') });
  });

  test.each([
    ['a tail call', '( $f := function() { $f() }; $f() )'],
    ['a slow pattern', '$match($pad("", 60, "a") & "b", /(a+)+$/)'],
    ['a doubling list', '( $f := function($l) { $f($append($l, $l)) }; $f([1]) )'],
    ['a doubling string', '( $f := function($s) { $f($uppercase($s & $s)) }; $f("a") )'],
    ['a jq program', `{{ trigger.body | jq('until(false; .)') }}`],
  ])('stops %s that never ends', (_, expression) => {
    const { cli } = project({
      'a.yaml': flowOf(logTask('first') + transformTask(expression)),
      'a.fixtures/a.json': '{}',
    });
    const result = cli('run', 'a.yaml', '--time-limit', expression.includes('$f($') ? '30' : '1.5', '--format', 'json');
    expect([result.status, result.stderr]).toEqual([1, '']);
    expect(result.json().steps).toMatchObject([
      { state: 'SUCCESS' },
      { state: 'FAILED', error: expect.stringMatching(/^Stopped|too l(?:arge|ong)/) },
    ]);
  });

  test('sends nothing', async () => {
    let connections = 0;
    const server = createServer().on('connection', () => connections++);
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => server.close());
    const uri = `http://127.0.0.1:${server.address().port}/`;
    const { cli } = project({ 'a.yaml': flowOf(`- id: a\n  type: ${CORE}http.Request\n  uri: ${uri}\n`) });
    expect(cli('run', 'a.yaml').stdout).toContain(`GET ${uri} · 200, simulated`);
    // A connection that was made would be accepted before this one is.
    server.on('request', (_, response) => response.setHeader('Connection', 'close').end());
    await fetch(uri);
    expect(connections).toBe(1);
  });

  test("lets no payload's escape sequence reach the terminal", () => {
    const { cli } = project({
      'a.yaml': flowOf(logTask('"{{ trigger.body.a }}"')),
      'a.fixtures/a.json': '{"a": "x\\u001b[2Jy"}',
    });
    expect(cli('run', 'a.yaml').stdout).toContain('x\\u001b[2Jy');
  });
});

test.each([
  ['a.fixtures/b.json', '{\n  "id": 1,\n}', /b\.json, line \d/],
  ['a.fixtures/_schema.json', '', /_schema\.json, line 1: the file is empty/],
  ['a.fixtures/_defaults.json', '{ "task": [] }', /_defaults\.json, line 1: .*`task`/],
])('check does not pass over a broken %s', (name, text, expected) => {
  const { cli } = project({ 'a.yaml': ECHO, 'a.fixtures/a.json': '{}', [name]: text });
  const [found, another] = cli('check', 'a.yaml', '--format', 'json').json();
  expect([found, another]).toMatchObject([
    { rule: 'broken-fixture', message: expect.stringMatching(expected) },
    undefined,
  ]);
});

test('in a run, a subfolder stands in for the header that names the event', () => {
  const { cli } = project({
    'a.yaml': flowOf(logTask(`"{{ trigger.headers['X-Shopify-Topic'][0] == 'orders/paid' }}"`)),
    'a.fixtures/orders-paid/a.json': '{}',
    'a.fixtures/orders-paid/b.case.json':
      '{ "trigger": { "variables": { "headers": { "X-Shopify-Topic": "other" } } } }',
    'a.fixtures/refunds-create/c.json': '{}',
  });
  const run = (name) => cli('run', 'a.yaml', `a.fixtures/${name}`, '--format', 'json');
  expect(
    ['orders-paid/a.json', 'orders-paid/b.case.json', 'refunds-create/c.json'].map((name) => loggedBy(run(name))),
  ).toEqual(['true', 'false', 'false']);
  expect(run('orders-paid/a.json').stdout).toContain(
    "`X-Shopify-Topic: orders/paid` is taken from the fixture's folder",
  );
});
