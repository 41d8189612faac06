import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { verdictOf } from '../../server/src/features/flowRun';
import { FlowFile } from '../../server/src/flow/flow';
import { CORE, flowOf, run, task } from '../support/flows';
import '../support/seed';

const say = (id, message = 'm', ...lines) => task(id, 'log.Log', `message: ${JSON.stringify(message)}`, ...lines);
const give = (id, format) => task(id, 'debug.Return', `format: ${JSON.stringify(format)}`);
const fail = (id, ...lines) => task(id, 'execution.Fail', ...lines);
const failIf = (id, condition) => fail(id, `condition: "{{ ${condition} }}"`);
const call = (...lines) => task('call', 'http.Request', 'uri: https://example.com', ...lines);
const holding = (id, type, tasks, ...lines) => task(id, `flow.${type}`, 'tasks:', tasks, ...lines);
const logsOf = ({ steps }, id) => steps.filter((step) => step.id === id).flatMap(({ logs = [] }) => logs);
const answering = (...codes) => ({ scenario: { tasks: codes.map((code) => ({ id: 'call', outputs: { code } })) } });

describe('side by side', () => {
  test('all of a Parallel start, unless a limit holds them back', async () => {
    const flow = (...lines) => flowOf(holding('p', 'Parallel', fail('a') + say('b'), ...lines, 'errors:', say('e')));
    const { trail, step } = await run(flow());
    expect(trail).toEqual(['p FAILED', 'a FAILED', 'b SUCCESS', 'e SUCCESS']);
    expect(step.p.caveats).toEqual([expect.stringContaining('depends on timing')]);
    expect((await run(flow('concurrent: 1'))).trail).toEqual(['p FAILED', 'a FAILED', 'e SUCCESS']);
  });

  test("a task cannot read a peer's outputs, and a later one may be too early", async () => {
    const [source, reader] = [give('a', '1'), say('b', '{{ outputs.a.value }}')];
    expect((await run(flowOf(holding('p', 'Parallel', source + reader)))).step.b.error).toContain('Unable to find `a`');
    const { step } = await run(flowOf(holding('p', 'Parallel', source + holding('s', 'Sequential', reader))));
    expect([step.b.logs, step.p.caveats]).toEqual([['1'], ['`b` reads the outputs of `a`, but does not wait for it.']]);
  });

  const dag = (dependencies, failing) =>
    flowOf(
      task('d', 'flow.Dag', 'tasks:') +
        dependencies
          .map((awaited, index) => {
            const body = index === failing ? `type: ${CORE}execution.Fail` : `type: ${CORE}debug.Return, format: x`;
            return `    - { task: { id: t${index}, ${body} }, dependsOn: [${awaited.map((one) => `t${one}`)}] }\n`;
          })
          .join(''),
    );

  test('a Dag runs each task after those it depends on, and none after one of them fails', async () => {
    const graphs = fc.array(fc.uniqueArray(fc.nat(5), { maxLength: 3 }), { minLength: 6, maxLength: 6 });
    await fc.assert(
      fc.asyncProperty(graphs, fc.nat(8), async (edges, failing) => {
        // Each depends only on those written after it.
        const dependencies = edges.map((awaited, index) => awaited.filter((other) => other > index));
        const order = (await run(dag(dependencies, failing))).steps.slice(1).map(({ id }) => Number(id.slice(1)));
        if (failing > 5) expect(order).toHaveLength(6);
        order.forEach((index, place) => {
          expect(order.slice(0, place)).toEqual(expect.arrayContaining(dependencies[index]));
          expect(dependencies[index]).not.toContain(failing);
        });
      }),
    );
  });

  test('a Dag with a cycle or an unknown id fails', async () => {
    expect((await run(dag([[1], [0], []]))).step.d.error).toBe("Infinite loop detected on task 'd': t0, t1");
    expect((await run(dag([[7]]))).step.d.error).toBe("Some task doesn't exist on task 'd': t7");
  });
});

