/** An endless stream of made-up order webhooks as lines of JSON, with Shopify's headers unless they are bare. */
export function* deliveriesOf({ isBare = false, seed = 1 } = {}) {
  const random = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  const below = (limit) => Math.floor(random() * limit);
  const pick = (...options) => options[below(options.length)];
  const hex = (length) => Array.from({ length }, () => below(16).toString(16)).join('');
  const price = () => (1 + random() ** 3 * 400).toFixed(2);
  for (let number = 0; ; number++) {
    const topic = pick('orders/create', 'orders/create', 'orders/updated', 'orders/paid');
    const time = new Date(Date.UTC(2026, 0, 1) + number * 7000 - (random() < 0.01 ? 60_000 : 0)).toISOString();
    const id = 5_000_000_000 + (topic === 'orders/create' ? number : Math.max(0, number - below(50)));
    const body = {
      id,
      name: `#${1000 + number}`,
      email: `buyer${below(90_000)}@example.com`,
      created_at: time,
      updated_at: time,
      currency: pick('USD', 'USD', 'EUR', 'GBP'),
      financial_status: pick('pending', 'paid', 'paid', 'refunded'),
      total_price: price(),
      total_weight: below(9000),
      taxes_included: random() < 0.4,
      note: random() < 0.1 ? 'Leave it at the back door, "carefully"' : null,
      tags: pick([], ['gift'], ['gift', 'vip']),
      ...(topic === 'orders/paid' && { paid_at: time }),
      ...(random() < 0.2 && { discount_code: pick('WELCOME', 'SPRING10') }),
      customer: { id: 7_000_000 + below(90_000), first_name: pick('Zoë', 'Sam', 'Ola'), orders_count: below(40) },
      ...(random() < 0.9 && {
        shipping_address: {
          address1: `${below(900)} Main Street`,
          city: pick('Zürich', 'Leeds', 'Austin'),
          zip: String(10_000 + below(80_000)),
          latitude: Number((random() * 60).toFixed(5)),
        },
      }),
      line_items: Array.from({ length: 1 + below(5) }, () => ({
        id: 9_000_000_000 + below(1e9),
        sku: `SKU-${below(2000)}`,
        title: `${pick('Blue', 'Green', 'Plain')} ${pick('mug', 'teapot', 'linen tablecloth')}`,
        quantity: 1 + below(4),
        price: price(),
        taxable: true,
        tax_lines: [{ title: 'VAT', rate: pick(0.07, 0.19), price: price() }],
      })),
    };
    const headers = {
      'content-type': 'application/json',
      'x-shopify-topic': topic,
      'x-shopify-webhook-id': [8, 4, 4, 4, 12].map(hex).join('-'),
      'x-shopify-triggered-at': time,
    };
    const line = JSON.stringify(isBare ? body : { headers, body });
    yield line;
    if (random() < 0.01) yield line;
  }
}
