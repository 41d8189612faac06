import { Ajv2020 } from 'ajv/dist/2020';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Door } from '../../server/src/payloads/exports/door';
import { Retries } from '../../server/src/payloads/exports/retries';
import { schemaOf } from '../../server/src/payloads/exports/schema';
import { describeViolation } from '../../server/src/payloads/exports/validate';
import { profileOfLines } from '../support/exports';
import { lineOf, oddLines, order, orderLines } from '../support/orders';

function schemaOfLines(lines) {
  const retries = new Retries();
  const profile = profileOfLines(lines, (arrival) => arrival.standing.isDuplicate && retries.add(arrival));
  return schemaOf(profile, retries.payloads);
}

/** As anyone would use ajv, which refuses keywords that it does not know. */
const plainly = (schema) =>
  new Ajv2020({ allowUnionTypes: true, strictTypes: true, code: { optimize: false } }).compile(schema);

function faultsAt(door, lines) {
  const all = [];
  profileOfLines(lines, (arrival) => all.push(door.faultsOf(arrival).map(describeViolation)));
  return all;
}

const many = (count, make) => Array.from({ length: count }, (_, index) => JSON.stringify(make(index)));

describe('a schema of orders', () => {
  const schema = schemaOfLines(orderLines());
  const door = new Door(JSON.stringify(schema));
  const faults = (change, topic = 'orders/create') => faultsAt(door, [lineOf(topic, 1, { ...order(1), ...change })])[0];

  test('is strict on structure', () => {
    expect(faults({ email: undefined })).toEqual(['`email` is missing']);
    expect(faults({ email: null })).toEqual(['`email` must be a string, but is null']);
    expect(faults({ subtotal: 5 })).toEqual(['`subtotal` must be a string, but is a number']);
    expect(faults({ line_items: [] })).toEqual(['`line_items` must not be empty']);
    expect(faults({ shipping: { express: true } })).toEqual(['`shipping.zip` is missing']);
    expect(faults({ tags: [1] })).toEqual(['`tags[0]` must be a string, but is a number']);
  });

  test('is loose on values', () => {
    expect(faults({ status: 'disputed', extra: {}, shipping: undefined, tags: [], note: null, id: 0.5 })).toEqual([]);
    expect(JSON.stringify(schema)).not.toMatch(/example\.com|SKU|paid/);
  });

  test('is per event type', () => {
    expect(faults({ email: undefined }, 'orders/delete')).toEqual([]);
    expect(faults({ email: undefined }, 'orders/merged')).toEqual([]);
    expect(faults({ id: undefined }, 'orders/merged')).toEqual(['`id` is missing']);
    expect(faultsAt(door, ['{"id":1}', '{"id":"1"}'])).toEqual([[], ['`id` must be a number, but is a string']]);
  });

  test('keeps what its user adds', () => {
    const edited = structuredClone(schema);
    edited.required = ['shop'];
    edited.$defs.state = { enum: ['paid'] };
    edited.$defs.orders_create.properties.status = { $ref: '#/$defs/state' };
    expect(faultsAt(new Door(JSON.stringify(edited)), [lineOf('orders/create', 1, order(1))])[0].sort()).toEqual([
      '`shop` is missing',
      '`status` must be one of ["paid"]',
    ]);
  });
});

describe('proof', () => {
  test('takes 299 payloads, and duplicates give none', () => {
    const lines = many(299, (index) => ({ delivery_id: `d${index}`, name: 'a', list: [1] }));
    expect(schemaOfLines(lines)).toMatchObject({
      required: ['delivery_id', 'list', 'name'],
      properties: { name: { type: 'string' }, list: { minItems: 1 } },
    });
    const unproven = schemaOfLines([...lines.slice(1), ...lines.slice(1)]);
    expect(JSON.stringify(unproven)).not.toMatch(/required|minItems/);
    expect(unproven.properties.name).toEqual({ type: ['string', 'null'] });
  });

  test('is undone by a retry with another body', () => {
    const lines = many(300, (index) => ({ delivery_id: `d${index}`, name: 'a', size: 1 }));
    expect(schemaOfLines([...lines, '{"delivery_id":"d1","size":"1"}'])).toMatchObject({
      required: ['delivery_id', 'size'],
      properties: { size: { type: ['string', 'number'] } },
    });
  });

  test('says nothing of a field that was only null, and lists no key of a map', () => {
    const { properties } = schemaOfLines(many(300, (index) => ({ gone: null, by: { [`u${index}@example.com`]: 1 } })));
    expect(properties).toEqual({ gone: {}, by: { type: 'object', additionalProperties: { type: 'number' } } });
  });
});

