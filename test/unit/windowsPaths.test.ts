import { expect, test, vi } from 'vitest';

// What the code sees on Windows: its rules for paths, and URIs that become paths with backslashes.
vi.mock('node:path', async (original) => (await original()).win32);
vi.mock('../../server/src/lsp/convert', async () => {
  const { URI } = await import('vscode-uri');
  return { pathOf: (uri) => URI.parse(uri).fsPath.replaceAll('/', '\\') };
});
const { Folders } = await import('../../server/src/lsp/folders');
const { isUnder } = await import('../../server/src/workspace/files');

test.each([
  ['c:\\work', 'C:\\Work\\flows\\a.yaml', true],
  ['c:\\work', 'c:/work/a.yaml', true],
  ['c:\\work', 'c:\\work\\..data\\a.json', true],
  ['c:\\work', 'c:\\work\\..\\a.yaml', false],
  ['c:\\work', 'c:\\workshop\\a.yaml', false],
  ['c:\\work', 'd:\\work\\a.yaml', false],
  ['c:\\work', '\\\\server\\share\\work\\a.yaml', false],
])('whether %s holds %s is %s', (folder, path, expected) => {
  expect(isUnder(folder, path)).toBe(expected);
});

test('a flow is in its innermost folder, however an editor spells the drive', () => {
  const uris = ['file:///D:/data', 'file:///c%3A/my%20work', 'file:///C:/my%20work/shop'];
  const folders = new Folders({ rootUri: null, workspaceFolders: uris.map((uri) => ({ uri, name: '' })) });
  expect(folders.rootsOf('c:\\my work\\shop\\a.yaml')).toEqual(['c:\\my work\\shop', 'd:\\data', 'c:\\my work']);
  expect(folders.rootsOf('e:\\a\\b.yaml')[0]).toBe('e:\\a');
});
