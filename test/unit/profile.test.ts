import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { histogramOf } from '../../server/src/features/profile/histogram';
import { recordOf } from '../../server/src/features/profile/record';
import { factsOfFixture } from '../../server/src/payloads/eventType';
import { readFixture } from '../../server/src/payloads/fixture';
import { DistributionCounter } from '../../server/src/payloads/profile/distribution';
import { parsePath, printPath } from '../../server/src/payloads/profile/paths';
import { hashOf, Recent } from '../../server/src/payloads/profile/recent';
import { timeOfText } from '../../server/src/payloads/profile/scalars';
import { absenceBound, verdictOf } from '../../server/src/payloads/profile/verdict';
import { Deliveries } from '../../server/src/workspace/captures/deliveries';
import { profileJob } from '../../server/src/workspace/captures/profileJob';
import { profileCaptures } from '../../server/src/workspace/captures/profiling';
import { captureOf, FORMATS, nameFor } from '../support/captures';
import '../support/seed';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const inFile = (path, text) => ({ files: [{ path, roots: [] }], settings: {}, unsaved: new Map([[path, text]]) });
const asLines = (records) =>
  inFile('a.jsonl', records.map((one) => (typeof one === 'string' ? one : JSON.stringify(one))).join('\n'));
const profileOf = (records, settings) =>
  JSON.parse(JSON.stringify(recordOf(profileCaptures(asLines(records), { settings }), String)));
const fieldsOf = (records) => profileOf(records, { type: '@none' }).events['(none)'].fields;

