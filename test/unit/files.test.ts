import { describe, expect, test } from 'vitest';
import { contentOf } from '../../server/src/data/content';
import { FlowFile } from '../../server/src/flow/flow';
import { payloadRouteOf, takesWholeFiles } from '../../server/src/flow/payloadRoute';
import { runFlow } from '../../server/src/flow/run/execution';
import { NO_HOST } from '../../server/src/flow/run/host';
import { check, CORE, fixtureOf, run, TRANSFORM } from '../support/flows';
import { itemsTask, plainFlow, runOn, say } from '../support/ion';

const download = (more = '') => `- id: get\n  type: ${CORE}http.Download\n  uri: https://example.com/a.json\n${more}`;
const write = (content) =>
  `- id: save\n  type: ${CORE}storage.Write\n  content: ${JSON.stringify(content)}\n  extension: json\n`;
const value = (from, expression = 'a') =>
  `- id: t\n  type: ${TRANSFORM}\n  from: "{{ ${from} }}"\n  expression: ${expression}\n`;
const input = (type) => `inputs:\n- id: data\n  type: ${type}`;
const trigger = (type) => `triggers:\n- id: start\n  type: ${type}`;
const mocking = (outputs) => ({ scenario: { tasks: [{ id: 'get', outputs }] } });

describe('a plain payload', () => {
  const kafka = 'io.kestra.plugin.kafka.';
  const script = '- id: py\n  type: io.kestra.plugin.scripts.python.Script\n';
  test.each(
    [
      ['outputs.get.uri', true, download() + itemsTask('t', 'outputs.get.uri', 'a')],
      ['outputs.get.uri', false, download() + value('read(outputs.get.uri)')],
      ['outputs.py.outputFiles.a.json', true, script + itemsTask('t', "outputs.py.outputFiles['a.json']", 'a')],
      ['trigger.uri', true, itemsTask('t', 'trigger.uri', 'a'), trigger(`${kafka}Trigger`)],
      ['trigger.uri', true, value('fromIon(read(trigger.uri), allRows=true)'), trigger(`${kafka}Trigger`)],
      ['trigger.value', false, value('trigger.value'), trigger(`${kafka}RealtimeTrigger`)],
      ['trigger.value', false, value('fromJson(trigger.value)'), trigger(`${kafka}RealtimeTrigger`)],
      [
        'trigger.body',
        false,
        write('{{ trigger.body }}') + itemsTask('t', 'outputs.save.uri', 'a'),
        trigger(`${CORE}trigger.Webhook`),
      ],
      ['inputs.data', false, write('{{ inputs.data }}') + itemsTask('t', 'outputs.save.uri', 'a'), input('JSON')],
      ['inputs.data', true, itemsTask('t', 'inputs.data', 'a'), input('FILE')],
      ['inputs.data', false, value('read(inputs.data)'), input('FILE')],
      ['inputs.data', false, value('inputs.data'), input('STRING')],
    ].map(([route, isWhole, tasks, rest = '']) => [route, isWhole, plainFlow(tasks, rest)]),
  )('goes to %s (%#)', async (route, isWhole, text) => {
    const [flow] = new FlowFile(text).flows;
    expect([payloadRouteOf(flow).join('.'), takesWholeFiles(flow)]).toEqual([route, isWhole]);
    const payload = '{"a":7}';
    const { state, steps } = await runFlow(flow, fixtureOf({ payload }), {
      host: { ...NO_HOST, payload: contentOf(payload) },
    });
    const { records, outputs, error } = steps.at(-1);
    expect([state, records?.first[0] ?? outputs], error).toEqual(['SUCCESS', records ? '7' : '{"value":7}']);
  });

  test('is not needed by a flow that writes its own data', async () => {
    const text = plainFlow(write('[{"a":1},{"a":2}]') + itemsTask('t', 'outputs.save.uri', '{"a": a}'));
    expect(payloadRouteOf(new FlowFile(text).flows[0])).toBeUndefined();
    const { step } = await run(text);
    expect(step.save.outputs.uri).toMatch(/^kestra:\/\/\/.*\.json$/);
    // An array is one record.
    expect(step.t).toMatchObject({ records: [{ a: [1, 2] }], outputs: { processedItemsTotal: 1 } });
  });
});

describe('Download', () => {
  const text = plainFlow(download() + say('say', '{{ outputs.get.length }} {{ read(outputs.get.uri) }}'));

  test('stores the mocked body', async () => {
    const { step } = await run(text, mocking({ body: 'é' }));
    expect([step.get.request.uri, step.say.logs]).toEqual(['https://example.com/a.json', ['2 é']]);
  });

  test('needs a mock only once the file is read', async () => {
    const { trail, report } = await run(
      plainFlow(download() + say('a', '{{ outputs.get.uri }}') + say('b', '{{ read(outputs.get.uri) }}')),
    );
    expect([trail, report.need]).toEqual([
      ['get SUCCESS', 'a SUCCESS', 'b UNSIMULATED'],
      { kind: 'task', id: 'get', output: 'body' },
    ]);
  });

  test('fails on a bad status, and on an empty file unless told not to', async () => {
    expect((await run(text, mocking({ code: 404 }))).step.get.error).toContain("response code '404'");
    expect((await run(text, mocking({ body: '' }))).step.get.error).toBe('No response from server');
    const lenient = plainFlow(
      download('  failOnEmptyResponse: false\n') + say('say', '{{ isFileEmpty(outputs.get.uri) }}'),
    );
    expect((await run(lenient, mocking({ body: '' }))).step.say.logs).toEqual(['true']);
  });
});

