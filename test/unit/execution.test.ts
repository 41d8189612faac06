import { describe, expect, test } from 'vitest';
import { FlowFile } from '../../server/src/flow/flow';
import { runFlow } from '../../server/src/flow/run/execution';
import { textOf } from '../../server/src/text/span';
import { CORE, fixtureOf, flowOf, run, task, transformTask } from '../support/flows';

const say = (message, id = 's') => task(id, 'log.Log', `message: ${JSON.stringify(message)}`);
const said = async (tasks, message, scenario, rest, options) => {
  const { step, error } = await run(flowOf(tasks + say(message), rest), { scenario }, options);
  return step.s?.logs[0] ?? error ?? Object.values(step).find((one) => one.error).error;
};
const hooked = (line, tasks = say('m'), rest) => flowOf(tasks, rest).replace('key: abc', `key: abc\n    ${line}`);
const expression = (text) => `{ type: ${CORE}condition.Expression, expression: "${text}" }`;

describe('a trigger', () => {
  test.each([
    ['when: "{{ trigger.body.n > 1 }}"', { n: 2 }, undefined],
    ['when: "{{ trigger.body.n }}"', { n: 0 }, '`when` of `hook` is false'],
    ['when: "{{ trigger.body.n }}"', {}, '`when` of `hook` cannot be rendered: Unable to find `n`.'],
    [`conditions: [${expression('{{ trigger.body.n }}')}]`, { n: 0 }, undefined],
    [
      `conditions: [${expression('{{ trigger.body.n }}')}]`,
      { n: false },
      'the condition `{{ trigger.body.n }}` of `hook` is false',
    ],
    [
      `conditions: [{ type: ${CORE}condition.Not, conditions: [${expression('1')}] }]`,
      {},
      'the condition `Not` of `hook` is false',
    ],
    [`conditions: [{ type: ${CORE}condition.Or, conditions: [${expression('')}, ${expression('1')}] }]`, {}, undefined],
  ])('with %s, on %j', async (line, payload, expected) => {
    const { state, reason, steps } = await run(hooked(line), { payload });
    expect([state, reason, steps.length]).toEqual(expected ? ['FILTERED', expected, 0] : ['SUCCESS', undefined, 1]);
  });

  test.each([
    ['Weekend', '', '2026-03-01T09:00:00Z', '2026-03-02T09:00:00Z'],
    ['DayWeek', 'dayOfWeek: MONDAY', '2026-03-02T00:30:00+02:00', '2026-03-01T23:00:00Z'],
    ['DayWeekInMonth', 'dayOfWeek: MONDAY, dayInMonth: LAST', '2026-03-30T09:00:00Z', '2026-03-23T09:00:00Z'],
    ['DateTimeBetween', 'after: "2026-03-01T09:00:00Z"', '2026-03-01T09:00:01Z', '2026-03-01T10:00:00+01:00'],
    ['TimeBetween', 'after: "22:00:00Z", before: "06:00:00Z"', '2026-03-01T23:00:00Z', '2026-03-01T12:00:00Z'],
  ])('on a schedule follows %s', async (type, properties, passes, fails) => {
    const text = hooked(`conditions: [{ type: ${CORE}condition.${type}, ${properties} }]`).replace(
      'Webhook',
      'Schedule',
    );
    const on = async (date) => (await run(text, { scenario: { trigger: { variables: { date } } } })).state;
    expect([await on(passes), await on(fails)]).toEqual(['SUCCESS', 'FILTERED']);
  });

  test('says so if a condition is not simulated, and does not filter a run by hand', async () => {
    const text = hooked(`conditions: [{ type: ${CORE}condition.PublicHoliday }]`);
    expect((await run(text, { payload: {} })).caveats).toEqual([
      expect.stringContaining('`PublicHoliday` is not simulated'),
    ]);
    expect((await run(hooked('when: "false"'))).state).toBe('SUCCESS');
  });

  test('leaves an input to the scenario, and says so if a payload goes past it', async () => {
    const rest = 'inputs: [{ id: n, type: JSON }]';
    const scenario = { trigger: { variables: { body: {} } }, inputs: { n: 1 } };
    const text = hooked('inputs: { n: "{{ trigger.body.n }}" }', say('{{ inputs.n }}'), rest);
    expect((await run(text, { scenario })).step.s.logs).toEqual(['1']);
    const direct = hooked('when: "false"', transformTask('a').replace('trigger.body', 'inputs.n'), rest);
    expect((await run(direct, { payload: {} })).caveats).toEqual([expect.stringContaining('`when` is not followed')]);
  });

  test('fills inputs, and must fill all that are required', async () => {
    const text = (inputs) =>
      hooked('inputs: { n: "{{ trigger.body.n }}" }', say('{{ inputs.n + 1 }}'), `inputs: [${inputs}]`);
    expect((await run(text('{ id: n, type: INT }'), { payload: { n: 1 } })).step.s.logs).toEqual(['2']);
    expect((await run(text('{ id: m, type: INT }'), { payload: { n: 1 } })).error).toBe(
      'The execution cannot start: Missing required input:m',
    );
  });
});

