import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { chanceOfShift } from '../../server/src/payloads/drift/statistics';
import { orders, randomFrom } from '../support/shop.mjs';
import { driftOf } from '../support/streams';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const labelsOf = (before, after) => driftOf(before, after).map(({ label }) => label);
const changed = (payloads, change) => payloads.map((payload, index) => (change(payload, index), payload));
const items = (change) => (order, index) => order.line_items.forEach((item) => change(item, index));

test("Fisher's test gives the tea taster's chances", () => {
  expect(chanceOfShift({ some: 0, of: 4 }, { some: 4, of: 4 })).toBeCloseTo(1 / 70, 8);
  expect(chanceOfShift({ some: 3, of: 4 }, { some: 1, of: 4 })).toBeCloseTo(17 / 70, 8);
  expect(chanceOfShift({ some: 10, of: 1e7 }, { some: 9e6, of: 1e7 })).toBe(0);
});

describe('one stream', () => {
  test.each([
    [15, 15],
    [80, 80],
    [400, 400],
    [400, 10],
    [30, 400],
  ])('seldom drifts from itself: %i and then %i payloads', (before, after) => {
    const alarms = times(30, (seed) => labelsOf(orders(seed, before), orders(seed + 100, after, before))).flat();
    expect(alarms.length, alarms.join()).toBeLessThanOrEqual(1);
  });

  test('never drifts from the very payloads that were stored', () => {
    fc.assert(
      fc.property(fc.array(fc.jsonValue({ maxDepth: 3 }), { minLength: 1, maxLength: 12 }), (values) => {
        const payloads = values.map((data) => ({ data }));
        expect(labelsOf(payloads, payloads.toReversed())).toEqual([]);
      }),
    );
  });

  test('counters are no drift, in whatever order they come', () => {
    const shuffled = (first) =>
      times(600, (index) => ({
        offset: first + ((index * 277) % 600),
        run: `${first * 7 + ((index * 83) % 600) * 7}`,
      }));
    for (const first of [1, 52_000, 1_000_000]) expect(labelsOf(shuffled(first), shuffled(first + 600))).toEqual([]);
  });

  test('a tally that creeps up is no drift', () => {
    const stars = (first) => times(400, (index) => ({ stargazers_count: first + Math.floor(index / 80) }));
    expect(labelsOf(stars(60), stars(65))).toEqual([]);
    expect(labelsOf(stars(60), stars(1))).toEqual(['distribution-changed stargazers_count']);
  });

  test('one payload with very many like items is one observation', () => {
    const usual = () => times(400, (index) => ({ items: [{ gift: index % 10 === 0, price: index % 97 }] }));
    expect(labelsOf(usual(), [...usual(), { items: times(900, () => ({ gift: true, price: 90 })) }])).toEqual([]);
  });

  test.each([
    [300, 300],
    [500, 500],
    [300, 2000],
  ])('a rare field, value or null that %i payloads missed is seldom news in %i', (before, after) => {
    const stream = (seed, count) => {
      const random = randomFrom(seed);
      return times(count, () => ({
        status: random() < 0.003 ? 'held' : 'paid',
        gift: random() < 0.003 || undefined,
        note: random() < 0.003 ? null : true,
      }));
    };
    const alarms = times(60, (seed) => labelsOf(stream(seed, before), stream(seed + 100, after)));
    expect(alarms.filter(({ length }) => length > 0).length).toBeLessThanOrEqual(7);
  });

  test('a long tail of values and fields goes on', () => {
    const tail = (first) =>
      times(500, (index) => {
        const rare = index % 100 === 0 ? 'abcdefghij'[first + index / 100] : undefined;
        return { id: index, reason: rare ? `odd_${rare}` : 'usual', ...(rare && { [`extra_${rare}`]: { on: true } }) };
      });
    expect(labelsOf(tail(0), tail(5))).toEqual([]);
  });
});

