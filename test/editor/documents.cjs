const assert = require('node:assert/strict');
const { cpSync, existsSync } = require('node:fs');
const vscode = require('vscode');
const { uriOf, open, diagnosticsOf, eventually, api, executeCommand } = require('./helpers.cjs');

const stateOf = (document) => api().runThroughOf(document)?.flows[0];

module.exports = {
  async 'a buffer that was never saved is checked'() {
    const content = (await open('orders.yaml')).getText().replace('$round($sum', '$rund($sum');
    const buffer = await vscode.workspace.openTextDocument({ language: 'yaml', content });
    await vscode.window.showTextDocument(buffer);
    await eventually(() => assert.equal(diagnosticsOf(buffer).length, 1));
    await executeCommand('workbench.action.revertAndCloseActiveEditor');
  },

  async 'a flow that is renamed keeps its fixtures, and a server that is restarted its flows'() {
    cpSync(uriOf('orders.yaml').fsPath, uriOf('first.yaml').fsPath);
    cpSync(uriOf('orders.fixtures/accepted.json').fsPath, uriOf('first.fixtures/accepted.json').fsPath);
    const edit = new vscode.WorkspaceEdit();
    edit.renameFile((await open('first.yaml')).uri, uriOf('second.yml'));
    assert.ok(await vscode.workspace.applyEdit(edit));
    assert.ok(!existsSync(uriOf('first.fixtures').fsPath));
    const flow = await open('second.yml');
    await eventually(() => assert.equal(stateOf(flow).fixture, 'accepted.json'));

    const before = api().runThroughOf(flow);
    await executeCommand('jsonataFlows.restart');
    await eventually(() => {
      assert.notEqual(api().runThroughOf(flow), before);
      assert.equal(stateOf(flow).status.state, 'SUCCESS');
    });
  },
};
