import { expect, test } from 'vitest';
import { logTask, run } from '../support/flows';

const flow = (declaration, message = '"{{ inputs.x }}"') =>
  `id: a\nnamespace: demo\ninputs:\n  - { id: x, ${declaration} }\ntasks:\n${logTask(message)}`;

test.each([
  ['type: INT, min: 1, max: 5', 5, 6, 'less than `5`'],
  ['type: FLOAT, min: 0.5', 0.5, 0.25, 'more than `0.5`'],
  ["type: STRING, validator: '\\p{Lu}+'", 'ÉA', 'ÉA1', 'match the pattern'],
  ['type: SELECT, values: [a, b]', 'b', 'c', 'match the values `[a, b]`'],
  ['type: MULTISELECT, values: [a, b]', ['a'], ['a', 'c'], 'match the values'],
])('an input with %s', async (declaration, good, bad, objection) => {
  expect((await run(flow(declaration), { scenario: { inputs: { x: good } } })).state).toBe('SUCCESS');
  expect((await run(flow(declaration), { scenario: { inputs: { x: bad } } })).error).toContain(objection);
});

test('`kv` reads the namespace that it is given', async () => {
  const text = `id: a\nnamespace: demo\ntasks:\n- { id: set, type: io.kestra.plugin.core.kv.Set, key: k, value: there, namespace: other }\n${logTask(`"{{ kv('k', 'other') }}"`)}`;
  expect((await run(text)).step.report.logs).toEqual(['there']);
});
