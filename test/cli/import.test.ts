import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { captureOf, FORMATS, HOOK_URL, nameFor } from '../support/captures';
import { flowOf, logTask } from '../support/flows';
import { project } from '../support/project';

const ECHO = flowOf(
  logTask(`"{{ trigger.body.id }} {{ trigger.headers['X-Shopify-Topic'][0] }} {{ trigger.parameters }}"`),
);
const loggedBy = (result) => result.json().steps[0].logs[0];
const REQUESTS = ['create', 'paid'].map((topic) => ({
  body: '{"id":820982911946154508,"price":19.90}',
  headers: { 'X-Shopify-Topic': `orders/${topic}`, Authorization: 'Bearer hush-1', 'X-Shopify-Hmac-Sha256': 'hush-2' },
  url: `${HOOK_URL}?shop=a&api_key=hush-3`,
}));

describe('a capture as a fixture', () => {
  test('runs by number, and says how it was read', () => {
    const { cli } = project({ 'f.yaml': ECHO, 'f.fixtures/c.har': `\uFEFF${captureOf('HAR', [{}, ...REQUESTS])}` });
    expect(cli('run', 'f.yaml').stdout).toContain('test on c.har:2, read as a capture (HAR)');
    const third = cli('run', 'f.yaml', 'c:3', '--format', 'json');
    expect(loggedBy(third)).toMatch(/^820982911946154508 orders\/paid {"shop":\["a"\]/);
    expect(third.stderr).toBe('c.har:3 is read as a capture (HAR).\n');
    expect(cli('run', 'f.yaml', 'c:1')).toMatchObject({ status: 2, stderr: expect.stringContaining('has no body') });
    expect(cli('run', 'f.yaml', 'c:9')).toMatchObject({ status: 2, stderr: expect.stringContaining('no request 9') });
  });

  test('can be a record', () => {
    const pages = [REQUESTS.slice(0, 1), REQUESTS].map((page) => captureOf('ngrok', page, 0)).join('\n');
    const { cli } = project({ 'f.yaml': ECHO, 'f.fixtures/c.jsonl': pages });
    expect(loggedBy(cli('run', 'f.yaml', '--format', 'json'))).toContain('orders/create');
    expect(loggedBy(cli('run', 'f.yaml', 'c.jsonl:2:2', '--format', 'json'))).toContain('orders/paid');
  });

  test('types the flow, with evidence in the file', () => {
    const { cli } = project({
      'f.yaml': flowOf(logTask('"{{ trigger.body.note }}"')),
      'f.fixtures/c.http': 'POST /\n\n{"note": "a"}\n\n###\nPOST /\n\n{"id": 1}\n',
    });
    expect(cli('check', 'f.yaml').stdout).toMatch(/1 of 2 fixtures[^]*f\.fixtures.c\.http:8:1: Here it is missing/);
  });

  test('takes a body from a file, but not from outside the workspace', () => {
    const { cli } = project({
      'f.yaml': flowOf(logTask('"{{ trigger.body }}"')),
      'f.fixtures/c.http': 'POST /\n\n< ./_body.json\n###\nPOST /\n\n< ../../outside.json',
      'f.fixtures/_body.json': '[1]',
      '../outside.json': '[2]',
    });
    expect(loggedBy(cli('run', 'f.yaml', '--format', 'json'))).toBe('[1]');
    expect(cli('run', 'f.yaml', 'c:2')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/c\.http:5:1: .*outside the workspace/),
    });
  });
});