describe('checks', () => {
  const flow = (condition, behavior = 'BLOCK_EXECUTION') =>
    flowOf(
      say('m'),
      `inputs: [{ id: n, type: INT, defaults: 1 }]\nchecks: [{ when: "${condition}", message: Too few, behavior: ${behavior} }]`,
    );

  test.each([
    ['{{ inputs.n > 0 }}', 'SUCCESS'],
    ['{{ inputs.n > 1 }}', 'FAILED'],
    ["{{ 'true' }}", 'FAILED'],
    ['{{ inputs.nope }}', 'FAILED'],
  ])('pass only for the boolean true: %s', async (condition, state) => {
    expect((await run(flow(condition))).state).toBe(state);
  });

  test('can only warn, and do not stop a webhook', async () => {
    expect(await run(flow('{{ false }}', 'CREATE_EXECUTION'))).toMatchObject({
      state: 'SUCCESS',
      caveats: ['A check does not hold: Too few'],
    });
    expect(await run(flow('{{ false }}'), { payload: {} })).toMatchObject({
      state: 'SUCCESS',
      caveats: [expect.stringContaining('Too few')],
    });
  });
});

describe("a flow's outputs", () => {
  const flow = (...outputs) =>
    flowOf(
      say('m'),
      `outputs: [${outputs}]\nafterExecution:\n${say('{{ execution.state }} {{ execution.outputs ?? 0 }}', 'after')}`,
    );

  test.each([
    ['INT', '{{ 2 }}', '2'],
    ['FLOAT', '16777217.5', '1.6777218E7'],
    ['FLOAT', '0.1', '0.1'],
    ['STRING', '{{ [1] }}', '"[1]"'],
    ['BOOL', 'TRUE', 'true'],
    ['JSON', "{{ {'a': 1} }}", '{"a":1}'],
    ['ARRAY', '{{ [1, 2] }}', '[1,2]'],
    ['DATETIME', '2026-03-01T10:00:00.5+01:00', '"2026-03-01T09:00:00.500Z"'],
  ])('are of their type: %s %s', async (type, value, printed) => {
    const { report, step } = await run(flow(`{ id: o, type: ${type}, value: "${value}" }`));
    expect([report.outputs, step.after.logs]).toEqual([`{"o":${printed}}`, [`SUCCESS {"o":${printed}}`]]);
  });

  test('fail the run if they cannot be rendered, unless they are optional', async () => {
    const text = flow('{ id: o, type: STRING, value: "{{ outputs.nope }}" }');
    const { state, error, report, step } = await run(text);
    expect([state, error, step.after.logs]).toEqual([
      'FAILED',
      'Failed to render output values: Unable to find `nope`.',
      ['FAILED 0'],
    ]);
    expect(textOf(text, report.mark.span)).toBe('nope');
    expect(await run(text.replace('id: o,', 'id: o, required: false,'))).toMatchObject({
      state: 'SUCCESS',
      outputs: {},
    });
    expect((await run(flow('{ id: o, type: ARRAY, value: "{{ 1 }}" }'))).error).toContain(
      '"1" is not of the type ARRAY',
    );
  });
});

describe('the key-value store', () => {
  const set = (value, ...lines) => task('set', 'kv.Set', 'key: k', `value: ${JSON.stringify(value)}`, ...lines);
  const get = (...lines) => task('get', 'kv.Get', 'key: k', ...lines);

  test.each([
    [set('{{ 1 + 1 }}'), '[2]'],
    [set("{{ '2' }}"), '["2"]'],
    [set('2'), '["2"]'],
    [set('2', 'kvType: NUMBER'), '[2]'],
    [set('{{ 2 }}', 'kvType: STRING'), '["2"]'],
    [set("{{ {'a': 1} }}\n"), '[{"a":1}]'],
    [set("{{ {'a': 1} | toJson }}"), '["{\\"a\\":1}"]'],
    [set('{"a": {{ 1 }} }', 'kvType: JSON'), '[{"a":1}]'],
    [set('x', 'kvType: NUMBER'), '"x" is not of the type NUMBER.'],
  ])('keeps the type of a value: %#', async (tasks, expected) => {
    expect(await said(tasks, "{{ [kv('k')] }}")).toBe(expected);
  });

  test('knows what the fixture gives, and asks for the rest only if it is needed', async () => {
    expect(await said(get(), '{{ outputs.get.value }}', { kv: { k: 1 } })).toBe('1');
    expect(await said(get(), "{{ outputs.get.value ?? 'none' }}", { kv: { k: null } })).toBe('none');
    expect(await said(get('errorOnMissing: true'), 'm', { kv: { k: null } })).toContain("No value found for key 'k'");
    expect(await said(get(), 'm')).toBe('m');
    expect((await run(flowOf(get() + say('{{ outputs.get.value }}')))).report.need).toEqual({ kind: 'kv', id: 'k' });
    expect(await said(set('2', 'overwrite: false'), 'm', { kv: { k: 1 } })).toContain('Key already exists');
  });

  test('deletes and lists, by namespace', async () => {
    const tasks = set('1', 'namespace: other') + task('del', 'kv.Delete', 'key: a1') + task('all', 'kv.GetKeys');
    expect(
      await said(tasks, '{{ outputs.del.deleted }} {{ outputs.all.keys }}', { kv: { a1: 1, a2: 2, b: null } }),
    ).toBe('true ["a2"]');
  });

  test('starts afresh in each run', async () => {
    const fixture = fixtureOf({ scenario: { kv: { k: 1 } } });
    const [flow] = new FlowFile(flowOf(set("{{ kv('k') + 1 }}"))).flows;
    await runFlow(flow, fixture);
    expect((await runFlow(flow, fixture)).steps[0].summary).toBe('k = 2');
  });
});