describe('counts', () => {
  test('are those of a plain walk', () => {
    const key = fc.constantFrom('a', 'b', 'é', '__proto__', 'a.b', '', '"');
    const { object } = fc.letrec((tie) => ({
      object: fc.array(fc.tuple(key, tie('value')), { maxLength: 4 }),
      value: fc.oneof(
        { maxDepth: 3 },
        fc.jsonValue({ maxDepth: 0 }).map((value) => JSON.stringify(value)),
        tie('object').map(written),
        fc.array(tie('value'), { maxLength: 3 }).map((items) => `[${items.join()}]`),
      ),
    }));
    /** A key may be there twice. */
    function written(pairs) {
      return `{${pairs.map(([name, value]) => `${JSON.stringify(name)}: ${value}`).join()}}`;
    }
    fc.assert(
      fc.property(fc.array(object.map(written), { minLength: 1, maxLength: 6 }), (texts) => {
        const places = new Map();
        const walk = (value, path, record) => {
          const place = places.get(printPath(path)) ?? { path, present: 0, types: {}, records: new Set() };
          const type = value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
          places.set(printPath(path), { ...place, present: place.present + 1 });
          place.types[type] = (place.types[type] ?? 0) + 1;
          place.records.add(record);
          if (typeof value === 'object')
            for (const [name, inner] of Object.entries(value ?? {}))
              walk(inner, [...path, type === 'array' ? 0 : name], record);
        };
        texts.forEach((text, record) => walk(JSON.parse(text), [], record));
        const expected = [...places].slice(1).map(([name, { path, present, types, records }]) => {
          const of = path.at(-1) === 0 ? present : places.get(printPath(path.slice(0, -1))).types.object;
          return [name, [present, of, records.size, types]];
        });
        const counted = Object.entries(fieldsOf(texts)).map(([name, { present, of, payloads, types }]) => [
          name,
          [present, of, payloads, types],
        ]);
        expect(new Map(counted)).toEqual(new Map(expected));
      }),
    );
  });

  test('have both denominators in a list, and null apart from absent', () => {
    const fields = fieldsOf([{ items: [{ sku: 'A' }, { sku: null }, {}] }, { items: [] }, { items: null }, {}]);
    expect(fields.items).toMatchObject({ present: 3, of: 4, nonEmpty: 1, types: { array: 2, null: 1 } });
    expect(fields['items[].sku']).toMatchObject({ present: 2, of: 3, payloads: 1, types: { string: 1, null: 1 } });
  });

  test('prove a field at 299 observations', () => {
    expect([298, 299].map((of) => verdictOf({ present: of, of }))).toEqual(['unproven', 'required']);
    expect(verdictOf({ present: 99_999, of: 100_000 })).toBe('optional');
    expect((1 - absenceBound(30)) ** 30).toBeCloseTo(0.05);
  });

  test.each([
    ['2026-03-01T09:30:00+01:00', 'date-time'],
    ['2026-03-01 09:30:00', 'local-date-time'],
    ['2026-03-01', 'date'],
    ['8a95126f-859a-4db9-b8f1-350e299e9ea0', 'uuid'],
    ['1zoë@mail.example.org', 'email'],
    ['https://example.com/a@b.c', 'url'],
    ['-12', 'integer'],
    ['19.90', 'decimal'],
    ['1.2.3', undefined],
    ['12 kg', undefined],
    ['write to a@example.com', undefined],
  ])('know the format of %s', (text, format) => {
    expect(fieldsOf([{ text }]).text.formats).toEqual(format && { [format]: 1 });
  });

  test('list the values of an enum, and spread those of an amount', () => {
    const { state, price } = fieldsOf(times(100, (at) => ({ state: at % 4 ? 'paid' : 'open', price: `${at}.50` })));
    expect(state.values).toEqual([
      { value: 'paid', count: 75 },
      { value: 'open', count: 25 },
    ]);
    expect(price.numericTexts).toMatchObject({ min: 0.5, max: 99.5, mean: 50, median: 49 });
  });

  test.each([
    ['numbers', (at) => `${at}`],
    ['UUIDs', (at) => `${at.toString(16).padStart(8, '0')}-859a-4db9-b8f1-350e299e9ea0`],
    ['prefixed ids', (at) => `user_${at}`],
    ['words', (at) => [...at.toString(26)].map((digit) => String.fromCharCode(97 + parseInt(digit, 26))).join('')],
  ])('fold an object that is keyed by %s', (_, keyOf) => {
    const fields = fieldsOf(
      times(3000, (at) => ({ by: { [keyOf(at * 2)]: { n: 1 }, [keyOf(at * 2 + 1)]: { n: 2 } } })),
    );
    expect(Object.keys(fields)).toEqual(['by', 'by.*', 'by.*.n']);
    expect(fields['by.*.n']).toMatchObject({ present: 6000, of: 6000 });
  });

  test('fold maps in maps, which take no room from other event types', () => {
    const wordOf = (at) => at.toString(26).replace(/\d/g, (digit) => String.fromCharCode(113 + Number(digit)));
    const wide = Object.fromEntries(times(60, (at) => [wordOf(at), 1]));
    const maps = times(3000, (at) => ({ type: 'a', by: { [wordOf(at)]: { ...wide, in: { [wordOf(at)]: 1 } } } }));
    const { events } = profileOf([...maps, { type: 'b', wide }]);
    expect(Object.keys(events.a.fields).filter((name) => name.startsWith('by.*.in'))).toEqual(['by.*.in', 'by.*.in.*']);
    expect(events.a.fields['by.*.a']).toMatchObject({ present: 3000, of: 3000 });
    expect(Object.keys(events.b.fields)).toHaveLength(62);
  });
});

