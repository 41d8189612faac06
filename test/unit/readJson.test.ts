import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readJson } from '../../server/src/data/readJson';

const number = fc.constantFrom(
  ...'0 -0 7 5.0 5.00 2.50 -0.0 1e3 1E-2 1.5e300 2147483648 9007199254740993 0.99999999999999999999 123456789012345.00001'.split(
    ' ',
  ),
);
const key = fc.constantFrom('"a"', '"10"', '"2"', '"\\u0031"', '"__proto__"', '"b" ');
const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    number,
    fc.constantFrom('null', 'true', '":5.0"'),
    fc.array(tie('json'), { maxLength: 3 }).map((items) => `[ ${items.join(',\n')}]`),
    fc
      .array(fc.tuple(key, tie('json')), { maxLength: 3 })
      .map((pairs) => `{${pairs.map((pair) => pair.join(':')).join()}}`),
  ),
}));
const spelledOut = (value) =>
  value instanceof Map ? { entries: [...value].map(spelledOut) } : Array.isArray(value) ? value.map(spelledOut) : value;

test('the quick reader gives what the careful one gives', () => {
  fc.assert(
    fc.property(json, (text) => {
      // `1e0` sends the whole text to the careful reader.
      expect(spelledOut(readJson(text))).toStrictEqual(spelledOut(readJson(`[${text},1e0]`)[0]));
    }),
    { numRuns: fc.readConfigureGlobal().numRuns * 5 },
  );
});
