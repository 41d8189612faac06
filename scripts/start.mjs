// Builds and packs everything, runs the example, and opens it in VS Code if `code` is on the PATH.
import { spawnSync } from 'node:child_process';

await import('./package.mjs');

for (const args of [
  ['run', 'examples/orders.yaml'],
  ['check', 'examples/batch.yaml'],
]) {
  console.log(`\n$ jsonata-flows ${args.join(' ')}\n`);
  // `check` exits with 1 here: the batch flow is there to show a warning.
  const { status } = spawnSync(process.execPath, ['dist/cli.mjs', ...args], { stdio: 'inherit' });
  if (status !== Number(args[0] === 'check')) process.exit(1);
}

// On Windows `code` is a batch file, which needs a shell.
const code = (args, stdio) => spawnSync('code', args, { stdio, shell: process.platform === 'win32' }).status === 0;
if (!code(['--version'], 'ignore')) {
  console.log('\n`code` is not on the PATH. Install jsonata-flows.vsix in VS Code, and open examples/orders.yaml.');
} else if (
  !code(['--install-extension', 'jsonata-flows.vsix', '--force'], 'inherit') ||
  !code(['examples', 'examples/orders.yaml'], 'inherit')
) {
  process.exitCode = 1;
}
