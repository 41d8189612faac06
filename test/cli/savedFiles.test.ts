/** Payloads as people save them give the same result in each command. */
import { expect, test } from 'vitest';
import { flowOf, logTask } from '../support/flows';
import { project } from '../support/project';
import { jsonLines } from '../support/shop.mjs';

const FLOW = flowOf(logTask('"{{ trigger.body.id }}"'));
const stream = Array.from({ length: 200 }, (_, id) => ({ id, updated_at: new Date(1.7e12 + id * 1000) }));

test('a file of records may have them laid out, as jq does', () => {
  const laidOut = stream.slice(0, 3).map((one) => JSON.stringify(one, undefined, 2));
  const { cli } = project({ 'f.yaml': FLOW, 'f.fixtures/a.jsonl': laidOut.join('\n').replaceAll('\n', '\r\n') });
  expect(cli('test', 'f.yaml', '--format', 'json').json()).toMatchObject({ passed: 3, failed: 0 });
  expect(cli('profile', 'f.yaml', '--format', 'json').json()).toMatchObject({ deliveries: 3, bad: 0 });
  expect(cli('import', 'orders.yaml', 'f.fixtures/a.jsonl', '--format', 'json').json().written).toHaveLength(3);
});

test('files that are named by a hash have no order to be out of', () => {
  const { cli } = project({ 'f.yaml': FLOW, 'day.jsonl': jsonLines(stream) });
  cli('import', 'f.yaml', 'day.jsonl');
  expect(cli('profile', 'f.yaml', '--format', 'json').json()).toMatchObject({ deliveries: 200, outOfOrder: 0 });
});

test('one payload in another encoding is skipped, and the others are profiled', () => {
  const { cli } = project({ 'in/a.json': Buffer.from('\uFEFF{"id":1}', 'utf16le'), 'in/b.json': '{"id":2}' });
  const { status, stderr, json } = cli('profile', 'in', '--format', 'json');
  expect({ status, ...json() }).toMatchObject({ status: 0, deliveries: 1, bad: 1 });
  expect(stderr).toMatch(/a\.json:1: it is not UTF-8/);
});

test.each([
  ['a header that is null', { headers: { 'X-Trace': null, 'X-Test': true } }],
  ["keys of the receiver's own", { seq: 7, requestContext: { stage: 'live' } }],
])('a request with %s is still a request, and loses its credentials', (_, { headers, ...more }) => {
  const sent = { 'X-Shopify-Topic': 'orders/paid', Authorization: 'Bearer s3cr3t-s3cr3t', ...headers };
  const { cli, read } = project({
    'f.yaml': FLOW,
    'a.jsonl': jsonLines([{ ...more, headers: sent, body: { id: 1 } }]),
  });
  expect(Object.keys(cli('profile', 'a.jsonl', '--format', 'json').json().events['orders/paid'].fields)).toEqual([
    'id',
  ]);
  const { written } = cli('import', 'f.yaml', 'a.jsonl', '--format', 'json').json();
  expect(read(written[0].file)).not.toContain('s3cr3t');
});
