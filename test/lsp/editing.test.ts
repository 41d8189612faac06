import { expect, test } from 'vitest';
import { flowOf, logTask, transformTask } from '../support/flows';
import { applied, editing } from '../support/lsp';

test('diagnostics follow each edit, and go when the file is closed', async () => {
  const editor = await editing('orders.yaml');
  expect(await editor.diagnostics()).toEqual([]);
  editor.type('$round($sum', '$rund($sum');
  expect(await editor.diagnostics()).toMatchObject([
    {
      code: 'unknown-function',
      severity: 1,
      source: 'JSONata Flows',
      range: { start: editor.at('$rund'), end: editor.at('$rund‸') },
    },
  ]);
  editor.client.connection.sendNotification('textDocument/didClose', { textDocument: { uri: editor.uri } });
  expect(await editor.diagnostics()).toEqual([]);
});

test('the projection is the preferred fix, anywhere in the call', async () => {
  const editor = await editing('batch.yaml');
  const actions = await editor.actions('$event.value');
  expect(actions[0]).toMatchObject({ kind: 'quickfix', isPreferred: true, diagnostics: [{ code: 'quadratic-map' }] });
  const fixed = applied(editor.text, actions[0].edit.changes[editor.uri]);
  expect(fixed).toContain('"items": [$.{\n          "id": eventId,');
  const [all] = await editor.actions('id: batch', ['source.fixAll']);
  expect([all.kind, applied(editor.text, all.edit.changes[editor.uri])]).toEqual(['source.fixAll.jsonataFlows', fixed]);
  editor.type(editor.text, fixed);
  expect(await editor.diagnostics()).toEqual([]);
});

test('a `$map` that is not in brackets has the documented form as a second fix', async () => {
  const files = { 'a.yaml': flowOf(transformTask('{ "all": $map($, function($i) { { "s": $i.sku } }) }')) };
  expect(await (await editing('a.yaml', { files })).actions('$map', ['quickfix'])).toMatchObject([
    { isPreferred: true },
    { isPreferred: false, title: expect.stringContaining('always returns an array') },
  ]);
});

test('a `$map` that is not slow has a refactoring and no diagnostic', async () => {
  const editor = await editing('a.yaml', {
    files: { 'a.yaml': flowOf(transformTask('$map(items, function($i) { { "s": $i.sku } })')) },
  });
  expect(await editor.diagnostics()).toEqual([]);
  expect((await editor.actions('$map', ['refactor'])).map(({ kind }) => kind)).toEqual([
    'refactor.rewrite',
    'refactor.rewrite',
  ]);
  expect(await editor.actions('$map', ['quickfix'])).toEqual([]);
});

test('YAML that is no flow gets nothing', async () => {
  const editor = await editing('ci.yaml', { files: { 'ci.yaml': 'jobs:\n  a: "${{ b && c }}"\n  a: [\n' } });
  expect([await editor.lenses(), await editor.hover('b &&'), await editor.actions('b &&')]).toEqual([
    [],
    undefined,
    [],
  ]);
  expect(editor.client.received).toEqual([]);
});

test('YAML syntax is left to another checker if there is one', async () => {
  const files = { 'a.yaml': flowOf(logTask('a: b')) };
  expect(await (await editing('a.yaml', { files })).diagnostics()).toMatchObject([{ code: 'yaml-syntax' }]);
  expect(await (await editing('a.yaml', { files, options: { hasYamlChecker: true } })).diagnostics()).toEqual([]);
});

test('the version setting takes effect at once', async () => {
  const editor = await editing('a.yaml', { files: { 'a.yaml': flowOf(logTask('"{{ 1 | json }}"')) } });
  expect(await editor.diagnostics()).toMatchObject([{ severity: 2 }]);
  editor.client.connection.sendNotification('workspace/didChangeConfiguration', {
    settings: { jsonataFlows: { kestraVersion: '2.0' } },
  });
  expect(await editor.diagnostics()).toMatchObject([{ severity: 1 }]);
});

test('a buffer that is not a file is checked', async () => {
  const editor = await editing('orders.yaml');
  editor.client.setText('untitled:Untitled-1', flowOf(transformTask('a +')));
  expect(await editor.diagnostics(undefined, 'untitled:Untitled-1')).toMatchObject([{ code: 'jsonata-syntax' }]);
});
