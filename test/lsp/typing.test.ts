import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { editing } from '../support/lsp';

const REQUESTS = ['completion', 'hover', 'signatureHelp', 'definition'];

/** Every `{ line, character }` in an answer, apart from those of other files. */
function positionsIn(value, uri) {
  if (typeof value !== 'object' || value === null || (value.uri ?? value.targetUri ?? uri) !== uri) return [];
  return 'character' in value ? [value] : Object.values(value).flatMap((part) => positionsIn(part, uri));
}

test.each(readdirSync('examples').filter((name) => name.endsWith('.yaml')))(
  '%s can be typed one character at a time',
  async (name) => {
    const editor = await editing(name);
    const { client, uri, text } = editor;
    client.connection.sendNotification('workspace/didChangeConfiguration', {
      settings: { jsonataFlows: { autoRun: false } },
    });
    await editor.diagnostics();
    let checked = 0;
    for (let length = 1; length <= text.length; length++) {
      const lines = text.slice(0, length).split('\n');
      const position = { line: lines.length - 1, character: lines.at(-1).length };
      const version = client.setText(uri, text.slice(0, length));
      const answer = await editor.request(`textDocument/${REQUESTS[length % REQUESTS.length]}`, { position });
      const published = client.received.splice(0);
      expect(published.filter(({ method }) => method === 'window/logMessage')).toEqual([]);
      const current = published.map(({ params }) => params).filter((params) => params.version === version);
      for (const { line, character } of positionsIn([answer, current], uri)) {
        expect(character, `line ${line} after ${length} characters`).toBeLessThanOrEqual(lines[line]?.length ?? -1);
        checked++;
      }
    }
    expect(checked).toBeGreaterThan(text.length / 2);
  },
  180_000,
);
