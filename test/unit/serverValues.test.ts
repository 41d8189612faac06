import { describe, expect, test } from 'vitest';
import { FlowFile } from '../../server/src/flow/flow';
import { CORE, flowOf, run, task, TRANSFORM } from '../support/flows';
import { say } from '../support/ion';

const said = async (template, scenario) => (await run(flowOf(say('s', template)), { scenario })).step.s;
const transform = (from, expression) =>
  task('t', TRANSFORM, `from: ${JSON.stringify(from)}`, `expression: ${JSON.stringify(expression)}`);

describe('a value that only the server knows', () => {
  test.each([
    ['labels.system.username', '<label:system.username>'],
    ['labels.system.correlationId', 'local-execution'],
    ["globals.a.b['c-d'][0]", '<global:a.b.c-d.0>'],
    ["'Bearer ' + secret('T') | trim", 'Bearer <secret:T>'],
    ["(envs.host ?? 'x') ~ 1", '<env:host>1'],
    ["{'a': envs.a} | toJson", '{"a":"<env:a>"}'],
    ["'<env:Body>a</env:Body>' contains '<env:Fault>'", 'false'],
  ])('%s prints plainly', async (expression, text) => {
    expect(await said(`{{ ${expression} }}`)).toMatchObject({ state: 'SUCCESS', logs: [text], caveats: [] });
  });

  test.each(["secret('T') | base64encode", "secret('T') == 'a'", 'envs.a | upper', 'globals.n + 1', 'envs', 'labels'])(
    '%s gets a caveat',
    async (expression) => {
      expect(await said(`{{ ${expression} }}`)).toMatchObject({ state: 'SUCCESS', caveats: [expect.any(String)] });
    },
  );

  test.each([
    say('s', "{{ kestra.environment == 'prod' }}"),
    say('s', '{{ labels.system.restarted is defined }}'),
    say('s', '{{ globals.a.b > 1 }}'),
    say('s', "{{ secret('N') | number }}"),
    say('s', '{{ envs.a.length }}'),
    say('s', '{{ flow[envs.stage] }}'),
    say('s', '{% if globals.on %}a{% endif %}'),
    say('s', '{% for a in globals.all %}a{% endfor %}'),
    task('i', 'flow.If', 'condition: "{{ globals.on }}"', 'then:', say('s', 'a')),
    task('i', 'flow.Switch', 'value: "{{ envs.stage }}"', 'defaults:', say('s', 'a')),
    task('i', 'flow.Loop', 'values: "{{ globals.all }}"', 'tasks:', say('s', 'a')),
    task('a', 'execution.Assert', 'conditions: ["{{ globals.on }}"]'),
    task('z', 'flow.Sleep', 'duration: "{{ globals.pause }}"'),
    task('o', 'output.OutputValues', 'values: "{{ globals.values }}"'),
    transform('{"a": {{ globals.n }} }', 'a'),
    transform('{}', 'a > {{ globals.n }}'),
    transform('{}', '$number("{{ envs.n }}")'),
  ])('ends the run where it matters: %s', async (tasks) => {
    const { state, steps } = await run(flowOf(tasks));
    expect([state, steps[0].error]).toEqual(['INCOMPLETE', expect.stringContaining('only the server knows')]);
  });

  test.each([
    say('s', '{{ labels.system.usrname }}'),
    say('s', '{{ envs.a.b }}'),
    say('s', "{{ secret('T') | trim }} {{ nope }}"),
    transform('{"a": "{{ envs.a }}", }', 'a'),
    transform('{}', '"{{ envs.a }}" +'),
  ])('hides no failure: %s', async (tasks) => {
    expect((await run(flowOf(tasks))).state).toBe('FAILED');
  });

  test('is taken to let a trigger fire, and the run says so', async () => {
    const flow = flowOf(say('s', 'a')).replace('key: abc', 'key: abc\n    when: "{{ envs.stage == \'prod\' }}"');
    expect(await run(flow, { payload: {} })).toMatchObject({
      state: 'SUCCESS',
      caveats: [expect.stringContaining('<env:stage>')],
    });
  });

  test('can be given by a scenario', async () => {
    const server = {
      envs: { stage: 'prod', gone: null },
      globals: { a: { b: 2 } },
      kestra: { environment: 'test' },
      labels: { 'system.username': 'ada', 'system.app': null },
    };
    const template =
      "{{ envs.stage == 'prod' }} {{ env('gone', 'd') }} {{ globals.a.b * 2 }} {{ kestra.environment }} {{ labels.system.username }} {{ labels.system.app ?? 'none' }}";
    expect(await said(template, { server })).toMatchObject({ logs: ['true d 4 test ada none'], caveats: [] });
  });
});

test('a failure that comes from the made-up answer 200 says so', async () => {
  const call = task('c', 'http.Request', 'uri: https://example.com', 'options: { allowedResponseCodes: [201] }');
  expect((await run(flowOf(call))).step.c.caveats).toEqual([expect.stringContaining('made up')]);
});

test('a flow with no inputs has no `inputs`', async () => {
  expect((await said('{{ inputs is defined }}')).logs).toEqual(['false']);
});

describe('a purge', () => {
  const write = (id) => task(id, 'storage.Write', 'content: "1"');
  const purge = task('p', 'storage.PurgeCurrentExecutionFiles');
  const items = task('i', TRANSFORM.replace('Value', 'Items'), 'from: "{{ outputs.w.uri }}"', 'expression: $');

  test.each([say('s', '{{ read(outputs.w.uri) }}'), say('s', '{{ fileSize(outputs.w.uri) }}'), items])(
    'fails a later %s',
    async (reader) => {
      const { state, steps } = await run(flowOf(write('w') + purge + reader));
      expect([state, steps[2].error]).toEqual(['FAILED', expect.stringContaining('`p` has deleted it')]);
    },
  );

  test('takes the files of inputs, and leaves later ones', async () => {
    const reader = say('s', '{{ fileExists(inputs.f) }} {{ fileExists(outputs.w.uri) }} {{ read(outputs.v.uri) }}');
    const flow = flowOf(write('w') + purge + write('v') + reader, 'inputs: [{ id: f, type: FILE }]');
    expect((await run(flow, { scenario: { inputs: { f: 'a' } } })).step.s.logs).toEqual(['false false 1']);
  });

  test("in a subflow leaves its caller's files", async () => {
    const host = { file: () => undefined, flow: () => new FlowFile(flowOf(purge)).flows[0] };
    const call = task('c', `${CORE}flow.Subflow`, 'namespace: demo', 'flowId: other');
    const { step } = await run(flowOf(write('w') + call + say('s', '{{ read(outputs.w.uri) }}')), {}, { host });
    expect([step.p.state, step.s.logs]).toEqual(['SUCCESS', ['1']]);
  });

  test('in a Loop is not guessed at', async () => {
    const loop = task('l', 'flow.Loop', 'values: [a]', 'tasks:', purge);
    expect((await run(flowOf(write('w') + loop + items))).state).toBe('INCOMPLETE');
  });
});
