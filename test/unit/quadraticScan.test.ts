import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fixAll } from '../../server/src/features/fixAll';
import { FlowFile } from '../../server/src/flow/flow';
import costCases from '../data/cost-cases.json';
import rewriteInputs from '../data/rewrite-inputs.json';
import { batchOf, exponentOf, outcomeOf } from '../support/engine';
import { checking, expressionIn, flowOf, transformTask } from '../support/flows';
import { inputsKeptBy, joinInputs, rescans, scansOf } from '../support/scans';

const severitiesOf = (expression, root, size) => scansOf(expression, root, size).map(({ severity }) => severity);
const fixesOf = (expression, root = 'object') => scansOf(expression, root).flatMap(({ fixes }) => fixes);
const ofTier = (wanted) => costCases.filter(({ tier }) => tier === wanted);

const MORE_RESCANS = [
  'orders@$o.customers@$c[$c.id = $o.ref].{ "id": $o.id, "name": $c.name }',
  'orders@$o.$$.customers@$c[$o.ref = $c.id].$c.name',
  '$each(byKey, function($v) { $$.customers[id = $v].name })',
  'orders@$o.customers[id = $o.ref].name',
  'orders.(value / $count($$.orders.lines))',
  'orders[value = $max($$.orders.value)]',
  'orders.$sum($$.orders.value)',
  'orders.{ "share": value / ($$.orders.value ~> $sum()) }',
  'orders ~> $map(function($r) { $$.customers ~> $filter(function($c) { $c.id = $r.ref }) })',
  '$map(orders, function($r) { $single($$.customers, function($c) { $c.id = $r.ref }).name })',
  '$map(orders, function($r) { customers[id = $r.ref].name })',
  '$reduce(orders, function($sum, $r) { $sum + $count($$.customers[id = $r.ref]) }, 0)',
  '( $find := function($id) { $$.customers[id = $id] }; orders.$find(ref).name )',
  '( $all := { "people": customers }; orders.( $r := $; $all.people[id = $r.ref] ) )',
  'orders.lines.( $l := $; $$.customers[name = $l.sku] )',
  'orders#$i.{ "next": $$.orders[$i + 1].id }',
  'orders{ eventId: value / $sum($$.orders.value) }',
  '$ ~> |orders|{ "share": value / $sum($$.orders.value) }|',
  '$filter(orders, function($r) { $r.ref in $$.customers.id })',
].map((expr) => ({ expr, root: 'object' }));
const WITHOUT_FIX = [
  ['( $find := function($list, $id) { $list[id = $id] }; orders.$find($$.customers, ref) )', 'object'],
  ['orders.( $r := $; $count($$.orders[value > $r.value]) )', 'object'],
  ['$each(orders{ eventId: value }, function($v) { $count($$.orders[value < $v]) })', 'object'],
  ['$keys(orders{ eventId: 1 }).( $k := $; $$.orders[$contains(eventId, $k)] )', 'object'],
  ['orders{ type: $map($, function($r, $i, $all) { $r.value / $sum($all.value) }) }', 'object'],
].map(([expr, root]) => ({ expr, root }));
const OF_ARRAYS = [
  '$.(value / $sum($$.value))',
  '$map($, function($r) { $$[id = $r.ref].eventId })',
  '{ "skus": $map($, function($r) { ($r.lines).sku }) }',
  '{ "skus": $map($, function($r) { $reverse($r.lines).sku }) }',
].map((expr) => ({ expr, root: 'array' }));

