import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { flowOf, transformTask } from '../support/flows';
import { editing } from '../support/lsp';
import { storedText } from '../support/streams';

const PROFILE = 'a.fixtures/_profile.json';
const profileOf = (payload) => storedText(Array(300).fill(payload));
const open = (more) =>
  editing('a.yaml', {
    files: { 'a.yaml': flowOf(transformTask('{ "sum": total }')), [PROFILE]: profileOf({ total: 1 }), ...more },
  });
const codesAre = (editor, ...codes) =>
  editor.diagnostics((found) => found.map(({ code }) => code).join() === codes.join());

test('a stored profile types a flow, and is read again when it changes', async () => {
  const editor = await open();
  const changed = (type) =>
    editor.client.connection.sendNotification('workspace/didChangeWatchedFiles', {
      changes: [{ uri: editor.uriOf(PROFILE), type }],
    });
  expect(await editor.hover('to‸tal')).toMatch(/total: number[^]*all 300 profiled payloads/);
  expect(await editor.request('textDocument/definition', { position: editor.at('to‸tal') })).toMatchObject([
    { uri: editor.uriOf(PROFILE) },
  ]);

  editor.write(PROFILE, profileOf({ totals: 1 }));
  await changed(2);
  expect((await codesAre(editor, 'unknown-field'))[0].message).toContain('Did you mean `totals`?');

  editor.client.setText(editor.uriOf(PROFILE), profileOf({ total: 1 }).replace('"version": 1', '"version": 9'), 'json');
  expect((await codesAre(editor, 'broken-fixture', 'unknown-field'))[0].message).toContain('version 9');

  await editor.client.connection.sendNotification('textDocument/didClose', {
    textDocument: { uri: editor.uriOf(PROFILE) },
  });
  await codesAre(editor, 'unknown-field');
  rmSync(editor.path(PROFILE));
  await changed(3);
  expect(await editor.hover('to‸tal')).toBeUndefined();
});

test('a fixture that drifts is reported where it is read, until it is mended', async () => {
  const editor = await open({ 'a.fixtures/a.json': '{\n  "total": "1"\n}' });
  expect(await codesAre(editor, 'payload-drift')).toMatchObject([
    {
      range: { start: editor.at('total') },
      relatedInformation: [{ location: { uri: editor.uriOf('a.fixtures/a.json'), range: { start: { line: 1 } } } }],
    },
  ]);
  editor.client.setText(editor.uriOf('a.fixtures/a.json'), '{ "total": 1 }', 'json');
  expect(await codesAre(editor)).toEqual([]);
});
