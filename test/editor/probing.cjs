const assert = require('node:assert/strict');
const { mkdirSync, readFileSync, writeFileSync } = require('node:fs');
const vscode = require('vscode');
const { uriOf, open, diagnosticsOf, replace, eventually, executeCommand } = require('./helpers.cjs');

const FLOW = `id: probed
namespace: demo
tasks:
  - id: reshape
    type: io.kestra.plugin.transform.jsonata.TransformValue
    from: "{{ trigger.body }}"
    expression: '[$.{"cents": value * 100}]'
`;
const findingsOf = (flow) => diagnosticsOf(flow).filter(({ code }) => code.value.startsWith('probe-'));

module.exports = {
  async 'a probe marks its findings, saves one as a fixture, and follows an edit'() {
    mkdirSync(uriOf('probed.fixtures').fsPath);
    writeFileSync(uriOf('probed.fixtures/a.json').fsPath, '[{"value": 12.5}]');
    writeFileSync(uriOf('probed.yaml').fsPath, FLOW);
    const flow = await open('probed.yaml');
    await executeCommand('jsonataFlows.probe', { uri: flow.uri.toString() });
    await eventually(() => assert.equal(findingsOf(flow).length, 2));
    const report = vscode.workspace.textDocuments.find(({ uri }) => uri.scheme === 'jsonata-flows-probe');
    assert.match(report.getText(), /^\[\]\.value +SILENT +SILENT +CRASH/m);

    const lenses = await executeCommand('vscode.executeCodeLensProvider', report.uri);
    const { command } = lenses.find((lens) => lens.command.title === 'Save as fixture');
    const saved = vscode.Uri.parse((await executeCommand(command.command, ...command.arguments)).uri).fsPath;
    assert.deepEqual(JSON.parse(readFileSync(saved, 'utf8')), [{}, { value: 12.5 }]);

    const [written, mended] = ['value * 100', '$number(value ?? 0) * 100'];
    await replace(flow, written, mended);
    await eventually(() => assert.match(report.getText(), /^\[\]\.value +tolerated +tolerated +tolerated/m));
    assert.deepEqual(findingsOf(flow), []);
    await replace(flow, mended, written);
    await eventually(() => assert.equal(findingsOf(flow).length, 2));
    await executeCommand('jsonataFlows.clearFindings', { uri: flow.uri.toString() });
    await eventually(() => assert.deepEqual(findingsOf(flow), []));
  },
};
