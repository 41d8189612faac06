import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CancellationTokenSource } from 'vscode-languageserver/node';
import { editing } from '../support/lsp';
import { SHOP_FLOW } from '../support/shopFlow.mjs';
import { deliveriesOf } from '../support/webhooks.mjs';

const linesOf = (length) => {
  const stream = deliveriesOf();
  return Array.from({ length }, () => stream.next().value).join('\n');
};
const FULL = '{\n  "id": 1,\n  "note": null,\n  "line_items": [\n    { "sku": "a" },\n    { "quantity": 2 }\n  ]\n}';
const TWO = { 'f.fixtures/full.json': FULL, 'f.fixtures/short.json': '{ "id": 2, "note": "x", "line_items": [] }' };
const fieldIn = (view, name, event = 0) => view.events[event].fields.find((field) => field.name === name);

async function viewing(files, flow = SHOP_FLOW) {
  const editor = await editing('f.yaml', { files: { 'f.yaml': flow, ...files } });
  const ask = (method, params, ...token) =>
    editor.client.connection.sendRequest(
      `jsonataFlows/${method}`,
      { view: 'v', subject: { flow: { uri: editor.uri } }, ...params },
      ...token,
    );
  return { editor, ask, outdated: () => editor.client.next('jsonataFlows/profileOutdated') };
}

test('a field has both denominators, its nulls, its examples and the lines that read it', async () => {
  const { editor, ask } = await viewing(TWO);
  const view = await ask('profile');
  expect(fieldIn(view, 'note')).toMatchObject({
    presence: { share: 1 },
    nulls: 0.5,
    verdict: 'unproven',
    bound: '78%',
  });
  const sku = fieldIn(view, 'line_items[].sku');
  expect(sku).toMatchObject({
    ...{ label: '[].sku', depth: 1, verdict: 'optional' },
    presence: { label: 'items', count: '1 of 2' },
    payloads: { label: 'payloads', count: '1 of 2' },
  });
  expect(sku.reads.map((index) => view.reads[index])).toEqual([
    { range: { start: editor.at('"sku": ‸sku'), end: editor.at('"sku": sku‸') }, text: '"sku": sku,' },
  ]);
  const found = sku.examples.map(async ({ kind, file, line }) => {
    const { start } = await ask('locateField', { uri: view.files[file].uri, line, field: sku.name, kind });
    return [kind, [view.files[file].name, start.line, start.character]];
  });
  expect(Object.fromEntries(await Promise.all(found))).toEqual({
    string: ['full.json', 4, 6],
    absent: ['full.json', 5, 4],
  });
});

test('a line counts only for the event types that reach it', async () => {
  const log = `{ id: log, type: io.kestra.plugin.core.log.Log, message: "{{ trigger.body.n }}" }`;
  const flow = `${SHOP_FLOW.split('tasks:')[0]}tasks:
  - { id: if, type: io.kestra.plugin.core.flow.If, condition: "{{ trigger.body.type == 'a' }}", then: [${log}] }`;
  const { ask } = await viewing({ 'f.fixtures/a.jsonl': '{"type":"a","n":1}\n{"type":"b","n":1}' }, flow);
  const view = await ask('profile');
  expect([0, 1].map((event) => fieldIn(view, 'n', event).reads.length)).toEqual([1, 0]);
});

test('the view is told of edits to a fixture and to the flow, saved or not', async () => {
  const { editor, ask, outdated } = await viewing(TWO);
  await ask('profile');
  await ask('saveProfile');
  expect(editor.client.received.filter(({ method }) => method.endsWith('profileOutdated'))).toEqual([]);
  let told = outdated();
  editor.client.setText(editor.uriOf('f.fixtures/short.json'), '{ "id": 2, "fresh": true }', 'json');
  expect(await told).toEqual({ view: 'v' });
  expect(fieldIn(await ask('profile'), 'fresh').reads).toEqual([]);
  told = outdated();
  editor.type('total_weight', 'fresh');
  await told;
  expect(fieldIn(await ask('profile'), 'fresh').reads).toHaveLength(1);
});

test('a capture is profiled alone, and replayed through a flow', async () => {
  const { editor, ask } = await viewing({ 'a.jsonl': `${linesOf(100)}\n{"cut` });
  const captures = [editor.uriOf('a.jsonl')];
  const view = await ask('profile', { subject: { captures } });
  expect([view.title, view.replays, view.mixed[0].fields]).toEqual(['a.jsonl', undefined, ['paid_at']]);
  expect(view.faults.at(-1)).toMatchObject({ text: '1 bad record, skipped', examples: [{ line: 100 }] });
  const { findings } = await ask('replay', { subject: { captures, flow: { uri: editor.uri } } });
  expect(findings[0]).toMatchObject({ text: '1 forwarded twice', examples: [{ line: 82, after: { line: 81 } }] });
});

test('a large capture reports progress, waits to be replayed, and can be cancelled', async () => {
  const { editor, ask } = await viewing({ 'a.jsonl': linesOf(8000) });
  const subject = { captures: [editor.uriOf('a.jsonl')], flow: { uri: editor.uri } };
  expect((await ask('profile', { subject })).replays).toBe('asked');
  const source = new CancellationTokenSource();
  const replay = ask('replay', { subject }, source.token);
  const { text, share } = await editor.client.next('jsonataFlows/profileProgress');
  source.cancel();
  expect([text, share < 1, await replay]).toEqual([expect.stringMatching(/^Replayed [\d,]+ records$/), true, null]);
}, 60_000);

test('a saved profile stands in for the fixtures, and is not replaced unasked', async () => {
  const { editor, ask } = await viewing({ ...TWO, 'a.jsonl': linesOf(50) });
  const stored = 'f.fixtures/_profile.json';
  await ask('saveProfile', { subject: { captures: [editor.uriOf('a.jsonl')] }, destination: editor.uriOf(stored) });
  const text = editor.read(stored);
  expect(text).not.toContain('example.com');
  expect((await ask('saveProfile')).question).toContain('50 payloads');
  expect(editor.read(stored)).toBe(text);
  await expect(ask('saveProfile', { destination: editor.uriOf('a.jsonl') })).rejects.toThrow('not a stored profile');
  editor.write(stored, text.replace('"events"', '"omitValues": ["note"], "events"'));
  expect((await ask('saveProfile', { isConfirmed: true })).message).toContain('2 payloads');
  expect(JSON.parse(editor.read(stored)).omitValues).toEqual(['note']);

  for (const name of Object.keys(TWO)) rmSync(editor.path(name));
  const view = await ask('profile');
  expect([view.isStored, view.replays, fieldIn(view, 'note').reads.length]).toEqual([true, undefined, 1]);
  const lenses = await (await viewing({ [stored]: text })).editor.lenses();
  expect(lenses).toContain('Profile');
});

test('says why there is nothing to show', async () => {
  const { editor, ask } = await viewing({});
  await expect(ask('profile')).rejects.toThrow('The flow has no fixture');
  await expect(ask('profile', { subject: { captures: [editor.uriOf('gone.jsonl')] } })).rejects.toThrow('gone.jsonl');
  editor.write('f.fixtures/_profile.json', '{"format": "jsonata-flows-profile", "version": 99}');
  await expect(ask('profile')).rejects.toThrow('_profile.json, line 1');
});