describe('failures and exits', () => {
  test('AllowFailure stops at the failure, runs its errors and warns', async () => {
    const tasks = holding('try', 'AllowFailure', fail('a') + say('b'), 'errors:', say('e')) + fail('last');
    const { trail, report } = await run(flowOf(tasks));
    expect(trail).toEqual(['try WARNING', 'a FAILED', 'e SUCCESS', 'last FAILED']);
    expect(verdictOf(report)).toBe('FAILED at last');
  });

  test.each(['SUCCESS', 'WARNING', 'FAILED', 'KILLED', 'CANCELLED'])(
    'Exit as %s ends all but afterExecution',
    async (end) => {
      const tasks = holding('w', 'Sequential', task('x', 'execution.Exit', `state: ${end}`) + say('no')) + say('nor');
      const rest = `errors:\n${say('e')}finally:\n${say('f')}afterExecution:\n${say('after', '{{ execution.state }}')}`;
      const { state, trail, step } = await run(flowOf(tasks, rest));
      expect([state, trail, step.after.logs]).toEqual([end, [`w ${end}`, `x ${end}`, 'after SUCCESS'], [end]]);
    },
  );

  test('WorkingDirectory runs its tasks, but the files that it would collect are unknown', async () => {
    const tasks = holding('w', 'WorkingDirectory', give('a', '1'), 'outputFiles: [a.csv]');
    const { trail, report } = await run(flowOf(tasks + say('b', '{{ outputs.a.value }}{{ outputs.w.outputFiles }}')));
    expect(trail).toEqual(['w SUCCESS', 'a SUCCESS', 'b UNSIMULATED']);
    expect(report.need).toEqual({ kind: 'task', id: 'w', output: 'outputFiles' });
  });

  test("WorkingDirectory hands a loop's item on, and Sequential does not", async () => {
    const inside = async (type, message) =>
      (await run(flowOf(holding('e', 'ForEach', holding('w', type, say('a', message)), 'values: [eu]')))).step.a;
    expect((await inside('WorkingDirectory', '{{ taskrun.value }} {{ workerTaskrun.value }}')).logs).toEqual(['eu eu']);
    expect((await inside('Sequential', '{{ taskrun.value }}')).error).toContain('Unable to find `value`');
  });

  test('the tasks that ForEachItem adds are unknown, and can be mocked', async () => {
    const flow = flowOf(task('e', 'flow.ForEachItem') + say('b', '{{ outputs.e_merge.subflowOutputs }}'));
    expect((await run(flow)).report.need).toEqual({ kind: 'task', id: 'e_merge', output: 'subflowOutputs' });
    const scenario = { tasks: [{ id: 'e_merge', outputs: { subflowOutputs: 'all' } }] };
    expect((await run(flow, { scenario })).step.b.logs).toEqual(['all']);
  });

  test('Sleep does not wait, and a timeout is rendered', async () => {
    const sleep = async (...lines) => (await run(flowOf(task('z', 'flow.Sleep', 'duration: PT25H', ...lines)))).step.z;
    expect((await sleep()).summary).toBe('would wait 25:00:00');
    expect((await sleep('timeout: "PT{{ 1 + 1 }}.5S"')).error).toBe('Timeout after 00:00:02.500');
    expect((await sleep('timeout: 5 minutes')).error).toContain('must be a duration');
  });
});

describe('retries', () => {
  const retry = (rest = 'maxAttempts: 3') => `retry: { type: constant, interval: PT1M, ${rest} }`;

  test('use the mocks in turn', async () => {
    const text = flowOf(call(retry('maxAttempts: 3, warningOnRetry: true'), 'body: "{{ taskrun.attemptsCount }}"'));
    const { state, step } = await run(text, answering(503, 503, 200));
    expect([state, step.call.attempts, step.call.request.body, step.call.error]).toEqual([
      'WARNING',
      3,
      '2',
      undefined,
    ]);
    expect((await run(text, answering(200))).trail).toEqual(['call SUCCESS']);
    expect((await run(text, answering(503))).step.call).toMatchObject({ state: 'FAILED', attempts: 3 });
  });

  test('are looked up on the parents, then on the flow, and each attempt logs its error', async () => {
    const rest = `${retry('maxAttempts: 4')}\nerrors:\n${say('e', "{{ errorLogs() | jq('map(.attemptNumber)') | first }}")}`;
    const inside = await run(flowOf(holding('s', 'Sequential', fail('a'), retry('maxAttempts: 2')), rest));
    expect([inside.step.a.attempts, inside.step.s.attempts, inside.step.e.logs]).toEqual([2, undefined, ['[0,1]']]);
    expect((await run(flowOf(fail('a'), rest))).step.a.attempts).toBe(4);
    expect((await run(flowOf(fail('a', 'allowFailure: true'), rest))).step.a.attempts).toBeUndefined();
  });

  test.each([
    [retry('maxDuration: PT3M30S'), 4, undefined],
    ['retry: { type: exponential, interval: PT1S, maxInterval: PT4S, maxDuration: PT12S }', 5, undefined],
    [retry('warningOnRetry: false'), 100, 'for ever'],
    [retry('maxAttempts: 2, behavior: CREATE_NEW_EXECUTION'), undefined, 'new execution'],
  ])('end with %s', async (line, attempts, caveat) => {
    const { a } = (await run(flowOf(fail('a', line)))).step;
    expect([a.state, a.attempts, a.caveats[0]]).toEqual([
      'FAILED',
      attempts,
      caveat && expect.stringContaining(caveat),
    ]);
  });
});