describe('TransformItems', () => {
  const errorOf = async (file, expression, more, from = "fileURI('in')") =>
    (await runOn(file, itemsTask('t', from, expression, more))).steps[0].error;

  test('takes only an address in internal storage', async () => {
    expect(await errorOf('', '$', '', "'https://example.com/a'")).toContain('Invalid internal storage scheme');
    expect(await errorOf('', '$', '', "'a.json'")).toContain('Invalid internal storage uri');
    expect(await errorOf('{"a":1}', '$', '', "read('in')")).toContain('Illegal character at index 0');
    expect(await errorOf('', '$ +', '', 'missing')).toContain('Invalid JSONata expression');
  });

  test('keeps to maxDepth for each record', async () => {
    const countdown = '($f := function($n) { $n > 0 ? $f($n - 1) + 0 : 0 }; $f($))';
    expect(await errorOf('1 1 1 1 1 1 1 1', countdown, 'maxDepth: 20')).toBeUndefined();
    expect(await errorOf('1 50', countdown, 'maxDepth: 20')).toMatch(/Record 2 \(line 1\).*exceeded maxDepth=20/);
    expect(await errorOf('1', '$', 'maxDepth: deep')).toContain('must be a whole number');
  });

  test('keeps to the timeout over the whole batch', async () => {
    expect(await errorOf('1\n'.repeat(1_000_000), '$', 'timeout: PT0.05S')).toMatch(
      /Timeout after 00:00:00.050|timeout=50ms/,
    );
  });

  test('writes null for a record that matches nothing, which fromIon cannot read', async () => {
    const tasks =
      itemsTask('t', "fileURI('in')", 'a') +
      say('first', '{{ fromIon(read(outputs.t.uri)) }}') +
      say('all', '{{ fromIon(read(outputs.t.uri), allRows=true) }}');
    const [items, first, all] = (await runOn('{"a":1} {}', tasks)).steps;
    expect([items.records.first, first.logs]).toEqual([['1', 'null'], ['1']]);
    expect(all.error).toContain('Invalid ion: record 2 is null');
  });

  test('hands the type of its records to the next', () => {
    const flowWith = (expression, more) =>
      plainFlow(
        download() +
          itemsTask('a', 'outputs.get.uri', 'rows.{"label": name}', more) +
          itemsTask('b', 'outputs.a.uri', expression),
      );
    const payloads = [{ rows: [{ name: 'x' }, { name: 'y' }] }];
    const found = (...args) =>
      check(flowWith(...args), { payloads })
        .filter(({ rule }) => rule !== 'collapsing-list')
        .map(({ rule, marked }) => `${rule} ${marked}`);
    expect(found('$uppercase(label)')).toEqual([]);
    expect(found('lable')).toEqual([expect.stringMatching(/^unknown-\w+ lable$/)]);
    expect(found('$uppercase(label)', 'explodeArray: false')).toEqual([expect.stringMatching(/^argument-type/)]);
  });

  test('is typed from the fixture wherever the file comes from, and types what fromIon reads', () => {
    const query = '- id: q\n  type: io.kestra.plugin.jdbc.postgresql.Query\n';
    const marked = (tasks, rest) =>
      check(plainFlow(tasks, rest), { payloads: [{ name: 'x' }] }).map((found) => found.marked);
    expect(marked(itemsTask('t', 'trigger.uri', 'nmae'), trigger('io.kestra.plugin.kafka.Trigger'))).toEqual(['nmae']);
    expect(marked(query + itemsTask('t', 'outputs.q.uri', 'nmae') + say('say', '{{ outputs.q.size }}'))).toEqual([
      'nmae',
    ]);
    const reading = (template) =>
      marked(download() + itemsTask('t', 'outputs.get.uri', '{"label": name}') + say('say', template));
    expect(
      reading('{{ fromIon(read(outputs.t.uri)).label }} {{ fromIon(read(outputs.t.uri), true)[0].label }}'),
    ).toEqual([]);
    expect(reading('{{ fromIon(read(outputs.t.uri)).lable }}')).toEqual(['lable']);
    expect(reading('{% for row in fromIon(read(outputs.t.uri), allRows=true) %}{{ row.lable }}{% endfor %}')).toEqual([
      'lable',
    ]);
  });

  test('takes the first of several written records for no more than one', () => {
    expect(check(plainFlow(write('{"name":1}\n{"names":2}') + itemsTask('t', 'outputs.save.uri', 'names')))).toEqual(
      [],
    );
  });
});
