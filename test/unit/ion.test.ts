import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readIon } from '../../server/src/data/ion';
import { printJson } from '../../server/src/data/print';
import { RecordPrinter } from '../../server/src/data/printRecord';
import { readJson } from '../../server/src/data/readJson';
import { splitRecords } from '../../server/src/data/splitRecords';
import { answerOf } from '../support/ion';

const cases = readFileSync('test/data/ion-cases.jsonl', 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));
/** Where decimals make Kestra's engine differ from ours. */
const FLAGGED = ['$abs(b)', 'c & ""', '$distinct([b, 1.1])', '[b] = [1.1]'];

describe.each(['1.3', '2.0'])("as Kestra %s's Ion mapper", (version) => {
  test.each(cases.map((one) => [one.expr ?? (one.json ? 'toIon' : 'fromIon'), one.file ?? one.json, one]))(
    '%s on %j',
    async (_name, _text, recorded) => {
      const expected = version in recorded ? recorded[version] : recorded.result;
      const { result, caveats } = await answerOf(recorded, version);
      if (FLAGGED.includes(recorded.expr)) return expect(caveats.join()).toContain('decimals');
      expect(caveats.join()).not.toContain('decimals');
      expect(result).toBe(expected);
    },
  );
});

const awkward = fc.string({ unit: fc.constantFrom(...'"\'\\{}[]()/* \n\rae1é:,') });
const values = fc.oneof(
  fc.jsonValue({ stringUnit: 'grapheme', maxDepth: 3 }),
  fc.dictionary(awkward, awkward),
  awkward,
);

test('a printed record reads back as the same value', () => {
  fc.assert(
    fc.property(values, (given) => {
      const value = readJson(JSON.stringify(given));
      expect(readIon(new RecordPrinter('ion').print(value), '2.0').map((one) => printJson(one))).toEqual([
        printJson(value),
      ]);
      expect(new RecordPrinter('json').print(value)).toBe(printJson(value));
    }),
  );
});

test('records and their lines are found however the text is cut into chunks', () => {
  const texts = fc.oneof(
    values.map((value) => JSON.stringify(value)),
    values.map((value) => JSON.stringify(value, undefined, 2)),
    values.map((value) => new RecordPrinter('ion').print(readJson(JSON.stringify(value)))),
    fc.constantFrom("{a:'''}\n'''}", '{a:{{aGk=}}}', '{/* } */a:1}', 'Instant::"x"'),
  );
  const gaps = fc.constantFrom('\n', '\r\n', '\n\n', ' ', ' // {\n', '\n/* "\n */ ');
  fc.assert(
    fc.property(fc.array(fc.tuple(texts, gaps)), fc.integer({ min: 1, max: 40 }), (records, size) => {
      let file = '';
      const expected = records.map(([text, gap]) => {
        const line = file.split('\n').length - 1;
        file += text + gap;
        return { text, line };
      });
      const chunks = file.match(new RegExp(`.{1,${size}}`, 'gs')) ?? [];
      expect([...splitRecords(chunks)]).toMatchObject(expected);
    }),
  );
});

test('a line that is cut short does not swallow the file', () => {
  const endless = function* () {
    yield '{"a":1}\n{"a":[1,\n';
    for (;;) yield '{"a":2}\n';
  };
  const [, broken] = splitRecords(endless());
  expect(broken).toMatchObject({ line: 1, text: '{"a":[1,\n{"a":2}\n{' });
});