describe('the loops of 1.3', () => {
  const each = (values, tasks, ...lines) => holding('each', 'ForEach', tasks, `values: ${values}`, ...lines);

  test('hand on distinct items as text, and keep outputs by item', async () => {
    const body =
      give('t', '{{ taskrun.iteration }}') + say('s', '{{ taskrun.value }}={{ outputs.t[taskrun.value].value }}');
    const result = await run(
      flowOf(each('"{{ trigger.body }}"', body) + say('all', '{{ outputs.t }} {{ tasks.t.a.state }}')),
      {
        payload: ['a', { n: 1, m: null }, 'a', 2],
      },
    );
    expect(logsOf(result, 's')).toEqual(['a=0', '{"n":1}=1', '2=2']);
    expect(result.step.all.logs).toEqual(['{"a":{"value":"0"},"{\\"n\\":1}":{"value":"1"},"2":{"value":"2"}} SUCCESS']);
    expect(result.steps[1].iterations).toEqual([{ loop: 'each', index: 0, value: 'a' }]);
    expect(result.step.each.summary).toBe('3 items, without 1 duplicate');
  });

  test('nest, and show their item to deeper tasks only through the parents', async () => {
    const branch = task(
      'if',
      'flow.If',
      'condition: "true"',
      'then:',
      give('t', "{{ parents[1].taskrun.value }}{{ parent.taskrun.value }}{{ taskrun.value ?? '!' }}"),
    );
    const tasks =
      each('[a, b]', holding('inner', 'EachSequential', branch, 'value: [1]')) +
      say('s', "{{ outputs.t.b['1'].value }}");
    expect((await run(flowOf(tasks))).step.s.logs).toEqual(['b1!']);
  });

  test('stop at a failure and run their handlers once', async () => {
    const flow = (...lines) =>
      flowOf(each('[a, b, c]', failIf('f', "taskrun.value == 'b'"), 'finally:', say('end'), ...lines));
    const { trail, report } = await run(flow());
    expect(trail).toEqual(['each FAILED', 'f SUCCESS', 'f FAILED', 'end SUCCESS']);
    expect(verdictOf(report)).toBe('FAILED at f, #1 "b"');
    expect((await run(flow('concurrencyLimit: 0'))).trail).toHaveLength(5);
  });

  test.each([
    ['{"a": 1}', 'must be a list, but are an object'],
    ['[1, null]', 'Found a null value'],
  ])('refuse %s', async (payload, cause) => {
    expect((await run(flowOf(each('"{{ trigger.body }}"', say('s'))), { payload })).step.each.error).toContain(cause);
  });

  test('take a mock for one item', async () => {
    const tasks = [
      { id: 'call', value: 2, outputs: { code: 404 } },
      { id: 'call', value: 'x', outputs: {} },
    ];
    const text = flowOf(holding('each', 'EachParallel', call('allowFailure: true'), 'value: [1, 2, 3]'));
    const { trail, caveats } = await run(text, { scenario: { tasks } });
    expect(trail).toEqual(['each WARNING', 'call SUCCESS', 'call WARNING', 'call SUCCESS']);
    expect(caveats).toEqual(['A mock of `call` for the item "x" was not used.']);
  });

  test('ask for the mock of a task that is not simulated', async () => {
    const body =
      task('py', 'io.kestra.plugin.scripts.python.Script') + say('s', '{{ outputs.py[taskrun.value].vars }}');
    const result = await run(flowOf(each('[a, b]', body)), {
      scenario: { tasks: [{ id: 'py', value: 'a', outputs: { vars: 1 } }] },
    });
    expect([logsOf(result, 's'), result.report.need]).toEqual([['1'], { kind: 'task', id: 'py', output: 'vars' }]);
  });
});