describe('import', () => {
  test.each(FORMATS)('files %s by event type, without credentials, once', (format) => {
    const name = nameFor(format);
    const { cli, read } = project({ 'f.yaml': ECHO, [name]: captureOf(format, REQUESTS) });
    const { sources, written, leftOut } = cli('import', 'f.yaml', name, '--format', 'json').json();
    expect(sources).toEqual([{ file: name, formats: [format] }]);
    expect(written.map(({ file }) => file.split(/[/\\]/).slice(1, -1).join('/'))).toEqual([
      'orders/create',
      'orders/paid',
    ]);
    expect(leftOut).toContainEqual({ what: 'header `authorization`', requests: 2 });
    const text = read(written[1].file);
    expect(text).not.toMatch(/hush|k3yOf|cookie/);
    expect(text).toContain('"id": 820982911946154508,\n    "price": 19.90\n');
    expect(loggedBy(cli('run', 'f.yaml', written[1].file, '--format', 'json'))).toBe(
      '820982911946154508 orders/paid {"shop":["a"]}',
    );
    expect(cli('import', 'f.yaml', name).stdout).toContain('Imported 0 fixtures; 2 others already there.');
  });

  test('keeps credentials if asked, and writes nothing in a dry run', () => {
    const { cli, read, path } = project({ 'f.yaml': ECHO, 'c.har': captureOf('HAR', REQUESTS) });
    expect(cli('import', 'f.yaml', 'c.har', '--dry-run').stdout).toContain('Would import 2 fixtures.');
    expect(existsSync(path('f.fixtures'))).toBe(false);
    const { written, leftOut } = cli('import', 'f.yaml', 'c.har', '--keep-credentials', '--format', 'json').json();
    expect(leftOut).toEqual([]);
    expect(read(written[0].file)).toMatch(/k3yOf[^]*hush-3[^]*hush-1[^]*hush-2/);
  });

  test('never overwrites, and goes on after what it cannot read', () => {
    const { cli, read } = project({
      'f.yaml': ECHO,
      'f.fixtures/a.json': '{"id": 1}',
      'in/a.json': '{"id": 2}',
      'in/b.json': '{ "id":1 }',
      'in/0.har': '{"log": ',
    });
    const { status, stdout, stderr } = cli('import', 'f.yaml', 'in', 'none.har');
    expect([status, read('f.fixtures/a.json'), read('f.fixtures/a-2.json')]).toEqual([
      2,
      '{"id": 1}',
      '{\n  "id": 2\n}\n',
    ]);
    expect(stdout).toContain('Imported 1 fixture; 1 other already there.');
    expect(stderr).toMatch(/0\.har:1:\d+: expected a value[^]*none\.har.*no such file/);
  });

  test('makes a scenario of an execution that no webhook started', () => {
    const execution = {
      namespace: 'demo',
      flowId: 'test',
      state: { histories: [] },
      inputs: { region: 'eu', api_token: 'hush' },
    };
    const flow = flowOf(logTask('"{{ inputs.region }}"'), 'inputs:\n  - id: region\n    type: STRING');
    const { cli, read } = project({ 'f.yaml': flow, 'e.json': JSON.stringify(execution) });
    const [{ file }] = cli('import', 'f.yaml', 'e.json', '--format', 'json').json().written;
    expect(JSON.parse(read(file)).inputs).toEqual({ region: 'eu' });
    expect(loggedBy(cli('run', 'f.yaml', '--format', 'json'))).toBe('eu');
    expect(cli('import', 'f.yaml', 'e.json').stdout).toContain('1 other already there');
  });

  test('writes nothing outside the workspace, and tells of files that the flow will not see', () => {
    const { cli, path, write } = project({
      'f.yaml': `# fixtures: ../out\n${ECHO}`,
      'c.har': captureOf('HAR', REQUESTS),
    });
    const refusal = { status: 2, stderr: expect.stringContaining('outside the workspace') };
    expect(cli('import', 'f.yaml', 'c.har')).toMatchObject(refusal);
    write('f.yaml', ECHO);
    for (const folder of ['../out', 'f.fixtures']) mkdirSync(path(folder));
    symlinkSync(path('../out'), path('f.fixtures/orders'));
    expect(cli('import', 'f.yaml', 'c.har')).toMatchObject(refusal);
    write('f.yaml', `# fixtures: flat/*.json\n${ECHO}`);
    expect(cli('import', 'f.yaml', 'c.har').stderr).toContain('leaves out 2 new files');
    expect(cli('import', 'f.yaml', 'c.har').stdout).toContain('2 others already there');
  });
});
