import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { CLI, project } from '../support/project';
import { deliveriesOf } from '../support/webhooks.mjs';

const CORE = 'io.kestra.plugin.core';
const KEY = `"{{ trigger.headers['x-shopify-webhook-id'][0] }}"`;
const FORWARD = `{ id: forward, type: ${CORE}.http.Request, method: POST, uri: "https://example.com", body: "{{ trigger.body.id }}" }`;
const flowOf = (tasks, trigger = '') =>
  `id: f\nnamespace: n\ntriggers:\n  - { id: in, type: ${CORE}.trigger.Webhook, key: k${trigger} }\ntasks:\n${tasks.map((task) => `  - ${task}\n`).join('')}`;
const onlyIf = (condition, ...tasks) =>
  `{ id: test, type: ${CORE}.flow.If, condition: "{{ ${condition} }}", then: [${tasks.join(', ')}] }`;
const deduplicating = (ttl = 'P1D') =>
  flowOf([
    `{ id: seen, type: ${CORE}.kv.Get, key: ${KEY} }`,
    onlyIf(
      'outputs.seen.value is not defined',
      FORWARD,
      `{ id: remember, type: ${CORE}.kv.Set, key: ${KEY}, value: seen, ttl: ${ttl} }`,
    ),
  ]);
const delivery = (id, topic, order, minute, more) =>
  JSON.stringify({
    headers: { 'x-shopify-topic': `orders/${topic}`, 'x-shopify-webhook-id': id },
    body: { id: order, updated_at: `2026-01-01T00:${minute}:00Z`, ...more },
  });
const CAPTURE = [
  delivery('a', 'create', 1, 10),
  delivery('b', 'updated', 2, 30),
  '{"cut',
  delivery('c', 'create', 2, 20, { test: true }),
  delivery('a', 'create', 1, 10),
].join('\n');
const at = (line) => ({ file: 'a.jsonl', line });
const replayOf = (flow, { capture = CAPTURE, files, args = [] } = {}) =>
  project({ 'f.yaml': flow, 'a.jsonl': capture, ...files })
    .cli('profile', 'a.jsonl', '--flow', 'f.yaml', '--format', 'json', ...args)
    .json().replay;

test('names what a trusting flow forwards twice and out of order', () => {
  expect(replayOf(flowOf([FORWARD]))).toMatchObject({
    ...{ runs: 4, forwarded: 4, twice: 1, outOfOrder: 1, stale: 1, updatesBeforeCreate: 1 },
    examples: {
      twice: [{ ...at(5), event: 'orders/create', deliveryId: 'a', after: at(1) }],
      outOfOrder: [{ ...at(4), entityId: '2', after: at(2) }],
    },
    steps: [{ step: 'forward', kind: 'forwards', count: 4, twice: 1 }],
  });
  const { cli } = project({ 'f.yaml': flowOf([FORWARD]), 'f.fixtures/a.jsonl': CAPTURE });
  const { status, stdout } = cli('profile', 'f.yaml', '--replay');
  expect(status).toBe(0);
  expect(stdout).toContain('1 forwarded twice\n    f.fixtures/a.jsonl:5 after f.fixtures/a.jsonl:1: `orders/create`');
  expect(cli('profile', 'f.yaml', '--format', 'json').json()).not.toHaveProperty('replay');
});

test('the key-value store lasts from one delivery to the next, until its keys expire', () => {
  expect(replayOf(deduplicating())).toMatchObject({ forwarded: 3, succeeded: 1, twice: 0 });
  expect(replayOf(deduplicating('PT5M'))).toMatchObject({ forwarded: 4, twice: 1 });
  const files = { 'f.fixtures/_defaults.json': '{"kv": {"a": "seen"}}' };
  expect(replayOf(deduplicating(), { files })).toMatchObject({ forwarded: 2, succeeded: 2 });
});

test('each run has an execution id of its own', () => {
  const claim = `{ id: claim, type: ${CORE}.kv.Set, key: ${KEY}, value: "{{ execution.id }}", overwrite: false, allowFailure: true }`;
  const flow = flowOf([claim, onlyIf("kv(trigger.headers['x-shopify-webhook-id'][0]) == execution.id", FORWARD)]);
  expect(replayOf(flow)).toMatchObject({ forwarded: 3, twice: 0 });
});