describe('a planted change is found, and nothing else', () => {
  test.each([
    ['field-added channel', (order) => (order.channel = { name: 'web', app: { id: 1 } })],
    ['field-added channel', (order, index) => index % 100 === 7 && (order.channel = 'web')],
    ['field-removed customer', (order) => delete order.customer],
    ['field-removed coupon', (order) => delete order.coupon],
    ['field-removed line_items[].sku', items((item) => delete item.sku)],
    ['presence-changed total', (order, index) => index % 100 === 7 && delete order.total],
    ['presence-changed customer.phone', (order, index) => index % 2 && delete order.customer.phone],
    ['presence-changed line_items', (order, index) => index % 100 === 7 && (order.line_items = [])],
    ['type-changed line_items[].price', items((item, index) => index % 100 === 7 && (item.price = `${item.price}`))],
    ['type-changed tax', (order) => (order.tax = Number(order.tax))],
    ['type-changed customer', (order) => (order.customer = order.customer.id)],
    ['type-changed customer.email', (order, index) => index % 100 === 7 && (order.customer.email = null)],
    ['type-changed note', (order, index) => index % 2 && (order.note ??= `Ring ${index} times`)],
    ['type-changed created_at', (order) => (order.created_at = order.created_at.slice(0, 19))],
    ['type-changed line_items[].qty', items((item, index) => index % 10 === 0 && (item.qty += 0.5))],
    ['type-changed stock.*', (order) => (order.stock = { 123456: 'none', 654321: 'few' })],
    ['value-added status', (order, index) => index % 100 === 7 && (order.status = 'disputed')],
    ['value-added status', (order, index) => index % 2 && (order.status = 'disputed')],
    ['value-added status', (order, index) => (order.status = `state_${index}`)],
    ['value-added line_items[].warehouse', items((item, index) => index % 50 === 7 && (item.warehouse = 'west'))],
    ['distribution-changed currency', (order, index) => index % 2 && (order.currency = 'GBP')],
    ['distribution-changed total', (order) => (order.total *= 1.5)],
    ['distribution-changed total', (order, index) => index % 20 === 0 && (order.total *= 100)],
    ['distribution-changed total', (order, index) => index % 20 === 0 && (order.total *= -1)],
    ['distribution-changed tax', (order) => (order.tax = (order.tax * 2).toFixed(2))],
    ['distribution-changed test', (order, index) => index % 3 === 0 && (order.test = true)],
    ['distribution-changed line_items', (order) => order.line_items.splice(1)],
  ])('%s (%#)', (label, change) => {
    expect(labelsOf(orders(1, 600), changed(orders(2, 600, 600), change))).toEqual([label]);
  });

  test.each([300, 500, 2000])('in one payload of 100, in samples of %i', (count) => {
    const plain = () => times(count, (index) => ({ status: index % 2 ? 'paid' : 'open', total: index % 50 }));
    const plant = (order, index) => index % 100 === 7 && Object.assign(order, { status: 'held', total: '1', gift: 1 });
    expect(labelsOf(plain(), changed(plain(), plant))).toEqual([
      'type-changed total',
      'value-added status',
      'field-added gift',
    ]);
  });

  test('amounts that jump are no counter', () => {
    const amounts = (least) =>
      times(400, (index) => ({
        amount: least + ((index * 37) % 900),
        score: (100 + ((index * 37) % 900)) * (least / 100),
      }));
    expect(labelsOf(amounts(100), amounts(10_000))).toEqual([
      'distribution-changed amount',
      'distribution-changed score',
    ]);
  });
});

describe('a small profile', () => {
  test('does not make one absence, field or value news', () => {
    const once = (order, index) =>
      index === 7 && Object.assign(order, { total: undefined, channel: 'web', status: 'disputed' });
    expect(labelsOf(orders(1, 40), changed(orders(2, 40, 40), once))).toEqual([]);
  });

  test('still shows what holds for all payloads, and says when that may be chance', () => {
    const found = driftOf([{ price: 1, gateway: 'a', note: null }], [{ price: '1', exempt: true, note: 'x' }]);
    expect(found.map(({ label }) => label)).toEqual([
      'field-removed gateway',
      'type-changed price',
      'field-added exempt',
    ]);
    for (const { message } of found) expect(message).toContain('too small to rule out chance');
    expect(
      driftOf(
        times(20, () => ({ a: 1, b: 1 })),
        times(20, () => ({ a: 1 })),
      )[0].message,
    ).not.toContain('chance');
  });
});

describe('event types', () => {
  const events = (type, more) => times(50, (id) => ({ type, id, ...more }));

  test('are compared one by one, so their mix is no drift', () => {
    const [made, paid] = [events('made', { draft: true }), events('paid', { receipt: 1 })];
    expect(labelsOf([...made, ...paid], [...made, ...made, ...made, paid[0]])).toEqual([]);
    expect(driftOf([...made, ...paid], [...made, ...events('paid'), { type: 'void', why: 1 }])).toMatchObject([
      { event: 'paid', label: 'field-removed receipt' },
      { event: 'void', label: 'event-added ' },
    ]);
  });
});

test('messages give both counts and a probable new name, and no personal value', () => {
  const [renamed, value] = driftOf(
    orders(1, 400),
    changed(orders(2, 400, 400), (order, index) => {
      Object.assign(order, { sum: order.total, total: undefined });
      if (index < 8) order.status = index < 5 ? 'disputed' : 'ask jo@example.com';
    }),
  );
  expect(renamed.message).toBe(
    '`total` is gone: it is in none of 400 payloads; in the profile, all 400 payloads. It may have been renamed to `sum`.',
  );
  expect(value.message).toBe(
    '`status` has 2 new values, `disputed` and text that may be personal, in 8 of 400 payloads (2%); in the profile, it is `paid`, `pending`, or `refunded` in all 400 payloads.',
  );
});
