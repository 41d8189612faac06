const assert = require('node:assert/strict');
const { setTimeout } = require('node:timers/promises');
const vscode = require('vscode');

const { executeCommand } = vscode.commands;
const uriOf = (name) => vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, name);
const open = async (name) =>
  (await vscode.window.showTextDocument(uriOf(name), { viewColumn: 1, preview: false })).document;
const diagnosticsOf = (document) =>
  vscode.languages.getDiagnostics(document.uri).filter(({ source }) => source === 'JSONata Flows');

function rangeOf(document, text) {
  const offset = document.getText().indexOf(text);
  assert.ok(offset >= 0, `${text} is not in the document`);
  return new vscode.Range(document.positionAt(offset), document.positionAt(offset + text.length));
}

async function replace(document, from, to) {
  const edit = new vscode.WorkspaceEdit();
  edit.replace(document.uri, rangeOf(document, from), to);
  assert.ok(await vscode.workspace.applyEdit(edit));
}

/** Tries an assertion until it holds. */
async function eventually(assertion) {
  for (const deadline = Date.now() + 30_000; ; await setTimeout(50)) {
    try {
      return await assertion();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

const api = () => vscode.extensions.getExtension('jsonata-flows.jsonata-flows').exports;
const drawnAfter = (document, text) =>
  api()
    .runThroughOf(document)
    ?.annotations.find(({ line }) => line === rangeOf(document, text).start.line)?.text;
const expectDrawn = (document, text, expected) => eventually(() => assert.equal(drawnAfter(document, text), expected));

module.exports = {
  uriOf,
  open,
  diagnosticsOf,
  rangeOf,
  replace,
  eventually,
  api,
  drawnAfter,
  expectDrawn,
  executeCommand,
};
