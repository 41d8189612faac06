import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { textOf } from '../../server/src/text/span';
import { fixtureOf, flowOf, logTask, run, task, TRANSFORM, transformTask } from '../support/flows';

const nested = (tasks) => tasks.replaceAll(/^(?=.)/gm, '    ');
const fail = (id, ...lines) => task(id, 'execution.Fail', ...lines);
const http = (...lines) => task('call', 'http.Request', 'uri: https://example.com/a b', ...lines);
const slack = (line, type = 'io.kestra.plugin.slack.notifications.SlackIncomingWebhook') =>
  task('notify', type, `url: "{{ secret('SLACK') }}"`, line);
const mocking = (id, outputs, rest) => ({
  scenario: { trigger: { variables: { body: {} } }, tasks: [{ id, outputs, ...rest }] },
});
const logged = async (template, fixture, rest) =>
  (await run(flowOf(logTask(`"${template}"`), rest), fixture)).step.report;
const transformed = async (expression, payload) =>
  (await run(flowOf(transformTask(expression)), { payload })).step.reshape;

describe('the example', () => {
  const example = (name) => {
    const text = readFileSync(`examples/orders.fixtures/${name}`, 'utf8');
    return run(
      readFileSync('examples/orders.yaml', 'utf8'),
      name.includes('.case') ? { scenario: text } : { payload: text },
    );
  };

  test('forwards an order and tells Slack', async () => {
    const { state, step } = await example('accepted.json');
    expect(state).toBe('SUCCESS');
    expect(step.forward_to_order_service.request).toMatchObject({
      method: 'POST',
      uri: '<secret:ORDER_SERVICE_URL>/orders',
    });
    expect(JSON.parse(step.forward_to_order_service.request.body)).toMatchObject({
      order_id: 'A-1001',
      total_amount: 24.98,
    });
    expect(step.notify_success.request.body).toBe('{"text":"Order A-1001 accepted, 2 item(s), 24.98 USD"}');
  });

  test('keeps one line item in a list', async () => {
    expect((await example('one-line-item.json')).step.validate_and_reshape.outputs.value.order.line_items).toHaveLength(
      1,
    );
  });

  test('rejects an order, and alerts with the reason', async () => {
    const { state, trail, step } = await example('rejected.json');
    expect([state, ...trail]).toEqual([
      'FAILED',
      'validate_and_reshape SUCCESS',
      'reject_invalid_payload FAILED',
      'fail_on_missing_fields FAILED',
      'alert_on_failure SUCCESS',
    ]);
    expect(step.alert_on_failure.request.body).toContain('Missing: order.customer.id, order.currency');
  });

  test('fails on a 503, and still shows the request', async () => {
    const { step } = await example('service-down.case.json');
    expect(step.forward_to_order_service).toMatchObject({
      state: 'FAILED',
      request: { method: 'POST' },
      error: "Failed http request with response code '503' and body:\nService Unavailable",
    });
    expect(step.notify_success).toBeUndefined();
  });
});

