import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { printJson } from '../../server/src/data/print';
import { readJson } from '../../server/src/data/readJson';
import { NotSimulated } from '../../server/src/pebble/errors';
import { isTruthyText } from '../../server/src/pebble/operators';
import { renderWith } from '../support/pebble';

const VARIABLES = `{"s": "abc", "i": 1, "d": 5.0, "big": 820982911946154508, "nul": null, "l": [1, null, "a"], "no": false,
  "m": {"b": 1, "a": {"x": null}, "c": null}, "t": "{{ s }}", "at": "2024-02-29T23:30:00-02:00", "flow": {"namespace": "n"}}`;

const rendered = (source, version = '2.0', variables = readJson(VARIABLES)) => renderWith(source, version, variables);

describe('renders', () => {
  test.each([
    ['{{ d }} {{ big }} {{ 0.0001 }} {{ 12345678.9 }} {{ nul }}.', '5.0 820982911946154508 1.0E-4 1.23456789E7 .'],
    ['{{ m }} {{ l }}', '{"b":1,"a":{}} [1,null,"a"]'],
    ["{{ '' ~ m }} {{ l | join('-') }}", '{b=1, a={x=null}, c=null} 1-null-a'],
    ["{{ 7 / 2 }} {{ 7 / 2.0 }} {{ '2' * 3 }} {{ 'a' + 1 }} {{ [1] + 2 }}", '3 3.5 6 a1 [1,2]'],
    [
      "{{ 1 == 1.0 }} {{ '1' == 1 }} {{ nul > 1 }} {{ l contains 1 }} {{ l contains i }} {{ 1 isIn ['1'] }}",
      'true false false false true true',
    ],
    ["{{ 'a' ~ s | upper }} {{ not no == true }}", 'AABC true'],
    ["{{ m.z ?? 'd' }} {{ nul ?? 'd' }} [{{ nul ??? 'd' }}] {{ m.z.y | default('d') }}", 'd d [] d'],
    ['{{ m.z.y is defined }} {{ nul is not defined }} {{ s is empty }}', 'false true false'],
    ['{{ \'a\\nb\' }} {{ "x#{i + 1}" }}', 'a\\nb x2'],
    ["{% if 'false' %}y{% endif %}{% if 0 %}a{% elseif '' %}b{% else %}c{% endif %}{{ nul ? 1 : 2 }}", 'yc2'],
    ['{% set n = 0 %}{% for x in 1..3 %}{% set n = n + x %}{{ loop.index }}{% endfor %} {{ n }}', '012 6'],
    ['{% for e in m.a %}{{ e.key }} {{ e }}{% endfor %}{% for e in [] %}{% else %}!{% endfor %}', 'x x=null!'],
    ['a {{- s -}} b {{-i}}', 'aabcb -1'],
    ['{% raw %}{{ a }}{% endraw %} {% verbatim %} {{ b }}{% endverbatim %}{# c #}', '{{ a }} {{ b }}'],
    ['{"a":{"b":{{ i }}}}', '{"a":{"b":1}}'],
    ['{{ t }} {{ render(t) }}', '{{ s }} abc'],
    [
      "{% macro p(a, b='!') %}{{ a }}{{ b }}{% endmacro %}{{ p(l) }}{% filter upper %}x{% endfilter %}",
      '[1, null, a]!X',
    ],
    ["{{ i | jq('now | todateiso8601') | first }}", '2025-01-02T03:04:05Z'],
    ["{{ {'k': 1, 'zeta': 2} }}", '{"zeta":2,"k":1}'],
    [
      "{{ m | jq('.b') }} {{ m | jq('.z') }} {{ m | jq('has(\"c\")') | first }} {{ l | jq('empty') }}",
      '[1] [null] false []',
    ],
    ["{{ [d, big] | jq('.[]') }} {{ [d] | jq('-.[0] * 2') }}", '[5.0,820982911946154508] [-10]'],
    ['{{ s | toJson }} {{ nul | toJson }} {{ fromJson(\'{"a": null} x\').a is null }}', '"abc" null true'],
    [
      "{{ 'a.b' | split('.') }} {{ 'a,b,,' | split(',') }} {{ s | slice(1) }} {{ s | replace({'b': '$&'}) }}",
      '[] ["a","b"] bc a$&c',
    ],
    [
      "{{ 'Zoë  x_y' | slugify }} {{ 'a b&' | urlencode }} {{ 'Zoë' | base64encode | base64decode }} {{ '12' | number + 1 }}",
      'zoe-x-y a+b%26 Zoë 13',
    ],
    [
      "{{ at | date('yyyy-MM-dd') }} {{ at | dateAdd(1, 'DAYS', 'sql_sec') }} {{ now() }}",
      '2024-03-01 2024-03-02 01:30:00 2025-01-02T03:04:05.000000Z',
    ],
    [
      "{{ secret('A') }} {{ secret('A', subkey='b') }} {{ kv('k', errorOnMissing=false) ?? 'd' }}",
      '<secret:A> <secret:A.b> d',
    ],
  ])('%s', async (source, expected) => {
    expect(await rendered(source)).toBe(expected);
  });

  test.each([
    ["{{ s ?? 'x' | upper }}", 'ABC', 'abc'],
    ['{{ i ?? 0 + 5 }}', '6', '1'],
  ])('%s differently in 1.3 and 2.0', async (source, old, current) => {
    expect([await rendered(source, '1.3'), await rendered(source, '2.0')]).toEqual([old, current]);
  });
});

