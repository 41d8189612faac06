const assert = require('node:assert/strict');
const { readFileSync, rmSync, writeFileSync } = require('node:fs');
const vscode = require('vscode');
const { uriOf, open, expectDrawn, executeCommand } = require('./helpers.cjs');

module.exports = {
  async 'a capture is imported without its credentials, and runs'() {
    const flow = await open('batch.yaml');
    const capture = uriOf('capture.http');
    const headers = 'X-Event-Type: tick\nAuthorization: Bearer hush';
    writeFileSync(capture.fsPath, `POST /hook\n${headers}\n\n[{"eventId": "imported", "value": 1}]\n`);
    const { written } = await executeCommand('jsonataFlows.importFixtures', { captures: [capture.toString()] });
    assert.doesNotMatch(readFileSync(vscode.Uri.parse(written[0]).fsPath, 'utf8'), /hush/);
    await executeCommand('jsonataFlows.pickFixture', { fixture: written[0].split('batch.fixtures/')[1] });
    await expectDrawn(flow, '"id": ', '= "imported"');
    rmSync(uriOf('batch.fixtures/tick').fsPath, { recursive: true });
  },
};
