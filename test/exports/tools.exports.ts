import { describe, expect, test } from 'vitest';
import { lineOf, ODD_NAMES, oddLines, order, orderLines, textOf } from '../support/orders';
import { project } from '../support/project';
import { starterAt } from './tools';

const [ORDERS, ODD] = ['webhook_orders_create', 'webhook_it_s_odd'];
const ITEMS = `${ORDERS}__line_items`;
const key = (index, rest = '') => `_key = 'orders/create:delivery-${index}${rest}'`;

/** The check that must fail, and the fault that is planted for it. */
const FAULTS = {
  webhook_raw__fresh: `update webhook_raw set landed_at = landed_at - interval '3 days'`,
  webhook_deliveries__unique: `create or replace view webhook_deliveries as
    select event_type || delivery_id as _key, * from webhook_raw`,
  [`${ORDERS}__unique`]: `insert into ${ORDERS} select * from ${ORDERS} where ${key(1)}`,
  [`${ORDERS}__not_null_email`]: `update ${ORDERS} set email = null where ${key(2)}`,
  [`${ORDERS}__not_null_shipping_zip`]: `update ${ORDERS} set shipping__zip = null where ${key(3)}`,
  [`${ORDERS}__not_empty_line_items_count`]: `update ${ORDERS} set line_items__count = 0 where ${key(4)}`,
  [`${ORDERS}__sum_subtotal`]: `update ${ORDERS} set subtotal = subtotal + 0.01 where ${key(5)}`,
  [`${ITEMS}__parent`]: `delete from ${ORDERS} where ${key(6)}`,
  [`${ITEMS}__not_null_sku`]: `update ${ITEMS} set sku = null where ${key(7, '/1')}`,
  [`${ITEMS}__sum_tax`]: `update ${ITEMS} set tax = tax + 1 where ${key(8, '/1')}`,
  [`${ORDERS}__volume`]: `update ${ORDERS} set _event_time = _event_time - interval '20 hours'`,
  webhook_orders_delete__has_rows: 'delete from webhook_orders_delete',
  // The same fault.
  webhook_orders_delete__volume: '',
  [`${ODD}__not_null_order`]: `update ${ODD} set "order" = null`,
  [`${ODD}__not_null_名前`]: `update ${ODD} set "名前" = null`,
  [`${ODD}__sum_from`]: `update ${ODD} set "from" = 1`,
};

const COMMANDS = { dbt: ['dbt'], soda: ['soda'], contracts: ['soda', '--contracts'], gx: ['gx'] };

describe.each(Object.keys(COMMANDS))('%s', (tool) => {
  function loaded() {
    const { cli, write, path } = project({ 'good.jsonl': textOf([...orderLines(), ...oddLines()]) });
    const { status, stderr } = cli('export', ...COMMANDS[tool], 'good.jsonl', '--out', 'starter');
    expect(status).toBe(0);
    const starter = starterAt(tool, path('starter'));
    const land = (captures) => {
      write('rows.jsonl', cli('export', 'rows', captures).stdout);
      starter.load(path('rows.jsonl'));
    };
    land('good.jsonl');
    return { ...starter, land, write, checks: Number(/Wrote (\d+) checks/.exec(stderr)[1]) };
  }

  test('passes good data, and fails each planted fault and nothing else', () => {
    const { check, query, checks } = loaded();
    expect(check()).toEqual({ ran: checks, failed: [], isSuccess: true });
    expect(query('select (select count(*) from webhook_raw), count(*) from webhook_deliveries')).toEqual([
      [1120, 1100],
    ]);
    expect(query(`select id, created_at, shipping__zip, tags__count from ${ORDERS} where ${key(1)}`)).toEqual([
      ['820982911946154001', '2026-03-01 22:10:00', '01001', 2],
    ]);
    expect(query(`select count(*), sum(value) from ${ODD}__grid__items`)).toEqual([[900, 1800]]);
    const [row] = query(`select * from ${ODD} limit 1`);
    expect(row.filter((value) => /^value /.test(value)).sort()).toEqual(ODD_NAMES.map((_, at) => `value ${at}`).sort());

    query(Object.values(FAULTS).join(';\n'));
    expect(check()).toEqual({ ran: checks, failed: Object.keys(FAULTS).sort(), isSuccess: false });
  });

  test('finds faults that arrive in payloads, and takes a retry for none', () => {
    const { check, land, write } = loaded();
    const bad = [
      { ...order(400), email: undefined },
      { ...order(401), subtotal: '1.00', note: 'half of \ud83d' },
    ];
    write(
      'later.jsonl',
      textOf([...orderLines(30), ...bad.map((body, at) => lineOf('orders/create', 400 + at, body))]),
    );
    land('later.jsonl');
    expect(check().failed).toEqual([`${ORDERS}__not_null_email`, `${ORDERS}__sum_subtotal`]);
  });
});