describe('the four facts', () => {
  const TIME = '2026-03-01T09:30:00Z';
  const seconds = Date.parse(TIME) / 1000;
  const request = (headers, body) => ({ headers, body });

  test.each([
    [
      'GitHub',
      request(
        { 'X-GitHub-Event': 'issue_comment', 'X-GitHub-Delivery': 'd' },
        { action: 'edited', issue: { id: 1 }, comment: { id: 7, updated_at: TIME } },
      ),
      'issue_comment.edited',
    ],
    [
      'Shopify',
      request(
        { 'x-shopify-topic': ['orders/paid'], 'x-shopify-webhook-id': ['d'], 'x-shopify-triggered-at': [TIME] },
        { id: 7, type: 'other' },
      ),
      'orders/paid',
    ],
    [
      'WooCommerce',
      request(
        { 'X-WC-Webhook-Topic': 'order.updated', 'X-WC-Webhook-ID': '9', 'X-WC-Webhook-Delivery-ID': 'd' },
        { id: 7, date_modified_gmt: TIME.slice(0, -1) },
      ),
      'order.updated',
    ],
    ['Stripe', { id: 'd', object: 'event', type: 'a.b', created: seconds, data: { object: { id: '7' } } }, 'a.b'],
    [
      'Standard Webhooks',
      request({ 'svix-id': 'd', 'svix-timestamp': '1' }, { type: 'a.b', timestamp: TIME, data: { id: 7 } }),
      'a.b',
    ],
    ['CloudEvents', request({ 'ce-type': 'a.b', 'ce-id': 'd', 'ce-time': TIME, 'ce-subject': '7' }, {}), 'a.b'],
    ['CloudEvents', { specversion: '1.0', type: 'a.b', id: 'd', time: TIME, subject: '7' }, 'a.b'],
    ['name', { event: 'a.b', event_id: 'd', occurred_at: seconds * 1000, id: 7 }, 'a.b'],
  ])('of %s, in a stream and in a fixture alike', (by, record, type) => {
    const [arrival] = new Deliveries(asLines([record]));
    const expected = { type, deliveryId: 'd', time: seconds * 1000, entityId: '7', ways: times(4, () => ({ by })) };
    expect(arrival.facts).toMatchObject(expected);
    expect(factsOfFixture(readFixture(arrival.fixture), undefined)).toMatchObject(expected);
    expect(JSON.parse(arrival.payloadJson)).toEqual(record.body ?? record);
  });

  test('can be set, and a plain id is no delivery id', () => {
    const records = times(4, (at) => ({ id: 1, meta: { kind: `k${at % 2}`, key: at >> 2 } }));
    expect(profileOf(records)).toMatchObject({ deliveries: 4, duplicates: 0 });
    const set = profileOf(records, { type: 'meta.kind', deliveryId: 'meta.key' });
    expect([set.duplicates, Object.keys(set.events), set.used.type[0].by]).toEqual([2, ['k0', 'k1'], 'setting']);
  });

  test('a duration and a number too large for a date are no times', () => {
    expect(profileOf([{ time: 35 }, { timestamp: 1e20 * 9 }]).used.time).toEqual([]);
  });

  test('long ids that a double would round together stay apart', () => {
    const records = ['820982911946154508', '820982911946154509'].map((id) => `{"delivery_id":${id}}`);
    expect(profileOf(records).duplicates).toBe(0);
  });

  test('a time is read as Date reads it', () => {
    const dates = fc.date({ min: new Date('1900'), max: new Date('2200'), noInvalidDate: true });
    fc.assert(
      fc.property(dates, fc.constantFrom('Z', '+05:30', '-08:00'), (date, zone) => {
        const text = date.toISOString().replace('Z', zone);
        expect(timeOfText(text)).toBeCloseTo(Date.parse(text), 2);
      }),
    );
  });
});

