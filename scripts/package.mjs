// Builds, and packs the extension into jsonata-flows.vsix.
import { createVSIX } from '@vscode/vsce';

await import('./build.mjs');
await createVSIX({
  packagePath: 'jsonata-flows.vsix',
  dependencies: false,
  allowMissingRepository: true,
  // The editor's page about an extension shows no picture and follows no link that is in the package.
  readmePath: 'client/details.md',
});
