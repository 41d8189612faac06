import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { movedFindings } from '../../server/src/features/probe/moved';
import { flowOf, logTask, run, task, transformTask, TRANSFORM } from '../support/flows';
import { ORDER, post, probed, slack, TRUSTING } from '../support/probing';
import '../support/seed';

const LINES = { lines: ORDER.lines };
const ofExpression = (expression, payload) => probed(flowOf(transformTask(expression) + post()), { 'a.json': payload });
const ofBody = (body, payload) => probed(flowOf(post(`|\n    ${body}`)), { 'a.json': payload });
const quiet = ({ found }) => found.filter((one) => !one.startsWith('crash'));

describe('a flow that trusts its payload', () => {
  const FAULTS = [
    'silent lines[].qty removed «qty»',
    'crash lines[].qty as-text «qty»',
    'silent lines[].price removed «price»',
    'crash lines[].price as-text «price»',
    'shape lines one-item «lines.{"sku": sku}»',
    'crash id quoted «outputs.reshape.value.id»',
  ];

  test('has one finding for each fault', async () => {
    const { found, findings, table } = await probed(TRUSTING, { 'a.json': ORDER });
    expect(found).toEqual(FAULTS);
    expect(findings.at(-1).message).toContain('`tell` fails, after `send` has sent its request');
    expect(table.id).toEqual({ removed: 'rejected', null: 'rejected', quoted: 'crash' });
    expect(table['lines[].sku']).toEqual({ removed: 'tolerated', null: 'tolerated', quoted: 'tolerated' });
    expect(table.note).toBeUndefined();
  });

  test('shows them on a fixture with one line too', async () => {
    const { found, findings } = await probed(TRUSTING, { 'a.json': { ...ORDER, lines: ORDER.lines.slice(1) } });
    expect(found).toEqual(FAULTS);
    expect(findings[0].message).toContain('`sum` as 5 instead of 10');
  });

  test('has the same findings whatever its fixtures hold, and each payload shows its fault', async () => {
    const line = fc.record({
      sku: fc.constantFrom('a', 'b'),
      qty: fc.integer({ min: 1, max: 3 }),
      price: fc.integer({ min: 1, max: 3 }),
    });
    const order = fc.record({ id: fc.constant('A'), lines: fc.array(line, { minLength: 1, maxLength: 12 }) });
    const holds = async (orders) => {
      const { found, findings } = await probed(
        TRUSTING,
        Object.fromEntries(orders.map((one, at) => [`${at}.json`, one])),
      );
      expect(found).toEqual(FAULTS);
      for (const { finding, file, step } of findings) {
        expect(JSON.parse(file.text).lines.length).toBeLessThanOrEqual(2);
        expect((await run(TRUSTING, { payload: file.text })).step[step].state).toBe(
          finding === 'crash' ? 'FAILED' : 'SUCCESS',
        );
      }
    };
    await fc.assert(fc.asyncProperty(fc.array(order, { minLength: 1, maxLength: 5 }), holds), { numRuns: 10 });
  });
});