describe('Loop', () => {
  const loop = (values, tasks, ...lines) => holding('loop', 'Loop', tasks, `values: ${values}`, ...lines);

  test('hands back only its declared outputs', async () => {
    const declared = `outputs: [{ id: n, type: INT, value: "{{ outputs.t.value }}" }]`;
    const after = say('s', '{{ outputs.loop.outputs[1].outputs.n + 1 }} {{ outputs.t is defined }}');
    const { step } = await run(flowOf(loop('[3, 4]', give('t', '{{ item.value }}{{ item.index }}'), declared) + after));
    expect(step.s.logs).toEqual(['42 false']);
    expect(step.loop.outputs).toMatchObject({
      iterationCount: 2,
      terminatedIterations: { SUCCESS: 2 },
      outputs: [{ item: { value: '3', iteration: 0 }, outputs: { n: 30 } }, {}],
    });
  });

  test('goes over the entries of a map, and nests', async () => {
    const inner = holding(
      'inner',
      'Loop',
      say('s', '{{ item.parent.key }}{{ item.parents[0].value }}{{ item.value }}'),
      'values: [x]',
    );
    expect(logsOf(await run(flowOf(loop('"{{ trigger.body }}"', inner)), { payload: { a: 1, b: 2 } }), 's')).toEqual([
      'a1x',
      'b2x',
    ]);
  });

  test('runs its handlers in each iteration, and passes on a failure only if told to', async () => {
    const flow = (...lines) =>
      flowOf(loop('[a, b]', failIf('f', 'item.index == 0'), 'errors:', say('e', '{{ item.value }}'), ...lines));
    expect((await run(flow())).trail).toEqual(['loop FAILED', 'f FAILED', 'e SUCCESS']);
    const { state, step } = await run(flow('transmitFailed: false'));
    expect([state, step.e.logs, step.loop.outputs.terminatedIterations]).toEqual([
      'SUCCESS',
      ['a'],
      { FAILED: 1, SUCCESS: 1 },
    ]);
  });

  test('goes over the records of a file, and stores what they hand back', async () => {
    const declared = 'outputs: [{ id: n, type: INT, value: "{{ fromJson(item.value).n }}" }]';
    const after = say('s', '{{ read(outputs.loop.outputs[1].outputs.uri) }}');
    const text = flowOf(loop('"{{ files.rows }}"', say('in', '{{ item.value }}'), declared) + after);
    const result = await run(text, { scenario: { files: { rows: '{n:1}\n{n:1}\n' } } });
    expect([logsOf(result, 'in'), result.step.s.logs]).toEqual([['{"n":1}', '{"n":1}'], ['{n:1}']]);
  });

  test('keeps an Exit and variables to their iteration', async () => {
    const body = task('v', 'execution.SetVariables', 'variables: { n: 2 }') + task('x', 'execution.Exit') + fail('no');
    const { state, step } = await run(flowOf(loop('[a]', body) + say('s', '{{ vars.n }}'), 'variables: { n: 1 }'));
    expect([state, step.s.logs]).toEqual(['SUCCESS', ['1']]);
  });

  test('has a short report however long it is, with every way in which a task ended', async () => {
    const heard = [];
    const body = say('s') + fail('f', 'runIf: "{{ item.index == 2500 }}"', 'allowFailure: true');
    const { report, steps } = await run(
      flowOf(loop('"{{ range(1, 3000) }}"', body)),
      {},
      {
        onStep: (index, step) => (heard[index] = structuredClone(step)),
      },
    );
    expect(steps).toHaveLength(1 + 2 * 101);
    expect(steps.slice(1, 3).map(({ omitted }) => omitted)).toEqual([2899, 2899]);
    expect(steps.at(-1)).toMatchObject({ id: 'f', state: 'WARNING', iterations: [{ index: 2500 }] });
    expect(heard).toEqual(report.steps);
  });
});

describe('LoopUntil', () => {
  const poll = (...lines) =>
    flowOf(holding('poll', 'LoopUntil', call(), 'condition: "{{ outputs.call.code == 200 }}"', ...lines));

  test('polls until its condition holds', async () => {
    const { state, step, steps } = await run(poll(), answering(202, 202, 200));
    expect([state, steps.length, step.poll.outputs]).toEqual(['SUCCESS', 4, { iterationCount: 3 }]);
  });

  test.each([
    [['checkFrequency: { maxIterations: 2 }'], 'SUCCESS', 'Max iterations reached, after 3 rounds'],
    [
      ['checkFrequency: { maxDuration: PT5M }', 'failOnMaxReached: true'],
      'FAILED',
      'Max duration reached, after 6 rounds',
    ],
    [[], 'INCOMPLETE', 'The condition is still false after 1,000 rounds. Mock the answers of later rounds.'],
  ])('ends with %s', async (lines, end, summary) => {
    const { state, step } = await run(poll(...lines), answering(202));
    expect([state, step.poll.summary]).toEqual([end, summary]);
  });
});

