import { existsSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { captureOf } from '../support/captures';
import { flowOf, logTask, task } from '../support/flows';
import { editing } from '../support/lsp';
import { GOOD, SHOP, shopWith, SUITE } from '../support/testing';

const FIXTURES = { 'paid/a.json': GOOD, 'paid/b.json': { id: 2, price: 5 }, 'no-id.json': { price: 1 } };

async function testing(files, options) {
  const editor = await editing('shop.yaml', { files, options });
  const { connection, received } = editor.client;
  const since = (start, method) => received.slice(start).filter((one) => one.method === `jsonataFlows/${method}`);
  return Object.assign(editor, {
    async find(...names) {
      const start = received.length;
      await connection.sendRequest('jsonataFlows/findTests', { uris: names.map(editor.uriOf) });
      return since(start, 'testsChanged').map(({ params }) => params);
    },
    async run(mode, selections = [{ uri: editor.uri, key: 'flow 0' }]) {
      const start = received.length;
      const answer = await connection.sendRequest('jsonataFlows/runTests', { run: 1, selections, ...mode });
      return { ...answer, results: since(start, 'testResults').flatMap(({ params }) => params.results) };
    },
    changed: (name, type = 2) =>
      connection.sendNotification('workspace/didChangeWatchedFiles', { changes: [{ uri: editor.uriOf(name), type }] }),
    expectSum: (title) => expect.poll(async () => (await editor.lenses())[2], { timeout: 20_000 }).toBe(title),
  });
}

test('tests are listed with their event types and lines, suites too', async () => {
  const requests = ['push', 'ping'].map((event) => ({ body: GOOD, headers: { 'X-GitHub-Event': event } }));
  const more = { 'c.har': captureOf('HAR', requests), 'd.jsonl': `${GOOD}\n\n{"type": "refund"}\n`, 'x/bad.json': '{' };
  const editor = await testing({ ...shopWith({ ...FIXTURES, ...more }), 'suite.yml': SUITE, 'other.yaml': 'tasks: 1' });
  const [flow, suite, ...rest] = await editor.find('shop.yaml', 'suite.yml', 'other.yaml', 'none.yaml');
  expect(flow.groups[0].tests.map(({ name, event }) => `${name} ${event}`)).toEqual([
    'c.har:1 push',
    'c.har:2 ping',
    'd.jsonl:1 undefined',
    'd.jsonl:2 refund',
    'no-id.json undefined',
    'paid/a.json paid',
    'paid/b.json paid',
    'x/bad.json x',
  ]);
  expect(flow.groups[0].tests[3]).toMatchObject({ uri: editor.uriOf('shop.fixtures/d.jsonl'), line: 2 });
  expect(suite.groups).toMatchObject([{ name: 'shop_tests', isSuite: true, tests: [{ line: 4 }, { name: 'later' }] }]);
  expect(rest).toEqual([]);
});

test('a flow is listed when it gets its first fixture', async () => {
  const editor = await testing({ 'shop.yaml': SHOP, 'closed.yaml': SHOP });
  expect(await editor.find('closed.yaml')).toEqual([]);
  editor.write('closed.fixtures/a.json', GOOD);
  editor.changed('closed.fixtures', 1);
  expect(await editor.find()).toMatchObject([{ groups: [{ tests: [{ name: 'a.json' }] }] }]);
});

test('an unsaved edit fails at its step with a diff, and can be accepted for one test', async () => {
  const editor = await testing(shopWith({ ...FIXTURES, 'bad.json': '{\n"a": }' }));
  await editor.find('shop.yaml');
  expect((await editor.run()).notes).toEqual(['test: 2 of 4 forwarded, 1 rejected, 1 not run.']);
  expect(existsSync(editor.path('shop.fixtures/_expected'))).toBe(false);
  await editor.run({ update: true });
  editor.type('price * 2', 'price * 3');
  const [bad, , changed] = (await editor.run()).results;
  expect(bad).toMatchObject({
    status: 'errored',
    failures: [{ location: { uri: editor.uriOf('shop.fixtures/bad.json'), range: { start: { line: 1 } } } }],
  });
  expect(changed.failures).toMatchObject([
    {
      message: 'The run differs from its snapshot: `transformed.shape.total` was 8 and is now 12.',
      location: { uri: editor.uri, range: { start: { line: editor.at('id: shape').line } } },
      expected: expect.stringMatching(/^ +"total": 8,[^]+"forwarded"[^]+"total": 8,$/),
      actual: expect.stringContaining('"total": 12'),
      isOfSnapshot: true,
    },
  ]);
  await editor.run({ update: true }, [{ uri: editor.uri, key: 'flow 0', names: ['paid/a.json'] }]);
  expect((await editor.run()).results.map(({ status }) => status)).toEqual(['errored', 'failed', 'passed', 'failed']);
});

test('a change outdates the tests that it concerns, and no others', async () => {
  const editor = await testing({ ...shopWith(FIXTURES), 'suite.yml': SUITE });
  await editor.find('shop.yaml', 'suite.yml');
  const outdated = async () =>
    (await editor.find()).flatMap((one) => one.outdated.map(({ key, names }) => names ?? key));
  await editor.run({ update: true });
  editor.changed('shop.fixtures/_expected', 1);
  editor.changed('shop.fixtures/_expected/no-id.snap.json', 1);
  editor.changed('shop.yaml');
  editor.client.setText(editor.uriOf('shop.fixtures/paid/a.json'), GOOD, 'json');
  expect(await outdated()).toEqual([]);

  editor.client.setText(editor.uriOf('shop.fixtures/paid/a.json'), '{}');
  expect(await outdated()).toEqual([['paid/a.json']]);
  editor.write('shop.fixtures/new.json', GOOD);
  editor.changed('shop.fixtures/new.json', 1);
  expect(await outdated()).toEqual([['new.json']]);
  rmSync(editor.path('shop.fixtures/_expected/paid'), { recursive: true });
  editor.changed('shop.fixtures/_expected/paid', 3);
  expect(await outdated()).toEqual([['paid/a.json', 'paid/b.json']]);
  editor.write('shop.fixtures/_defaults.json', '{}');
  editor.changed('shop.fixtures/_defaults.json', 1);
  expect(await outdated()).toEqual(['flow 0']);

  const told = editor.client.next('jsonataFlows/testsChanged', ({ uri }) => uri === editor.uriOf('suite.yml'));
  editor.type('price * 2', 'price * 3');
  expect(await told).toEqual({
    uri: editor.uriOf('suite.yml'),
    outdated: [expect.objectContaining({ key: 'suite 0' })],
  });
  rmSync(editor.path('suite.yml'));
  editor.changed('suite.yml', 3);
  expect(await editor.find()).toMatchObject([{ groups: [] }]);
});

test('a change to a subflow outdates the tests and the lens of its caller', async () => {
  const child = (tasks) => flowOf(tasks).replace('id: test', 'id: child');
  const caller = flowOf(task('call', 'flow.Subflow', 'namespace: demo', 'flowId: child'));
  const editor = await testing({ ...shopWith({ 'a.json': GOOD }, caller), 'child.yaml': child(logTask('hello')) });
  await editor.find('shop.yaml');
  await editor.run();
  await editor.expectSum('1 of 1 succeeded');
  editor.client.setText(editor.uriOf('child.yaml'), child(task('no', 'execution.Fail')));
  expect(await editor.find()).toMatchObject([{ uri: editor.uri, outdated: [{ key: 'flow 0' }] }]);
  await editor.expectSum('1 of 1 rejected');
});

test('fixtures and suites count together for coverage', async () => {
  const editor = await testing({ ...shopWith({ 'a.json': GOOD }), 'suite.yml': SUITE });
  await editor.find('shop.yaml', 'suite.yml');
  const { coverage } = await editor.run({ coverage: true }, [
    { uri: editor.uri, key: 'flow 0' },
    { uri: editor.uriOf('suite.yml'), key: 'suite 0' },
  ]);
  expect(coverage).toHaveLength(1);
  expect(coverage[0].steps.map(({ tests }) => tests)).toEqual([2, 2, 0, 2]);
  expect(coverage[0].choices).toMatchObject([
    { range: { start: editor.at('price > 100'), end: editor.at('price > 100‸') }, ways: [{ tests: 1 }, { tests: 1 }] },
    { ways: [{ label: 'the `condition` of `guard` is true', tests: 0 }, { tests: 2 }] },
  ]);
});

test('the lens sums up all fixtures, and follows edits, fixtures and snapshots', async () => {
  const editor = await testing(shopWith(FIXTURES));
  await editor.expectSum('2 of 3 forwarded, 1 rejected');
  editor.client.setText(editor.uriOf('shop.fixtures/paid/b.json'), '{"id": 1, "price": "2"}', 'json');
  await editor.expectSum('1 of 3 forwarded, 1 rejected, 1 failed · ✗ 1 failing test');
  rmSync(editor.path('shop.fixtures/no-id.json'));
  editor.changed('shop.fixtures/no-id.json', 3);
  await editor.expectSum('1 of 2 forwarded, 1 failed · ✗ 1 failing test');
  await editor.find('shop.yaml');
  await editor.run({ update: true });
  editor.changed('shop.fixtures/_expected/paid/b.snap.json', 1);
  await editor.expectSum('1 of 2 forwarded, 1 failed as expected');
  editor.type('$exists(id)', 'false');
  await editor.expectSum('1 of 2 rejected, 1 failed as expected · ✗ 1 failing test');
  await editor.command('clear');
  await editor.expectSum('Test 2 fixtures');
});

test('many fixtures are summed up in the background', async () => {
  const editor = await testing(shopWith({ 'many.jsonl': `${GOOD}\n`.repeat(1199) + '{}' }));
  expect((await editor.lenses())[2]).toMatch(/^Testing 1,200 fixtures…$|^1,199 of/);
  await editor.expectSum('1,199 of 1,200 forwarded, 1 rejected');
});

test('another editor gets the sum as text, and no lens for a command that it lacks', async () => {
  const editor = await testing(shopWith(FIXTURES), {});
  await editor.expectSum('2 of 3 forwarded, 1 rejected');
  const offered = editor.client.capabilities.executeCommandProvider.commands;
  const commands = (await editor.request('textDocument/codeLens')).map(({ command }) => command.command);
  expect(commands.filter((command) => !offered.includes(command))).toEqual(['']);
});
