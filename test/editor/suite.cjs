// What a user does, inside a real extension host.
const assert = require('node:assert/strict');
const { readFileSync, writeFileSync } = require('node:fs');
const { setTimeout } = require('node:timers/promises');
const vscode = require('vscode');
const {
  uriOf,
  open,
  diagnosticsOf,
  rangeOf,
  replace,
  eventually,
  api,
  expectDrawn,
  executeCommand,
} = require('./helpers.cjs');

const TESTS = {
  async 'a typo gets a diagnostic, and its quick fix mends it'() {
    const flow = await open('orders.yaml');
    await replace(flow, '$round($sum', '$rund($sum');
    await eventually(() =>
      assert.deepEqual(
        diagnosticsOf(flow).map(({ range }) => flow.getText(range)),
        ['$rund'],
      ),
    );
    const [action] = await executeCommand(
      'vscode.executeCodeActionProvider',
      flow.uri,
      rangeOf(flow, '$rund'),
      'quickfix',
    );
    await vscode.workspace.applyEdit(action.edit);
    await eventually(() => assert.deepEqual(diagnosticsOf(flow), []));
    assert.equal(flow.getText(), readFileSync(flow.uri.fsPath, 'utf8'));
  },

  async 'the flow runs on the current fixture, and follows edits to both'() {
    const flow = await open('orders.yaml');
    await expectDrawn(flow, 'id: notify_success', 'Slack: "Order A-1001 accepted, 2 item(s), 24.98 USD"');
    await replace(flow, '/orders"', '/v2"');
    await expectDrawn(flow, 'id: forward_to', 'POST <secret:ORDER_SERVICE_URL>/v2 · 200, simulated');
    await replace(await open('orders.fixtures/one-line-item.json'), '"qty": 2', '"qty": 3');
    await expectDrawn(flow, '"total_amount"', '= 29.97');
    const [hover] = await executeCommand(
      'vscode.executeHoverProvider',
      flow.uri,
      rangeOf(flow, '$count($priced),').start,
    );
    assert.match(hover.contents[0].value, /one\\-line\\-item[^]*\n1\n/);
  },

  async 'a lens runs one transform, and its result follows the picked fixture'() {
    const flow = await open('orders.yaml');
    const lenses = await executeCommand('vscode.executeCodeLensProvider', flow.uri);
    const { command } = lenses.find((lens) => lens.command.title === 'Run only this transform');
    await executeCommand(command.command, ...command.arguments);
    const result = await eventually(
      () => vscode.window.visibleTextEditors.find(({ document }) => document.uri.scheme === 'jsonata-flows').document,
    );
    assert.equal(result.languageId, 'json');
    assert.equal(JSON.parse(result.getText()).valid, true);
    await executeCommand('jsonataFlows.pickFixture', { fixture: 'rejected.json' });
    await expectDrawn(flow, 'id: orders', 'FAILED at fail_on_missing_fields');
    await eventually(() => assert.equal(JSON.parse(result.getText()).valid, false));
    await executeCommand('jsonataFlows.clear');
    await eventually(() => assert.deepEqual(api().runThroughOf(flow).annotations, []));
  },

  async 'a fixture can be added, from the editor or on disk'() {
    const flow = await open('batch.yaml');
    await executeCommand('jsonataFlows.newFixture', { payload: '[{"eventId": "new", "value": 1}]' });
    await expectDrawn(flow, '"id": $event', '= "new"');
    assert.match(readFileSync(uriOf('batch.fixtures/payload.json').fsPath, 'utf8'), /"eventId": "new"/);
    await eventually(async () => {
      writeFileSync(uriOf('batch.fixtures/z.json').fsPath, '[]');
      await setTimeout(500);
      const lenses = await executeCommand('vscode.executeCodeLensProvider', flow.uri);
      assert.ok(lenses.some(({ command }) => command.title === 'Pick fixture (3)'));
    });
  },

  async 'types reach completion, definition, rename and the formatter'() {
    const flow = await open('orders.yaml');
    const original = flow.getText();
    const after = (text) => flow.positionAt(flow.getText().indexOf(text) + text.length);
    const { items } = await executeCommand('vscode.executeCompletionItemProvider', flow.uri, after('order.customer.'));
    assert.equal(items.find(({ label }) => label.label === 'email').detail, 'string');
    const [definition] = await executeCommand(
      'vscode.executeDefinitionProvider',
      flow.uri,
      after('"currency": order.curr'),
    );
    assert.match(definition.uri.path, /orders\.fixtures\/.*\.json$/);

    await vscode.workspace.applyEdit(
      await executeCommand('vscode.executeDocumentRenameProvider', flow.uri, after('"total_am'), 'total'),
    );
    assert.equal(flow.getText(), original.replaceAll('total_amount', 'total'));
    await replace(flow, flow.getText(), original.replace('$count($missing) = 0', '$count( $missing )=0'));
    await executeCommand('jsonataFlows.format', { line: after('"valid"').line });
    assert.match(flow.getText(), /"valid": \$count\(\$missing\) = 0,/);
    await replace(flow, flow.getText(), original);
  },

  async 'the projection fix applies, by itself and through fix all, and keeps the result'() {
    const flow = await open('batch.yaml');
    await executeCommand('jsonataFlows.pickFixture', { fixture: 'three-events.json' });
    const summary = '{count: 3, items: […3]}';
    await expectDrawn(flow, 'id: reshape_events', summary);
    const [warning] = diagnosticsOf(flow);
    const actions = await executeCommand('vscode.executeCodeActionProvider', flow.uri, warning.range, 'quickfix');
    const slow = flow.getText();
    await vscode.workspace.applyEdit(actions.find(({ isPreferred }) => isPreferred).edit);
    const fixed = flow.getText();
    assert.match(fixed, /"items": \[\$\.\{\n {10}"id": eventId,\n {10}\/\* The ledger/);
    await eventually(() => assert.deepEqual(diagnosticsOf(flow), []));
    await expectDrawn(flow, '"cents"', '= 1250 · 725 · 4000');
    await expectDrawn(flow, 'id: reshape_events', summary);

    await replace(flow, fixed, slow);
    await eventually(() => assert.equal(diagnosticsOf(flow).length, 1));
    await executeCommand('editor.action.fixAll');
    await eventually(() => assert.equal(flow.getText(), fixed));
    await replace(flow, fixed, slow);
  },

  async 'the cost is measured beside the flow, and a fix applies from there'() {
    const flow = await open('batch.yaml');
    await executeCommand('jsonataFlows.measureCost');
    const report = vscode.workspace.textDocuments.find(({ uri }) => uri.scheme === 'jsonata-flows-cost');
    assert.match(report.getText(), /As written[^]*quadratic[^]*After: Replace[^]*linear/);
    const [{ command }] = await executeCommand('vscode.executeCodeLensProvider', report.uri);
    await executeCommand(command.command, ...command.arguments);
    assert.doesNotMatch(flow.getText(), /\$map\(/);
    await eventually(() => assert.doesNotMatch(report.getText(), /quadratic|After/));
  },
  ...require('./testing.cjs'),
  ...require('./probing.cjs'),
  ...require('./importing.cjs'),
  ...require('./profiling.cjs'),
  ...require('./documents.cjs'),
  ...require('./firstUse.cjs'),
};

exports.run = async () => {
  const say = (line) => console.log(`${process.env.CODE_SERVER ? 'suite|' : ''}${line}`);
  let failed = 0;
  for (const [name, test] of Object.entries(TESTS)) {
    try {
      await test();
      say(`✓ ${name}`);
    } catch (error) {
      failed++;
      say(`✗ ${name}\n${error.stack}`);
    }
  }
  say(`editor: ${Object.keys(TESTS).length - failed} passed, ${failed} failed`);
  if (failed > 0) throw new Error('The editor suite failed.');
  writeFileSync(process.env.SUITE_PASSED, '');
};
