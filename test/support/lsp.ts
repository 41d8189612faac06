import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { MessageType } from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import { startLanguageServer } from './languageClient.mjs';
import { CLI, project } from './project';

export const applied = (text, edits) => TextDocument.applyEdits(TextDocument.create('', '', 0, text), edits);

/** A server on a copy of the examples, with one flow open. */
export async function editing(name, { files, options = { drawsRunThrough: true }, ...more } = {}) {
  const folder = project(files);
  const client = await startLanguageServer([CLI, 'lsp', '--stdio'], folder.folder, {
    initializationOptions: options,
    ...more,
  });
  onTestFinished(async () => {
    expect(
      client.received.filter(
        ({ method, params }) => method === 'window/logMessage' && params.type === MessageType.Error,
      ),
    ).toEqual([]);
    expect(await client.stop()).toBe(0);
  });
  const asked = [];
  client.connection.onRequest('workspace/applyEdit', ({ edit }) => {
    asked.push(edit);
    const last = edit.documentChanges?.at(-1);
    const [target, edits] = last ? [last.textDocument.uri, last.edits] : Object.entries(edit.changes)[0];
    const file = fileURLToPath(target).slice(folder.folder.length);
    folder.write(file, applied(existsSync(folder.path(file)) ? folder.read(file) : '', edits));
    return { applied: true };
  });
  const uriOf = (file) => URI.file(folder.path(file)).toString();
  const uri = uriOf(name);
  const request = (method, params) => client.connection.sendRequest(method, { textDocument: { uri }, ...params });
  const editor = {
    ...folder,
    client,
    /** Those that the server has had the editor apply. */
    edits: asked,
    uri,
    uriOf,
    request,
    text: folder.read(name),
    /** The position of the first character of some text, or of the `‸` in it. */
    at: (marked) => {
      const offset = editor.text.indexOf(marked.replace('‸', ''));
      expect(offset, marked).toBeGreaterThanOrEqual(0);
      return TextDocument.create('', '', 0, editor.text).positionAt(offset + Math.max(0, marked.indexOf('‸')));
    },
    type: (from, to) => client.setText(uri, (editor.text = editor.text.replace(from, () => to))),
    diagnostics: async (passes = () => true, of = uri) =>
      (
        await client.next(
          'textDocument/publishDiagnostics',
          (params) => params.uri === of && passes(params.diagnostics),
        )
      ).diagnostics,
    /** The next finished run-through, with the text drawn after the line that holds some text. */
    runThrough: async () => {
      const params = await client.next('jsonataFlows/runThrough', ({ isRunning }) => !isRunning);
      return { ...params, after: (text) => params.annotations.find(({ line }) => line === editor.at(text).line) };
    },
    /** A hover waits only briefly for the run, and hints wait until it has ended. */
    async hover(marked) {
      const position = editor.at(marked);
      await request('textDocument/inlayHint', { range: { start: position, end: position } });
      return (await request('textDocument/hover', { position }))?.contents.value;
    },
    lenses: async () => (await request('textDocument/codeLens')).map(({ command }) => command.title),
    actions: (marked, only) =>
      request('textDocument/codeAction', {
        range: { start: editor.at(marked), end: editor.at(marked) },
        context: { diagnostics: [], only },
      }),
    command: (command, target) =>
      client.connection.sendRequest('workspace/executeCommand', {
        command: `jsonataFlows.${command}`,
        arguments: [{ uri, ...target }],
      }),
  };
  client.setText(uri, editor.text);
  return editor;
}
