// Starts code-server, which is VS Code with a real extension host, and opens it in headless Chromium.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

/** A quiet editor that asks nothing of the network. */
const SETTINGS = {
  'chat.disableAIFeatures': true,
  'editor.minimap.enabled': false,
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'files.autoSave': 'off',
  'git.enabled': false,
  'json.schemaDownload.enable': false,
  'remote.autoForwardPorts': false,
  'security.workspace.trust.enabled': false,
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'workbench.enableExperiments': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
};

/** `CODE_SERVER` is the prefix that code-server is installed in. The caller must call `close`. */
export async function startCodeServer({ vsix, settings = {}, viewport = { width: 1400, height: 900 } }) {
  const prefix = process.env.CODE_SERVER;
  if (!prefix) throw new Error('Set CODE_SERVER to the folder that code-server is installed in.');
  const profile = mkdtempSync(join(tmpdir(), 'jsonata-flows-editor-'));
  const extensions = join(profile, 'extensions');
  mkdirSync(join(profile, 'data/User'), { recursive: true });
  writeFileSync(join(profile, 'data/User/settings.json'), JSON.stringify({ ...SETTINGS, ...settings }));
  writeFileSync(join(profile, 'config.yaml'), 'auth: none\n');

  // Its own wrapper script splits arguments at spaces, and takes whichever Node is on the PATH.
  const node = join(prefix, 'bin/node');
  const args = [
    join(prefix, 'share/code-server/out/node/entry.js'),
    `--config=${profile}/config.yaml`,
    `--user-data-dir=${profile}/data`,
    `--extensions-dir=${extensions}`,
  ];
  const env = {
    ...process.env,
    EXTENSIONS_GALLERY: '{}',
    XDG_CONFIG_HOME: profile,
    XDG_DATA_HOME: profile,
    PORT: undefined,
    VSCODE_IPC_HOOK_CLI: undefined,
  };
  for (const file of [vsix].flat()) execFileSync(node, [...args, '--install-extension', resolve(file)], { env });

  const flags = [
    '--bind-addr=127.0.0.1:0',
    '--disable-telemetry',
    '--disable-update-check',
    '--disable-workspace-trust',
    '--disable-proxy',
    '--ignore-last-opened',
  ];
  const server = spawn(node, [...args, ...flags], { env, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
  // The whole group, so that its extension hosts end too.
  const endServer = () => process.kill(-server.pid, 'SIGKILL');
  process.once('exit', endServer);
  let host;
  for (let log = ''; !host; host = /listening on http:\/\/([\d.:]+)\//.exec(log)?.[1]) {
    log += await once(server.stdout, 'data', { signal: AbortSignal.timeout(60_000) });
  }
  server.stdout.resume();

  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim(),
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--no-proxy-server',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
  const page = await browser.newPage({ viewport, permissions: ['clipboard-read', 'clipboard-write'] });
  return {
    page,
    profile,
    installed: join(
      extensions,
      readdirSync(extensions).find((name) => name.startsWith('jsonata-flows.')),
    ),
    /** `paths` are the workbench's start options that name a file, such as `openFile`. */
    open(folder, paths) {
      const payload = Object.entries(paths).map(([key, path]) => [
        key,
        `vscode-remote://${host}${pathToFileURL(path).pathname}`,
      ]);
      return page.goto(`http://${host}/?${new URLSearchParams({ folder, payload: JSON.stringify(payload) })}`);
    },
    async close() {
      await browser.close();
      process.off('exit', endServer);
      endServer();
      rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
