import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { check, flowOf, run } from '../support/flows';

const SNIPPETS = Object.values(JSON.parse(readFileSync('client/snippets.json', 'utf8')));

/** As if each placeholder were left as it is. */
function flowFrom({ body, isFileTemplate }) {
  const template = body.join('\n');
  const defaults = Object.fromEntries(
    [...template.matchAll(/\$\{(\d):([^}]*)\}/g)].map(([, stop, text]) => [stop, text]),
  );
  const text = template.replace(/\\\$|\$\{(\d):[^}]*\}|\$(\d)/g, (_, named, bare) =>
    (named ?? bare) ? (defaults[named ?? bare] ?? '') : '$',
  );
  return isFileTemplate ? text : flowOf(`${text}\n`);
}

test.each(SNIPPETS)('$prefix gives a flow with no problem', (snippet) => {
  expect(check(flowFrom(snippet), { payloads: [{ id: 1 }] })).toEqual([]);
});

test('the whole flow forwards a complete payload and rejects another', async () => {
  const flow = flowFrom(SNIPPETS[0]);
  expect((await run(flow, { payload: { id: 1 } })).step.forward.request.body).toBe('{"id":1}');
  expect((await run(flow, { payload: {} })).step.reject_invalid.logs).toEqual(['Rejected. Missing: id']);
});