describe('no wrong value', () => {
  test.each([
    ['a copy', '{"a": a, "n": n, "o": o, "t": [lines.sku]}'],
    ['a conversion', '{"a": $uppercase(a), "n": $string(n)}'],
    ['the whole payload', '$merge([$, {"b": a}])'],
    ['the payload as text, and its hash', '{"a": a, "raw": $string($), "hash": $base64encode($string($))}'],
    ['a fallback', '{"t": (n ?? 0) * 2, "u": (n * 2) ?? 0, "a": (a ?: "-") & "!"}'],
    ['a test', '{"t": $exists(n) ? n * 2 : 0, "a": a ? a & "!" : "-", "has": $exists(o.k)}'],
    ['a test of a variable', '($n := n; {"t": $type($n) = "number" ? $n * 2 : 0})'],
    ['a function that gives a default', '($or := function($v, $d) { $exists($v) ? $v : $d }; {"t": $or(n, 1) * 2})'],
    ['merged defaults', '{"t": $merge([{"n": 1}, $]).n * 2}'],
    ['a default for each item', '{"t": $sum([lines.((qty ?? 1) * 2)]) ?? 0}'],
    ['a fallback for a sum within an item', '[rows.{"t": $sum(parts) ?? 0}]'],
    ['a comparison with true', '{"gift": gift = true}'],
    ['a sum that starts at 0', '{"t": $sum($append([0], rows[0].parts)), "u": $sum([n, 0])}'],
    ['a look-up in a list of one', '{"city": places[kind = "home"].city, "main": places[main].city}'],
    ['a verdict that is calculated', '{"is_valid": $count(lines.qty) = 2, "t": $sum([lines.qty])}'],
    ['a flag that turns', '{"valid": $exists(n), "t": n * 2}'],
    ['the time and a random number', '{"a": a, "at": $now(), "r": $random()}'],
  ])('%s', async (_, expression) => {
    const report = await ofExpression(expression, {
      a: 'x',
      n: 3,
      o: { k: 1 },
      gift: true,
      places: [{ kind: 'home', main: true, city: 'A' }],
      rows: [{ parts: [1, 2] }],
      ...LINES,
    });
    expect(quiet(report)).toEqual([]);
    expect(report.fields).not.toEqual([]);
  });

  test.each([
    `{"a": {{ (trigger.body.a ?? 'none') | toJson }} }`,
    `{"n": {{ trigger.body | jq('(.n // 0 | tonumber) * 2') | first }} }`,
    `{"n": {% if trigger.body.n is defined %}{{ trigger.body.n }}{% else %}0{% endif %} }`,
    `{{ trigger.body | jq('{a, n}') | first | toJson }}`,
  ])('%s', async (body) => {
    expect(quiet(await ofBody(body, { a: 'x', n: 3 }))).toEqual([]);
  });

  test('a copy in a form or a query', async () => {
    const [copy, fallback] = ["{{ trigger.body | jq('.a') | first }}", "{{ (trigger.body.b ?? '-') | urlencode }}"];
    const form = task(
      'send',
      'http.Request',
      'method: POST',
      `uri: "https://example.com/?b=${fallback}"`,
      `params:\n    a: "${copy}"`,
      `formData:\n    a: "${copy}"`,
    );
    const { found, table } = await probed(flowOf(form), { 'a.json': { a: 'x@y', b: 'z' } });
    expect([found, Object.keys(table)]).toEqual([[], ['a', 'b']]);
  });

  test('a default in an earlier transform, a subflow or a file', async () => {
    const second = task('two', TRANSFORM, 'from: "{{ outputs.reshape.value }}"', `expression: '{"t": q * 2}'`);
    const chain = flowOf(transformTask('{"q": n ?? 1}') + second + post('"{{ outputs.two.value | toJson }}"'));
    const inner = `id: inner\nnamespace: demo\ninputs:\n  - id: x\n    type: JSON\ntasks:\n${task('reshape', TRANSFORM, 'from: "{{ inputs.x }}"', `expression: '{"t": (n ?? 1) * m}'`)}${post()}`;
    const outer = flowOf(
      task('call', 'flow.Subflow', 'namespace: demo', 'flowId: inner', 'inputs: {x: "{{ trigger.body | toJson }}"}'),
    );
    const kept = flowOf(transformTask("{{ read('e.jsonata') }}") + post());
    const fixtures = { 'a.json': { n: 3, m: 2 } };
    expect(quiet(await probed(chain, fixtures))).toEqual([]);
    expect(quiet(await probed(outer, fixtures, { flows: [inner] }))).toEqual(['silent m removed «call»']);
    expect(quiet(await probed(kept, fixtures, { files: { 'e.jsonata': '{"t": (n ?? 1) * m}' } }))).toEqual([
      "silent m removed «{{ read('e.jsonata') }}»",
    ]);
  });
});

