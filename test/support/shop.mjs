// A seeded stream of orders with all that tempts a false alarm.

/** A payload that is text is taken as its JSON. */
export const jsonLines = (payloads) =>
  payloads.map((one) => `${typeof one === 'string' ? one : JSON.stringify(one)}\n`).join('');

export function randomFrom(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
  };
}

/** Ids, times and counters go on from `first`. The items of one order are alike, and a few orders have very many. */
export function orders(seed, count, first = 0) {
  const random = randomFrom(seed);
  const maybe = (rate, value) => (random() < rate ? value : undefined);
  const pick = (...values) => values[Math.floor(random() ** 1.5 * values.length)];
  return Array.from({ length: count }, (_, index) => {
    const serial = first + index;
    const [isGift, level, warehouse] = [random() < 0.3, 5 + random() * 60, pick('north', 'south', 'east')];
    const customer = Math.floor(random() * 5000);
    return {
      id: 4_000_000 + serial,
      invoice: 1000 + serial * 3,
      created_at: new Date(1.7e12 + serial * 61_000).toISOString(),
      processed: 1_700_000_000 + serial * 61,
      status: pick('paid', 'pending', 'refunded'),
      currency: pick('USD', 'EUR', 'GBP'),
      total: Number((level * (1 + random())).toFixed(2)),
      tax: (level / 5).toFixed(2),
      test: random() < 0.1,
      coupon: maybe(0.25, `SAVE-${Math.floor(random() * 900)}`),
      note: random() < 0.2 ? `Leave parcel ${serial} at the door` : null,
      customer: {
        id: `cus_${customer}`,
        email: `buyer${customer}@example.com`,
        phone: maybe(0.6, `+1555010${customer}`),
      },
      shipping: maybe(0.8, { method: pick('standard', 'express'), zip: String(10_000 + customer) }),
      stock: Object.fromEntries(
        [0, 1].map(() => [`${100_000 + Math.floor(random() * 9e5)}`, Math.floor(random() * 50)]),
      ),
      line_items: Array.from({ length: random() < 0.03 ? 40 : 1 + Math.floor(random() * 4) }, () => ({
        sku: `SKU-${Math.floor(random() * 400)}`,
        qty: 1 + Math.floor(-Math.log(1 - random())),
        price: Number((level + random()).toFixed(2)),
        warehouse,
        wrapping: isGift ? 'paper' : undefined,
      })),
    };
  });
}
