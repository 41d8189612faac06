import fc from 'fast-check';
import { expect, test } from 'vitest';
import { growerOf } from '../../server/src/jsonata/cost/grow';
import { parseJsonata } from '../../server/src/jsonata/parse';

const JOIN = parseJsonata('orders.( $o := $; $$.customers[id = $o.buyer and type = "a"] )');

test('ids stay distinct, joins keep matching, and other values stay', () => {
  const id = fc.oneof(fc.integer({ min: -50, max: 5000 }), fc.nat(99).map(String), fc.constantFrom('a', 'b', 'c'));
  fc.assert(
    fc.property(fc.uniqueArray(id, { minLength: 1, maxLength: 5 }), fc.integer({ min: 1, max: 9 }), (ids, rounds) => {
      const payload = {
        customers: ids.map((id) => ({ id, type: 'a' })),
        orders: ids.toReversed().map((buyer) => ({ buyer, lines: [1, 2] })),
        notes: ['x'],
      };
      const size = ids.length * rounds;
      const { customers, orders, notes } = growerOf(payload, JOIN).grownTo(size);
      const known = new Set(customers.map(({ id }) => id));
      expect([known.size, orders.length, notes]).toEqual([size, size, ['x']]);
      expect(orders.filter(({ buyer, lines }) => !known.has(buyer) || lines.length !== 2)).toEqual([]);
      expect(customers.every(({ type }) => type === 'a')).toBe(true);
    }),
  );
});

test('lists keep their proportions, and a long one is cut', () => {
  const grown = growerOf({ orders: Array(40).fill({}), customers: Array(20).fill({}) }, JOIN).grownTo(10);
  expect([grown.orders.length, grown.customers.length]).toEqual([10, 5]);
});