describe('order and states', () => {
  test('errors and finally run from the inside out, and their failures change nothing', async () => {
    const inner =
      task('branch', 'flow.If', 'condition: "yes"', 'then:') +
      nested(fail('boom') + logTask('m', 'never')) +
      `  errors:\n${nested(logTask('m', 'inner'))}`;
    const rest = `errors:\n${fail('e1') + logTask('m', 'e2')}finally:\n${logTask('"{{ execution.state }}"', 'f')}afterExecution:\n${logTask('"{{ execution.state }}"', 'after')}`;
    const { state, trail, step } = await run(flowOf(inner + logTask('m', 'later'), rest));
    expect([state, ...trail]).toEqual([
      'FAILED',
      'branch FAILED',
      'boom FAILED',
      'inner SUCCESS',
      'e1 FAILED',
      'e2 SUCCESS',
      'f SUCCESS',
      'after SUCCESS',
    ]);
    expect([step.boom.error, step.f.logs, step.after.logs]).toEqual(['Task failure', ['RUNNING'], ['FAILED']]);
  });

  test('runIf skips, disabled drops, and allowFailure warns', async () => {
    const tasks =
      fail('a', 'runIf: "{{ 0 }}"') +
      fail('b', 'disabled: yes') +
      fail('c', 'allowFailure: true') +
      fail('d', 'allowFailure: true', 'allowWarning: true') +
      fail('e', 'condition: "false"');
    const { state, trail } = await run(flowOf(tasks, `errors:\n${logTask('m')}`));
    expect([state, ...trail]).toEqual(['WARNING', 'a SKIPPED', 'c WARNING', 'd SUCCESS', 'e SUCCESS']);
  });

  test('a list that holds false is true, and the summary shows why', async () => {
    const { trail, step } = await run(
      flowOf(task('if', 'flow.If', `condition: "{{ trigger.body | jq('.ok') }}"`, 'then:') + nested(logTask('m'))),
      { payload: { ok: false } },
    );
    expect(trail).toEqual(['if SUCCESS', 'report SUCCESS']);
    expect(step.if).toMatchObject({
      outputs: { evaluationResult: true },
      summary: 'condition is true: it renders as "[false]"',
    });
  });

  test('a failed or skipped task has no outputs, and errorLogs() is for workers only', async () => {
    const text = flowOf(
      `${transformTask('1')}  runIf: "false"\n${logTask('"{{ outputs.reshape.value }}"')}`,
      `errors:\n${fail('e', 'runIf: "{{ errorLogs() }}"')}`,
    );
    const { step } = await run(text, { payload: {} });
    expect(step.report.error).toBe(
      'Unable to find `reshape` used in the expression `{{ outputs.reshape.value }}` at line 1',
    );
    expect(textOf(text, step.report.mark.span)).toBe('reshape');
    expect(step.e.error).toMatch(
      /^Failed to evaluate the runIf condition for task e\. Cause: The 'errorLogs' function can only be used in the Worker/,
    );
  });

  test('`| json` makes a flow run as 1.3, and fails on 2.0', async () => {
    const text = flowOf(logTask(`"{{ trigger.body | json }} {{ 'a' ?? 'b' | upper }}"`));
    expect((await run(text, { payload: [1] })).step.report.logs).toEqual(['[1] A']);
    expect((await run(text, { payload: [1] }, { version: '2.0' })).step.report.error).toContain(
      'Filter [json] does not exist.',
    );
  });
});

describe('what is not simulated', () => {
  const script = task('script', 'io.kestra.plugin.scripts.python.Script');
  const reader = logTask('"{{ outputs.script.vars.n ?? 0 }}"');

  test('does not stop the run until its outputs are read, even behind `??`', async () => {
    expect(await run(flowOf(script + logTask('m')))).toMatchObject({
      state: 'SUCCESS',
      trail: ['script UNSIMULATED', 'report SUCCESS'],
    });
    const { state, report } = await run(
      flowOf(script + reader + logTask('m', 'later'), `errors:\n${logTask('m', 'e')}`),
    );
    expect([state, report.steps.length, report.need]).toEqual([
      'INCOMPLETE',
      2,
      { kind: 'task', id: 'script', output: 'vars' },
    ]);
  });

  test('can be mocked', async () => {
    expect((await run(flowOf(script + reader), mocking('script', { vars: { n: 3 } }))).step.report.logs).toEqual(['3']);
    expect((await run(flowOf(script), mocking('script', {}, { state: 'FAILED' }))).state).toBe('FAILED');
    expect((await run(flowOf(script), mocking('scirpt', {}))).caveats).toEqual([
      'The fixture mocks `scirpt`, but the flow has no such task.',
    ]);
  });

  test('includes the body of a response that is not mocked', async () => {
    const text = flowOf(http() + logTask('"{{ outputs.call.code }} {{ fromJson(outputs.call.body).id }}"'));
    expect((await run(text)).state).toBe('INCOMPLETE');
    expect((await run(text, mocking('call', { body: { id: 7 } }))).step.report.logs).toEqual(['200 7']);
  });

  test('includes a payload that there is no fixture for', async () => {
    expect((await run(flowOf(transformTask('a')))).report).toMatchObject({
      state: 'INCOMPLETE',
      need: { kind: 'trigger', id: 'body' },
    });
  });
});