describe('Subflow', () => {
  const calling = (id, ...lines) => task('sub', 'flow.Subflow', 'namespace: demo', `flowId: ${id}`, ...lines);
  const named = (id, tasks, rest = '') => `id: ${id}\nnamespace: demo\ntasks:\n${tasks}${rest}\n`;
  const double = named(
    'double',
    failIf('guard', 'inputs.n < 0') + say('s', '{{ trigger.flowId }} {{ labels.team ?? 0 }}'),
    'inputs: [{ id: n, type: INT }]\noutputs: [{ id: twice, type: INT, value: "{{ inputs.n * 2 }}" }]',
  );
  const runWith = (text, others, fixture, options) => {
    const { flows } = new FlowFile(others.join('---\n'));
    const host = { flow: (namespace, id) => flows.find((flow) => flow.namespace === namespace && flow.id === id) };
    return run(text, fixture, { host, ...options });
  };

  test('passes inputs and labels in, and typed outputs back', async () => {
    const tasks =
      calling('double', 'inputs: { n: "{{ 2 }}", m: 1 }', 'inheritLabels: true') +
      say('end', '{{ outputs.sub.outputs.twice + 1 }}');
    const { step } = await runWith(flowOf(tasks, 'labels: { team: a }'), [double]);
    expect([step.s.logs, step.s.subflow, step.s.observations, step.end.logs]).toEqual([
      ['test a'],
      'demo.double',
      [],
      ['5'],
    ]);
    expect(step.sub.caveats).toEqual(['`double` has no input `m`, so Kestra drops it.']);
  });

  test.each([
    [['inputs: { n: -1 }'], 'FAILED at guard in demo.double', 'FAILED'],
    [['inputs: { n: -1 }', 'transmitFailed: false'], 'SUCCESS', 'FAILED'],
    [['inputs: { n: -1 }', 'wait: false'], 'SUCCESS', 'CREATED'],
    [['inputs: { n: x }'], 'FAILED at sub', undefined],
    [[], 'FAILED at sub', undefined],
  ])('with %s ends as %s', async (lines, verdict, state) => {
    const { report, step } = await runWith(flowOf(calling('double', ...lines)), [double]);
    expect([verdictOf(report), step.sub.outputs?.state]).toEqual([verdict, state]);
  });

  test('is not simulated if the flow is not there, and can be mocked', async () => {
    const text = flowOf(calling('nope') + say('s', '{{ outputs.sub.outputs.a }}'));
    expect((await run(text)).trail).toEqual(['sub UNSIMULATED', 's UNSIMULATED']);
    const scenario = { tasks: [{ id: 'sub', outputs: { outputs: { a: 1 } } }] };
    expect((await run(text, { scenario })).step.s.logs).toEqual(['1']);
  });

  test("takes mocks under the called flow's id", async () => {
    const [text, child] = [
      flowOf(call() + calling('child')),
      named('child', call() + say('s', '{{ outputs.call.body }}')),
    ];
    expect((await runWith(text, [child])).report.need).toEqual({ kind: 'task', id: 'child.call', output: 'body' });
    const scenario = { tasks: [{ id: 'child.call', outputs: { body: 'ok' } }] };
    expect(await runWith(text, [child], { scenario })).toMatchObject({
      step: { s: { logs: ['ok'] } },
      report: { caveats: [] },
    });
  });

  test.each([
    ['read(outputs.get.uri)', 'body'],
    ['outputs.get.headers', 'headers'],
  ])("asks for a Download's mock under its flow's id, for %s", async (read, output) => {
    const get = task('get', 'http.Download', 'uri: https://example.com/a.json');
    const child = named('child', get + say('s', `{{ ${read} }}`));
    const { report } = await runWith(flowOf(get + calling('child')), [child]);
    expect(report.need).toEqual({ kind: 'task', id: 'child.get', output });
  });

  test('ends a cycle', async () => {
    const flows = [named('a', calling('b')), named('b', calling('a'))];
    const { state, steps } = await runWith(flows[0], flows);
    expect([state, steps.at(-1).error]).toEqual(['FAILED', expect.stringContaining('maximum depth of 100')]);
    expect((await runWith(flows[0], flows, {}, { version: '1.3' })).state).toBe('INCOMPLETE');
  });
});