describe('arrival', () => {
  const event = (type, id, timestamp, delivery_id) => ({ type, id, timestamp, delivery_id });

  test('duplicates are in no other figure', () => {
    const first = event('order.created', 1, 10, 'a');
    const profile = profileOf([first, event('order.created', 2, 20, 'b'), { ...first, extra: 1 }]);
    expect(profile).toMatchObject({ deliveries: 2, duplicates: 1, outOfOrder: 0 });
    expect(profile.events['order.created'].fields.extra).toBeUndefined();
  });

  test('late deliveries, stale ones, and updates before their create', () => {
    const profile = profileOf([
      event('order.updated', 1, 20),
      event('order.paid', 1, 30),
      event('customer.created', 1, 30),
      event('order.created', 1, 10),
      event('order.created', 2, 15),
      event('order.updated', 3, 40),
    ]);
    expect(profile).toMatchObject({ outOfOrder: 2, stale: 1, updatesBeforeCreate: 2 });
  });

  test.each(FORMATS)('%s gives its requests', (format) => {
    const requests = ['a', 'b', 'a'].map((id) => ({
      body: '{"id":820982911946154508}',
      headers: { 'X-Shopify-Topic': 'orders/paid', 'X-Shopify-Webhook-Id': id },
    }));
    const arrivals = [...new Deliveries(inFile(nameFor(format), captureOf(format, requests)))];
    expect(arrivals.map(({ facts, standing, payloadJson }) => [facts.type, standing.isDuplicate, payloadJson])).toEqual(
      [false, false, true].map((isDuplicate) => ['orders/paid', isDuplicate, requests[0].body]),
    );
  });

  test('only a real envelope is opened', () => {
    const records = [
      { headers: { 'x-a': '1' }, body: { a: 1 }, method: 'POST' },
      { headers: { 'x-a': '1' }, body: '{"a":1}' },
      { headers: { subject: 'Hello' }, body: { a: 1 } },
      { headers: { 'content-type': 'application/x-www-form-urlencoded' }, body: { a: 1 } },
    ];
    const payloads = [...new Deliveries(asLines([...records, ...records]))].map((one) => JSON.parse(one.payloadJson));
    expect(payloads).toEqual(times(2, () => [{ a: 1 }, { a: 1 }, records[2], 'a=1']).flat());
  });

  test('the table of ids forgets only the oldest', () => {
    const table = new Recent(2, 2 ** 13);
    for (let id = 0; id < 20_000; id++) {
      const row = table.find(hashOf(`${id}`));
      expect(table.isNew).toBe(true);
      table.rows[row + 1] = id;
    }
    const recall = (id) => {
      const row = table.find(hashOf(`${id}`));
      return table.isNew ? undefined : table.rows[row + 1];
    };
    expect([19_999, 14_000, 1].map(recall)).toEqual([19_999, 14_000, undefined]);
  });
});

test('a field looks optional only because event types are mixed', () => {
  const { mixed } = profileOf(
    times(10, (at) => (at < 6 ? { type: 'a', paid: { at: 1 }, note: at || undefined } : { type: 'b' })),
  );
  expect(mixed).toEqual([{ path: 'paid', present: 6, of: 10, always: ['a'], sometimes: [], never: ['b'] }]);
});

test('a histogram has every value once, in a dozen bins or so', () => {
  const value = fc.oneof(
    fc.integer({ min: -20, max: 200 }),
    fc.double({ noNaN: true }),
    fc.nat().map((n) => n / 100),
  );
  fc.assert(
    fc.property(fc.array(value, { minLength: 1 }), (values) => {
      const counter = new DistributionCounter();
      for (const one of values) counter.add(one);
      const bins = histogramOf(counter.distribution);
      expect(bins.reduce((sum, { count }) => sum + count, 0)).toBe(values.length);
      expect(bins.length).toBeLessThanOrEqual(12);
    }),
    { numRuns: 1000 },
  );
});

test('a path is read back as it was printed', () => {
  const step = fc.oneof(fc.constantFrom(0, 1, '*', '[]', 'a.b', ' '), fc.string({ unit: 'binary' }));
  fc.assert(fc.property(fc.array(step), (path) => void expect(parsePath(printPath(path))).toEqual(path)));
});

test('the job tells its progress, stops when it is aborted, and names a file that it cannot read', async () => {
  const captures = asLines(times(2000, (id) => ({ id, text: 'x'.repeat(1000) })));
  const told = [];
  const context = { renew() {}, progress: (progress) => told.push(progress), isAborted: () => false };
  expect(structuredClone(await profileJob({ captures }, context)).profile.deliveries).toBe(2000);
  expect(told[0].bytes).toBeGreaterThan(1e6);
  expect(await profileJob({ captures }, { ...context, isAborted: () => true })).toEqual({ kind: 'abandoned' });
  expect(await profileJob({ captures: { ...captures, unsaved: undefined } }, context)).toMatchObject({
    kind: 'unreadable',
    reason: 'there is no such file',
  });
});
