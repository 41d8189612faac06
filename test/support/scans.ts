/** Rescans and awkward inputs, on which the fixes are compared with the originals on both engines. */
import fc from 'fast-check';
import { batchOf } from './engine';
import { check, expressionIn, flowOf, transformTask } from './flows';

/** With a root, the flow has a fixture of that kind. */
export const scansOf = (expression, root, size = 2) =>
  check(flowOf(transformTask(expression)), { payloads: root ? [batchOf(root, size)] : [] })
    .filter(({ rule }) => rule === 'quadratic-scan')
    .map((scan) => ({ ...scan, fixes: scan.fixes.map((fix, at) => ({ ...fix, text: expressionIn(scan.fixed[at]) })) }));

/** The inputs on which a fix has to keep the result: all but those that its title names. */
export function inputsKeptBy({ safe, title }, flat, nested) {
  if (safe) return [...flat, ...nested];
  if (!/^Index .* holds lists/.test(title)) return [];
  return title.includes('is missing') ? flat.filter(({ customers }) => customers) : flat;
}

const fill = (pattern, part) => pattern.replaceAll('§', () => part);

const scan = fc.constantFrom(
  '$$.customers[id = $r.ref]',
  '$$.customers[id = $r.ref].name',
  '$$.customers[$r.ref = id][0].name',
  '$$.customers[id = $r.ref and name != "b"].name',
  '$$.customers[name != "b"][id = $r.ref].name',
  '$$.customers[id = $r.ref][].name',
  '$$.orders[ref = $r.ref].value',
  '$$.orders.lines[sku = $r.ref].qty',
  '$$.customers[$string(id) = $string($r.ref)].name',
  '$c[id = $r.ref].name',
  '$c[id = $r.ref]',
  '$filter($$.customers, function($x) { $x.id = $r.ref })',
  '($c ~> $filter(function($x) { $r.ref = $x.id }))',
  '($r.ref in $$.customers.id)',
  '$$.customers.name',
  '$c.name',
  '$$.orders.lines.sku',
  '$$.orders.value[]',
  '$count($$.orders.lines)',
  '$count($$.customers[name = "a"])',
  '$count($$.orders[value > 1])',
  '$count($$.customers[id > 1])',
  '$sum($$.orders.value)',
  '($$.orders.value ~> $max())',
  '$sum($$.customers.id)',
  '$distinct($$.orders.ref)',
  '$exists($$.orders[value = null])',
);
const use = fc.constantFrom(
  ...[
    '§',
    '§',
    '{ "a": § }',
    '{ "a": { "b": § } }',
    '[§, 1]',
    '[[§]]',
    '$count(§)',
    '($r.value ? §)',
    '($r.value ?? §)',
  ],
  ...['($v := §; $v)', '(§)[0]', '$r.lines.{ "a": § }', '$string(§)', '(§ = $r.value)', '($c := $r.lines; §)'],
);
const loop = fc.constantFrom(
  'orders.($r := $; §)',
  '$$.orders.($r := $; §)',
  'orders[value != 2].($r := $; §)',
  '$map(orders, function($r) { § })',
  '(orders ~> $map(function($r) { § }))',
  '$filter(orders, function($r) { § })',
  'orders@$r.(§)',
  'orders#$i.($r := $; §)',
  'orders[($r := $; $boolean(§))]',
  '($f := function($r) { § }; orders.$f($))',
);
const around = fc.constantFrom(
  '§',
  '§',
  '{ "items": § }',
  '[§]',
  '$count(§)',
  '(§)[0]',
  'orders ? § : 0',
  '$x := §; [$x]',
);

export const rescans = fc.oneof(
  {
    weight: 8,
    arbitrary: fc
      .tuple(around, loop, use, scan)
      .map((parts) => parts.reduce(fill))
      .map((text) => (/\$c\b|^\$x/.test(text) ? `($c := customers; ${text})` : text)),
  },
  {
    weight: 1,
    arbitrary: fc.constantFrom(
      'orders@$o.customers@$k[$k.id = $o.ref].{ "v": $o.value, "n": $k.name }',
      'orders@$o.$$.customers@$k[$o.ref = $k.id].[$o.value, $k.name]',
      'orders@$o.customers[id = $o.ref].name',
      '$map(orders, function($r) { customers[id = $r.ref].name })',
      'orders[ref in $$.customers.id]',
      'orders[ref in $$.ids]',
    ),
  },
);

const key = fc.constantFrom(0, 1, 1, 2, 2.5, '1', 'a', '', 'null', 'true', '__proto__', true, null);
const optional = (fields) => fc.record(fields, { requiredKeys: [] });
const listOf = (item, ...odd) =>
  fc.oneof(
    { weight: 4, arbitrary: fc.array(item, { maxLength: 4 }) },
    { weight: 2, arbitrary: fc.array(fc.oneof(item, item, fc.constantFrom(null, 1, 's'), ...odd), { maxLength: 3 }) },
    { weight: 1, arbitrary: fc.oneof(item, fc.constantFrom(null, [])) },
  );

/** With `nested`, keys can be objects and lists can hold lists. */
export function joinInputs(nested) {
  const anyKey = nested ? fc.oneof(key, fc.constantFrom({ a: 1, b: 2 }, { b: 2, a: 1 }, [1], [1, 2])) : key;
  const lists = (item) => listOf(item, ...(nested ? [fc.array(item, { minLength: 1, maxLength: 2 })] : []));
  const lines = fc.array(fc.record({ sku: key, qty: fc.nat(3) }), { maxLength: 2 });
  return optional({
    orders: lists(optional({ ref: anyKey, value: fc.constantFrom(0, 2, 2.5, 7, 'x', null), lines })),
    customers: lists(optional({ id: anyKey, name: fc.constantFrom('a', 'b', null) })),
    ids: fc.array(key, { maxLength: 3 }),
  });
}
