import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CancellationTokenSource, WorkDoneProgress } from 'vscode-languageserver/node';
import { flowOf, transformTask } from '../support/flows';
import { editing } from '../support/lsp';
import { ORDER, TRUSTING } from '../support/probing';

const files = { 'f.yaml': TRUSTING, 'f.fixtures/paid/order.json': JSON.stringify(ORDER) };
const findingsIn = (diagnostics) => diagnostics.filter(({ code }) => code.startsWith('probe-'));
const nextFindings = async (editor, passes) => findingsIn(await editor.diagnostics((all) => passes(findingsIn(all))));
const isSilentQty = ({ code, message }) => code === 'probe-silent' && message.includes('qty` is missing');

async function probing(options) {
  const editor = await editing('f.yaml', { files, options });
  const shown = nextFindings(editor, (found) => found.length > 0);
  return { editor, view: await editor.command('probe'), findings: await shown };
}

test('findings are diagnostics with a payload, and the view has the table', async () => {
  const { editor, view, findings } = await probing();
  expect(findings.find(isSilentQty)).toMatchObject({
    range: { start: editor.at('qty * price'), end: editor.at('qty‸ * price') },
    message: expect.stringContaining('\nPayload: {"id":"A-1","lines":[{"sku":"a","price":3},'),
  });
  expect(existsSync(new URL(findings[0].codeDescription.href))).toBe(true);
  expect(view.text).toMatch(/^lines\[\]\.qty +SILENT +SILENT +CRASH /m);
  expect(view.findings.map(({ line }) => view.text.split('\n')[line].split(' ')[0].toLowerCase())).toEqual(
    findings.map(({ code }) => code.replace('probe-', '')),
  );
});

test("a finding is saved once, in its fixture's subfolder, and then runs", async () => {
  const { editor } = await probing();
  const { command } = (await editor.actions('qty * price')).find(({ title }) => title.endsWith('qty removed'));
  const save = () => editor.client.connection.sendRequest('workspace/executeCommand', command);
  const name = 'paid/probe-lines-qty-removed.json';
  expect([(await save()).uri, (await save()).uri]).toEqual(Array(2).fill(editor.uriOf(`f.fixtures/${name}`)));
  expect(JSON.parse(editor.read(`f.fixtures/${name}`)).lines[0]).toEqual({ sku: 'a', price: 3 });
  expect((await editor.command('pickFixture')).current).toBe(name);
});

test('findings move with an edit, and go when their cause is mended elsewhere', async () => {
  const { editor, findings } = await probing();
  editor.type('tasks:', '# A comment\ntasks:');
  const moved = await nextFindings(editor, () => true);
  expect(moved.map(({ range }) => range.start.line)).toEqual(findings.map(({ range }) => range.start.line + 1));
  editor.type('$count(lines) > 0', '$count(lines) > 0 and $count(lines.qty) = $count(lines)');
  expect(await nextFindings(editor, (found) => !found.some(isSilentQty))).toHaveLength(findings.length - 1);
});

test('a flow that can no longer be probed keeps its findings, and says that they are old', async () => {
  const { editor, findings } = await probing();
  editor.type('"id": id,', '"id": id,,');
  const old = await nextFindings(editor, (found) => found[0]?.message.endsWith('has changed since the probe.'));
  expect(old).toHaveLength(findings.length);
  const cleared = nextFindings(editor, (found) => found.length === 0);
  await editor.command('clearFindings');
  await cleared;
});

test('another editor is told the result', async () => {
  const { editor, view } = await probing({});
  expect(editor.client.capabilities.executeCommandProvider.commands).toContain('jsonataFlows.probe');
  expect(editor.client.received.find(({ method }) => method === 'window/showMessage').params.message).toBe(
    view.summary,
  );
  expect(await editor.lenses()).toContain('Probe');
});

test('it shows its progress, and can be cancelled in a run that never ends', async () => {
  const endless = flowOf(transformTask('($f := function($n) { $n = 0 ? 0 : $f($n - 1) }; $f(n))'));
  const editor = await editing('f.yaml', { files: { 'f.yaml': endless, 'f.fixtures/a.json': '{"n": 1}' } });
  const { connection } = editor.client;
  const source = new CancellationTokenSource();
  connection.onProgress(WorkDoneProgress.type, 'work', ({ kind }) => kind === 'report' && source.cancel());
  const params = { command: 'jsonataFlows.probe', arguments: [{ uri: editor.uri }], workDoneToken: 'work' };
  expect(await connection.sendRequest('workspace/executeCommand', params, source.token)).toBeNull();
});

test('a flow with no accepted fixture is refused with the reason', async () => {
  const editor = await editing('f.yaml', { files: { 'f.yaml': TRUSTING, 'f.fixtures/a.json': '{}' } });
  await expect(editor.command('probe')).rejects.toThrow('the flow rejects the payload: a.json');
});
