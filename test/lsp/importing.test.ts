import { expect, test } from 'vitest';
import { captureOf } from '../support/captures';
import { flowOf, logTask } from '../support/flows';
import { editing } from '../support/lsp';

const FLOW = flowOf(logTask(`"{{ trigger.headers['X-GitHub-Event'][0] }}"`));
const REQUESTS = ['push', 'ping'].map((event) => ({ body: '{}', headers: { 'X-GitHub-Event': event, Cookie: 'a=b' } }));

test('imported fixtures are there at once', async () => {
  const editor = await editing('f.yaml', { files: { 'f.yaml': FLOW, 'c.har': captureOf('HAR', REQUESTS) } });
  const report = await editor.client.connection.sendRequest('jsonataFlows/importFixtures', {
    uri: editor.uri,
    captures: [editor.uriOf('c.har'), editor.uriOf('none.har')],
  });
  expect(report.summary).toMatch(/^Imported 2 fixtures, read as a capture \(HAR\)\. Left out: the URL.*`cookie`\.$/);
  expect(report.problems).toEqual(['none.har, line 1: there is no such file']);
  expect((await editor.command('pickFixture')).fixtures).toEqual([
    expect.stringMatching(/^ping\//),
    expect.stringMatching(/^push\//),
  ]);
});
