/** A shop's webhooks, for the gate and the exports. */

/** Names that mean something to SQL, Jinja, YAML, Python or JavaScript, or that differ only by case. */
export const ODD_NAMES = [
  ...[
    'order',
    'select',
    'on',
    'null',
    'Name',
    'name',
    'NAME',
    'a b',
    'a.b',
    'a_b',
    '1st',
    '_key',
    'v',
    'item',
    '*',
    '$',
  ],
  ...[`it's`, 'say "hi"', '{{ 1 / 0 }}', '{% raw %}', '{% endraw %}', '{# x', '${HOME}', '{batch}', '%(x)s', ':x', '?'],
  ...['a/b~0', 'back\\slash', '"""', 'line\nbreak', '-- x', "'; select 1; --", '# k: [v', '名前', 'Größe', 'İd', '😀'],
  ...['__proto__', 'constructor', 'long_'.repeat(20) + 'a', 'long_'.repeat(21) + 'a'],
];
export const ODD_EVENT = `it's {{ odd }} "名"`;

const START = Date.parse('2026-03-02T00:00:00Z');
const money = (cents) => (cents / 100).toFixed(2);

/** Its id is too long for a double, and is written as a number by `lineOf`. */
export function order(index) {
  const lines = Array.from({ length: 1 + (index % 3) }, (_, at) => ({
    cents: 199 + ((index * 37 + at * 101) % 5000),
    quantity: 1 + ((index + at) % 4),
  }));
  const total = lines.reduce((sum, { cents, quantity }) => sum + cents * quantity, 0);
  return {
    id: `long:${820982911946154000n + BigInt(index)}`,
    email: `buyer${index}@example.com`,
    status: ['paid', 'pending'][index % 2],
    created_at: new Date(START + index * 600_000).toISOString().replace('Z', '+02:00'),
    subtotal: money(total),
    // Nearly a sum too.
    total: money(total - (index % 50 === 49 ? 100 : 0)),
    note: index % 4 === 0 ? null : 'leave at the door',
    ...(index % 10 > 0 && { shipping: { zip: `0${1000 + (index % 900)}`, express: index % 3 === 0 } }),
    tags: index % 2 ? ['new', 'web'] : [],
    line_items: lines.map(({ cents, quantity }) => ({
      sku: `SKU-${cents % 40}`,
      price: money(cents),
      quantity,
      tax: (cents % 7) + (cents % 11),
      tax_lines: [{ amount: cents % 7 }, { amount: cents % 11 }],
    })),
  };
}

export function lineOf(topic, index, body) {
  const headers = {
    'X-Shopify-Topic': topic,
    'X-Shopify-Webhook-Id': `delivery-${index}`,
    'X-Shopify-Triggered-At': new Date(START + index * 600_000).toISOString(),
  };
  return JSON.stringify({ headers, body }).replace(/"long:(\d+)"/g, '$1');
}

/** A create every ten minutes, a delete for each, and a retry of every twentieth. */
export function orderLines(count = 400) {
  return Array.from({ length: count }, (_, index) => {
    const created = lineOf('orders/create', index, order(index));
    return [created, lineOf('orders/delete', index, { id: order(index).id }), ...(index % 20 ? [] : [created])];
  }).flat();
}

export function oddLines(count = 300) {
  return Array.from({ length: count }, (_, index) => {
    const fields = Object.fromEntries(ODD_NAMES.map((name, at) => [name, `value ${at}`]));
    const lines = [{ "it's": index + 1 }, { "it's": 2 }];
    return lineOf(ODD_EVENT, index + 100, {
      ...fields,
      from: index + 3,
      "{{ 'the' }} lines": lines,
      grid: [[1], [2, 3]],
    });
  });
}

export const textOf = (lines) => `${lines.join('\n')}\n`;
