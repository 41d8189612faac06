import { expect, test } from 'vitest';
import { requestsOf } from '../../server/src/payloads/capturedFixtures';
import { runJob } from '../../server/src/workspace/running/runJob';
import { flowOf, logTask } from '../support/flows';

test('a run follows a change to a variable that the body of an .http request uses', async () => {
  const summaryFor = async (name) => {
    const text = `@name = ${name}\n\nPOST https://example.com/\n\n{"name": "{{name}}"}\n`;
    const [{ fixture: own }] = requestsOf({ path: 'a.http', text, line: 0 });
    const request = {
      text: flowOf(logTask('"{{ trigger.body.name }}"')),
      version: 'auto',
      flowIndex: 0,
      fixture: { own },
      surroundings: { roots: [], edited: new Map() },
    };
    const steps = [];
    await runJob(request, { progress: ({ step }) => steps.push(step), renew() {}, isAborted: () => false });
    return steps.at(-1).summary;
  };
  expect(await summaryFor('first')).toContain('first');
  expect(await summaryFor('second')).toContain('second');
});
