import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, linkSync, openSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { captureOf, FORMATS, nameFor } from '../support/captures';
import { lineOf, order, orderLines, textOf } from '../support/orders';
import { CLI, project } from '../support/project';

const SCHEMA = '{"type":"object","required":["id"],"properties":{"id":{"type":"integer"}}}';
const GOOD = '{"id":820982911946154508, "price":19.90,"note":"é \\u00e9"}';
const numbered = (count, isBad) =>
  Array.from({ length: count }, (_, id) => JSON.stringify({ id: isBad(id) ? `${id}` : id, pad: 'x'.repeat(200) }));
const linesOf = (text) => text.split('\n').slice(0, -1);

function door(files = {}) {
  const made = project({ 's.json': SCHEMA, ...files });
  const argsOf = (args, quarantine = 'q.jsonl') => [CLI, 'gate', 's.json', ...args, '--quarantine', quarantine];
  return {
    ...made,
    gate: (args, { quarantine, ...options } = {}) =>
      spawnSync(process.execPath, argsOf(args, quarantine), { cwd: made.folder, encoding: 'utf8', ...options }),
    start: (args) => spawn(process.execPath, argsOf(args), { cwd: made.folder }),
    kept: () => linesOf(made.read('q.jsonl')).map((line) => JSON.parse(line)),
  };
}

async function endOf(child) {
  let stderr = '';
  child.stderr.on('data', (chunk) => (stderr += chunk));
  const [status] = await once(child, 'close');
  return { status, stderr };
}