test('labels and variables can be set', async () => {
  const tasks =
    task('l', 'execution.Labels', 'labels: [{ key: a.b, value: "{{ 1 }}" }]') +
    task('v', 'execution.SetVariables', 'variables: { m: { y: "{{ 2 }}" } }') +
    task('u', 'execution.UnsetVariables', 'variables: [gone]');
  const rest = 'labels: { team: x }\nvariables: { m: { x: 1 }, gone: 1 }';
  expect(await said(tasks, '{{ labels.team }} {{ labels.a.b }} {{ vars }}', {}, rest)).toBe(
    'x 1 {"m":{"x":1,"y":"2"}}',
  );
  expect(await said(task('l', 'execution.Labels', 'labels: { a: "" }'), 'm')).toContain('cannot be empty');
});

test.each([
  ['{ type: io.kestra.plugin.core.d, values: { format: a } }', '', 'a'],
  ['{ type: $, values: { format: a } }', 'format: own', 'own'],
  ['{ type: $, values: { format: a } }, { type: $, values: { format: b } }', '', 'a'],
  [
    '{ type: $, forced: true, values: { format: a } }, { type: $, forced: true, values: { format: b } }',
    'format: own',
    'b',
  ],
  ['{ type: $, ref: r, values: { format: a } }, { type: $, values: { format: b } }', '', 'b'],
  ['{ type: $, values: { format: a } }, { type: $, ref: r, values: { format: b } }', 'pluginDefaultsRef: r', 'b'],
])('pluginDefaults %s with "%s" give %s', async (defaults, own, expected) => {
  const rest = `pluginDefaults: [${defaults.replaceAll('$', `${CORE}debug.Return`)}]`;
  expect(await said(task('t', 'debug.Return', own), '{{ outputs.t.value }}', {}, rest)).toBe(expected);
});

describe('a scenario', () => {
  test('gives files to templates, inputs and mocks, and a FILE input as its content', async () => {
    const scenario = {
      files: { 'a.json': { n: 1 } },
      inputs: { one: "{{ files['a.json'] }}", two: 'x,y' },
      tasks: [{ id: 'py', outputs: { uri: "{{ files['a.json'] }}" } }],
    };
    const template =
      "{{ read(files['a.json']) }} {{ read(inputs.one) }} {{ read(outputs.py.uri) }} {{ read(inputs.two) }}";
    const rest = 'inputs: [{ id: one, type: FILE }, { id: two, type: FILE }]';
    const script = task('py', 'io.kestra.plugin.scripts.python.Script');
    expect(await said(script, template, scenario, rest)).toBe('{"n":1} {"n":1} {"n":1} x,y');
    expect(await said('', 'm', { ...scenario, files: { 'b.json': '' } }, rest)).toContain(
      'have no `a.json`. Did you mean `b.json`?',
    );
  });

  test("pins the clock, over the run's default", async () => {
    const [template, pins] = ["{{ now(format='yyyy-MM-dd HH') }} {{ execution.startDate }}", { now: new Date(0) }];
    expect(await said('', template, { now: '2026-03-01T10:00:00+01:00' }, '', { pins })).toBe(
      '2026-03-01 09 2026-03-01T09:00:00Z',
    );
    expect(await said('', template, {}, '', { pins })).toBe('1970-01-01 00 1970-01-01T00:00:00Z');
  });

  test('pins random values', async () => {
    const drawn = (scenario, options) =>
      said('', '{{ uuid() }} {{ randomInt(0, 1000000) }}', { now: '2026-03-01T09:00:00Z', ...scenario }, '', options);
    expect(await drawn({ seed: 1 }, { pins: { seed: 2 } })).toBe(await drawn({}, { pins: { seed: 1 } }));
    expect(await drawn({ seed: 1 })).not.toBe(await drawn({ seed: 2 }));
    expect(await drawn({})).not.toBe(await drawn({}));
  });

  test.each([
    [{ now: '2026-02-30T00:00:00Z' }, '`now` must be a date and time'],
    [{ now: '2026-03-01T09:00:00' }, 'with its zone'],
    [{ seed: 'a' }, '`seed` must be a whole number'],
    [{ files: [] }, '`files` must be an object'],
  ])('%j is refused', (scenario, cause) => {
    expect(() => fixtureOf({ scenario })).toThrow(cause);
  });
});
