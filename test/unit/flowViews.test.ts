import { describe, expect, test } from 'vitest';
import { rowsOf } from '../../server/src/cli/runRows';
import { withMock } from '../../server/src/features/newFixture';
import { runDiagnostics, runThroughOf } from '../../server/src/features/runThrough';
import { FlowFile } from '../../server/src/flow/flow';
import { check, checkMarked, flowOf, run, task } from '../support/flows';

const say = (id, message, ...lines) => task(id, 'log.Log', `message: ${JSON.stringify(message)}`, ...lines);
const loop = (tasks, ...lines) => task('loop', 'flow.Loop', 'values: "{{ trigger.body }}"', 'tasks:', tasks, ...lines);
const each = (values, tasks) => task('each', 'flow.ForEach', `values: "{{ ${values} }}"`, 'tasks:', tasks);
const script = task('py', 'io.kestra.plugin.scripts.python.Script');

async function viewed(text, payload) {
  const file = new FlowFile(text);
  const { report } = await run(text, { payload });
  const flowRun = { flow: file.flows[0], fixture: 'a.json', result: { kind: 'report', report } };
  const lines = text.split('\n');
  return {
    annotations: runThroughOf(file, flowRun).annotations.map(({ line, text }) => `${lines[line].trim()} → ${text}`),
    diagnostics: runDiagnostics(flowRun, []).map(({ message }) => message),
    rows: rowsOf(file.flows[0], report, false).map((row) => row.note ?? `${row.name} ${row.step?.state ?? '-'}`),
  };
}

describe('the run-through', () => {
  test('sums up the runs of a task in a loop, and shows the one that failed', async () => {
    const payload = Array.from({ length: 1200 }, (_, n) => (n % 500 === 499 ? { m: n } : { n }));
    const text = flowOf(
      loop(say('s', '{{ fromJson(item.value).n }}'), 'transmitFailed: false') +
        say('off', 'm', 'disabled: true') +
        say('end', 'm'),
    );
    const { annotations, diagnostics, rows } = await viewed(text, payload);
    expect(annotations.slice(1, 3)).toEqual([
      '- id: loop → 1,200 items, 2 failed',
      '- id: s → 1,200 runs, 2 failed · #499 {"m":499} · Unable to find `n`.',
    ]);
    expect(diagnostics).toEqual(['With a.json, `s` fails here: Unable to find `n`.']);
    expect(rows).toEqual([
      'loop SUCCESS',
      ...[0, 1, 2].flatMap((n) => [`  #${n} {"n":${n}}`, '    s SUCCESS']),
      '  …',
      '  #499 {"m":499}',
      '    s FAILED',
      'off -',
      'end SUCCESS',
    ]);
  });

  test("shows the flow's outputs", async () => {
    const text = flowOf(say('s', 'm'), 'outputs:\n  - id: n\n    type: INT\n    value: "{{ trigger.body.n }}"\n');
    expect((await viewed(text, { n: 2 })).annotations.at(-1)).toBe('- id: n → = 2');
    expect((await viewed(text, {})).diagnostics).toEqual(['With a.json, the flow fails here: Unable to find `n`.']);
  });

  test('shows a filtered event as no fault', async () => {
    const text = flowOf(say('s', 'm')).replace('key: abc', 'when: "{{ trigger.body.ok }}"');
    expect(await viewed(text, { ok: false })).toMatchObject({
      annotations: [
        'id: test → FILTERED, so no execution starts: `when` of `hook` is false',
        'when: "{{ trigger.body.ok }}" → turns the event away',
        '- id: s → not run',
      ],
      diagnostics: [],
    });
  });
});

test.each([
  script + each('outputs.py.rows', say('s', 'm')),
  script + say('s', '{{ outputs.py.rows[0].n > 0 }}'),
  each('[1, 2]', script + say('s', '{{ outputs.py[taskrun.value].vars.n }}')),
])('a mock that is written for a run lets it finish: %#', async (tasks) => {
  const text = flowOf(tasks);
  const scenario = withMock('', (await run(text)).report.need, new FlowFile(text).flows[0]);
  expect((await run(text, { scenario })).state).toBe('SUCCESS');
});

describe('types', () => {
  const options = { payloads: [[{ sku: 'a' }, { sku: 'b' }]], version: '1.3' };
  const give = task('t', 'debug.Return', 'format: a');
  const declared = 'outputs: [{ id: total, type: INT, value: "{{ outputs.t.value }}" }]';

  test.each([
    [each('trigger.body', say('s', '{{ fromJson(taskrun.value).«skuu» }}'))],
    [each('trigger.body', give + say('s', "{{ outputs.t['a'].«valeu» }}"))],
    [loop(say('s', '{{ fromJson(item.value).«skuu» }}'))],
    [loop(give, declared) + say('s', '{{ outputs.loop.outputs[0].outputs.«totl» }} {{ outputs.«t».value }}')],
    [task('get', 'kv.Get', 'key: k') + say('s', '{{ outputs.get.«values» }}')],
    [
      task('sub', 'flow.Subflow', 'namespace: a', 'flowId: b', 'allowFailure: true') +
        say('s', '{{ outputs.sub.state }} {{ outputs.sub.«output» }}'),
    ],
    [task('v', 'execution.SetVariables', 'variables: { added: 1 }') + say('s', '{{ vars.added }} {{ vars.«addde» }}')],
    [give, `${declared}\nafterExecution:\n${say('s', '{{ execution.outputs.total }} {{ execution.outputs.«totl» }}')}`],
  ])('reach into the rest of a flow: %#', (tasks, rest) => {
    checkMarked(flowOf(tasks, rest), { ...options, version: tasks.includes('flow.Loop') ? '2.0' : '1.3' });
  });
});

test.each([
  ['inputs: [{ id: a, type: BOOLEAN }]', 'inputs: [{ id: a, type: BOOL }]'],
  ['retry: { type: constant, maxAttempt: 2 }', 'retry: { type: constant, maxAttempts: 2 }'],
])('%s is of 1.3', (old, current) => {
  const [found] = check(flowOf(say('s', 'm'), old));
  expect([found.rule, found.fixed]).toEqual(['removed-in-kestra-2', [flowOf(say('s', 'm'), current)]]);
});