describe('gate', () => {
  test('gives each record once, as it was written', () => {
    const lines = [`\uFEFF${GOOD}`, '', '{"id":"7"}', '{"id":1', GOOD, 'hello', '[]', '{"id":2} {"id":3}', '{"id":4}'];
    const latin = Buffer.from('{"id":5,"a":"é"}\n', 'latin1');
    const { gate, kept } = door({ 'in.jsonl': Buffer.concat([Buffer.from(`${lines.join('\r\n')}\r\n`), latin]) });
    const { status, stdout, stderr } = gate(['in.jsonl']);
    expect({ status, stdout }).toEqual({ status: 1, stdout: textOf([GOOD, GOOD, '{"id":4}']) });
    expect(stderr).toMatch(/^3 passed, 6 quarantined in q\.jsonl\.\n {2}4 × it cannot be read\n/);
    expect(
      kept()
        .slice(0, 5)
        .map(({ line, text }) => [line, text]),
    ).toEqual([3, 4, 6, 7, 8].map((at) => [at, lines[at - 1]]));
    expect(kept()[0]).toMatchObject({
      version: 1,
      file: 'in.jsonl',
      reasons: [{ keyword: 'type', path: 'id', message: '`id` must be an integer, but is a string' }],
    });
    expect(Buffer.from(kept()[5].base64, 'base64')).toEqual(latin.subarray(0, -1));
  });

  test.each(['-', 'in.jsonl', 'in.json'])('a broken record in %s takes no other with it', (name) => {
    const pretty = (id) => JSON.stringify({ id, list: [{ text: '}"{' }] }, undefined, 2);
    const input = `{\n{"id":1}\n{"id":2}\n{\n  "id": 0,\n${pretty(3)}\n\n${pretty(4)}${pretty(5)}\n[\n{"id":6}\n{"id":7}`;
    const { gate, kept } = door({ 'in.jsonl': input, 'in.json': input });
    const passed = linesOf(gate([name], { input }).stdout).map((line) => JSON.parse(line).id);
    expect(passed).toEqual([1, 2, 3, 4, 5, 6, 7]);
    expect(kept().map(({ line, text }) => [line, text])).toEqual([
      [1, '{'],
      [5, '{\n  "id": 0,'],
      [30, '['],
    ]);
  });

  test('refuses a stored profile for a schema', () => {
    const { cli } = door({ 'in.jsonl': GOOD });
    cli('profile', 'in.jsonl', '--save', 'p.json');
    const { status, stdout, stderr } = cli('gate', 'p.json', 'in.jsonl', '--quarantine', 'q.jsonl');
    expect({ status, stdout, stderr }).toEqual({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining('export schema'),
    });
  });

  test('appends, also after a line that was cut short', () => {
    const { gate, read } = door({ 'q.jsonl': '{"cut', 'a.json': '{\r\n  "id": 1,\r\n  "a": "b  c"\r\n}\r\n' });
    expect(gate(['a.json'])).toMatchObject({ status: 0, stdout: '{"id": 1,"a": "b  c"}\n' });
    for (const input of ['1', '2']) expect(gate(['-'], { input }).status).toBe(1);
    expect(linesOf(read('q.jsonl'))).toEqual([
      '{"cut',
      expect.stringMatching(/"stdin".*"1"/),
      expect.stringMatching(/"2"/),
    ]);
    expect(gate(['-'], { input: '' })).toMatchObject({ status: 0, stdout: '' });
  });

  test('holds a delivery to its event type, and sums up in JSON', () => {
    const bad = ['orders/create', 'orders/delete', 'orders/merged'].map((topic) =>
      lineOf(topic, 1, { id: order(1).id }),
    );
    const { cli, gate, kept } = door({ 'old.jsonl': textOf(orderLines()), 'new.jsonl': textOf(bad) });
    cli('export', 'schema', 'old.jsonl', '--out', 's.json', '--force');
    expect(gate(['old.jsonl'])).toMatchObject({ status: 0, stdout: textOf(orderLines()) });
    const { stdout, stderr } = gate(['new.jsonl', '--format', 'json', '--bodies']);
    expect(stdout).toBe('{"id":820982911946154001}\n'.repeat(2));
    expect(JSON.parse(stderr)).toMatchObject({
      passed: 2,
      quarantined: 1,
      reasons: expect.arrayContaining([{ message: '`email` is missing', records: 1 }]),
      newEvents: [{ event: 'orders/merged', records: 1 }],
    });
    expect(kept()).toMatchObject([{ event: 'orders/create', deliveryId: 'delivery-1', text: bad[0] }]);
  });

  test('looks for the event type where the export did', () => {
    const lines = ['a', 'b'].map((kind) => JSON.stringify({ headers: { 'x-kind': kind }, body: { [kind]: 1 } }));
    const { cli, gate } = door({ 'in.jsonl': textOf(lines) });
    cli('export', 'schema', 'in.jsonl', '--event-type', 'header:x-kind', '--out', 's.json', '--force');
    expect(gate(['-'], { input: lines[0].replace('1', '"1"') }).stderr).toContain('`a` must be a number');
  });

  test('takes a folder for the event type only if the schema has one of that name', () => {
    const { cli, gate } = door({
      'old/paid/1.json': '{"n":1}',
      'old/failed/1.json': '{"n":"1"}',
      'new/paid/1.json': '{"n":"1"}',
      'new/today/1.json': '{"n":"1"}',
    });
    cli('export', 'schema', 'old', '--out', 's.json', '--force');
    expect(['new', 'new/paid', 'new/today'].map((folder) => gate([folder]).stderr.slice(0, 23))).toEqual([
      '1 passed, 1 quarantined',
      '0 passed, 1 quarantined',
      '1 passed, 0 quarantined',
    ]);
  });

  test.each(FORMATS)('passes a request from %s in a form that can be read again', (format) => {
    const request = { body: '{"id":820982911946154508}', headers: { 'X-Shopify-Topic': 'orders/paid' } };
    const name = nameFor(format);
    const { gate, cli, write } = door({ [name]: captureOf(format, [request, { ...request, body: '{}' }]) });
    const { stdout, stderr } = gate([name]);
    expect(stderr).toMatch(/^1 passed, 1 quarantined/);
    write('passed.jsonl', stdout);
    expect(cli('export', 'rows', 'passed.jsonl').json()).toMatchObject({
      event_type: 'orders/paid',
      payload: request.body,
    });
  });

  test('passes a record of a pipe before the next has come', async () => {
    const child = door().start(['-']);
    child.stdin.write(`${GOOD}\n`);
    expect(String(await once(child.stdout, 'data'))).toBe(`${GOOD}\n`);
    child.stdin.end();
    expect((await endOf(child)).status).toBe(0);
  });
});

