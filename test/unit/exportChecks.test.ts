import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import { readJson } from '../../server/src/data/readJson';
import { planOf } from '../../server/src/payloads/exports/checks';
import { dbt } from '../../server/src/payloads/exports/dbt';
import { gx } from '../../server/src/payloads/exports/gx';
import { Names, wordOf } from '../../server/src/payloads/exports/identifiers';
import { Pace } from '../../server/src/payloads/exports/pace';
import { soda } from '../../server/src/payloads/exports/soda';
import { sodaContracts } from '../../server/src/payloads/exports/sodaContracts';
import { literal } from '../../server/src/payloads/exports/sql';
import { starterOf } from '../../server/src/payloads/exports/starter';
import { SumFinder } from '../../server/src/payloads/exports/sums';
import { warehouseOf } from '../../server/src/payloads/exports/tables';
import { profileOfLines } from '../support/exports';
import { ODD_NAMES, oddLines, orderLines } from '../support/orders';

const HOUR = 3_600_000;
const many = (count, make) => Array.from({ length: count }, (_, index) => JSON.stringify(make(index)));

function planOfLines(lines) {
  const warehouse = warehouseOf(profileOfLines(lines), 'w');
  const [finder, pace] = [new SumFinder(warehouse), new Pace()];
  profileOfLines(lines, ({ facts: { type = '(none)', time }, payloadJson, standing }) => {
    if (standing.isDuplicate) return;
    finder.add(type, () => readJson(payloadJson));
    pace.add(type, time);
  });
  return { ...planOf(warehouse, finder.sums, pace), sums: finder.sums };
}

describe('the checks of orders', () => {
  const { checks, tables } = planOfLines(orderLines());
  const on = (table) => checks.filter((check) => check.table === table).map(({ name }) => name.slice(table.length + 2));

  test('assert uniqueness after the retries are gone, and not-null where it is proven', () => {
    expect(on('w_raw')).toEqual(['fresh']);
    expect(on('w_deliveries')).toEqual(['unique']);
    expect(on('w_orders_delete')).toEqual(['unique', 'has_rows', 'volume', 'not_null_id']);
    expect(on('w_orders_create')).toEqual(expect.arrayContaining(['sum_subtotal', 'not_empty_line_items_count']));
    expect(on('w_orders_create').join()).not.toMatch(/note|sum_total|not_empty_tags/);
    expect(on('w_orders_create__line_items')).toEqual(expect.arrayContaining(['parent', 'not_null_sku', 'sum_tax']));
    expect(checks.find(({ column }) => column === 'shipping__zip').within.name).toBe('shipping__exists');
  });

  test('are on columns that lose no digit', () => {
    expect(Object.fromEntries(tables[0].columns.map(({ name, type }) => [name, type]))).toMatchObject({
      id: 'text',
      shipping__zip: 'text',
      subtotal: 'decimal',
      created_at: 'time',
      shipping__express: 'boolean',
      line_items__count: 'size',
    });
    const [{ columns }] = planOfLines([`{"huge":"${'9'.repeat(35)}.5"}`]).tables;
    expect(columns[0].type).toBe('text');
  });

  test('prove nothing from a small sample', () => {
    const kinds = planOfLines(orderLines(9)).checks.map(({ kind }) => kind);
    expect(new Set(kinds)).toEqual(new Set(['fresh', 'unique', 'has-rows', 'parent']));
  });
});

describe('a total', () => {
  const sumsOf = (count, make) =>
    planOfLines(many(count, make)).sums.map(
      ({ total, term, broken }) =>
        `${total.name} = ${term.map(({ name }) => name).join(' × ')}${broken ? ', nearly' : ''}`,
    );
  const lines = (n, qty = 2) => [
    { price: `${n}.10`, qty, grams: 7 },
    { price: '0.20', qty: 1, grams: n % 5 },
  ];

  test.each([
    ['is a sum of prices in text', 30, (n) => ({ total: n + 0.3, lines: lines(n) }), ['total = price']],
    ['counts quantities', 30, (n) => ({ total: (2 * n + 0.4).toFixed(2), lines: lines(n) }), ['total = price × qty']],
    ['counts them if all were 1', 30, (n) => ({ total: n + 0.3, lines: lines(n, 1) }), ['total = price × qty']],
    ['may be null', 60, (n) => ({ total: n % 2 ? null : n + 0.3, lines: lines(n) }), ['total = price']],
    [
      'is refuted by a cent',
      60,
      (n) => ({ total: n + (n === 9 ? 0.31 : 0.3), lines: lines(n) }),
      ['total = price, nearly'],
    ],
    ['is not one with shipping in it', 60, (n) => ({ total: n + 5.3, lines: lines(n) }), []],
    ['is not shown by few rows', 19, (n) => ({ total: n + 0.3, lines: lines(n) }), []],
    ['nor by one order repeated', 60, () => ({ total: 1.3, lines: lines(1) }), []],
    ['nor by single lines', 60, (n) => ({ total: n, lines: [{ price: n }] }), []],
  ])('%s', (_, count, make, expected) => {
    expect(sumsOf(count, make)).toEqual(expected);
  });
});