test.each([
  ['rejected', flowOf([onlyIf('trigger.body.test is defined', `{ id: no, type: ${CORE}.execution.Fail }`), FORWARD])],
  ['filtered', flowOf([FORWARD], ', when: "{{ trigger.body.test is not defined }}"')],
  [
    'failed',
    flowOf([onlyIf('trigger.body.test is defined', `{ id: no, type: ${CORE}.log.Log, message: "{{ a }}" }`), FORWARD]),
  ],
])('a delivery that is %s is not forwarded', (outcome, flow) => {
  expect(replayOf(flow)).toMatchObject({
    ...{ forwarded: 3, [outcome]: 1, twice: 1, outOfOrder: 0, updatesBeforeCreate: 0 },
    notForwarded: [{ outcome, count: 1, first: at(4) }],
  });
});

test('a delivery is forwarded although its run then fails', () => {
  const replay = replayOf(flowOf([FORWARD, `{ id: tell, type: ${CORE}.log.Log, message: "{{ a }}" }`]));
  expect(replay).toMatchObject({ forwarded: 4, failed: 0, twice: 1, notForwarded: [] });
  expect(replay.notes).toContain('The run of 4 of the 4 forwarded then ended as failed at `tell`.');
});

test('a retry of what was not forwarded is forwarded once', () => {
  const capture = [delivery('a', 'create', 1, 10, { test: true }), delivery('a', 'create', 1, 10)].join('\n');
  const flow = flowOf([FORWARD], ', when: "{{ trigger.body.test is not defined }}"');
  expect(replayOf(flow, { capture })).toMatchObject({ forwarded: 1, twice: 0 });
});

test('says what it cannot know', () => {
  const { forwarded, steps, notes } = replayOf(flowOf(['{ id: insert, type: io.kestra.plugin.jdbc.mysql.Query }']));
  expect([forwarded, steps]).toEqual([0, [{ step: 'insert', kind: 'unsimulated', count: 4, twice: 1 }]]);
  expect(notes).toEqual([expect.stringContaining('not simulated')]);
  const { cli } = project({ 'f.yaml': flowOf([FORWARD]), 'a.jsonl': '{"id":1}\n{"id":1}' });
  const { stdout } = cli('profile', 'a.jsonl', '--flow', 'f.yaml');
  expect(stdout).toContain('No delivery id was found in 2 of the 2 forwarded');
  expect(stdout).not.toContain('Nothing forwarded');
});

test('a delivery that never ends is stopped, and the rest are replayed', () => {
  const spin = `{ id: spin, type: io.kestra.plugin.transform.jsonata.TransformValue, from: "{{ trigger.body }}", expression: '($f := function() { $f() }; test ? $f() : 1)' }`;
  expect(replayOf(flowOf([spin, FORWARD]), { args: ['--time-limit', '2'] })).toMatchObject({
    ...{ forwarded: 3, failed: 1, twice: 1 },
    notForwarded: [{ first: at(4), reason: 'Stopped after 2 s.' }],
  });
}, 60_000);

test('a flow that forwards all has the counts of the profile, from a pipe too', () => {
  const stream = deliveriesOf();
  const input = Array.from({ length: 800 }, () => stream.next().value).join('\n');
  const flow = project({ 'f.yaml': flowOf([FORWARD]) }).path('f.yaml');
  const { stdout } = spawnSync(process.execPath, [CLI, 'profile', '-', '--flow', flow, '--format', 'json'], { input });
  const { replay, duplicates, outOfOrder, stale, updatesBeforeCreate } = JSON.parse(stdout.toString());
  expect(Math.min(duplicates, outOfOrder)).toBeGreaterThan(0);
  expect(replay).toMatchObject({ forwarded: 800, twice: duplicates, outOfOrder, stale, updatesBeforeCreate });
  expect(replay.examples.twice[0].file).toBe('stdin');
});

test('refuses a replay without a flow that Kestra would load', () => {
  const { cli } = project({ 'a.jsonl': CAPTURE, 'f.yaml': flowOf([FORWARD, FORWARD]) });
  const [without, broken] = [cli('profile', 'a.jsonl', '--replay'), cli('profile', 'a.jsonl', '--flow', 'f.yaml')];
  expect([without.status, without.stderr]).toEqual([2, expect.stringContaining('needs a flow')]);
  expect([broken.status, broken.stderr]).toEqual([2, expect.stringContaining('would refuse')]);
});
