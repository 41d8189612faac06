import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { check, checkMarked, CORE, expressionIn, flowOf, logTask, transformTask } from '../support/flows';

const indent = (tasks) => tasks.replaceAll(/^(?=.)/gm, '    ');
const ifTask = (condition, then, otherwise) =>
  `- id: branch\n  type: ${CORE}flow.If\n  condition: "${condition}"\n  then:\n${indent(then)}${otherwise ? `  else:\n${indent(otherwise)}` : ''}`;
const FAIL = `- id: reject\n  type: ${CORE}execution.Fail\n`;
const request = (more = '') => `- id: call\n  type: ${CORE}http.Request\n  uri: http://localhost\n${more}`;
const log = (template, id) => logTask(`"${template}"`, id);
const ITEMS = { items: [{ sku: 'A', qty: 2 }] };

describe('in JSONata', () => {
  test('`undefined` stands for nothing, and is no typo', () => {
    expect(check(flowOf(transformTask('[id > 1 ? "big" : undefined]')), { payloads: [{ id: 1 }, { id: 2 }] })).toEqual(
      [],
    );
  });

  test.each([
    ['order.«custmer».id', { order: { customer: { id: 1 } } }, 'unknown-field', 'order.customer.id'],
    ['items[sku = «shop».sku].qty', { ...ITEMS, shop: { sku: 'A' } }, 'unknown-field', 'items[sku = $$.shop.sku].qty'],
    ['{ "n": «line-count» }', { 'line-count': 3 }, 'unknown-field', '{ "n": `line-count` }'],
    ['sku.«length»', { sku: 'A' }, 'unknown-field'],
    ['{ "lines": «items.{ "sku": sku }» }', ITEMS, 'collapsing-list', '{ "lines": [items.{ "sku": sku }] }'],
    ['{ "skus": «items.sku[]» }', ITEMS, 'collapsing-list', '{ "skus": [items.sku] }'],
    ['{ "rows": «items.[sku, qty]» }', ITEMS, 'collapsing-list', '{ "rows": items.[sku, qty][] }'],
    ['$sum(items.(2 * «price»))', { items: [{ price: '4.50' }] }, 'operand-type', '$sum(items.(2 * $number(price)))'],
    ['«total» > 100', { total: '4.50' }, 'operand-type', '$number(total) > 100'],
    ['«"a"» + 1', {}, 'operand-type'],
    ['$uppercase(«id»)', { id: 1 }, 'argument-type', '$uppercase($string(id))'],
    ['items[«qty»].sku', ITEMS, 'suspicious-filter', 'items[qty > 0].sku'],
    ['«id» = 9007199254740992', '{"id": 9007199254740993}', 'long-id', '$string(id) = "9007199254740992"'],
    ['$toMillis(«at»)', { at: '2025-03-01T10:00:00' }, 'zoneless-time'],
  ])('%s', (marked, payload, rule, fixed) => {
    const [found] = checkMarked(flowOf(transformTask(marked)), { payloads: [payload] });
    expect(found.rule).toBe(rule);
    if (fixed) expect(expressionIn(found.fixed[0])).toBe(fixed);
  });

  test.each([
    ['phone = null ? "none" : phone', [{ phone: '1' }, {}], 'absent-or-null'],
    ['status != "cancelled"', [{ status: 'open' }, {}], 'absent-or-null'],
    ['{ "total": $sum(items.qty) }', [ITEMS, { items: [] }], 'vanishing-value'],
    ['{ "gift": $boolean(gift) }', [{ gift: true }, {}], 'vanishing-value'],
    ['$contains(title, keyword)', [{ title: 'a', keyword: 'a' }, { title: 'a' }], 'argument-type'],
    ['{ "id": id }', [[{ id: 1 }, { id: 2 }]], 'merged-items'],
    ['items["sku"]', [ITEMS], 'suspicious-filter'],
  ])('%s', (expression, payloads, rule) => {
    expect(check(flowOf(transformTask(expression)), { payloads }).map((found) => found.rule)).toEqual([rule]);
  });

  test.each([
    ['a.b.c * 2', []],
    ['{ "all": a.{ "b": b } }', []],
    ['$exists(coupon) ? coupon.code : "none"', [ITEMS]],
    ['metadata.anything', [{ metadata: { a: 1 } }]],
    ['{ "qty": items[sku = "A"].qty }', [ITEMS]],
    ['[items.{ "id": %.id }]', [{ ...ITEMS, id: 1 }]],
    ['$type(price) = "string" ? $number(price) : price * 1', [{ price: '1' }, { price: 1 }]],
  ])('%s is fine', (expression, payloads) => {
    checkMarked(flowOf(transformTask(expression)), { payloads });
  });

  test('says how often, and links to the place', () => {
    const order = (...prices) => ({ line_items: prices.map((unit_price) => ({ unit_price })) });
    const [found] = check(flowOf(transformTask('$sum(line_items.(2 * unit_price))')), {
      payloads: [order(1, 2), order(3, '4.50', 5)],
    });
    expect(found.message).toBe('`unit_price` is a string in 1 of 5 line items, and `*` needs numbers.');
    expect(found.related).toMatchObject([{ place: { path: '1.json', start: { line: 6, character: 6 } } }]);
  });

  test('a typo is reported once, not again at what follows from it', () => {
    checkMarked(flowOf(transformTask('{ "n": $sum(items.«qyt») * 2 }') + log('{{ outputs.reshape.value.n }}')), {
      payloads: [ITEMS],
    });
  });

  test.each(['{ "n": items.', '$sum(items.(qty * ', '{ "n": nope, "m" }'])(
    '%j gets its syntax error alone',
    (expression) => {
      const found = check(flowOf(transformTask(expression) + log('{{ outputs.reshape.value.other }}')), {
        payloads: [ITEMS],
      });
      expect([...new Set(found.map(({ rule }) => rule))]).toEqual(['jsonata-syntax']);
    },
  );
});

