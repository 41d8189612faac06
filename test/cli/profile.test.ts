import { spawnSync } from 'node:child_process';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { CLI, project } from '../support/project';
import { deliveriesOf } from '../support/webhooks.mjs';

const stream = deliveriesOf();
const LINES = Array.from({ length: 1200 }, () => stream.next().value);
const asJson = (cli, ...args) => cli('profile', ...args, '--format', 'json').json();
const piped = (input) =>
  JSON.parse(spawnSync(process.execPath, [CLI, 'profile', '-', '--format', 'json'], { input }).stdout.toString());

test('says what it used, and what each event type holds', () => {
  const { cli } = project({ 'a.jsonl': LINES.join('\n') });
  const { status, stdout, stderr } = cli('profile', 'a.jsonl');
  const unique = new Set(LINES).size;
  expect([status, stderr]).toEqual([0, '']);
  expect(stdout).toContain(`${unique.toLocaleString('en-US')} deliveries of 3 event types`);
  expect(stdout).toContain(`${LINES.length - unique} duplicates by delivery id`);
  expect(stdout).toMatch(/Event type +header `x-shopify-topic` \(Shopify\)/);
  expect(stdout).toMatch(/line_items\[\]\.sku +([\d,]+)\/\1 items, in (\d+)\/\2 payloads +required <0\.\d+%/);
  expect(stdout).toMatch(/note +(\d+)\/\1 +required <[\d.]+% +null \d+, string \d+/);
  expect(stdout).toMatch(/`paid_at` looks optional \(\d+% when pooled\), but is always in `orders\/paid`/);
});

test('a file gives the same however it was saved or passed', () => {
  const records = LINES.slice(0, 400);
  const files = {
    'clean.jsonl': records.join('\n'),
    'as saved é.ndjson': `\uFEFF\r\n${records.join('\r\n \r\n')}\r\n`,
    'old.jsonl': records.join('\r'),
    'misnamed.json': records.join('\n'),
    'webhooks.log': records.join('\n'),
    'list.json': JSON.stringify(JSON.parse(`[${records.join()}]`), undefined, 2),
    'records.ion': records.join('\n'),
  };
  const { cli } = project(files);
  const [clean, ...others] = Object.keys(files).map((name) => asJson(cli, name));
  const pretty = records.map((line) => JSON.stringify(JSON.parse(line), undefined, 2));
  for (const other of [...others, piped(records.join('\n')), piped(pretty.join('\n'))]) expect(other).toEqual(clean);
});

test('bad lines are counted with their numbers, and the rest is profiled', () => {
  const lines = ['{"a":1}', '', '{"a":', Buffer.from([0x22, 0xe9, 0x22]), '['.repeat(50_000), '{"a":2}'];
  const { cli } = project({
    'a.jsonl': Buffer.concat(lines.flatMap((line) => [Buffer.from(line), Buffer.from('\n')])),
  });
  const { status, stderr, json } = cli('profile', 'a.jsonl', '--format', 'json');
  expect(status).toBe(0);
  expect(json()).toMatchObject({ deliveries: 2, bad: 3, badRecords: [{ line: 3 }, { line: 4 }, { line: 5 }] });
  expect(stderr).toMatch(/a\.jsonl:3: expected a value[^]*:4: it is not UTF-8[^]*:5: it is nested more than/);
});

test('a flow stands for its fixtures, with its defaults, which options outrank', () => {
  const { cli } = project({
    'orders.fixtures/_defaults.json': '{"events": {"type": "order.currency"}}',
  });
  expect(Object.keys(asJson(cli, 'orders.yaml').events)).toEqual(['(none)', 'USD']);
  expect(Object.keys(asJson(cli, 'orders.yaml', '--event-type', '@none').events)).toEqual(['(none)']);
  expect(cli('profile', 'orders.yaml', '--event-type', 'kind').stdout).toContain('no delivery has field `kind`');
});

test('folders name event types, and single files are in order only if they say when they came', () => {
  const request = (receivedAt, timestamp) => JSON.stringify({ receivedAt, headers: {}, body: { id: 1, timestamp } });
  const { cli } = project({
    'c/order/created/late.json': '{"timestamp": 9}',
    'c/order/created/zearly.json': '{"timestamp": 1}',
    'c/order/updated/a.json': '{"timestamp": 5}',
    'r/order/created/a.json': request('2026-01-02T00:00:00Z', 1),
    'r/order/updated/b.json': request('2026-01-01T00:00:00Z', 2),
  });
  expect(asJson(cli, 'c')).toMatchObject({ outOfOrder: 0, events: { 'order/created': { count: 2 } } });
  expect(Object.keys(asJson(cli, 'c/order/created', 'c/order/updated').events)).toEqual(['created', 'updated']);
  expect(asJson(cli, 'r')).toMatchObject({ outOfOrder: 1, updatesBeforeCreate: 1 });
});

test("payloads' text is no escape sequence, and __proto__ is a name", () => {
  const { cli } = project({ 'a.jsonl': '{"type":"__proto__","__proto__":1}\n{"type":"\\u001b[2J\\n","\\u009b":1}' });
  expect(cli('profile', 'a.jsonl').stdout.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
  expect(Object.keys(new Map(Object.entries(asJson(cli, 'a.jsonl').events)).get('__proto__').fields)).toEqual([
    'type',
    '__proto__',
  ]);
});

test.each([
  [['nope.jsonl'], 'nope.jsonl: there is no such file'],
  [['empty.jsonl'], 'There is no payload to profile'],
  [['broken.json'], 'No record could be read'],
  [['a.jsonl.gz'], 'it is compressed'],
  [['wide.jsonl'], 'it is not UTF-8'],
  [['bare.yaml'], 'The flow has no fixture'],
  [['odd'], '`events` has no key `delivery`'],
  [['empty.jsonl', '--entity-id', 'items[].id'], 'is no place'],
])('refuses %j', (args, cause) => {
  const { cli } = project({
    'empty.jsonl': '\n',
    'broken.json': '{\n',
    'a.jsonl.gz': gzipSync('{}'),
    'wide.jsonl': Buffer.from('\uFEFF{}', 'utf16le'),
    'bare.yaml': 'id: a\nnamespace: b\ntasks: []\n',
    'odd/_defaults.json': '{"events": {"delivery": "id"}}',
    'odd/a.json': '{}',
  });
  expect(cli('profile', ...args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(cause) });
});

test('`check` holds fixtures to _schema.json', () => {
  const { cli } = project({ 'orders.fixtures/_schema.json': '{"required": ["shop"]}' });
  expect(cli('check', 'orders.yaml').stdout).toContain('accepted.json breaks _schema.json: `shop` is missing.');
});

test('a flow without fixtures shows its stored profile', () => {
  const { cli } = project({ 'a.jsonl': LINES.join('\n'), 'bare.yaml': 'id: a\nnamespace: b\ntasks: []\n' });
  const { deliveries } = asJson(cli, 'a.jsonl', '--save', 'bare.fixtures/');
  expect(asJson(cli, 'bare.yaml').deliveries).toBe(deliveries);
  expect(cli('profile', 'bare.fixtures/_profile.json').stdout).toMatch(/currency +(\d+)\/\1 +required/);
});
