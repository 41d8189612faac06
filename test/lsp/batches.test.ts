import { expect, onTestFinished, test } from 'vitest';
import { URI } from 'vscode-uri';
import { CORE } from '../support/flows';
import { itemsTask, plainFlow, say } from '../support/ion';
import { startLanguageServer } from '../support/languageClient.mjs';
import { editing } from '../support/lsp';
import { CLI, project } from '../support/project';

const DOWNLOAD = `- id: get\n  type: ${CORE}http.Download\n  uri: https://example.com/rows.json\n`;
const flowOf = (expression) =>
  plainFlow(DOWNLOAD + itemsTask('rows', 'outputs.get.uri', expression) + say('say', 'done'));
const lines = (total) => Array.from({ length: total }, (_, id) => `{"id":${id}}\n`).join('');
const textsOf = ({ annotations }) => annotations.map(({ text }) => text).join('\n');

test('a batch shows its records, and the values of the first', async () => {
  const editor = await editing('f.yaml', {
    files: { 'f.yaml': flowOf('{"n": id + 1}'), 'f.fixtures/a.jsonl': lines(30) },
  });
  // On a slow machine, a preview comes first.
  let shown = await editor.runThrough();
  while (shown.after('id: rows').text.endsWith('so far')) shown = await editor.runThrough();
  expect(shown.after('id: rows').text).toBe('30 records: {n: 1} …');
  expect(await editor.lenses()).toContain('▷ Run on a.jsonl');
  expect(await editor.hover('- id: ‸rows')).toMatch(/\{"n":1\}\n\{"n":2\}[^]*…10 more[^]*Input, record 1/);
  expect(await editor.hover('‸id + 1')).toContain('record 1');
  expect(JSON.parse((await editor.command('openStep', { task: 'rows' })).text)).toHaveLength(30);
  editor.type('id + 1', 'idd + 1');
  await editor.diagnostics((found) => found.some(({ code }) => code === 'unknown-field'));
});

test('a long batch is previewed, tells its progress, and can be cancelled or outdated', async () => {
  const text = flowOf('$count([1..2000].($ * 2)) + id');
  const { folder, path } = project({ 'f.yaml': text, 'f.fixtures/a.jsonl': lines(200_000) });
  const client = await startLanguageServer([CLI, 'lsp', '--stdio'], folder, {
    capabilities: { window: { workDoneProgress: true } },
    initializationOptions: { drawsRunThrough: true },
  });
  onTestFinished(() => client.stop());
  const progress = [];
  client.connection.onRequest('window/workDoneProgress/create', () => null);
  client.connection.onNotification('$/progress', (params) => progress.push(params));
  const kinds = (kind) => progress.filter(({ value }) => value.kind === kind);
  const shown = (words) =>
    client.next('jsonataFlows/runThrough', (params) => !params.isRunning && textsOf(params).includes(words));
  const uri = URI.file(path('f.yaml')).toString();

  // The flow runs again once its records have typed it, which a typo shows.
  client.setText(uri, text.replace('+ id', '+ $error($$.idd)'));
  await client.next('textDocument/publishDiagnostics', ({ diagnostics }) =>
    diagnostics.some(({ code }) => code === 'unknown-field'),
  );
  client.setText(uri, text);
  const preview = await shown('so far');
  expect([preview.dimmed, textsOf(preview)]).toEqual([[], expect.not.stringMatching(/not run|INCOMPLETE/)]);
  const hover = await client.connection.sendRequest('textDocument/hover', {
    textDocument: { uri },
    position: { line: 6, character: 7 },
  });
  expect(hover.contents.value).toContain('\n2000\n');
  await expect.poll(() => kinds('report').length, { timeout: 20_000 }).toBeGreaterThan(0);
  expect(kinds('begin')[0].value.cancellable).toBe(true);
  const sum = async () =>
    (await client.connection.sendRequest('textDocument/codeLens', { textDocument: { uri } })).find(
      ({ command }) => command.command === 'jsonataFlows.test',
    ).command.title;
  expect(await sum()).toContain('Testing');
  client.connection.sendNotification('window/workDoneProgress/cancel', { token: progress[0].token });
  expect(textsOf(await shown('Cancelled after'))).toMatch(/^INCOMPLETE(?: at rows|: Cancelled)/);
  await expect.poll(sum, { timeout: 10_000 }).not.toContain('Testing');

  client.setText(uri, text.replace('+ id', '- id'));
  await shown('so far');
  client.setText(uri, text.replace('+ id', '+ $error()'));
  await shown('Record 1 (line 1)');
  await expect.poll(() => kinds('end').length, { timeout: 20_000 }).toBe(kinds('begin').length);
});

test('a flow runs again when a file that it reads comes, changes or is typed in', async () => {
  const editor = await editing('f.yaml', { files: { 'f.yaml': plainFlow(say('say', "{{ read('a.txt') }}")) } });
  const said = (words) => editor.client.next('jsonataFlows/runThrough', (params) => textsOf(params).includes(words));
  await Promise.all([said('is not beside the flow'), editor.command('run')]);
  const uri = editor.uriOf('_files/a.txt');
  editor.write('_files/a.txt', 'saved');
  editor.client.connection.sendNotification('workspace/didChangeWatchedFiles', { changes: [{ uri, type: 1 }] });
  await said('saved');
  editor.client.setText(uri, 'typed', 'plaintext');
  await said('typed');
  editor.client.connection.sendNotification('textDocument/didClose', { textDocument: { uri } });
  await said('saved');
});

test('a flow that does not run is checked again when the file of its expression changes', async () => {
  const text = flowOf("{{ read('q.jsonata') }}");
  const editor = await editing('f.yaml', { files: { 'f.yaml': text, 'q.jsonata': '$uppercas(a)' } });
  await editor.diagnostics((found) => found[0]?.code === 'unknown-function');
  editor.client.setText(editor.uriOf('q.jsonata'), 'a\n+', 'plaintext');
  const [{ message }] = await editor.diagnostics((found) => found[0]?.code === 'jsonata-syntax');
  expect(message).toContain('line 2');
});