describe('onward through the flow', () => {
  const built = transformTask('{ "ok": true, "total": total, "problems": [], "note": note }');
  const payloads = [
    { total: 1, note: 'a', title: 'b' },
    { total: 2, note: null, title: 'c' },
  ];
  test.each([
    [log('{{ outputs.reshape.value.«totl» }}'), 'unknown-key', 'value.total }}'],
    [log("{{ outputs.reshape.value | jq('.«totl»') | first }}"), 'unknown-key', "jq('.total')"],
    [log('{{ outputs.reshape.«total» }}'), 'unknown-key', 'outputs.reshape.value.total'],
    [log('{{ trigger.«variables».body }}'), 'unknown-key', '{{ trigger.body }}'],
    [log('{{ outputs.reshape.value.«note» }}'), 'possibly-absent', "note ?? ''"],
    [request() + log('{{ «outputs.call.body».status }}'), 'text-or-object', 'fromJson(outputs.call.body).status'],
  ])('%#', (tasks, rule, fixed) => {
    const [found] = checkMarked(flowOf(built + tasks), { payloads });
    expect(found.rule).toBe(rule);
    expect(found.fixed[0]).toContain(fixed);
  });

  test.each([
    [ifTask("{{ outputs.reshape.value | jq('.ok') }}", logTask('m')), 'jq-without-first'],
    [ifTask('{{ outputs.reshape.value.problems }}', logTask('m')), 'constant-condition'],
    [log('{{ fromJson(trigger.body).total }}'), 'text-or-object'],
    [log('{{ outputs.reshape.value.total | number }}'), 'argument-type'],
    [request('  method: POST\n  body: |\n    { "title": "{{ trigger.body.title }}" }\n'), 'unescaped-json'],
    [
      ifTask('{{ trigger.body.total > 1 }}', transformTask('1', 'enrich')) + log('{{ outputs.enrich.value }}'),
      'conditional-output',
    ],
    [
      `${transformTask('1', 'enrich')}  runIf: "{{ trigger.body.total > 1 }}"\n${log('{{ outputs.enrich.value }}')}`,
      'conditional-output',
    ],
  ])('%#', (tasks, rule) => {
    const found = check(flowOf(built + tasks), { payloads });
    expect(found.map((one) => one.rule)).toEqual([rule]);
    for (const fixed of found[0].fixed.slice(0, 1))
      expect(check(fixed, { payloads }).filter((one) => one.rule === rule)).toEqual([]);
  });

  test('a handler cannot count on the outputs of a task', () => {
    checkMarked(flowOf(built, `errors:\n${log('{{ outputs.«reshape».value }}')}`), { payloads });
  });
});