describe('a wrong value', () => {
  test.each([
    ['{"name": a & " " & (b ?? "")}', { a: 'x', b: 'y' }, ['silent a removed «a»']],
    ['{"t": $sum([0, lines.qty])}', LINES, ['silent lines[].qty removed «qty»']],
    ['($l := [lines]; {"t": $sum($l.qty ?? 0)})', LINES, ['silent lines[].qty removed «qty»']],
    ['{"paid": state = "paid"}', { state: 'paid' }, ['silent state removed «state»']],
    ['{"t": $sum(lines.qty) ?? 0}', LINES, ['silent lines[].qty removed «qty»']],
    ['{"t": $sum(lines.qty)}', LINES, ['shape lines empty «$sum(lines.qty)»', 'silent lines[].qty removed «qty»']],
    ['{"big": [lines[qty > 1].{"s": sku}]}', LINES, ['silent lines[].qty removed «qty»']],
    ['{"t": $sum(p.*) ?? 0}', { p: { eu: 1, us: 2 } }, ['silent p.eu removed «$sum(p.*) ?? 0»']],
    ['{"id": $number(id)}', { id: '12' }, ['silent id long-id «id»']],
    [
      '{"t": $sum(l[k = "fee"].($exists(k) ? n)) ?? 0}',
      {
        l: [
          { k: 'a', n: 1 },
          { k: 'fee', n: 2 },
          { k: 'fee', n: 3 },
        ],
      },
      ['silent l[].n removed «n»'],
    ],
  ])('%s', async (expression, payload, expected) => {
    expect(quiet(await ofExpression(expression, payload))).toEqual(expected);
  });

  test('in Pebble and jq', async () => {
    const body = `{"n": {{ trigger.body | jq('[.l[]?.q] | add // 0') | first }}, "t": "{{ trigger.body.t ?? '' }}"}`;
    expect(quiet(await ofBody(body, { l: [{ q: 1 }, { q: 2 }], t: 'x' }))).toEqual([
      'silent l[].q removed «q»',
      "shape t quoted «trigger.body.t ?? ''»",
    ]);
  });

  test('a rounded id is shown beside the one that was sent', async () => {
    const { findings } = await ofExpression('{"id": $number(id)}', { id: '12' });
    expect(findings.find(({ change }) => change === 'long-id').message).toContain('instead of 9007199254740993123');
  });

  test('a message for people only has to be JSON', async () => {
    const chat = post(
      `'{"content": "{{ trigger.body.a ?? "" }} {{ trigger.body | jq(".n") | first }}"}'`,
      'chat',
      'https://discord.com/api/x',
    );
    expect((await probed(flowOf(chat), { 'a.json': { a: 'x', n: 1 } })).found).toEqual([
      'shape a quoted «trigger.body.a ?? ""»',
    ]);
  });

  test('a record that a filter drops is rejected, and a fallback holds for each record', async () => {
    const expression = `expression: '[$[kind = "a"].{"t": $sum(parts) ?? 0}]'`;
    const rows = task('rows', TRANSFORM.replace('Value', 'Items'), 'from: "{{ inputs.file }}"', expression);
    const flow = `id: a\nnamespace: b\ninputs:\n  - id: file\n    type: FILE\ntasks:\n${rows}`;
    const report = await probed(flow, { 'a.jsonl': '{"kind": "a", "parts": [1, 2]}\n'.repeat(3) });
    expect([quiet(report), report.table.kind.removed]).toEqual([[], 'rejected']);
  });

  test('in an address', async () => {
    const flow = flowOf(post('x', 'send', "https://example.com/{{ trigger.body | jq('.n') | first }}/a"));
    expect((await probed(flow, { 'a.json': { n: 7 } })).findings[0].message).toBe(
      'When `n` is missing, `send` sends to "https://example.com//a" instead of "https://example.com/7/a".',
    );
  });

  test('in what a task that is not simulated takes', async () => {
    const store = task('db', 'io.kestra.plugin.jdbc.postgresql.Query', 'sql: "{{ outputs.reshape.value }}"');
    expect(
      quiet(await probed(flowOf(transformTask('{"t": a & b}') + store), { 'a.json': { a: 'x', b: 'y' } })),
    ).toHaveLength(2);
  });
});

describe('a clean rejection', () => {
  const total = transformTask('{"t": $type(n) = "number" ? n * 2, "u": n & "x"}');
  const branch = (otherwise) =>
    task('if', 'flow.If', 'condition: "{{ outputs.reshape.value.t is defined }}"', 'then:', post(), 'else:', otherwise);
  test.each([
    ['$assert', transformTask('($assert($type(n) = "number", "no n"); n * 2)') + post()],
    [
      'Assert',
      total + task('a', 'execution.Assert', 'conditions: ["{{ outputs.reshape.value.t is defined }}"]') + post(),
    ],
    ['a branch that logs', total + branch(logTask('skipped'))],
    ['a dead letter', total + branch(post(undefined, 'dead'))],
  ])('by %s', async (_, tasks) => {
    const { found, table } = await probed(flowOf(tasks), { 'a.json': { n: 1 } });
    expect([found, table]).toEqual([[], { n: { removed: 'rejected', null: 'rejected', 'as-text': 'rejected' } }]);
  });

  test('is a crash if the handler of errors then fails', async () => {
    const handler = `errors:\n${slack('No {{ trigger.body.n }}')}`;
    const flow = flowOf(task('stop', 'execution.Fail', 'condition: "{{ trigger.body.n is not defined }}"'), handler);
    expect((await probed(flow, { 'a.json': { n: 1 } })).found).toEqual(['crash n removed «n»']);
  });
});

