// Builds, and packs the extension into jsonata-flows.vsix.
import { createVSIX } from '@vscode/vsce';

await import('./build.mjs');
await createVSIX({
  packagePath: 'jsonata-flows.vsix',
  dependencies: false,
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
});