describe('fails', () => {
  test.each([
    ['{{ m.z }}', 'Unable to find `z`'],
    ['{{ l[3] }}', 'Unable to find `3`'],
    ['{{ s.field }}', 'Unable to find `field`'],
    ['{{ m.constructor }}', 'Unable to find `constructor`'],
    ['{{ (m.z == 1) ?? 2 }}', 'Could not perform equals comparison'],
    ["{{ '10' > 9 }}", 'Could not perform greater than comparison'],
    ['{{ 1 / 0 }}', 'Could not perform division'],
    ['{{ not nul }}', 'null value given to not()'],
    ["{{ not m | jq('.b') | first }}", 'Unsupported value type LinkedHashMap'],
    ['{% if l %}{% endif %}', 'Wrong operand(s) type in conditional expression'],
    ['{{ nul or true }}', 'null value used in and operator'],
    ['{{ m | json }}', 'Filter [json] does not exist.'],
    ['{{ fromJson(m) }}', 'with type string'],
    ["{{ fromJson('2024-01') }}", 'Invalid json'],
    ["{{ s | jq('.') }}", 'Unable to parse jq value'],
    ["{{ m | jq('.b.c') }}", 'Cannot index number'],
    ["{{ kv('k') ?? 'd' }}", "The key 'k' does not exist in the namespace 'n'."],
    ["{{ i | jq('todate') }}", "Kestra's jq has no `todate`"],
    ["{{ i | jq('if . then 1 end') }}", '`if` without `else`'],
    ['{{ s.substring(1) }}', 'it takes an Integer'],
    ['{{ i | date }}', 'Make it a Long'],
    ['{{ s | slice(0, 4) }}', 'toIndex must be smaller than input size: 3'],
    ['{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}', 'more than 50 levels'],
  ])('%s', async (source, message) => {
    await expect(rendered(source)).rejects.toThrow(message);
  });
});

test.each([
  "{{ http(uri='x') }}",
  "{{ isPublicHoliday(at, 'FR') }}",
  '{{ s.intern() }}',
  '{{ m | className }}',
  "{{ at | date('MMMM', locale='ja') }}",
  "{{ at | date('zzzz', 'Asia/Almaty') }}",
  "{{ '1.50' | number('BIGDECIMAL') }}",
  "{{ '%tY' | format(1) }}",
  "{{ yaml('a: 0x1F') }}",
  "{{ encrypt(secret('K'), s) }}",
  "{{ big | jq('. % 10') }}",
  "{{ [big] | jq('add + 1 | tostring') }}",
  "{{ l | jq('.[length / 2]') }}",
  "{{ l | jq('try keys[0].a catch .') }}",
  "{{ m | jq('try .b catch 0 | keys') }}",
])('%s is not guessed at', async (source) => {
  await expect(rendered(source)).rejects.toBeInstanceOf(NotSimulated);
});

describe('random values', () => {
  const source = '{{ uuid() }} {{ id() }} {{ ksuid() }} {{ nanoId() }} {{ randomInt(3, 6) }} {{ randomPort() }}';

  test("have Kestra's forms, and the time of the run", async () => {
    await fc.assert(
      fc.asyncProperty(fc.integer(), async (seed) => {
        expect(await renderWith(source, '2.0', '{}', seed)).toMatch(
          /^019424f8-6088-7[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12} [\dA-Za-z]{19,22} 2r3[\dA-Za-z]{24} [\w-]{21} [345] \d{5}$/,
        );
      }),
    );
  });

  test('repeat with the seed, and differ from call to call', async () => {
    const [first, again, other] = await Promise.all([1, 1, 2].map((seed) => renderWith(source, '2.0', '{}', seed)));
    expect([first === again, first === other]).toEqual([true, false]);
    expect(await rendered('{{ uuid() == uuid() }}')).toBe('false');
  });

  test('do not depend on whether a library had to be loaded', async () => {
    vi.resetModules();
    const fresh = await import('../support/pebble');
    const once = () => fresh.renderWith('{{ uuid() }} {{ now() }}', '2.0', '{}');
    expect(await once()).toBe(await once());
  });
});

test('a rendered condition is false for four texts only', () => {
  expect([' false\n', '0', '-0', '', '[false]', 'False', '0.0', 'null', '[]'].map(isTruthyText)).toEqual([
    false,
    false,
    false,
    false,
    true,
    true,
    true,
    true,
    true,
  ]);
});

test('a plain jq path gives what jq gives', async () => {
  const { json } = fc.letrec((tie) => ({
    json: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(1, 2.5, 's', true, null),
      fc.array(tie('json'), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom('a', 'b'), tie('json')),
    ),
  }));
  const path = fc
    .array(fc.constantFrom('.a', '.b', '.a[0]', '.b[1]'), { minLength: 1, maxLength: 3 })
    .map((steps) => steps.join(''));
  await fc.assert(
    fc.asyncProperty(json, path, async (value, program) => {
      const through = (text) =>
        rendered(`{{ v | jq('${text}') }}`, '2.0', readJson(JSON.stringify({ v: { a: value } }))).catch(() => 'fails');
      expect(await through(program)).toBe(await through(`(${program})`));
    }),
    { numRuns: 60 },
  );
});

test('JSON comes back from reading and printing as it was', () => {
  fc.assert(
    fc.property(
      fc.jsonValue(),
      (value) =>
        void expect(JSON.stringify(JSON.parse(printJson(readJson(JSON.stringify(value)), { pretty: true })))).toBe(
          JSON.stringify(value),
        ),
    ),
  );
  const exact = '{"2":1.0,"1":-9007199254740993,"__proto__":{"a":[]}}';
  expect(printJson(readJson(exact))).toBe(exact);
});
