import fc from 'fast-check';
import { expect, test } from 'vitest';
import { recordsAmong } from '../../server/src/data/joinLines';

function recordsIn(texts) {
  const lines = texts.join('\n').split('\n');
  const records = recordsAmong(lines.map((text, index) => ({ bytes: Buffer.from(text), line: index + 1 })));
  return records.map(({ bytes }) => bytes.toString());
}

const record = fc
  .tuple(fc.jsonValue({ maxDepth: 3 }), fc.constantFrom(0, 2, '\t'), fc.nat(), fc.boolean())
  .map(([data, indent, at, isCut]) => {
    const text = JSON.stringify({ data }, undefined, indent);
    return isCut ? text.slice(0, 1 + (at % (text.length - 1))).trimEnd() : text;
  });
const isJson = (text) => {
  try {
    return JSON.parse(text) instanceof Object;
  } catch {
    return false;
  }
};

test('whole records come out as they are, among others that were cut short, and no text is lost', () => {
  fc.assert(
    fc.property(fc.array(record, { minLength: 1 }), (texts) => {
      const found = recordsIn(texts);
      expect(found.filter((text) => text.startsWith('{') && isJson(text))).toEqual(texts.filter(isJson));
      expect(found.join('\n')).toBe(texts.join('\n'));
    }),
    { numRuns: 500 },
  );
});

test.each([
  '[\n{"a":1},\n{"a":2}\n]',
  '[{\n  "a": 1\n}, {\n  "a": 2\n}]',
  '{\n"a":\n{\n"b": 1\n}\n}',
  '{"a": 1,\n "b": 2}',
])('one value in another layout stays one: %j', (text) => expect(recordsIn([text, '{}'])).toEqual([text, '{}']));
