import { expect, test } from 'vitest';
import { CORE, flowOf, logTask, transformTask } from '../support/flows';
import { applied, editing } from '../support/lsp';

const FLOW = flowOf(transformTask('{"total":$sum(items.qty)}') + logTask('"{{ outputs.reshape.value.total }}"'));
const open = (more) =>
  editing('a.yaml', { files: { 'a.yaml': FLOW, 'a.fixtures/a.json': '{\n  "items": [{ "qty": 2 }]\n}', ...more } });
const ask = (editor, method, marked, more) =>
  editor.request(`textDocument/${method}`, { position: editor.at(marked), ...more });

test('a typo links to its rule and a fixture, and goes when a fixture gets the field', async () => {
  const editor = await open();
  editor.type('qty', 'qyt');
  expect(await editor.diagnostics((found) => found.length > 0)).toMatchObject([
    {
      code: 'unknown-field',
      codeDescription: { href: expect.stringMatching(/docs\/rules\/unknown-field\.md$/) },
      relatedInformation: [{ location: { uri: editor.uriOf('a.fixtures/a.json'), range: { start: { line: 1 } } } }],
    },
  ]);
  editor.client.setText(editor.uriOf('a.fixtures/a.json'), '{ "items": [{ "qyt": 2 }] }', 'json');
  expect(await editor.diagnostics((found) => found.length === 0)).toEqual([]);
});

test('a setting grades a rule', async () => {
  const editor = await open();
  editor.type('qty', 'qyt');
  await editor.client.connection.sendNotification('workspace/didChangeConfiguration', {
    settings: { jsonataFlows: { rules: { 'unknown-field': 'hint' } } },
  });
  expect(await editor.diagnostics((found) => found[0]?.severity === 4)).toMatchObject([{ code: 'unknown-field' }]);
});

test('completion, signature and hover', async () => {
  const editor = await open();
  expect(await editor.hover('q‸ty')).toMatch(/qty: number[^]*---[^]*2/);
  editor.type('items.qty', 'items.');
  const [item] = await ask(editor, 'completion', 'items.‸');
  expect(applied(editor.text, [item.textEdit])).toBe(FLOW);
  expect(await ask(editor, 'signatureHelp', 'items.‸')).toMatchObject({
    signatures: [{ label: '$sum(numbers: number[])' }],
    activeParameter: 0,
  });
});

test('definitions and references', async () => {
  const editor = await open();
  expect(await ask(editor, 'definition', 'value.to‸tal')).toMatchObject([
    { uri: editor.uri, range: { start: editor.at('total"') } },
  ]);
  expect(await ask(editor, 'definition', 'q‸ty')).toMatchObject([
    { uri: editor.uriOf('a.fixtures/a.json'), range: { start: { line: 1, character: 14 } } },
  ]);
  expect(await ask(editor, 'references', 'id: re‸shape', { context: { includeDeclaration: false } })).toMatchObject([
    { range: { start: editor.at('reshape.value') } },
  ]);
});

test('to rename a task renames its mocks too', async () => {
  const flow = flowOf(`- id: fetch\n  type: ${CORE}http.Request\n  uri: x\n${logTask('"{{ outputs.fetch.code }}"')}`);
  const mock = '{ "tasks": [{ "id": "fetch", "outputs": { "code": 200, "id": "fetch" } }] }';
  const editor = await open({ 'a.yaml': flow, 'a.fixtures/_defaults.json': mock, 'a.fixtures/b.case.json': mock });
  expect(await ask(editor, 'prepareRename', 'outputs.f‸etch')).toMatchObject({ placeholder: 'fetch' });
  const { changes } = await ask(editor, 'rename', 'outputs.f‸etch', { newName: 'load' });
  expect(applied(flow, changes[editor.uri])).toBe(flow.replaceAll('fetch', 'load'));
  for (const name of ['_defaults.json', 'b.case.json'])
    expect(applied(mock, changes[editor.uriOf(`a.fixtures/${name}`)])).toBe(mock.replace('fetch', 'load'));
});

test('rename says why it will not', async () => {
  const editor = await open();
  await expect(ask(editor, 'prepareRename', 'q‸ty')).rejects.toThrow(/outside the flow/);
  editor.type('items.qty', 'items.');
  await expect(ask(editor, 'rename', 'id: re‸shape', { newName: 'b' })).rejects.toThrow(/syntax error/);
});

test('formatting is a command and a source action', async () => {
  const editor = await open();
  const formatted = FLOW.replace('{"total":$sum(items.qty)}', () => '{ "total": $sum(items.qty) }');
  const [action] = await editor.actions('id: test', ['source.formatJsonata']);
  expect(applied(FLOW, action.edit.changes[editor.uri])).toBe(formatted);
  await editor.command('format', { line: editor.at('$sum').line });
  expect(editor.read('a.yaml')).toBe(formatted);
});

test('YAML that is no flow gets null, which leaves it to other extensions', async () => {
  const editor = await open();
  expect((await editor.request('textDocument/semanticTokens/full')).data.slice(0, 5)).toEqual([9, 14, 7, 0, 2]);
  editor.type('namespace', 'name');
  expect(await editor.request('textDocument/semanticTokens/full')).toBeNull();
  expect(await ask(editor, 'completion', 'items.‸')).toBeNull();
});
