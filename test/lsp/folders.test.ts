import { renameSync, rmSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { flowOf, logTask, transformTask } from '../support/flows';
import { editing } from '../support/lsp';

const WATCHING = { workspace: { didChangeWatchedFiles: { dynamicRegistration: true, relativePatternSupport: true } } };
const statusOf = async (editor) => (await editor.runThrough()).flows[0];

describe('several folders', () => {
  const flow = `# fixtures: ../data\n${flowOf(transformTask('[a, typo]'))}`;
  const files = { 'a.yaml': flow, '../second/a.yaml': flow, '../data/a.json': '{"a": 1}' };
  const change = (editor, added, removed = []) => {
    const [now, gone] = [added, removed].map((names) => names.map((name) => ({ name, uri: editor.uriOf(name) })));
    editor.client.connection.sendNotification('workspace/didChangeWorkspaceFolders', {
      event: { added: now, removed: gone },
    });
  };

  test('are one workspace, which follows as they come and go', async () => {
    const editor = await editing('a.yaml', { files, capabilities: { workspace: { workspaceFolders: true } } });
    expect((await statusOf(editor)).status.text).toContain('outside the workspace');
    change(editor, ['../data']);
    expect(await statusOf(editor)).toMatchObject({ fixture: 'a.json', status: { state: 'SUCCESS' } });
    change(editor, [], ['../data']);
    expect((await statusOf(editor)).status.text).toContain('outside the workspace');
  });

  test('have settings of their own', async () => {
    const rulesAt = (scopeUri) => ({ 'unknown-field': scopeUri?.endsWith('second') ? 'hint' : 'error' });
    const editor = await editing('a.yaml', {
      files,
      capabilities: { workspace: { workspaceFolders: true, configuration: true } },
      requests: {
        'workspace/configuration': ({ items }) => items.map(({ scopeUri }) => ({ rules: rulesAt(scopeUri) })),
      },
    });
    const other = editor.uriOf('../second/a.yaml');
    editor.client.setText(other, flow);
    change(editor, ['../second', '../data']);
    const severityOf = (severity) => (found) =>
      found.some((one) => one.code === 'unknown-field' && one.severity === severity);
    const found = await Promise.all([editor.diagnostics(severityOf(1)), editor.diagnostics(severityOf(4), other)]);
    expect(found.flat()).toHaveLength(2);
  });
});

describe('a flow that is renamed', () => {
  const capabilities = { workspace: { workspaceEdit: { resourceOperations: ['rename'] } } };
  const willRename = ({ client, uriOf }, from, to) =>
    client.connection.sendRequest('workspace/willRenameFiles', { files: [{ oldUri: uriOf(from), newUri: uriOf(to) }] });

  test('takes its fixtures along', async () => {
    const editor = await editing('orders.yaml', { capabilities });
    expect(await willRename(editor, 'orders.yaml', 'shop/new.yml')).toEqual({
      documentChanges: [
        { kind: 'rename', oldUri: editor.uriOf('orders.fixtures'), newUri: editor.uriOf('shop/new.fixtures') },
      ],
    });
  });

  test.each([
    ['only its ending changes', 'orders.yaml', 'orders.yml'],
    ['the new folder is taken', 'orders.yaml', 'batch.yml'],
    ['it names their folder', 'a.yaml', 'b.yaml'],
  ])('leaves them if %s', async (_, from, to) => {
    const files = { 'a.yaml': `# fixtures: a.fixtures\n${flowOf(logTask('a'))}`, 'a.fixtures/a.json': '{}' };
    expect(await willRename(await editing('orders.yaml', { files, capabilities }), from, to)).toBeNull();
  });
});

test('a folder of fixtures that is moved without a word is missed at the next edit', async () => {
  const files = { 'a.yaml': `# fixtures: data\n${flowOf(transformTask('1'))}`, 'data/a.json': '{}' };
  const editor = await editing('a.yaml', { files, capabilities: WATCHING });
  expect((await statusOf(editor)).fixture).toBe('a.json');
  renameSync(editor.path('data'), editor.path('elsewhere'));
  editor.type('    1', '    2');
  expect((await statusOf(editor)).fixture).toBeUndefined();
});

test('a fixture that is deleted gives way to the next', async () => {
  const editor = await editing('orders.yaml', { capabilities: WATCHING });
  await editor.runThrough();
  rmSync(editor.path('orders.fixtures/accepted.json'));
  const changes = [{ uri: editor.uriOf('orders.fixtures/accepted.json'), type: 3 }];
  editor.client.connection.sendNotification('workspace/didChangeWatchedFiles', { changes });
  expect(await statusOf(editor)).toMatchObject({ fixture: 'one-line-item.json', status: { state: 'SUCCESS' } });
});

test('the editor is asked to watch what is outside its folders, and nothing for a half-typed name', async () => {
  const patterns = [];
  const note = ({ registrations }) =>
    void patterns.push(...registrations.flatMap(({ registerOptions }) => registerOptions.watchers));
  const files = { '../far/a.yaml': flowOf(logTask(`"{{ read('q') }}"`)), '../far/a.fixtures/a.json': '{}' };
  const editor = await editing('../far/a.yaml', {
    files,
    capabilities: WATCHING,
    requests: { 'client/registerCapability': note },
  });
  await editor.runThrough();
  expect(patterns).toContainEqual({ globPattern: { baseUri: editor.uriOf('../far/a.fixtures'), pattern: '**/*' } });
  const asked = patterns.length;
  editor.type("'q", "'qu");
  await editor.runThrough();
  expect(patterns).toHaveLength(asked);
});

test('a link out of the workspace is neither renamed in nor written to', async () => {
  const mocks = '{"tasks": [{"id": "fetch"}]}';
  const flow = flowOf(`- { id: fetch, type: io.acme.Fetch }\n${logTask('"{{ outputs.fetch.rows }}"')}`);
  const editor = await editing('a.yaml', {
    files: { 'a.yaml': flow, 'a.fixtures/a.json': '{}', '../mocks.json': mocks },
  });
  symlinkSync(editor.path('../mocks.json'), editor.path('a.fixtures/_defaults.json'));
  const { changes } = await editor.request('textDocument/rename', {
    position: editor.at('id: fe‸tch'),
    newName: 'get',
  });
  expect(Object.keys(changes)).toEqual([editor.uri]);
  await expect(editor.command('writeMock')).rejects.toThrow('outside the workspace');
  expect(editor.read('../mocks.json')).toBe(mocks);
});
