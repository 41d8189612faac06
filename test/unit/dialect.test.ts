import jsonata from 'jsonata';
import { describe, expect, test } from 'vitest';
import { printJson } from '../../server/src/data/print';
import { seededRandom } from '../../server/src/data/random';
import { readJson } from '../../server/src/data/readJson';
import { BUILTINS } from '../../server/src/jsonata/builtins';
import { parseJsonata } from '../../server/src/jsonata/parse';
import { FUNCTIONS } from '../../server/src/jsonata/run/dialect';
import { compileJsonata, evaluateJsonata } from '../../server/src/jsonata/run/evaluate';
import { compareWith, dataFile, engineCases, ourAnswer } from '../support/dialect';
import { batchOf } from '../support/engine';

const evaluate = (source, input = '{}', settings = {}) =>
  evaluateJsonata(parseJsonata(source), readJson(input), settings);

describe('the answers that were recorded from Kestra', () => {
  test('to the cases that aim at weak spots', async () => {
    const cases = engineCases();
    const { matching, needlessCaveats, wrong } = await compareWith(cases, dataFile('engine-answers.json'));
    expect(wrong).toEqual([]);
    expect(matching.length / cases.length).toBeGreaterThan(0.99);
    expect(needlessCaveats.length / matching.length).toBeLessThan(0.02);
  });

  test('to generated expressions', async () => {
    const [inputs, ...recorded] = dataFile('engine-generated.json');
    const cases = recorded.map(([expr, input]) => ({ expr, input: inputs[input] }));
    const { matching, wrong } = await compareWith(
      cases,
      recorded.map(([, , answer]) => answer),
    );
    expect(wrong).toEqual([]);
    expect(matching.length / cases.length).toBeGreaterThan(0.95);
  });
});

test('every built-in is in the table', () => {
  expect([...FUNCTIONS.keys()].sort()).toEqual([...BUILTINS.keys()].sort());
});

test.each(['__proto__', '_jsonata_function', 'outerWrapper', 'tupleStream', 'then', '7', '\uE0017'])(
  'the key %j is ordinary data',
  async (key) => {
    const input = `{"a":1,"${key}":true}`;
    const expr = `[$, $.\`${key}\`, $keys($), {"z": 1, "${key}": $lookup($, "${key}")}, $ ~> |$|{}, "${key}"|]`;
    expect((await ourAnswer({ expr, input })).traced).toBe(
      `[${input},true,"a","${key}",{"z":1,"${key}":true},{"a":1}]`,
    );
  },
);

describe('limits', () => {
  const countdown = (n) => `($f := function($n) { $n = 0 ? 0 : $sum([1, $f($n - 1)]) }; $f(${n}))`;

  test('a built-in at the end of a function adds no depth', async () => {
    expect((await evaluate(countdown(497))).value).toBe(497);
    expect((await evaluate(countdown(498))).failure.message).toContain('maxDepth=1000');
  });

  test('a batch counts the depth too', async () => {
    const { failure } = await compileJsonata(parseJsonata('a.(b + (c + d))'), { maxDepth: 4 }).run(
      readJson('{"a":{}}'),
    );
    expect(failure.message).toContain('maxDepth=4');
  });

  test('a timeout stops an endless tail call', async () => {
    const { failure } = await evaluate('($f := function($n) { $f($n + 1) }; $f(0))', '{}', { timeoutMs: 30 });
    expect(failure.message).toBe('JSONata evaluation exceeded timeout=30ms.');
  });
});

test('the clock and random values can be pinned', async () => {
  const pinned = async () =>
    printJson(
      (
        await evaluate('[$now(), $millis(), $random(), $shuffle([1..9])]', '{}', {
          now: new Date(86_400_000),
          random: seededRandom(1),
        })
      ).value,
    );
  expect(await pinned()).toMatch(/^\["1970-01-02T00:00:00.000Z",86400000,0\.\d+(?:,\d){9}\]$/);
  expect(await pinned()).toBe(await pinned());
});

test.each([
  '{"items": $map($, function($r) { {"id": $r.eventId, "amount": $r.value} })}',
  '$map($, function($r) { {"a": {$r.eventId: {"n": $count($)}}} })',
  '{"items": $@$r.{"id": $r.id}}',
])('the slow form of %s takes linear steps, with the same result', async (source) => {
  const rows = batchOf('array', 60);
  const { value, traces } = await evaluate(source, JSON.stringify(rows));
  expect(printJson(value)).toBe(JSON.stringify(await jsonata(source).evaluate(rows)));
  expect(Math.max(...traces.map(({ count }) => count))).toBeLessThanOrEqual(rows.length);
});
