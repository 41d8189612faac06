import { describe, expect, test } from 'vitest';
import { completionsAt } from '../../server/src/features/completion';
import { typeHover } from '../../server/src/features/typeHover';
import { atCursor, check, checkMarked, flowOf, logTask, task, transformTask } from '../support/flows';
import { orders } from '../support/shop.mjs';
import { storedText } from '../support/streams';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const order = (index) => ({
  id: index,
  status: index % 2 ? 'paid' : 'open',
  at: '2025-01-01T00:00:00Z',
  coupon: index % 4 === 0 ? 'x' : undefined,
  shipping: index % 10 === 0 ? undefined : { zip: '1' },
  items: times(1 + (index % 3), (line) => ({ price: index === 9 ? '1' : 1.5, qty: line + 1 })),
});
const profile = storedText(times(400, order));
const marked = (tasks, options) => checkMarked(flowOf(tasks), { profile, ...options });

describe('a flow with only a stored profile', () => {
  test.each([
    [transformTask('«stauts»'), '_profile.json has no `stauts`. Did you mean `status`?'],
    [transformTask('[items.(«price» * qty)]'), 'a string in 1 of 799 profiled items'],
    [logTask('"{{ trigger.body.«coupon» }}"'), 'missing or null in 300 of 400 profiled payloads'],
    [
      transformTask('{ "zip": shipping.zip }') + logTask('"{{ outputs.reshape.value.«zip» }}"'),
      'missing or null in 40 of 400 profiled payloads',
    ],
  ])('is checked with its counts: %s', (tasks, message) => {
    expect(marked(tasks)[0].message).toContain(message);
  });

  test("links to the field's line", () => {
    const [{ related }] = marked(logTask('"{{ trigger.body.«coupon» }}"'));
    expect(profile.split('\n')[related[0].place.start.line]).toContain('"coupon"');
  });

  test('is silent where the flow has tested', () => {
    const use = logTask('"{{ trigger.body.coupon }} {{ trigger.body.id }}"');
    marked(task('if', 'flow.If', 'condition: "{{ trigger.body.coupon is defined }}"', 'then:', use));
    marked(task('stop', 'execution.Fail', 'condition: "{{ trigger.body.coupon is not defined }}"') + use, {
      grades: { 'rejects-optional-field': 'off' },
    });
  });

  test('has hovers and completion', () => {
    const { types, offset } = atCursor(flowOf(transformTask('cou‸pon')), { profile });
    expect(typeHover(types, offset).markdown).toMatch(/coupon: string \| absent[^]*300 of 400 profiled payloads/);
    const cursor = atCursor(flowOf(transformTask('items.‸')), { profile });
    expect(completionsAt(cursor.types, cursor.offset).map(({ label }) => label)).toEqual(['price', 'qty']);
  });

  test.each([
    ['a field', (type, body) => ({ type, ...body }), 'trigger.body.type'],
    [
      'a header',
      (type, body) => ({ headers: { 'X-Shopify-Topic': type }, body }),
      "trigger.headers['x-shopify-topic'][0]",
    ],
    [
      "GitHub's header",
      (type, body) => ({ headers: { 'X-GitHub-Event': type }, body: { action: 'x', ...body } }),
      "trigger.headers['x-github-event'][0]",
    ],
  ])('is narrowed by the event type in %s', (_, payloadOf, type) => {
    const events = storedText([payloadOf('paid', { id: 1, receipt: 1 }), payloadOf('made', { id: 1 })]);
    const use = logTask('"{{ trigger.body.receipt }}"');
    expect(check(flowOf(use), { profile: events }).map(({ rule }) => rule)).toEqual(['event-specific-field']);
    marked(task('if', 'flow.If', `condition: "{{ ${type} == 'paid' }}"`, 'then:', use), { profile: events });
  });
});

describe('fixtures beside a stored profile', () => {
  const drifts = (tasks, payloads, stored = profile) =>
    check(flowOf(tasks), { profile: stored, payloads }).filter(({ rule }) => rule === 'payload-drift');

  test('are cited first, and not counted twice', () => {
    const [{ message }] = marked(logTask('"{{ trigger.body.«coupon» }}"'), { payloads: times(3, order) });
    expect(message).toContain('in 2 of 3 fixtures');
  });

  test('of the same stream do not drift', () => {
    const reads = transformTask(
      '[id, invoice, created_at, status, tax, total, coupon, note, stock, line_items.[qty, price, warehouse]]',
    );
    for (const count of [1, 5, 300])
      expect(drifts(reads, orders(count, count, 400), storedText(orders(0, 400)))).toEqual([]);
  });

  test('drift at each read that is hurt, in all three languages', () => {
    const tasks =
      transformTask('{ "state": status, "n": id }') +
      logTask(`"{{ outputs.reshape.value.state }} {{ trigger.body | jq('.status') | first }}"`);
    const found = drifts(tasks, [order(1), { ...order(2), status: 7 }]);
    expect(found.map(({ marked: text, severity }) => `${severity} ${text}`)).toEqual([
      'warning status',
      'warning state',
      'warning status',
    ]);
    expect(found[0].message).toContain('`status` is a number in 1 of 2 payloads');
    expect(found[0].related.map(({ place }) => place.path)).toEqual(['1.json']);
  });

  test('drift in subfolders that name no event type', () => {
    const payloads = { 'usual/a.json': order(1), 'odd/b.json': { ...order(1), status: 'void' } };
    expect(drifts(transformTask('status'), payloads)).toMatchObject([{ related: [{ place: { path: 'odd/b.json' } }] }]);
  });

  test('drift in the records of a batch', () => {
    const flow = `id: a\nnamespace: b\ninputs:\n  - id: rows\n    type: FILE\ntasks:\n  - id: rows\n    type: io.kestra.plugin.transform.jsonata.TransformItems\n    from: "{{ inputs.rows }}"\n    expression: '{ "state": «status», "n": id }'\n`;
    checkMarked(flow, { profile, payloads: [{ ...order(1), status: 'void' }] });
  });

  test('drift only in the branch of their event type', () => {
    const stored = storedText(times(800, (index) => ({ type: index % 2 ? 'paid' : 'made', total: 1 })));
    const found = drifts(
      transformTask('type = "paid" ? total : `total`'),
      [{ type: 'paid' }, { type: 'made', total: 1 }, { type: 'void' }],
      stored,
    );
    expect(found.map(({ marked: text, severity }) => `${severity} ${text}`)).toEqual(['info type', 'warning total']);
  });

  test('that are written to be rejected are no drift, unless all are', () => {
    const tasks = task('stop', 'execution.Fail', 'condition: "{{ trigger.body.id is not defined }}"');
    const lacking = { ...order(1), id: undefined };
    expect(drifts(tasks, [order(1), lacking])).toEqual([]);
    expect(drifts(tasks, [lacking])).toHaveLength(1);
    expect(drifts(tasks, [order(1), lacking, lacking, lacking])).toHaveLength(1);
  });
});