describe('what templates see', () => {
  test('a webhook body has no null members, and headers are lists', async () => {
    const scenario = { trigger: { variables: { body: { a: null, b: [null] } } } };
    const defaults = { trigger: { variables: { headers: { 'X-Topic': 'paid' }, body: { c: 1 } } } };
    expect((await logged('{{ trigger.body }} {{ trigger.body.a is null }}', { scenario })).error).toContain(
      'Unable to find `a`',
    );
    expect((await logged("{{ trigger.body }} {{ trigger.headers['X-Topic'] }}", { scenario, defaults })).logs).toEqual([
      '{"b":[null]} ["paid"]',
    ]);
    expect((await logged('{{ trigger.body }}', { payload: '"a"' })).logs).toEqual(['"a"']);
  });

  test('inputs are typed, and variables are not rendered', async () => {
    const rest = `inputs:
  - { id: n, type: INT, defaults: "4" }
  - { id: j, type: JSON }
  - { id: a.b, type: BOOL, defaults: yes }
  - { id: o, type: STRING, required: false }
variables:
  v: "{{ inputs.n }}"
`;
    const template =
      '{{ inputs.n + 1 }} {{ inputs.j.k }} {{ inputs.a.b }} {{ inputs.o is null }} {{ vars.v }} {{ render(vars.v) }}';
    expect((await logged(template, { scenario: { inputs: { j: '{"k": 2}' } } }, rest)).logs).toEqual([
      '5 2 true true {{ inputs.n }} 4',
    ]);
    expect((await logged(template, {}, rest)).need).toEqual({ kind: 'input', id: 'j' });
    expect((await logged('{{ inputs.nope }}', {}, rest)).state).toBe('FAILED');
    expect((await run(flowOf(logTask('m'), rest), { scenario: { inputs: { n: 'x' } } })).error).toContain(
      'Invalid input for `n`',
    );
  });

  test("secrets and the environment are placeholders, or the scenario's", async () => {
    process.env.SECRET_TOKEN = process.env.ENV_TOKEN = process.env.TOKEN = 'real';
    const template = "{{ secret('TOKEN') }} {{ envs.token }} {{ env('TOKEN') }} {{ secret('B') }} {{ kv('k').a }}";
    expect((await logged(template, { scenario: { secrets: { B: 'fake' }, kv: { k: { a: 1 } } } })).logs).toEqual([
      '<secret:TOKEN> <env:token> <env:TOKEN> fake 1',
    ]);
  });

  test.each([
    ['inputs.order', 'inputs:\n  - { id: order, type: JSON }\n', ''],
    ['outputs.call.body', '', http()],
  ])('a plain payload reaches %s', async (source, rest, before) => {
    const text = flowOf(before + transformTask('id').replace('trigger.body', source), rest);
    expect((await run(text, { payload: { id: 9 } })).step.reshape.outputs).toEqual({ value: 9 });
  });
});

