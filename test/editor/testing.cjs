const assert = require('node:assert/strict');
const { mkdirSync, readFileSync, writeFileSync } = require('node:fs');
const vscode = require('vscode');
const { uriOf, open, rangeOf, replace, eventually, executeCommand } = require('./helpers.cjs');

const FLOW = `id: doubling
namespace: demo
triggers:
  - id: hook
    type: io.kestra.plugin.core.trigger.Webhook
    key: abc
tasks:
  - id: double
    type: io.kestra.plugin.transform.jsonata.TransformValue
    from: "{{ trigger.body }}"
    expression: 'n > 9 ? 0 : n * 2'
`;

const snapshot = () => JSON.parse(readFileSync(uriOf('doubling.fixtures/_expected/tick/a.snap.json').fsPath, 'utf8'));

module.exports = {
  async 'fixtures run as tests, a change fails at its step, and its snapshot is accepted'() {
    mkdirSync(uriOf('doubling.fixtures/tick').fsPath, { recursive: true });
    writeFileSync(uriOf('doubling.fixtures/tick/a.json').fsPath, '{"n": 2}');
    writeFileSync(uriOf('doubling.yaml').fsPath, FLOW);
    const flow = await open('doubling.yaml');
    const { command } = await eventually(async () => {
      const lenses = await executeCommand('vscode.executeCodeLensProvider', flow.uri);
      return lenses.find((lens) => lens.command.title === '1 of 1 succeeded') ?? assert.fail('no sum');
    });
    const run = (more) => executeCommand(command.command, { ...command.arguments[0], ...more });
    const { coverage } = await run({ update: true, coverage: true });
    assert.deepEqual(
      coverage[0].choices[0].ways.map(({ tests }) => tests),
      [0, 1],
    );
    assert.equal(snapshot().transformed.double, 4);

    await replace(flow, 'n * 2', 'n * 3');
    const [failure] = (await run()).results[0].failures;
    assert.equal(failure.location.range.start.line, rangeOf(flow, 'id: double').start.line);
    await executeCommand('jsonataFlows.acceptSnapshots', command.arguments[0]);
    assert.equal(snapshot().transformed.double, 6);
  },

  async 'a scenario completes from its schema'() {
    writeFileSync(uriOf('new.case.json').fsPath, '{"assertions": [{}]}');
    const { uri } = await open('new.case.json');
    await eventually(async () => {
      const { items } = await executeCommand('vscode.executeCompletionItemProvider', uri, new vscode.Position(0, 17));
      assert.ok(items.some(({ label }) => (label.label ?? label) === 'greaterThanOrEqualTo'));
    });
  },
};
