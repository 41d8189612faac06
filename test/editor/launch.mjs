// Runs suite.cjs in a real extension host: code-server's if CODE_SERVER is set, else that of a downloaded VS Code.
import { runTests } from '@vscode/test-electron';
import { cpSync, existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { startCodeServer } from './codeServer.mjs';
import { testProfilePage } from './profilePage.mjs';

const extensionTestsPath = resolve('test/editor/suite.cjs');
const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'jsonata-flows-suite-')));
const folder = join(scratch, 'examples');
cpSync('examples', folder, { recursive: true });
// An extension host that dies can still report success, so the suite also leaves this file when it has passed.
process.env.SUITE_PASSED = join(scratch, 'passed');

async function inCodeServer() {
  const editor = await startCodeServer({ vsix: 'jsonata-flows.vsix' });
  try {
    let finish;
    const finished = new Promise((done) => (finish = done));
    // The workbench calls these two when it runs extension tests.
    await editor.page.exposeFunction('codeAutomationLog', (_level, [line]) => {
      if (String(line).startsWith('suite|')) console.log(line.slice(6));
    });
    await editor.page.exposeFunction('codeAutomationExit', finish);
    await editor.open(folder, { extensionDevelopmentPath: editor.installed, extensionTestsPath });
    await Promise.race([finished, setTimeout(600_000, undefined, { ref: false })]);
  } finally {
    await editor.close();
  }
}

try {
  if (process.env.CODE_SERVER) await inCodeServer();
  else
    await runTests({
      extensionDevelopmentPath: resolve('.'),
      extensionTestsPath,
      launchArgs: [folder, '--disable-extensions'],
    });
  if (!existsSync(process.env.SUITE_PASSED)) throw new Error('The editor suite failed, or did not run to its end.');
  // An extension cannot see into a webview, but the browser can.
  if (process.env.CODE_SERVER) await testProfilePage();
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