describe('event types', () => {
  const payloads = { 'paid/a.json': { type: 'paid', amount: 1 }, 'sent/b.json': { type: 'sent', carrier: 'x' } };
  const reads = transformTask('{ "cents": amount * 100 }') + log('{{ trigger.body.amount }}');

  test('a field that only some have is reported', () => {
    expect(check(flowOf(reads), { payloads })).toMatchObject([
      { rule: 'event-specific-field', marked: 'amount', message: expect.stringMatching(/paid/) },
      { rule: 'event-specific-field', marked: 'amount' },
    ]);
  });

  test.each([
    flowOf(ifTask("{{ trigger.body.type == 'paid' }}", reads)),
    flowOf(ifTask("{{ trigger.body.type != 'paid' }}", logTask('m', 'other'), reads)),
    flowOf(ifTask("{{ trigger.body.type != 'paid' }}", FAIL) + reads),
    flowOf(
      `- id: by\n  type: ${CORE}flow.Switch\n  value: "{{ trigger.body.type }}"\n  defaults:\n${indent(logTask('m', 'other'))}  cases:\n    paid:\n${indent(reads).replaceAll(/^(?=.)/gm, '  ')}`,
    ),
    flowOf(reads).replace('key: abc', `key: abc\n    when: "{{ trigger.body.type == 'paid' }}"`),
    flowOf(ifTask("{{ trigger.headers['x-github-event'][0] == 'paid' }}", reads)),
  ])('but not after a test of the type: %#', (text) => {
    checkMarked(text, { payloads });
  });
});

describe('validation', () => {
  const payloads = [{ email: 'a@b' }, {}];
  const validate = transformTask('{ "valid": $exists(email), "email": email }');
  const use = (name) => log(`{{ outputs.reshape.value.${name} }}`);

  test('a field is there once payloads that lack it are rejected', () => {
    checkMarked(flowOf(validate + use('«email»')), { payloads });
    checkMarked(flowOf(validate + ifTask('{{ not outputs.reshape.value.valid }}', FAIL) + use('email')), { payloads });
  });

  test('a scenario that is meant to fail does not count', () => {
    const lacking = { expectedState: 'FAILED', trigger: { variables: { body: {} } } };
    checkMarked(flowOf(validate + use('email')), { payloads: { 'a.json': payloads[0], 'b.case.json': lacking } });
  });

  const order = (...line_items) => ({ order: { id: 'A', customer: { id: 'C' }, currency: 'EUR', line_items } });
  const [good, textPrice] = [
    { sku: 'A', qty: 1, unit_price: 2 },
    { sku: 'A', qty: 1, unit_price: '2' },
  ];
  test.each([
    [[]],
    [[order(good), order()]],
    [[order(good), order(textPrice)]],
    [[order(good), order(textPrice, textPrice)]],
    [[order(good), order(good, textPrice)]],
    [[order(good), order({ sku: 'A' }), {}, { order: null }]],
  ])('the example is clean with fixtures that it rejects: %#', (fixtures) => {
    checkMarked(readFileSync('examples/orders.yaml', 'utf8'), { payloads: fixtures });
  });
});

describe('other sources of types', () => {
  test('a schema', () => {
    const schema = {
      type: 'object',
      required: ['id'],
      properties: { id: { type: 'string' }, note: { type: 'string' } },
      additionalProperties: false,
    };
    const found = checkMarked(
      flowOf(transformTask('[«id» * 2, «nte»]') + log('{{ trigger.body.id }} {{ trigger.body.«note» }}')),
      { schema },
    );
    expect(found.map(({ rule }) => rule)).toEqual(['operand-type', 'unknown-field', 'possibly-absent']);
  });

  test('a literal `from`, a declared input and an earlier transform', () => {
    const from = (source, expression, id) => transformTask(expression, id).replace('"{{ trigger.body }}"', source);
    const tasks =
      from(`'{"name": "a"}'`, '{ "n": name, "m": «nme» }', 'a') +
      from('"{{ outputs.a.value }}"', '«n» * 2', 'b') +
      from(`'{"count": {{ inputs.count }} }'`, 'count', 'c') +
      log('{{ inputs.count | «trim» }}');
    checkMarked(flowOf(tasks, 'inputs:\n  - id: count\n    type: INT\n'));
  });
});

test('a rule can be graded, or turned off', () => {
  const graded = (grade) =>
    check(flowOf(transformTask('nope')), { payloads: [ITEMS], grades: { 'unknown-field': grade } });
  expect(graded('error')).toMatchObject([{ severity: 'error' }]);
  expect(graded('off')).toEqual([]);
});
