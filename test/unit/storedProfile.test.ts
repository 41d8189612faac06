import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fieldsOf, printPath } from '../../server/src/payloads/profile/paths';
import { readStoredProfile } from '../../server/src/payloads/stored/read';
import { printStoredProfile } from '../../server/src/payloads/stored/write';
import { orders, randomFrom } from '../support/shop.mjs';
import { profileOfPayloads, storedText } from '../support/streams';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const fieldsIn = (payloads, choices) => Object.values(JSON.parse(storedText(payloads, choices)).events)[0].fields;
const read = (text) => readStoredProfile('p.json', text);
const anyPayloads = fc
  .array(
    fc.dictionary(
      fc.oneof(fc.string(), fc.constantFrom('__proto__', '*', 'a.b', '[]', '', 'status')),
      fc.jsonValue({ maxDepth: 3 }),
    ),
    { minLength: 1, maxLength: 8 },
  )
  .map((values) => values.map((data) => ({ data })));

describe('the text', () => {
  test('does not depend on the order of payloads or keys', () => {
    const random = randomFrom(1);
    const mixed = (list) =>
      list
        .map((one) => [random(), one])
        .sort((a, b) => a[0] - b[0])
        .map(([, one]) => one);
    const again = mixed(orders(1, 400)).map((order) => Object.fromEntries(mixed(Object.entries(order))));
    expect(storedText(again)).toBe(storedText(orders(1, 400)));
    fc.assert(fc.property(anyPayloads, (payloads) => storedText(payloads.toReversed()) === storedText(payloads)));
  });

  test('has a line for each field, so a new field is one more line', () => {
    const [before, after] = [{}, { aardvark: true }].map((more) =>
      storedText(orders(1, 50).map((order) => ({ ...order, ...more }))).split('\n'),
    );
    expect(after.filter((line) => !before.includes(line))).toEqual([
      '        "aardvark": {"present":50,"of":50,"types":{"boolean":50},"true":50},',
    ]);
  });

  test('reads back as it was written, whatever the keys', () => {
    fc.assert(
      fc.property(anyPayloads, (payloads) => {
        const text = storedText(payloads);
        expect(printStoredProfile(read(text))).toBe(text);
      }),
    );
  });

  test('keeps every count, also with a BOM and CRLF', () => {
    const counts = ({ events }) =>
      Object.fromEntries(
        [...fieldsOf([...events.values()][0].payload)].map(
          ({ path, field: { present, of, payloads, types, lists } }) => [
            printPath(path),
            [present, of, payloads, types, lists?.nonEmpty],
          ],
        ),
      );
    expect(counts(read(`\uFEFF${storedText(orders(1, 99)).replaceAll('\n', '\r\n')}`))).toEqual(
      counts(profileOfPayloads(orders(1, 99))),
    );
  });
});

