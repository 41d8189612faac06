import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { outcomeOf } from '../../server/src/features/outcome';
import { FlowFile } from '../../server/src/flow/flow';
import { flowOf, run, task } from '../support/flows';

const post = (id, ...lines) => task(id, 'http.Request', 'method: POST', 'uri: https://a.example', 'body: x', ...lines);
const fail = (id, ...lines) => task(id, 'execution.Fail', ...lines);
const broken = (id) => task(id, 'log.Log', 'message: "{{ nothing }}"');

async function outcome(text, fixture = { payload: {} }) {
  const { report } = await run(text, fixture, { isQuick: true });
  const { kind, step, crashes, forwarded, notified } = outcomeOf(new FlowFile(text).flows[0], report);
  const ids = (steps) => steps.map(({ id }) => id);
  return { kind, step: step?.id, crashes: ids(crashes), forwarded: ids(forwarded), notified: ids(notified) };
}

describe('the outcome of a run', () => {
  it.each([
    ['forwarded', undefined, post('send')],
    ['succeeded', undefined, task('ask', 'http.Request', 'uri: https://a.example')],
    ['succeeded', undefined, task('soft', 'flow.AllowFailure', 'tasks:', broken('a'))],
    ['rejected', 'no', task('if', 'flow.If', 'condition: "true"', 'then:', fail('no'))],
    ['rejected', 'no', task('no', 'execution.Assert', 'conditions: ["{{ trigger.body.id }}"]')],
    ['rejected', 'no', task('no', 'execution.Exit', 'state: CANCELLED')],
    ['rejected', 'no', task('soft', 'flow.AllowFailure', 'tasks:', broken('a')) + fail('no')],
    ['failed', 'no', fail('no', 'condition: "{{ nothing }}"')],
    ['failed', 'no', fail('no', 'errorMessage: "{{ nothing }}"')],
    ['failed', 'a', fail('no', 'allowFailure: true') + broken('a')],
    ['incomplete', 'b', task('a', 'io.kestra.plugin.x.Y') + task('b', 'log.Log', 'message: "{{ outputs.a.x }}"')],
  ])('is %s at %s', async (kind, step, tasks) => {
    expect(await outcome(flowOf(tasks))).toMatchObject({ kind, step });
  });

  it('is filtered if the trigger turns the event away', async () => {
    const text = flowOf(post('send')).replace('key: abc', 'key: abc\n    when: "{{ false }}"');
    expect(await outcome(text)).toMatchObject({ kind: 'filtered', forwarded: [] });
  });

  it('tells what is forwarded from notifications, and has the crash of a handler', async () => {
    const chat = task('chat', 'http.Request', 'method: POST', `uri: "{{ secret('SLACK_URL') }}"`);
    expect(await outcome(flowOf(post('send') + chat + fail('no'), `errors:\n${post('alert')}${broken('a')}`))).toEqual({
      kind: 'rejected',
      step: 'no',
      crashes: ['a'],
      forwarded: ['send'],
      notified: ['chat', 'alert'],
    });
  });
});

it('gives the same results in a quick run, with no observations', async () => {
  const text = readFileSync('examples/orders.yaml', 'utf8');
  const payload = readFileSync('examples/orders.fixtures/accepted.json', 'utf8');
  const [full, quick] = [await run(text, { payload }), await run(text, { payload }, { isQuick: true })];
  expect(quick.steps).toEqual(full.steps);
  expect(full.report.steps.flatMap((step) => step.observations)).not.toEqual([]);
  expect(quick.report.steps.flatMap((step) => [...step.observations, ...step.inlineValues])).toEqual([]);
});
