import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { typeHover } from '../../server/src/features/typeHover';
import { atCursor, check, flowOf, logTask, task, transformTask } from '../support/flows';
import { storedText } from '../support/streams';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const rulesOf = (found) => found.map(({ rule }) => rule);

describe('a hover', () => {
  const hover = (expression, options) => {
    const { types, offset } = atCursor(flowOf(transformTask(expression)), options);
    return typeHover(types, offset).markdown.replaceAll('\\', '');
  };

  test.each([
    [30, 'Unproven: never absent in 30, so at most 9.6% lack it'],
    [298, 'Unproven: never absent in 298, so at most 1.001% lack it'],
    [299, 'Required: never absent in 299, so at most 0.997% lack it'],
  ])('on a field that %d fixtures have', (count, expected) => {
    expect(hover('s‸ku', { payloads: times(count, () => ({ sku: 'A' })) })).toContain(expected);
  });

  test('keeps event types apart, and null apart from absent', () => {
    const payloads = {
      'paid/a.json': { at: 1 },
      'paid/b.json': { at: null },
      'new/a.json': {},
      'new/b.json': { at: 1 },
    };
    const text = hover('a‸t', { payloads: { ...payloads, 'gone/a.json': {} } });
    expect(text).toMatch(/Unproven in paid: never absent in 2, .*; null in 1/);
    expect(text).toContain('Optional in new: absent in 1 of 2');
    expect(text).toContain('Never in gone');
  });

  test('leaves duplicates out', () => {
    const payloads = times(400, (index) => ({ delivery_id: index % 200, items: [{ sku: 'A' }] }));
    expect(hover('ite‸ms', { payloads })).toMatch(/all 200 fixtures[^]*Unproven.* 200 duplicates left out/);
    expect(hover('items.s‸ku', { payloads })).toContain('Present in all 200 items');
  });

  test('counts the stored profile before the fixtures, and scenarios with payloads', () => {
    const profile = storedText(times(500, () => ({ sku: 'A' })));
    expect(hover('s‸ku', { payloads: [{}], profile })).toContain('Required by _profile.json: never absent in 500');
    const payloads = { 'a.json': { sku: 'A' }, 'b.case.json': { trigger: { variables: { body: {} } } } };
    expect(hover('s‸ku', { payloads })).toContain('Optional: absent in 1 of 2');
  });
});