describe('what is refused', () => {
  const text = storedText(orders(1, 20));
  const problemOf = (damaged) => {
    try {
      return read(damaged) && undefined;
    } catch (error) {
      return error.problem ?? expect.fail(String(error));
    }
  };

  test.each([
    [text.replace('"version": 1', '"version": 2'), 2, /version 2, and this release reads version 1/],
    [text.replace('"version": 1', '"version": "x"'), 2, /version is unknown/],
    [text.replace('"version": 1,', ''), 0, /version is missing/],
    ['{"id": 1}', 0, /not a stored profile/],
    ['', 0, /empty/],
    [text.replace('  "bad"', '<<<<<<< HEAD\n  "bad"'), 5, /merge conflict/],
    [text.replace('"bad": 0', '"bad": -1'), 5, /`bad` is not valid/],
    [text.replace('"deliveries": 20', '"deliveries": 21'), 3, /do not add up/],
    [
      text.replace(/("currency": \{"present":)20/, '$119'),
      text.split('\n').findIndex((line) => line.includes('"currency"')),
      /counts of `currency`/,
    ],
    [
      text.replace(/ *"customer": .*\n/, ''),
      text.split('\n').findIndex((line) => line.includes('"customer"')),
      /nothing holds `customer.email`/,
    ],
  ])('%#', (damaged, line, cause) => {
    expect(problemOf(damaged)).toMatchObject({ line, cause: expect.stringMatching(cause) });
  });

  test('any damage is read or refused with a cause', () => {
    fc.assert(
      fc.property(fc.nat(text.length - 4), fc.constantFrom('', 'null', '[]', '{}', '-1', '"x"'), (at, put) => {
        expect(problemOf(text.slice(0, at))).toBeDefined();
        problemOf(text.slice(0, at) + text.slice(at).replace(/(?<=:) ?(?:\d+|\{[^{}]*\}|\[[^[\]]*\])/, put));
      }),
    );
  });
});

describe('personal values', () => {
  const PEOPLE = [
    ['Zofia', 'Quarrington', 'Ljubljana', 73_519],
    ['Tadeo', 'Vexley', 'Uppsala', 84_627],
    ['Ottoline', 'Brzeska', 'Kinsale', 95_731],
  ];
  const payloadOf = ([first, last, town, secret], index) => ({
    id: secret,
    status: index % 2 ? 'paid' : 'partially_refunded',
    currency: 'EUR',
    contactEmail: `${first}.${last}@example.com`.toLowerCase(),
    customer: {
      first_name: first,
      lastName: last,
      tier: 'gold',
      pet: `${town}cat`.toLowerCase(),
      phone: `+1 555 01${secret}`,
      born: secret,
    },
    delivery: { city: town, state: `${town}shire`, street: `${secret} ${last} Road`, zip: secret, lat: secret / 1000 },
    x1: first.toLowerCase(),
    x2: `${first} ${last}`,
    x3: secret,
    x4: `${last}fan`.toLowerCase(),
    source: `sk_live_${last}`,
    reason: `moved to ${town}`,
    category: first,
    channel: `D02${last.slice(0, 2).toUpperCase()}91`,
    api_key: `${last}key`.toLowerCase(),
    note: `call ${first}`,
    tags: [last],
    scores: { [first]: 3, [`${first}@example.com`]: 1 },
    votes_by_user: { [`${town}fan`.toLowerCase()]: true },
    seats: { [`${first} ${last}`]: { row: 1 }, total: 1 },
    phones: { [`555-01${secret}`]: 'home' },
  });

  test.each([
    [1, 1],
    [1, 400],
    [2, 60],
    [3, 600],
  ])('are not stored for %i people in %i payloads, but enums are', (people, count) => {
    const payloads = times(count, (index) => payloadOf(PEOPLE[index % people], Math.floor(index / 7)));
    const text = storedText(payloads).toLowerCase();
    for (const value of [...PEOPLE.flat(), 'example.com', '73.5', 'D02'])
      expect(text).not.toContain(String(value).toLowerCase());
    for (const value of [
      '"partially_refunded"',
      '"eur"',
      '"gold"',
      '"seats.total"',
      '"scores.*"',
      '"customer.first_name"',
    ])
      expect(text).toContain(value);
  });

  test('an enum under any name is kept once it has proved to be one', () => {
    const payloads = (count) =>
      times(count, (index) => ({ flavour: ['mint', 'lemon'][index % 2], helper: ['alice', 'bob'][index % 2] }));
    expect(fieldsIn(payloads(100))).toMatchObject({
      flavour: {
        values: [
          ['lemon', 50],
          ['mint', 50],
        ],
      },
    });
    expect(fieldsIn(payloads(100)).helper.values).toBeUndefined();
    expect(fieldsIn(payloads(6)).flavour.values).toBeUndefined();
  });

  test('the labels of a form, and fields that an address happens to name, stay fields', () => {
    const fields = fieldsIn([
      { email: 'test@example.com', test: true, 'First Name': 'A', 'Order Total': 1, line1: 'x' },
    ]);
    expect(Object.keys(fields)).toEqual(['', 'First Name', 'Order Total', 'email', 'line1', 'test']);
  });

  test('surnames are not kept as keys', () => {
    const fields = fieldsIn(['Okoro', 'Quispe', 'Zieliński'].map((name) => ({ scores: { [name]: 1 } })));
    expect(Object.keys(fields)).toEqual(['', 'scores', 'scores.*']);
  });

  test('the user can decide for a field', () => {
    const fields = fieldsIn([{ name: 'Basic', status: 'paid' }], { keepValues: ['name'], omitValues: ['status'] });
    expect([fields.name.values, fields.status.values]).toEqual([[['Basic', 1]], undefined]);
  });
});