describe('TransformValue', () => {
  test('drops null members, and gives null for no match', async () => {
    expect((await transformed('{ "a": null, "b": [null] }', {})).outputText).toBe('{"value":{"b":[null]}}');
    expect((await transformed('nope', {})).outputText).toBe('{"value":null}');
  });

  test.each([
    ['{ "id": id, "p": p, "n": p * 2 }', '{"id":820982911946154508,"p":5.0,"n":10}'],
    [
      '["o-" & id, $string(id), $string({ "i": id }), $string(p), $number(id)]',
      '["o-820982911946154508","820982911946154508","{\\"i\\":820982911946154508}","5",820982911946154508]',
    ],
    ['$map($distinct($append(ids, id)), function($i) { $i })', '[820982911946154509,820982911946154508]'],
    [
      '[p = 5, $type(id), zero ? 1 : 2, $sum([p, 1]), [p, 2]^($), -p, [1..p + 0][$$.p - 1], p.$string(), $round(?, 1)(p)]',
      '[true,"number",2,6,2,5.0,-5,5,"5",5]',
    ],
    ['id + 0', '820982911946154496'],
  ])('keeps the digits of %s', async (expression, expected) => {
    const payload =
      '{"id": 820982911946154508, "ids": [820982911946154509, 820982911946154508], "p": 5.0, "zero": 0.0}';
    expect((await transformed(expression, payload)).outputText).toBe(`{"value":${expected}}`);
  });

  test('takes `__proto__` for a key like any other', async () => {
    expect((await transformed('{ "x": `__proto__`.a, "all": $ }', '{"__proto__": {"a": 1}}')).outputText).toBe(
      '{"value":{"x":1,"all":{"__proto__":{"a":1}}}}',
    );
  });

  test.each([
    ['items.(qty * «price»)', 'must evaluate to a number. `price` is the string "4.50".'],
    ['$map(items, function($i) { $uppercase(«$i.qty») })', '`$i.qty` is the number 2.'],
    [
      '{ "a": 1, "b": «items[0].qty < items[0].price» }',
      '`items[0].qty` is the number 2, and `items[0].price` is the string "4.50".',
    ],
    ['«items[0].sku» ~> $number()', '`items[0].sku` is the string "A".'],
    ['{{ "1 + " }} $sum(«items.price»)', '`items.price` is the list [1, "4.50"].'],
    ['«$error("no")»', 'Failed to evaluate expression: no'],
  ])('marks the failure of %s', async (marked, cause) => {
    const text = flowOf(transformTask(marked.replaceAll(/[«»]/g, '')));
    const { error, mark } = (
      await run(text, {
        payload: {
          items: [
            { sku: 'A', qty: 2, price: 1 },
            { qty: 1, price: '4.50' },
          ].map((item) => (marked.includes('<') ? { ...item, price: '4.50' } : item)),
        },
      })
    ).step.reshape;
    expect(error).toContain(cause);
    expect(textOf(text, mark.span)).toBe(/«(.*)»/.exec(marked)[1]);
  });

  test('counts depth as Kestra does, so width and tail calls are free', async () => {
    const recursion = (n) => `( $f := function($n) { $n = 0 ? 0 : 1 + $f($n - 1) }; $f(${n}) )`;
    expect((await transformed(recursion(331), {})).outputs).toEqual({ value: 331 });
    expect((await transformed(recursion(332), {})).error).toContain('exceeded maxDepth=1000');
    expect((await transformed('$count($keys([1..1500]{ $string($): [$, $ + 1] }))', {})).outputs).toEqual({
      value: 1500,
    });
    expect((await transformed('( $f := function($n) { $n = 0 ? 0 : $f($n - 1) }; $f(5000) )', {})).outputs).toEqual({
      value: 0,
    });
  });

  test('reads `from` as JSON text, also when it is written as a map', async () => {
    const from = async (value) =>
      (await run(flowOf(task('t', TRANSFORM, `from: ${value}`, 'expression: $')), { payload: { n: 1 } })).step.t;
    expect((await from('{ n: "{{ trigger.body.n }}", m: 2 }')).outputs).toEqual({ value: { n: '1', m: 2 } });
    expect((await from('kestra://a/b')).error).toMatch(
      /^Failed to parse the JSON object passed through the `from` property\. .*kestra:/,
    );
  });

  test('runs alone on a payload', async () => {
    const text = flowOf(fail('first') + transformTask('$exists(a)').replace('trigger.body', 'outputs.first.value'));
    const { trail, step } = await run(
      text,
      { payload: { a: null } },
      { only: { task: 'reshape', payloadIsInput: true } },
    );
    expect([trail, step.reshape.outputs]).toEqual([['reshape SUCCESS'], { value: true }]);
  });
});

describe('requests', () => {
  test('are put together as Kestra does', async () => {
    const { request } = (
      await run(
        flowOf(http('body: { n: "{{ 1 }}" }', 'params: { q: "a&b", l: [1, 2] }', 'headers: { X-Id: "{{ flow.id }}" }')),
      )
    ).step.call;
    expect(request).toEqual({
      method: 'GET',
      uri: 'https://example.com/a%20b?q=a%26b&l=1&l=2',
      headers: { 'Content-Type': 'application/json; charset=UTF-8', 'X-Id': 'test' },
      body: '{"n":"1"}',
    });
    expect((await run(flowOf(http('formData: { a: b c }')))).step.call.request.body).toBe('a=b+c');
    expect((await run(flowOf(http('params: { n: 1 }')))).step.call.error).toBe(
      'Unsupported param type: class java.lang.Integer',
    );
  });

  test.each([
    [399, 'description: none', 'SUCCESS'],
    [400, 'description: none', 'FAILED'],
    [503, 'options: { allowFailed: true }', 'SUCCESS'],
    [404, 'options: { allowedResponseCodes: [404] }', 'SUCCESS'],
    [200, 'options: { allowedResponseCodes: [404], allowFailed: true }', 'FAILED'],
  ])('%i with %s is %s', async (code, options, state) => {
    expect((await run(flowOf(http(options)), mocking('call', { code }))).state).toBe(state);
  });

  test.each(['notifications.slack', 'slack', 'slack.notifications'])('go to Slack as %s', async (name) => {
    const { request } = (
      await run(flowOf(slack('messageText: \'**a** "b" [t](u)\'', `io.kestra.plugin.${name}.SlackIncomingWebhook`)))
    ).step.notify;
    expect(request).toMatchObject({ method: 'POST', uri: '<secret:SLACK>', body: '{"text":"*a* \\"b\\" <u|t>"}' });
  });

  test('to Slack fail on a quote in the data, or on a mocked status', async () => {
    const text = flowOf(slack(`payload: '{"text": "{{ trigger.body.title ?? 1 }}"}'`));
    expect((await run(text, { payload: { title: '12" pipe' } })).step.notify).toMatchObject({
      state: 'FAILED',
      error: expect.stringContaining('not JSON'),
    });
    expect((await run(text, mocking('notify', { code: 429 }))).step.notify.error).toContain(
      'Slack webhook request failed with status 429',
    );
  });
});

