/** Editors that differ from VS Code, and the order of things that the protocol lays down. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import {
  CancellationTokenSource,
  createProtocolConnection,
  ErrorCodes,
  LSPErrorCodes,
  ResponseError,
} from 'vscode-languageserver/node';
import { flowOf, logTask, transformTask } from '../support/flows';
import { editing } from '../support/lsp';
import { CLI } from '../support/project';

const logOf = ({ client }) =>
  client.received.filter(({ method }) => method === 'window/logMessage').map(({ params }) => params.message);

test('requests are refused before `initialize` and after `shutdown`', async () => {
  const child = spawn(process.execPath, [CLI, 'lsp', '--stdio']);
  const connection = createProtocolConnection(child.stdout, child.stdin);
  connection.listen();
  const hover = () =>
    connection.sendRequest('textDocument/hover', {
      textDocument: { uri: 'untitled:a' },
      position: { line: 0, character: 0 },
    });
  const initialize = () => connection.sendRequest('initialize', { processId: null, rootUri: null, capabilities: {} });
  await expect(hover()).rejects.toMatchObject({ code: ErrorCodes.ServerNotInitialized });
  expect((await initialize()).capabilities).toMatchObject({ positionEncoding: 'utf-16', renameProvider: true });
  await expect(initialize()).rejects.toMatchObject({ code: ErrorCodes.InvalidRequest });
  expect(await hover()).toBeNull();
  await connection.sendRequest('shutdown');
  await expect(hover()).rejects.toMatchObject({ code: ErrorCodes.InvalidRequest });
  const exited = once(child, 'exit');
  await connection.sendNotification('exit');
  expect((await exited)[0]).toBe(0);
  connection.dispose();
});

test('an editor that refuses to give its settings is still served', async () => {
  const editor = await editing('batch.yaml', {
    capabilities: { workspace: { configuration: true } },
    requests: { 'workspace/configuration': () => new ResponseError(ErrorCodes.InternalError, 'Not now') },
  });
  expect(await editor.diagnostics()).toMatchObject([{ code: 'quadratic-map' }]);
  expect(logOf(editor)).toEqual(['The editor gave no settings: Not now']);
});

test('a rule that is off never shows, and a mistake in the settings is logged', async () => {
  const jsonataFlows = { kestraVersion: 2, timeLimit: '5', rules: { 'quadratic-map': 'off', 'unknown-feild': 'off' } };
  const editor = await editing('batch.yaml', {
    capabilities: { workspace: { configuration: true } },
    settings: { jsonataFlows },
  });
  expect(await editor.diagnostics()).toEqual([]);
  expect(logOf(editor)).toEqual([
    expect.stringContaining('timeLimit is no number'),
    expect.stringContaining('Did you mean unknown-field?'),
  ]);
});

test('a request that waits for a run can be cancelled, and a run that is stopped is logged', async () => {
  const files = { 'a.yaml': flowOf(transformTask('($f := function() { $f() }; $f())')), 'a.fixtures/a.json': '{}' };
  const editor = await editing('a.yaml', {
    files,
    options: {},
    capabilities: { workspace: { configuration: true } },
    settings: { jsonataFlows: { timeLimit: 3 } },
  });
  await editor.diagnostics();
  const source = new CancellationTokenSource();
  const range = { start: editor.at('id'), end: editor.at('$f') };
  const hints = editor.client.connection.sendRequest(
    'textDocument/inlayHint',
    { textDocument: { uri: editor.uri }, range },
    source.token,
  );
  source.cancel();
  await expect(hints).rejects.toMatchObject({ code: LSPErrorCodes.RequestCancelled });
  expect((await editor.client.next('window/logMessage')).message).toContain('Stopped after 3 s.');
});

test('a request that outlasts its file brings no diagnostics back', async () => {
  const editor = await editing('batch.yaml');
  await editor.runThrough();
  editor.type('count', 'total');
  const hover = editor.request('textDocument/hover', { position: editor.at('$count') });
  editor.type('total', 'sum');
  await editor.client.connection.sendNotification('textDocument/didClose', { textDocument: { uri: editor.uri } });
  await hover;
  await editor.hover('$count');
  const published = editor.client.received.filter(({ method }) => method === 'textDocument/publishDiagnostics');
  expect(published.at(-1).params).toEqual({ uri: editor.uri, diagnostics: [] });
});

test('a flow past the limit of size is not checked, and the user is told', async () => {
  const editor = await editing('a.yaml', { files: { 'a.yaml': flowOf(logTask('x'.repeat(5 * 2 ** 20))) } });
  expect((await editor.client.next('window/showMessage')).message).toMatch(/^a\.yaml is not checked: .* 4 MB/);
});

describe("an editor's abilities", () => {
  test('decide whether edits carry the version that they were made for', async () => {
    const editor = await editing('batch.yaml', {
      capabilities: { workspace: { workspaceEdit: { documentChanges: true } } },
    });
    const textDocument = { uri: editor.uri, version: editor.type('payment', 'paid') };
    const [fix] = await editor.actions('$map(', ['quickfix']);
    const renaming = await editor.request('textDocument/rename', { position: editor.at('$ev‸ent)'), newName: 'one' });
    for (const edit of [fix.edit, renaming]) expect(edit).toMatchObject({ documentChanges: [{ textDocument }] });
  });

  test.each([
    [['create'], ['create', undefined]],
    [[], undefined],
  ])('decide who makes a new fixture, with the operations %j', async (resourceOperations, kinds) => {
    const editor = await editing('batch.yaml', {
      capabilities: { workspace: { workspaceEdit: { resourceOperations } } },
    });
    await editor.command('newFixture', { payload: '[]' });
    expect(editor.read('batch.fixtures/payload.json')).toBe('[]\n');
    expect(editor.edits[0]?.documentChanges.map(({ kind }) => kind)).toEqual(kinds);
  });

  test('decide whether a hover is Markdown, and how a parameter is pointed at', async () => {
    const signatureHelp = { signatureInformation: { parameterInformation: { labelOffsetSupport: true } } };
    const editor = await editing('orders.yaml', {
      options: {},
      capabilities: { textDocument: { hover: { contentFormat: ['plaintext'] }, signatureHelp } },
    });
    await editor.request('textDocument/inlayHint', { range: { start: editor.at('id'), end: editor.at('id') } });
    const { contents } = await editor.request('textDocument/hover', { position: editor.at('id: validate_and') });
    expect(contents).toEqual({
      kind: 'plaintext',
      value: expect.stringMatching(/^validate_and_reshape SUCCESS with accepted\.json\n\nOutput\n\n\{/),
    });
    const { signatures } = await editor.request('textDocument/signatureHelp', { position: editor.at('$round(‸qty') });
    const [{ label, parameters }] = signatures;
    expect(parameters.map((parameter) => label.slice(...parameter.label))).toEqual([
      expect.stringMatching(/^number/),
      expect.stringMatching(/^precision/),
    ]);
  });

  test("let the server ask for a fixture and show a command's result", async () => {
    const shown = [];
    const editor = await editing('orders.yaml', {
      options: {},
      capabilities: { window: { showMessage: {}, showDocument: { support: true } } },
      requests: {
        'window/showMessageRequest': ({ actions }) => actions.find(({ title }) => title === 'rejected.json'),
        'window/showDocument': ({ uri }) => ({ success: shown.push(uri) > 0 }),
      },
    });
    expect((await editor.command('pickFixture')).current).toBe('rejected.json');
    await editor.command('openFixture');
    await editor.command('runTransform');
    expect(shown[0]).toBe(editor.uriOf('orders.fixtures/rejected.json'));
    expect(JSON.parse(readFileSync(fileURLToPath(shown[1]), 'utf8')).valid).toBe(false);
  });
});

test('an edit that the editor turns down is an error', async () => {
  const editor = await editing('a.yaml', { files: { 'a.yaml': flowOf(transformTask('1+1')) } });
  editor.client.connection.onRequest('workspace/applyEdit', () => ({ applied: false, failureReason: 'read-only' }));
  await expect(editor.command('format')).rejects.toThrow('The editor did not apply the edit: read-only');
});

test('a position is never between the halves of a line break', async () => {
  const text = flowOf(logTask('"never closed')).replaceAll('\n', '\r\n');
  const editor = await editing('a.yaml', { files: { 'a.yaml': text } });
  const ends = (await editor.diagnostics()).flatMap(({ range }) => [range.start, range.end]);
  expect(ends).not.toEqual([]);
  for (const { line, character } of ends) expect(character).toBeLessThanOrEqual(text.split('\r\n')[line].length);
});