describe('rejects-optional-field', () => {
  const RULE = 'rejects-optional-field';
  const ORDERS = readFileSync('examples/orders.yaml', 'utf8');
  const order = ({ qty = 1, ...own } = {}) => ({
    order: { id: 'A', customer: { id: 'C' }, currency: 'USD', line_items: [{ sku: 'S', qty, unit_price: 2 }], ...own },
  });
  const stream = (odd, count = 40) => times(count, (index) => (index % 4 === 0 ? odd : order()));
  const found = (text, options) => check(text, options).filter(({ rule }) => rule === RULE);

  test('names the field, at its test, with the count and a fixture', () => {
    const [finding, other] = found(ORDERS, { payloads: stream(order({ currency: undefined })) });
    expect([finding.marked, other]).toEqual(['currency', undefined]);
    expect(ORDERS.slice(0, finding.span.start)).toMatch(/\$exists\(order\.$/);
    expect(finding.message).toContain('`order.currency`, which is optional: 10 of 40');
    expect(finding.related[0].place.path).toBe('0.json');
  });

  test.each([
    '[order.id ? null : "id", order.currency ? null : "currency"][$ != null]',
    '$names[$not($exists($lookup($$.order, $)))]',
    '$filter($names, function($name) { $not($exists($lookup(order, $name))) })',
    '$map($names, function($name) { $not($exists($lookup(order, $name))) ? $name })',
    '$names.($not($exists($lookup($$.order, $))) ? $)',
    '$names[$not($ in $keys($$.order))]',
    '($all := [{"field": "a", "value": order.id}, {"field": "b", "value": order.currency}]; $all[$not($exists(value))].field)',
    '($all := [{"field": "a", "value": order.id}, {"field": "b", "value": order.currency}]; $all.($not($exists(value)) ? field))',
    '([{"field": "a", "ok": $exists(order.id)}, {"field": "b", "ok": $exists(order.currency)}][ok = false])',
  ])('follows the validation %s', (missing) => {
    const names = missing.includes('$names') ? '$names := ["id", "currency"];' : '';
    const flow = flowOf(
      transformTask(`(${names} {"valid": $count(${missing}) = 0, "note": order.note})`) +
        task('reject', 'execution.Fail', 'condition: "{{ not outputs.reshape.value.valid }}"'),
    );
    const payloads = [...stream(order({ currency: undefined })), ...stream(order({ note: 'x' }))];
    expect(found(flow, { payloads }).map(({ marked }) => marked)).toEqual(['currency']);
  });

  test('works from the stored profile alone, in lists too', () => {
    const profile = storedText(stream(order({ line_items: [{ sku: 'S', unit_price: 2 }] }), 400));
    expect(found(ORDERS, { profile }).map(({ message }) => message)).toEqual([
      'The flow rejects a payload without `order.line_items[].qty`, which is optional: 100 of 400 items in _profile.json lack it.',
    ]);
  });

  test('does not blame a field that is missing together with the one that is tested', () => {
    const payloads = stream(order({ currency: undefined, line_items: [{ qty: 1, unit_price: 2 }] }));
    expect(found(ORDERS, { payloads }).map(({ marked }) => marked)).toEqual(['currency']);
  });

  test('is silent about payloads that were written to be rejected', () => {
    const bad = order({ currency: undefined });
    const meant = times(5, (index) => [
      `${index}.case.json`,
      { trigger: { variables: { body: bad } }, expectedState: 'FAILED' },
    ]);
    const good = times(50, () => order());
    expect(found(ORDERS, { payloads: [bad, ...good] })).toEqual([]);
    expect(found(ORDERS, { payloads: [bad, bad, bad, order()] })).toEqual([]);
    const named = good.map((payload, index) => [`good${index}.json`, payload]);
    expect(found(ORDERS, { payloads: Object.fromEntries([...meant, ...named]) })).toEqual([]);
  });

  test('is silent if the field is missing only from another event type, or the flow rejects for a value', () => {
    const rejecting = (condition) => flowOf(task('reject', 'execution.Fail', `condition: "{{ ${condition} }}"`));
    const mixed = times(40, (index) => (index % 2 ? { type: 'paid', at: 1 } : { type: 'new' }));
    expect(found(rejecting('trigger.body.at is not defined'), { payloads: mixed })).toEqual([]);
    const payloads = times(40, (index) => (index % 2 ? { ok: true, at: 1 } : { ok: false }));
    const flow = rejecting('not trigger.body.ok').replace(
      /\n$/,
      logTask('"{{ trigger.body.at ?? 0 }}"').replaceAll(/^(?=.)/gm, '  '),
    );
    expect(found(flow, { payloads })).toEqual([]);
    expect(found(rejecting('trigger.body.at is not defined'), { payloads })).toHaveLength(1);
  });
});

describe('schema-violation', () => {
  const FLOW = flowOf(logTask('hello'));
  const item = { type: 'object', required: ['sku'], properties: { sku: { type: 'string' } } };
  const schema = { type: 'object', properties: { items: { type: 'array', items: item } } };

  test('points at the item that breaks it', () => {
    const payloads = [{ items: [] }, { items: [{ sku: 'A' }, { sku: 7 }] }, { items: [{}] }];
    const [{ message, related }] = check(FLOW, { payloads, schema });
    expect(message).toBe(
      '1.json breaks _schema.json: `items[1].sku` must be a string, but is a number. So does 1 other.',
    );
    expect(related.map(({ place }) => [place.path, place.start.line])).toEqual([
      ['1.json', 6],
      ['2.json', 2],
    ]);
  });

  test('lets a fixture that is rejected break it', () => {
    const flow = flowOf(task('reject', 'execution.Fail', 'condition: "{{ trigger.body.id is not defined }}"'));
    const options = { payloads: [{ id: 1 }, {}], schema: { type: 'object', required: ['id'] } };
    expect([rulesOf(check(flow, options)), rulesOf(check(FLOW, options))]).toEqual([[], ['schema-violation']]);
  });

  test.each([
    [{ $ref: 'https://example.com/order.json' }, 'is not fetched'],
    [{ type: 'objekt' }, 'not a valid JSON Schema'],
    [{ $ref: '#' }, 'not checked'],
  ])('says why %j checks nothing', (unusable, cause) => {
    expect(check(FLOW, { payloads: [{}], schema: unusable })).toMatchObject([
      { severity: 'info', message: expect.stringContaining(cause) },
    ]);
  });
});
