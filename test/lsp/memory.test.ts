import { expect, onTestFinished, test } from 'vitest';
import { URI } from 'vscode-uri';
import { startLanguageServer } from '../support/languageClient.mjs';
import { CLI, project } from '../support/project';

/** On a signal, the server writes the size of its heap after a collection. */
const GAUGE = `process.on('SIGUSR2', () => {
  gc();
  require('node:fs').writeFileSync(__dirname + '/heap', String(process.memoryUsage().heapUsed));
});`;

test.skipIf(process.platform === 'win32')(
  'edits leave the memory flat',
  async () => {
    const { folder, path, read, write } = project({ 'gauge.cjs': GAUGE });
    const args = ['--expose-gc', '--require', path('gauge.cjs'), CLI, 'lsp', '--stdio'];
    const client = await startLanguageServer(args, folder, { initializationOptions: { drawsRunThrough: true } });
    onTestFinished(() => client.stop());
    const [uri, text] = [URI.file(path('orders.yaml')).toString(), read('orders.yaml')];
    let edits = 0;
    const heapAfter = async (amount) => {
      for (const end = edits + amount; edits < end; edits++) {
        const changed = text.replace('"valid"', `"key${edits}": order.id, "valid"`);
        const version = client.setText(uri, `# fixtures: orders.fixtures/{*,${edits}}.json\n${changed}`);
        await client.next('jsonataFlows/runThrough', (params) => params.version === version && !params.isRunning);
      }
      write('heap', '');
      client.child.kill('SIGUSR2');
      await expect.poll(() => read('heap'), { timeout: 20_000 }).not.toBe('');
      return Number(read('heap')) / 2 ** 20;
    };
    // One version of the expression takes 0.15 MB.
    const warm = await heapAfter(64);
    expect((await heapAfter(256)) - warm).toBeLessThan(5);
  },
  180_000,
);
