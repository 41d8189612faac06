import { cpSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

export const example = (name) => readFileSync(join('examples', name), 'utf8');

/** The order flow with its tasks repeated under new ids and each with an expression of its own, until it has about this many lines. */
export function longFlow(lines, first = 0) {
  const [, head, tasks, errors] = /^([^]*?\ntasks:\n)([^]*?)(errors:[^]*)$/.exec(example('orders.yaml'));
  const copies = Math.max(1, Math.round(lines / tasks.split('\n').length));
  const renamed = (copy) =>
    tasks
      .replaceAll(
        /validate_and_reshape|reject_invalid_payload|fail_on_missing_fields|forward_to_order_service|notify_success/g,
        `$&_${copy}`,
      )
      .replace('"sku"', `"sku_${copy}"`);
  return head + Array.from({ length: copies }, (_, copy) => renamed(first + copy)).join('') + errors;
}

export function order(number, items = 2) {
  const line_items = Array.from({ length: items }, (_, item) => ({
    sku: `SKU-${item}`,
    qty: 1 + (item % 4),
    unit_price: 0.25 + ((number + item) % 90),
  }));
  return JSON.stringify({
    order: {
      id: `A-${number}`,
      customer: { id: `C-${number % 97}`, email: 'buyer@example.com' },
      currency: 'USD',
      line_items,
    },
  });
}

export const events = (count) =>
  JSON.stringify(Array.from({ length: count }, (_, index) => ({ eventId: `e-${index}`, value: (index % 101) + 0.5 })));

/** A scratch copy of the examples. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'jsonata-flows-bench-'));
  cpSync('examples', folder, { recursive: true });
  const write = (name, text) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
    return join(folder, name);
  };
  return { folder, write };
}
