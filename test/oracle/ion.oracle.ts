// Records what Kestra's Ion mapper reads and writes, and compares generated values with ours.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { answerOf } from '../support/ion';
import { ask } from './ask';

const raw = String.raw;
const FILES = [
  '{"a":5.0,"b":1.10,"c":1e3,"d":100.0,"e":9.99,"f":0.0,"h":0.00001,"i":1.5E-7,"m":12345678.5,"n":-0}',
  '{"j":12345678901234567890,"k":9007199254740993,"l":0.1234567890123456789012,"m":0.30000000000000004}',
  '{"a":123456789012.0,"b":0.000000123,"c":1000000.00,"d":0.001,"e":-1200.0,"f":[1.50,2.0]}',
  '{a:1.5e0,b:1d2,c:5.,d:-0.0,e:0x1F,f:12d-8}',
  '{a:null.int,b:nan,c:+inf}',
  '{"a":null,"b":[null,1],"c":{"d":null}}',
  'null\n1',
  '1 2 3',
  '"a" "b"',
  '[1,2]\r\n\r\n[3]\r\n',
  '[]',
  '',
  '  \n',
  '{\n  "a": 1\n}\n{\n  "a": 2\n}\n',
  '{"a":1}{"a":2}',
  '{"a":1,}',
  '[1,2,]',
  '{"a":1,"a":2}',
  "{a:b,'c d':'''x''' '''y'''} // }\n/* { */ {z:\"}\"}",
  "'''a'''\n'''b'''\n1",
  '$ion_1_0 {a:1}',
  'hello world',
  '{"a":tru}',
  '{"a":"x\ty"}',
  '{a:(1 + (2) (3))}',
  raw`{"a":"é😀\n\t\u0001\u007f\u0080\u00ff\u0100\/\"'\\\b\f\r\u000b\u0000\u0007\ud83d\ude00"}`,
  raw`{"null":1,"true":1,"nan":1,"$1":1,"$a":1,"a-b":1,"":1,"é":1,"1a":1,"_x":1,"a'b\"":1,"inf":1}`,
  '{t:2024-01-02T03:04:05Z,u:2024-01-02T03:04:05.120Z,v:2024-01-02,w:2024-01-02T00:00:00Z,y:2024T,m:2024-02T}',
  '{x:2024-01-02T03:04:05+02:00,z:2024-01-02T03:04Z,a:2024-01-02T03:04:05.123456Z,b:2024-01-02T03:04:05-00:00,d:2024-01-02T03:04:05.100+02:00}',
  '{a:LocalDateTime::"2024-01-02T03:04:05",h:LocalDateTime::"2024-01-02T03:04:00.100",d:LocalTime::"03:04",e:OffsetTime::"03:04:05+01:00",g:LocalDate::"2024-01-02"}',
  '{b:ZonedDateTime::"2024-01-02T03:04:05.25+01:00[Europe/Paris]",c:OffsetDateTime::"2024-01-02T03:04:05.25+01:00",f:Instant::"2024-01-02T03:04:05.25Z"}',
  '{"a":1},{"a":2}',
  '{"a":1}\n{"a":',
  '{"a":1\n{"a":2}\n{"a":3}',
  '{"a":"x\n{"a":2}',
  '{"a":01}',
  'a,b\n1,2',
  '<a/>',
  '{a:x::1}',
];
const EXPRESSIONS = [
  ...['a * 2', 'a * b', 'b / 3', '{"x": a, "y": b, "z": c}', '$sum([a, b])', '$max([a, b])', '-a', '$sort([a, b])'],
  ...['1e21', '1e15', '0.00001', '1e7 + 0.5', '2.5', '$string(a)', '$string(b)', 'a = 5', 'b = 1.1'],
  ...['nope', 'null', '{"x": null, "y": [null]}', '[[1], [2]]', '[]'],
  ...['$abs(b)', 'c & ""', '$distinct([b, 1.1])', '[b] = [1.1]'],
];
const REQUESTS = [
  ...FILES.flatMap((file) => [{ file, expr: '$' }, ...(file.includes('x::') ? [] : [{ file }])]),
  ...EXPRESSIONS.map((expr) => ({ file: '{"a":5.0,"b":1.10,"c":100.0}', expr })),
  { file: '1 2', expr: '[$, $]', explode: false },
  { file: '[1,2]', expr: '$count($)' },
  { file: 'null', expr: '$exists($)' },
  ...['{"a":null,"b":5.0,"c":9.99,"d":1e21,"e":[1,"x"],"f":1e-5,"i":0.0,"j":-0.0}', '"x"', '[]', '{}'].map((json) => ({
    json,
  })),
];

test('recorded cases', async () => {
  const [old, current] = [ask('Ion', REQUESTS, '1.3'), ask('Ion', REQUESTS, '2.0')];
  // A failure is recorded as null. Its words are the library's.
  const lines = REQUESTS.map((request, index) => {
    const [before, now] = [old, current].map((answers) => answers[index].result ?? null);
    return `${JSON.stringify({ ...request, result: now, 1.3: before === now ? undefined : before })}\n`;
  });
  await expect(lines.join('')).toMatchFileSnapshot('../data/ion-cases.jsonl');
});

test('generated records are written as Kestra writes them', async () => {
  const decimal = fc.stringMatching(/^-?(?:0|[1-9]\d{0,12})\.(?:0{0,9}\d{1,8}|0{1,3})$/);
  const text = fc.string({
    unit: fc.oneof(fc.constantFrom(...'"\'\\${}[]/ \n'), fc.string({ unit: 'binary', minLength: 1, maxLength: 1 })),
  });
  const leaf = fc.oneof(
    decimal,
    fc.double({ noNaN: true, noDefaultInfinity: true, min: 1e-300 }).map((number) => number.toExponential()),
    fc.bigInt(-(2n ** 70n), 2n ** 70n).map(String),
    text.map((one) => JSON.stringify(one)),
    fc.constantFrom('null', 'true', '[]', '{}'),
  );
  const record = fc.tuple(text, leaf, leaf).map(([key, a, b]) => `{"list":[${a}],${JSON.stringify(key)}:${b}}`);
  const requests = fc
    .sample(fc.array(record, { maxLength: 3 }), 1000)
    .map((records) => ({ file: records.join('\n'), expr: '$' }));
  const answers = ask('Ion', requests);
  for (const [index, request] of requests.entries())
    expect((await answerOf(request)).result, request.file).toBe(answers[index].result ?? null);
});