test.each([
  [{ payload: '{\n  "a": 1,\n}' }, 2, 'expected a key in double quotes'],
  [{ payload: '{"a": 1}\n{"a": 2}' }, 1, 'name the file `.jsonl`'],
  [{ payload: '{\n"a": [1,\n\n' }, 1, 'expected a value'],
  [{ payload: ' ' }, 0, 'the file is empty'],
  [{ payload: '['.repeat(50_000) }, 0, 'nested more than 1000 levels'],
  [{ scenario: '{\n"triger": {}}' }, 1, 'the nearest is `trigger`'],
  [{ scenario: '{"trigger": {\n\n"body": {}}}' }, 2, '`trigger` has no key `body`'],
  [{ defaults: '{"tasks": [\n{"outputs": {}}]}' }, 1, 'a mocked task needs an `id`'],
])('a broken fixture has its line and cause: %#', (fixture, line, cause) => {
  expect(() => fixtureOf(fixture)).toThrow(
    expect.objectContaining({ problem: expect.objectContaining({ line, cause: expect.stringContaining(cause) }) }),
  );
});

test.each([
  ['$match("ab", /b/).index ?? -1', 1],
  ['$match("ab", /c/) ?? "none"', 'none'],
  ['$replace("ab", /a/, "") ?: "empty"', 'b'],
  ['$contains("ab", /c/) ?: "no"', 'no'],
])('a pattern works before a fallback: %s', async (expression, value) => {
  expect((await transformed(expression, {})).outputs).toEqual({ value });
});

describe('other core tasks', () => {
  const choose = (defaults) =>
    flowOf(
      task('by', 'flow.Switch', 'value: "{{ trigger.body.n }}"', 'cases:', '  1:') +
        nested(nested(logTask('one', 'one'))) +
        (defaults ? `  defaults:\n${nested(logTask('other', 'other'))}` : ''),
    );

  test('Switch takes the case, else the defaults, else fails', async () => {
    expect((await run(choose(true), { payload: { n: 1 } })).trail).toEqual(['by SUCCESS', 'one SUCCESS']);
    expect((await run(choose(true), { payload: { n: 2 } })).trail).toEqual(['by SUCCESS', 'other SUCCESS']);
    expect((await run(choose(false), { payload: { n: 2 } })).trail).toEqual(['by FAILED']);
  });

  test('Assert counts a condition that cannot be rendered as failed', async () => {
    const flow = flowOf(
      task('check', 'execution.Assert', 'conditions: ["{{ trigger.body.n > 0 }}", "{{ trigger.body.ok }}"]'),
    );
    expect((await run(flow, { payload: { n: 1, ok: true } })).state).toBe('SUCCESS');
    expect((await run(flow, { payload: { n: 0 } })).step.check.error).toContain('2 assertions failed');
  });

  test('Return and OutputValues hand on text, from inside Sequential', async () => {
    const inner =
      task('text', 'debug.Return', 'format: "{{ trigger.body.n }}"') +
      task('both', 'output.OutputValues', 'values: { n: "{{ outputs.text.value }}", m: 2 }');
    const { step } = await run(flowOf(task('all', 'flow.Sequential', 'tasks:') + nested(inner)), { payload: { n: 1 } });
    expect(step.both.outputs).toEqual({ values: { n: '1', m: 2 } });
  });
});