test('any validator tells event types apart if the body names them', () => {
  const isValid = plainly(
    schemaOfLines([
      ...many(300, (n) => ({ type: 'paid', n, amount: 5 })),
      ...many(300, (n) => ({ type: 'failed', n, cause: 'card' })),
    ]),
  );
  expect(isValid({ type: 'paid', n: 1, amount: 5 })).toBe(true);
  expect(isValid({ type: 'paid', n: 1, cause: 'card' })).toBe(false);
  expect(isValid({ type: 'disputed', n: 1 })).toBe(true);
  expect(isValid({ type: 'disputed' })).toBe(false);
  expect(isValid({ n: 1 })).toBe(false);
});

test('odd names are required like any other', () => {
  const lines = oddLines();
  const door = new Door(JSON.stringify(schemaOfLines(lines)));
  expect(
    faultsAt(door, [lines[0], lines[0].replace(/"__proto__":"[^"]*","constructor":"[^"]*"/, '"__proto__":1')]),
  ).toEqual([[], ['`constructor` is missing', '`__proto__` must be a string, but is a number']]);
});

test('a key may be a field in one entry of a map, and data in another', () => {
  const lines = many(40, (n) => ({ by: { [`u${n}@x.io`]: { n: 1 }, [`k${n % 10}`]: { n: '1', [`v${n}@x.io`]: [] } } }));
  expect(faultsAt(new Door(JSON.stringify(schemaOfLines(lines))), lines).flat()).toEqual([]);
});

test('a schema accepts every payload that it was made from', () => {
  const key = fc.constantFrom(
    'a',
    'b',
    'type',
    'data',
    '',
    '__proto__',
    'constructor',
    '$ref',
    '12345',
    'u@x.io',
    'k1',
  );
  const scalar = fc.constantFrom('null', 'true', '5', '5.0', '-1e400', '820982911946154508', '"x"', '"y"', '""');
  const { value, object } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 3 }, scalar, tie('object'), tie('list')),
    list: fc.array(tie('value'), { maxLength: 3 }).map((items) => `[${items.join()}]`),
    object: fc
      .array(fc.tuple(key, tie('value')), { maxLength: 4 })
      .map((members) => `{${members.map(([name, one]) => `"${name}":${one}`).join()}}`),
  }));
  const delivery = fc.record({
    body: fc.oneof({ arbitrary: object, weight: 4 }, { arbitrary: value, weight: 1 }),
    type: fc.constantFrom('a/b', 'a.b', 'A', undefined),
    times: fc.constantFrom(1, 1, 300),
  });
  fc.assert(
    fc.property(fc.array(delivery, { minLength: 1, maxLength: 5 }), fc.boolean(), (deliveries, isInBody) => {
      // Each starts at the same id, so the later are retries of the earlier, with other bodies.
      const lineAt = ({ body, type }, id) =>
        isInBody
          ? `{"delivery_id":"d${id}",${type ? `"type":"${type}",` : ''}"data":${body}}`
          : `{"headers":${JSON.stringify({ 'x-delivery-id': `d${id}`, 'x-event-type': type })},"body":${body}}`;
      const schema = schemaOfLines(
        deliveries.flatMap((one) => Array.from({ length: one.times }, (_, id) => lineAt(one, id))),
      );
      const [door, isValid] = [new Door(JSON.stringify(schema)), plainly(schema)];
      profileOfLines(
        deliveries.map((one) => lineAt(one, 0)),
        (arrival) => {
          expect(door.faultsOf(arrival)).toEqual([]);
          // ajv takes what no double holds for no number, unless it is told otherwise.
          expect(isValid(JSON.parse(arrival.payloadJson.replaceAll('e400', 'e40')))).toBe(true);
        },
      );
    }),
    { numRuns: Number(process.env.RUNS ?? 60) },
  );
});
