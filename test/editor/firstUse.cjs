// What a newcomer meets first.
const assert = require('node:assert/strict');
const { writeFileSync } = require('node:fs');
const vscode = require('vscode');
const { uriOf, open, diagnosticsOf, eventually, expectDrawn, executeCommand } = require('./helpers.cjs');

module.exports = {
  async 'the example runs outside the workspace, with all its fixtures'() {
    await executeCommand('jsonataFlows.openExample');
    const { document } = vscode.window.activeTextEditor;
    assert.equal(vscode.workspace.getWorkspaceFolder(document.uri), undefined);
    await expectDrawn(document, '"total_amount"', '= 24.98');
    await eventually(async () => {
      const lenses = await executeCommand('vscode.executeCodeLensProvider', document.uri);
      const sum = lenses.find(({ command }) => command.command === 'jsonataFlows.test');
      assert.equal(sum.command.title, '2 of 4 forwarded, 1 rejected, 1 failed as expected');
      assert.equal(document.lineAt(sum.range.start.line).text, 'tasks:');
    });
  },

  async 'a quick fix ends the warnings about Kestra 2.0'() {
    writeFileSync(uriOf('old.yaml').fsPath, 'id: old\nnamespace: demo\ntasks: []\npluginDefaults: []\n');
    const flow = await open('old.yaml');
    const warnings = () => diagnosticsOf(flow).filter(({ code }) => code.value === 'removed-in-kestra-2');
    await eventually(() => assert.equal(warnings().length, 1));
    const actions = await executeCommand('vscode.executeCodeActionProvider', flow.uri, warnings()[0].range, 'quickfix');
    const { command } = actions.find(({ title }) => title === 'Set the Kestra version to 1.3 for this folder');
    await executeCommand(command.command, ...command.arguments);
    await eventually(() => assert.deepEqual(warnings(), []));
    await vscode.workspace.getConfiguration('jsonataFlows', flow.uri).update('kestraVersion', undefined);
  },
};