describe('where the payload comes from', () => {
  const reshape = (from) => task('reshape', TRANSFORM, `from: "{{ ${from} }}"`, `expression: '{"t": n * 2}'`) + post();
  const get = (type) => task('get', type, 'uri: https://example.com');
  const manual = (tasks, rest = '') => `id: a\nnamespace: b\n${rest}tasks:\n${tasks}`;
  const input = manual(reshape('inputs.x'), 'inputs:\n  - id: x\n    type: JSON\n');
  const response = manual(get('http.Request') + reshape('outputs.get.body'));
  const download = manual(get('http.Download') + reshape('read(outputs.get.uri)'));
  const mock = (outputs) => ({ tasks: [{ id: 'get', outputs }], assertions: [] });
  test.each([
    [input, 'a.json', { n: 1 }],
    [input, 'a.case.json', { inputs: { x: { n: 1 } }, expectedState: 'SUCCESS' }],
    [response, 'a.json', { n: 1 }],
    [response, 'a.case.json', mock({ body: '{"n": 1}' })],
    [download, 'a.json', { n: 1 }],
    [download, 'a.case.json', { ...mock({ uri: "{{ files['f'] }}" }), files: { f: '{"n": 1}' } }],
  ])('case %#', async (flow, name, fixture) => {
    const { findings } = await probed(flow, { [name]: fixture });
    expect(findings.map(({ finding, path }) => `${finding} ${path}`).sort()).toEqual(['crash n', 'silent n']);
    expect(findings[0].file.ending).toBe(name.slice(1));
    expect(findings[0].file.text).not.toMatch(/expectedState|assertions/);
  });

  test('each case of a Switch is probed on its own fixtures, and a loop on its items', async () => {
    const loop = task(
      'each',
      'flow.Loop',
      'values: "{{ trigger.body.rows ?? [] }}"',
      'tasks:',
      post('"{{ fromJson(item.value).k }}"', 'one'),
    );
    const cases = `cases:\n    a:\n${post('"{{ trigger.body.x }}"').replaceAll(/^(?=.)/gm, '      ')}    b:\n${loop.replaceAll(/^(?=.)/gm, '      ')}`;
    const flow = flowOf(task('route', 'flow.Switch', `value: "{{ trigger.headers['X-Event-Type'][0] }}"`, cases));
    const { findings } = await probed(flow, { 'a/1.json': { x: 1 }, 'b/1.json': { rows: [{ k: 1 }] } });
    expect(findings.map(({ path, step, subfolder }) => [path, step, subfolder])).toEqual([
      ['x', 'send', 'a'],
      ['rows[].k', 'one', 'b'],
    ]);
  });
});

describe('limits', () => {
  test('many fixtures and long lists cost no more than a few', async () => {
    const long = { ...ORDER, lines: Array(5000).fill(ORDER.lines[0]) };
    const many = Object.fromEntries(Array.from({ length: 50 }, (_, at) => [`${at}.json`, at > 0 ? ORDER : long]));
    const { probed: taken, omissions, findings } = await probed(TRUSTING, many);
    expect([taken, findings.length]).toEqual([3, 6]);
    expect(omissions).toEqual([
      'Lists were cut to 8 items: 0.json.',
      'Left out, because others have the same fields and take the same steps: 3.json, 4.json, 5.json, and 44 more.',
    ]);
  });

  test('a large payload that is read as a whole is not probed to the end', async () => {
    const wide = Object.fromEntries(Array.from({ length: 200 }, (_, at) => [`k${at}`, 'x'.repeat(10_000)]));
    const { omissions, trials } = await ofExpression('$count($keys($))', wide);
    expect(omissions).toEqual(['Not probed to the end, because the probe reached its limit of work: a.json.']);
    expect(trials).toBeLessThan(200);
  });

  test('a run that needs a mock is followed as far as it goes', async () => {
    const flow = flowOf(transformTask('n * 2') + post() + logTask('"{{ outputs.send.body }}"'));
    const { found, omissions } = await probed(flow, { 'a.json': { n: 1 } });
    expect(found).toContain('crash n as-text «n»');
    expect(omissions).toEqual(['Followed only as far as `report`, which needs a mock: a.json.']);
  });
});

test('after an edit, a finding marks the same text or is gone', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '\n'), maxLength: 8 });
  fc.assert(
    fc.property(text, text, text, text, (head, tail, newHead, newTail) => {
      const finding = { span: { start: head.length, end: head.length + 2 } };
      for (const after of [`${newHead}XY${tail}`, `${head}XY${newTail}`]) {
        const [{ span }] = movedFindings([finding], `${head}XY${tail}`, after);
        expect(after.slice(span.start, span.end)).toBe('XY');
      }
      expect(movedFindings([finding], `${head}XY${tail}`, `${head}XZ${tail}`)).toEqual([]);
    }),
  );
});
