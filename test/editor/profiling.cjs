const assert = require('node:assert/strict');
const { readFileSync, rmSync, writeFileSync } = require('node:fs');
const vscode = require('vscode');
const { open, uriOf, rangeOf, eventually, executeCommand } = require('./helpers.cjs');

const panels = () =>
  vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .filter(({ input }) => input instanceof vscode.TabInputWebview);

// The command gives the view only once the webview's script has drawn it.
module.exports = {
  async 'the profile opens once beside the flow, and is saved among its fixtures'() {
    const flow = await open('orders.yaml');
    const view = await executeCommand('jsonataFlows.profile');
    const { verdict, reads } = view.events[0].fields.find(({ name }) => name === 'order.currency');
    assert.equal(verdict, 'optional');
    assert.equal(view.reads[reads[0]].range.start.line, rangeOf(flow, 'order.currency').start.line);
    await executeCommand('jsonataFlows.profile', { uri: flow.uri.toString(), flow: 0 });
    const shown = () => panels().map(({ label, group }) => [label, group.viewColumn]);
    await eventually(() => assert.deepEqual(shown(), [['Profile: orders', 2]]));
    await vscode.window.tabGroups.close(panels());

    const saved = uriOf('orders.fixtures/_profile.json');
    assert.equal(await executeCommand('jsonataFlows.saveProfile', { uri: flow.uri.toString() }), saved.toString());
    assert.equal(JSON.parse(readFileSync(saved.fsPath, 'utf8')).version, 1);
    assert.equal((await executeCommand('jsonataFlows.profile', saved, [saved])).isStored, true);
    await vscode.window.tabGroups.close(panels());
    rmSync(saved.fsPath);
  },

  async 'a capture is profiled from the explorer'() {
    const capture = uriOf('capture.jsonl');
    writeFileSync(capture.fsPath, '{"type":"a","n":1}\n{"cut\n{"type":"b"}\n');
    const { summary, faults } = await executeCommand('jsonataFlows.profile', capture, [capture]);
    assert.deepEqual([summary, faults[0].examples[0].line], ['2 deliveries of 2 event types', 1]);
    await vscode.window.tabGroups.close(panels());
    rmSync(capture.fsPath);
  },
};
