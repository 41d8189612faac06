import { expect, test } from 'vitest';
import { skeletonOf } from '../../server/src/features/newFixture';
import { FlowFile } from '../../server/src/flow/flow';
import { check, flowOf, run, transformTask } from '../support/flows';

const filledWith = (value, expression = 'total') =>
  flowOf(
    transformTask(expression).replace('trigger.body', 'inputs.order'),
    'inputs: [{ id: order, type: JSON }]',
  ).replace('key: abc', `key: abc\n    inputs: { order: "${value}" }`);

test.each([
  ['{{ trigger.body }}', { total: 3 }],
  ['{{ trigger.body.order | toJson }}', { order: { total: 3 } }],
  ["{{ trigger.headers['x-order'] }}", { total: 3 }],
])('a payload reaches an input that the webhook fills with %s', async (value, payload) => {
  expect((await run(filledWith(value), { payload })).step.reshape.outputs).toEqual({ value: 3 });
  expect(check(filledWith(value, 'totl'), { payloads: [payload] })).toMatchObject([
    { rule: 'unknown-field', marked: 'totl' },
  ]);
  expect(JSON.stringify(JSON.parse(skeletonOf(new FlowFile(filledWith(value)).flows[0])))).toBe(
    JSON.stringify(payload).replace('3', '"total"'),
  );
});

test("a payload that goes through the webhook meets the webhook's filter", async () => {
  const flow = filledWith('{{ trigger.body }}').replace(
    'key: abc',
    'key: abc\n    when: "{{ trigger.body.total > 5 }}"',
  );
  expect((await run(flow, { payload: { total: 3 } })).state).toBe('FILTERED');
});
