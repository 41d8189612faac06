import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ARRAY, FRACTION, INTEGER, JsonTape, keyOf, OBJECT, STRING } from '../../server/src/data/jsonTape';
import '../support/seed';

const tape = new JsonTape();

function valueAt(token) {
  const kind = tape.kind(token);
  if (kind < ARRAY) return kind === STRING ? tape.text(token) : JSON.parse(tape.text(token));
  const parts = [];
  for (let part = tape.inside(token); part < tape.after(token); part = tape.after(part)) parts.push(valueAt(part));
  expect(parts.length).toBe(tape.size(token) * (kind === OBJECT ? 2 : 1));
  return kind === ARRAY
    ? parts
    : Object.fromEntries(parts.flatMap((key, at) => (at % 2 ? [] : [[key, parts[at + 1]]])));
}

/** The text lies between bytes that would close what it leaves open. */
function agrees(text) {
  const bytes = Buffer.from(`["${text}"}]`).subarray(2, -3);
  let parsed;
  try {
    parsed = JSON.parse(bytes.toString());
  } catch {
    expect(tape.read(bytes), text).toBe(false);
    return;
  }
  expect(tape.read(bytes), text).toBe(true);
  expect(JSON.stringify(valueAt(0))).toBe(JSON.stringify(parsed));
}

const texts = fc
  .tuple(fc.jsonValue({ stringUnit: 'binary' }), fc.constantFrom('', ' ', '\t', '\r\n'))
  .map(([value, space]) => JSON.stringify(value, undefined, space));
const PIECES = [...'{}[]",:\\/ \t\n\0\x1f\x7f01-+.eEu#!é', '"a"', '\\u00e9', '\\u00g9', 'true', 'nul', 'null', '"a":'];
const piece = fc.constantFrom(...PIECES);

test('reads what JSON.parse reads', () => {
  fc.assert(fc.property(texts, agrees));
});

test('refuses what JSON.parse refuses', () => {
  const damaged = fc
    .tuple(texts, fc.nat(), fc.nat(2), fc.option(piece, { nil: '' }))
    .map(([text, at, cut, added]) => text.slice(0, at % text.length) + added + text.slice((at % text.length) + cut));
  const scraps = fc.array(piece, { maxLength: 8 }).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(
      fc.oneof(
        damaged,
        scraps,
        scraps.map((text) => `"${text}"`),
      ),
      agrees,
    ),
    { numRuns: 3000 },
  );
});

test('finds a key however it is written, and the last of two', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), fc.boolean(), (name, isEscaped) => {
      const escape = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
      const written = isEscaped ? `"${name.replace(/[^]/g, escape)}"` : JSON.stringify(name);
      tape.read(Buffer.from(`{${written}:1,${JSON.stringify(`${name}x`)}:[2],${written}:3}`));
      expect(tape.text(tape.member(0, keyOf(name)))).toBe('3');
      expect(tape.member(0, keyOf(`y${name}y`))).toBe(-1);
    }),
  );
});

test('keeps every digit, and 5.0 apart from 5', () => {
  tape.read(Buffer.from('{"id":820982911946154508,"price":5.0}'));
  const found = ['id', 'price'].map((name) => tape.member(0, keyOf(name)));
  expect(found.map((token) => [tape.kind(token), tape.text(token)])).toEqual([
    [INTEGER, '820982911946154508'],
    [FRACTION, '5.0'],
  ]);
});

test('keys that are nearly the same have hashes of their own', () => {
  const names = [...'abcdefghijklmnopqrstuvwxyz_0123456789'].flatMap((a, _, all) =>
    all.flatMap((b) => [a + b, `abc${a}efg${b}`, `${a}bcd${b}`, `address_${a}${b}`]),
  );
  expect(new Set(names.map((name) => keyOf(name).hash)).size).toBe(names.length);
});

test('refuses nesting past 1,000 levels', () => {
  const nested = (depth) => tape.read(Buffer.from('['.repeat(depth) + ']'.repeat(depth)));
  expect([nested(1000), nested(1001), nested(50_000)]).toEqual([true, false, false]);
});