describe('when an output fails', () => {
  const lines = numbered(2000, (id) => id % 500 === 7);

  test('a closed pipe stops the reading of a file, and it says where', async () => {
    const { start, kept } = door({ 'in.jsonl': textOf(['{}', ...lines]) });
    const child = start(['in.jsonl']);
    child.stdout.destroy();
    expect(await endOf(child)).toEqual({
      status: 2,
      stderr: expect.stringContaining(
        'its reader closed it. The record at in.jsonl:2 and all after it did not come out',
      ),
    });
    expect(kept()).toHaveLength(1);
  });

  test('a closed pipe sends the rest of standard input to the quarantine', async () => {
    const { start, kept } = door();
    const child = start(['-']);
    child.stdout.destroy();
    child.stdin.end(textOf(lines));
    expect(await endOf(child)).toEqual({
      status: 2,
      stderr: expect.stringContaining('1,996 valid records went to the'),
    });
    expect(kept().map(({ text }) => text)).toEqual(lines);
  });

  test.skipIf(!existsSync('/dev/full'))('a full disk loses nothing', () => {
    const { gate } = door({ 'in.jsonl': textOf(lines) });
    expect(gate(['in.jsonl'], { quarantine: '/dev/full' })).toMatchObject({
      status: 2,
      stdout: textOf(lines.slice(0, 7)),
      stderr: expect.stringContaining('the disk is full. The record at in.jsonl:8 and all after it'),
    });
    const { status, stdout, stderr } = gate(['-'], { quarantine: '/dev/full', input: textOf(lines) });
    const spilled = linesOf(stderr).flatMap((line) => (line.startsWith('{') ? JSON.parse(line).text : []));
    expect([status, spilled.length]).toEqual([2, 4]);
    expect([...linesOf(stdout), ...spilled].sort()).toEqual(lines.toSorted());
  });

  test('what came before a file that cannot be read is out', () => {
    const { gate } = door({ 'a.jsonl': GOOD, 'b.jsonl': Buffer.from([0x1f, 0x8b, 0]) });
    expect(gate(['a.jsonl', 'b.jsonl'])).toMatchObject({
      status: 2,
      stdout: `${GOOD}\n`,
      stderr: expect.stringContaining('b.jsonl: it is compressed'),
    });
  });
});

describe('gate refuses before it reads', () => {
  const refusal = (cause) => ({ status: 2, stderr: expect.stringContaining(cause) });

  test('a quarantine that is an input by any name, or cannot be opened', () => {
    const { gate, path, read } = door({ 'in/a.jsonl': '{}\n' });
    linkSync(path('in/a.jsonl'), path('link.jsonl'));
    for (const quarantine of ['in/a.jsonl', 'link.jsonl', 's.json'])
      expect(gate(['in'], { quarantine })).toMatchObject(refusal('is also an input'));
    const file = openSync(path('link.jsonl'), 'a+');
    expect(gate(['-'], { quarantine: 'in/a.jsonl', stdio: [file, 'pipe', 'pipe'] })).toMatchObject(
      refusal('also an input'),
    );
    expect(gate(['in'], { stdio: ['pipe', file, 'pipe'] })).toMatchObject(refusal('Standard output goes to a file'));
    closeSync(file);
    expect(gate(['-'], { quarantine: 'in', input: GOOD })).toMatchObject({ ...refusal('it is a folder'), stdout: '' });
    expect(read('in/a.jsonl')).toBe('{}\n');
  });

  test.each([
    ['{"type":"text"}', 's.json: it is not a valid JSON Schema'],
    ['{"$ref":"gone.json"}', 'gone.json: there is no such file'],
    ['{"$ref":"#"}', 'refers to itself'],
    ['{"$comment":"Exported by jsonata-flows, format 9."}', 'a newer version'],
  ])('the schema %s', (schema, cause) => {
    expect(door({ 's.json': schema }).gate(['-'], { input: GOOD })).toMatchObject({ ...refusal(cause), stdout: '' });
  });
});