describe('the pace of a stream', () => {
  const paceOf = (hours, perHour) => {
    const pace = new Pace();
    for (let hour = 0; hour < hours; hour++) for (let one = 0; one < perHour(hour); one++) pace.add('e', hour * HOUR);
    return [pace.dailyFloors.get('e'), pace.silenceLimit];
  };

  test('is that of its quietest day', () => {
    expect(paceOf(24 * 7, (hour) => (hour >= 48 && hour < 96 ? 2 : 50))).toEqual([23, 24]);
    expect(paceOf(2, () => 100)).toEqual([100, 24]);
    expect(paceOf(24 * 14, (hour) => (hour % 168 < 120 ? 50 : 0))).toEqual([undefined, 120]);
    expect(paceOf(0, () => 0)).toEqual([undefined, 24]);
  });
});

describe('odd names', () => {
  const plan = planOfLines(oddLines());
  const anyText = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom(...ODD_NAMES));

  test('each get a column, and a plain name keeps its own', () => {
    const names = new Map(plan.tables[0].columns.map(({ keys, name }) => [keys[0], name]));
    expect(names.get('{{ 1 / 0 }}')).toBe('field_1_0');
    expect([...names.keys()]).toEqual(expect.arrayContaining(ODD_NAMES));
    expect(['name', 'Name', 'NAME', 'a_b', 'a b', '名前', '_key', '😀'].map((key) => names.get(key)).join()).toBe(
      'name,name_2,name_3,a_b,a_b_2,名前,key,field_5',
    );
  });

  test('become identifiers that differ', () => {
    fc.assert(
      fc.property(fc.array(anyText), (texts) => {
        const names = new Names();
        const claimed = texts.map((text) => names.claim(wordOf(text, 'field')));
        expect(new Set(claimed).size).toBe(texts.length);
        for (const name of claimed) expect(name).toMatch(/^[\p{L}\d][\p{L}\d_]*$/u);
        for (const name of claimed) expect(Buffer.byteLength(name)).toBeLessThan(64);
      }),
    );
  });

  test('stay text in SQL', () => {
    fc.assert(
      fc.property(anyText, (text) => {
        const sql = literal(text);
        const part = /'((?:[^']|'')*)'|chr\((\d+)\)/gu;
        const read = [...sql.matchAll(part)].map(
          ([, plain, code]) => plain?.replaceAll("''", "'") ?? String.fromCodePoint(code),
        );
        expect(read.join('')).toBe(text);
        expect(sql.replace(part, 'x')).toMatch(/^x$|^\(x(?: \|\| x)*\)$/);
        expect(sql).not.toMatch(/[{\n]/);
      }),
    );
  });

  test.each([dbt, soda, sodaContracts, gx])('give $name nothing to evaluate, and it has every check', (tool) => {
    const { files } = starterOf(plan, tool);
    const all = [...files].flat().join('\n');
    const ours = /\{\{ (?:'\{'|(?:ref|source|config)\([\w', =]+\)) \}\}/g;
    expect(all.replace(ours, '')).not.toMatch(/\{[{%#]|\$\{/);
    for (const { name, kind } of plan.checks)
      expect(all).toContain(kind === 'fresh' && tool === dbt ? 'freshness' : name);
    for (const [path, text] of files) if (path.endsWith('.yml')) expect(parseAllDocuments(text)[0].errors).toEqual([]);
  });

  test('are no booleans to the YAML of Python', () => {
    const { models } = parse(starterOf(plan, dbt).checks, { version: '1.1' });
    expect(models[1].columns.map(({ name }) => name)).toEqual([
      '_key',
      ...plan.tables[0].columns.map(({ name }) => name),
    ]);
  });
});
