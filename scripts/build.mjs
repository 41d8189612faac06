// Bundles the extension, the language server, its worker and the command line into dist/.
import { build } from 'esbuild';
import { rmSync } from 'node:fs';
import { writeNotices } from './notices.mjs';

const shared = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  outdir: 'dist',
  // jsonc-parser's `main` is a UMD build that cannot be bundled.
  mainFields: ['module', 'main'],
  // The build of `yaml` for Node reads an environment variable for each token, which is slow.
  alias: { yaml: './node_modules/yaml/browser/index.js' },
  minify: true,
  metafile: true,
  logLevel: 'warning',
};

const ajvAliases = Object.fromEntries(
  ['ajv', 'ajv/dist/2019', 'ajv/dist/2020', 'ajv-formats'].map((name) => [name, './ajv.cjs']),
);

rmSync('dist', { recursive: true, force: true });
const bundles = await Promise.all([
  build({ ...shared, entryPoints: ['client/src/extension.ts'], format: 'cjs', external: ['vscode'] }),
  build({
    ...shared,
    entryPoints: { 'webview/profile': 'client/webview/main.ts' },
    platform: 'browser',
    target: 'chrome120',
  }),
  // These are loaded on first use by code that cannot wait for an `import()`.
  build({
    ...shared,
    entryPoints: { ion: 'ion-js', jsonata: 'jsonata', ajv: 'scripts/ajv.mjs' },
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    // Names stay, because `jsonata` reads the parameter names of its built-ins for partial application.
    minify: false,
    minifyWhitespace: true,
    minifySyntax: true,
  }),
  // Split, so that the three share their code and heavy libraries load on first use.
  build({
    ...shared,
    entryPoints: {
      server: 'server/src/lsp/main.ts',
      worker: 'server/src/workspace/worker/main.ts',
      cli: 'server/src/cli/main.ts',
    },
    format: 'esm',
    splitting: true,
    alias: { ...shared.alias, 'ion-js': './ion.cjs', jsonata: './jsonata.cjs', ...ajvAliases },
    external: ['./ion.cjs', './jsonata.cjs', './ajv.cjs'],
    outExtension: { '.js': '.mjs' },
    banner: {
      js: `import { createRequire as requireFrom } from 'node:module';
const require = requireFrom(import.meta.url), __filename = require('node:url').fileURLToPath(import.meta.url), __dirname = require('node:path').dirname(__filename);`,
    },
  }),
]);
writeNotices(
  bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs)),
  'dist/THIRD-PARTY-NOTICES.txt',
);