describe('a rescan', () => {
  const fixable = [...ofTier('rescan'), ...MORE_RESCANS, ...OF_ARRAYS];

  test.each([...fixable, ...WITHOUT_FIX])('$expr is reported, with a fixture and without', async ({ expr, root }) => {
    expect(await exponentOf(expr, root)).toBeGreaterThan(1.45);
    expect(severitiesOf(expr, root)).toEqual(['warning']);
    expect(severitiesOf(expr)).toEqual(['warning']);
  });

  test.each(fixable)('$expr is linear after each of its fixes', async ({ expr, root }) => {
    const fixes = fixesOf(expr, root);
    expect(fixes).not.toEqual([]);
    for (const { text, safe, title } of fixes) {
      expect(await exponentOf(text, root), text).toBeLessThan(1.2);
      expect(severitiesOf(text, root), text).not.toContain('warning');
      const isSame = safe || (/^(Index|Compute)/.test(title) && !expr.includes('$i - 1'));
      for (const input of [...(isSame ? [batchOf(root, 9)] : []), ...(safe ? rewriteInputs[root] : [])])
        expect(await outcomeOf(text, input), text).toBe(await outcomeOf(expr, input));
    }
  });

  test('is marked, and so is what repeats it', () => {
    expect(scansOf('orders.( $r := $; $$.customers[id = $r.ref].name )')).toMatchObject([
      {
        marked: '$$.customers[id = $r.ref]',
        message: expect.stringContaining('goes through a list again for each item of `orders`.'),
      },
    ]);
  });

  test('is found in a function that calls itself, and in a list from Pebble', () => {
    const tree = '( $under := function($id) { $$.nodes[parent = $id].{ "in": $under(id) } }; $under(0) )';
    expect(severitiesOf(tree)).toEqual(['warning']);
    const join = (list) => `( $c := {{ ${list} | toJson }}; orders.( $r := $; $c[id = $r.ref] ) )`;
    expect(fixesOf(join('trigger.body.customers'))).toHaveLength(1);
    expect(severitiesOf(join('vars.regions'))).toEqual([]);
  });
});

describe('no rescan', () => {
  test.each([
    ...ofTier('linear'),
    ...[
      'orders.{ "source": $$.meta.source, "first": $$.orders[0].id, "last": $$.orders[-1].id }',
      'orders.{ "total": $sum(lines.qty), "x": lines[sku = "x"].qty }',
      '["t0", "t1"].( $t := $; $count($$.orders[type = $t]) )',
      '[0..4].( $i := $; $$.orders[$i].id )',
      '( $kinds := [{ "k": "t0", "n": 1 }, { "k": "t1", "n": 2 }]; orders.( $r := $; $kinds[k = $r.type].n ) )',
      '( $names := { "t0": "a" }; orders.$lookup($names, type) )',
      'orders.$lookup($$.byKey, "k" & id)',
      '( $by := orders{ eventId: $ }; orders.$lookup($by, eventId).lines[qty > 1] )',
      'meta.{ "total": $sum($$.orders.value) }',
      'orders[0].{ "total": $sum($$.orders.value) }',
      'orders@$o.$o.lines@$l.{ "id": $o.id, "sku": $l.sku }',
      'orders#$i[$i < 3].id',
      '( $c := customers[id = 1]; orders.{ "name": $c.name } )',
      'orders[[0..2]].( $r := $; $$.customers[id = $r.ref] )',
      '$each(meta, function($v) { $$.orders[type = $v] })',
      'orders[value > 5]^(value).lines[qty > 1].sku',
      '$map(orders, function($r) { $map($r.lines, function($l) { $l.qty * $r.value }) })',
      '{ "a": $sum(orders.value), "b": orders.id, "c": customers[id = 1] }',
    ].map((expr) => ({ expr, root: 'object' })),
  ])('$expr is not reported', async ({ expr, root }) => {
    expect(await exponentOf(expr, root)).toBeLessThan(1.35);
    expect([...scansOf(expr, root), ...scansOf(expr)]).toEqual([]);
  });

  test.each(ofTier('light'))('$id gets a hint at most', ({ expr, root }) => {
    expect([...severitiesOf(expr, root), ...severitiesOf(expr)]).not.toContain('warning');
  });

  test.each([
    'orders[ref in $$.ids]',
    'orders.$lookup($$.customers, "name")',
    'orders.( $o := $; lines.(qty / $sum($o.lines.qty)) )',
  ])('%s gets a hint', (expression) => {
    expect(severitiesOf(expression, 'object')).toEqual(['hint']);
  });

  test('the fixtures say what is a list, and which keys are few', () => {
    const unsure = 'byKey.{ "total": $sum($$.orders.value) }';
    expect([severitiesOf(unsure), severitiesOf(unsure, 'object')]).toEqual([['hint'], []]);
    const byType = '$distinct(orders.type).( $t := $; $count($$.orders[type = $t]) )';
    expect([severitiesOf(byType, 'object'), severitiesOf(byType, 'object', 30)]).toEqual([['warning'], []]);
  });
});

describe('the fixes', () => {
  test('bind in the block that is there, or in a new one, and keep the layout', () => {
    expect(fixesOf('(\n  $n := 1;\n  { "a": orders.(value / $sum($$.orders.value)) }\n)')[0].text).toBe(
      '(\n  $n := 1;\n  $sumOfValue := $sum($$.orders.value);\n  { "a": orders.(value / $sumOfValue) }\n)',
    );
    expect(fixesOf('orders.(\n  /* who */\n  $r := $;\n  $$.customers[id = $r.ref].name\n)')[0].text).toBe(`(
  $customersById := $$.customers[$exists(id)]{ $string(id): $ };
  orders.(
    /* who */
    $r := $;
    $customersById.$lookup($, $r.ref & "")[id = $r.ref].name
  )
)`);
  });

  test.each([
    ['another list', 'orders.(value / $sum($$.customers.id))', { orders: [], customers: [{ id: 'x' }] }],
    ['a condition', 'orders.(ref ? $sum($$.orders.value))', { orders: [{ value: 'x' }] }],
    ['a filtered loop', 'orders[ref].$sum($$.orders.value)', { orders: [{ value: 'x' }] }],
  ])('are not safe if %s lets the original succeed where they fail', async (_, expression, input) => {
    const [whole, part] = fixesOf(expression);
    expect(whole).toMatchObject({ safe: false, title: expect.stringContaining('can then fail') });
    expect(await outcomeOf(whole.text, input)).toBe('fails');
    expect(part.safe).toBe(true);
    expect(await outcomeOf(part.text, input)).toBe(await outcomeOf(expression, input));
  });

  test('leave in the loop what is random', () => {
    expect(fixesOf('orders.$shuffle($$.customers.id)[0]').map(({ text }) => text)).toEqual([
      '( $customersId := $$.customers.id; orders.$shuffle($customersId)[0] )',
    ]);
  });

  test('give each value a name of its own when they are applied together', async () => {
    const slow = `( $countOfLines := 1; $f := function() { $count($$.orders.lines) };
      $g := function() { $count($$.orders[id = 1].lines) }; orders.[$f(), $g(), $countOfLines] )`;
    const { file } = fixAll(new FlowFile(flowOf(transformTask(slow))), checking({ payloads: [batchOf('object', 2)] }));
    const fixed = expressionIn(file.text);
    expect(await exponentOf(fixed, 'object')).toBeLessThan(1.2);
    expect(await outcomeOf(fixed, batchOf('object', 3))).toBe(await outcomeOf(slow, batchOf('object', 3)));
  });

  test('of a first step say that they change the result', () => {
    expect(fixesOf('{ "a": $map($, function($r) { ($r.lines).sku }) }', 'array')).toMatchObject([
      { safe: false, text: '{ "a": $map($, function($r) { $r.lines.sku }) }' },
    ]);
    expect(fixesOf('{ "a": $map($, function($r) { value }) }', 'array')).toMatchObject([
      { safe: true, text: '{ "a": ( $allValue := value; $map($, function($r) { $allValue }) ) }' },
      { safe: false, text: '{ "a": $map($, function($r) { $r.value }) }' },
    ]);
  });

  test('keep the results of generated expressions', async () => {
    const compared = { true: 0, false: 0 };
    const inputs = (nested) => fc.array(joinInputs(nested), { minLength: 6, maxLength: 6 });
    await fc.assert(
      fc.asyncProperty(rescans, inputs(false), inputs(true), async (original, flat, nested) => {
        for (const fix of fixesOf(original)) {
          const { text, safe } = fix;
          compared[safe]++;
          for (const input of inputsKeptBy(fix, flat, nested))
            expect(await outcomeOf(text, input), `${text} on ${JSON.stringify(input)}`).toBe(
              await outcomeOf(original, input),
            );
        }
      }),
    );
    expect(Math.min(compared.true, compared.false)).toBeGreaterThan(15);
  });
});
