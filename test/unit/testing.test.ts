import Ajv from 'ajv';
import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readJson } from '../../server/src/data/readJson';
import { coverageOf } from '../../server/src/features/testing/coverage';
import { runTest } from '../../server/src/features/testing/runTest';
import { snapshotNameOf } from '../../server/src/features/testing/snapshot';
import { FlowFile } from '../../server/src/flow/flow';
import { FACTS } from '../../server/src/payloads/profile/profile';
import { OPERATORS, SCENARIO_KEYS, toScenario } from '../../server/src/payloads/scenario';
import { fixtureOf, flowOf, logTask, task, TRANSFORM } from '../support/flows';
import { caseOf, SHOP } from '../support/testing';

const flowIn = (text) => new FlowFile(text).flows[0];
const tested = (text, fixture, options = {}, snapshot) =>
  runTest(
    flowIn(text),
    { name: 'a', fixture: fixtureOf(fixture), isOfSuite: false, snapshot, placeOfAssertion() {} },
    undefined,
    options,
  );
const asserted = (assertion, rest) =>
  tested(SHOP, { scenario: caseOf({ id: 'A-1', price: 4, none: null }, { assertions: [assertion], ...rest }) });

describe('assertions', () => {
  test.each([
    ['{{ outputs.shape.value.total }}', 'equalTo', '8', 9],
    ['{{ outputs.shape.value.total }}', 'notEqualTo', 9, 8],
    ['{{ outputs.shape.value.total }}', 'greaterThan', 7.5, 8],
    ['{{ outputs.shape.value.total }}', 'greaterThanOrEqualTo', 8, 10],
    ['{{ outputs.shape.value.total }}', 'lessThan', 10, 8],
    ['{{ outputs.shape.value.total }}', 'lessThanOrEqualTo', '{{ trigger.body.price * 2 }}', 7],
    ['{{ outputs.shape.value.total }}', 'in', [7, 8], [88]],
    ['{{ outputs.shape.value.total }}', 'notIn', [88], ['8']],
    ['{{ trigger.body.none ?? null }}', 'isNull', true, false],
    ['{{ trigger.body.id }}', 'isNotNull', true, false],
    ['{{ requests.send.uri }}', 'startsWith', 'https://shop', 'shop'],
    ['{{ requests.send.uri }}', 'endsWith', '/orders', 'order'],
    ['{{ requests.send.text }}', 'contains', '"id":"A-1"', 'A-2'],
    ['{{ requests.send.body.size }}', 'equalTo', 'small', 'large'],
    ['{{ requests.send.all | length }}', 'equalTo', 1, 2],
    ['{{ requests.other is defined }}', 'equalTo', false, true],
    ['{{ execution.state }}', 'equalTo', 'SUCCESS', 'FAILED'],
    ['{{ {"a": 1, "b": 2} }}', 'equalTo', { a: 1, b: 2 }, { b: 2, a: 1 }],
  ])('%s %s', async (value, operator, right, wrong) => {
    expect((await asserted({ value, [operator]: right })).failures).toEqual([]);
    expect((await asserted({ value, [operator]: wrong })).failures).toMatchObject([{ kind: 'assertion' }]);
  });

  test('one that cannot be checked fails, and says why', async () => {
    const messageOf = async (assertion) => (await asserted(assertion)).failures[0].message;
    expect(await messageOf({ value: '{{ outputs.shape.nope }}', notEqualTo: 1 })).toMatch(/cannot be checked.*nope/);
    expect(await messageOf({ value: '{{ trigger.body.id }}', lessThan: 1 })).toContain("'A-1' is not a number");
  });

  test('one that holds does not hide a crash, unless the scenario stages it', async () => {
    const assertions = [{ value: '{{ trigger.body.id }}', equalTo: 1 }];
    const crash = await tested(SHOP, { scenario: caseOf({ id: 1, price: 'x' }, { assertions }) });
    expect(crash.failures).toMatchObject([{ kind: 'run', step: 'shape' }]);
    const tasks = [{ id: 'send', outputs: { code: 503 } }];
    const staged = await asserted({ value: '{{ requests.send.body.total }}', equalTo: 8 }, { tasks });
    expect(staged).toMatchObject({ status: 'passed', outcome: 'failed' });
  });
});

test('a rejection whose handler crashes is a failure', async () => {
  const flow = flowOf(task('no', 'execution.Fail'), `errors:\n${logTask('"{{ trigger.body.gone }}"')}`);
  expect(await tested(flow, { payload: {} })).toMatchObject({ status: 'failed', outcome: 'rejected' });
});

test('coverage counts the cases of a Switch, the conditions of an Assert, filters and fallbacks', async () => {
  const text = flowOf(
    task('shape', TRANSFORM, 'from: "{{ trigger.body }}"', `expression: '{"n": $count(list[$ > 1]), "k": k ?? "b"}'`) +
      task('sure', 'execution.Assert', 'conditions: ["{{ true }}"]') +
      task('pick', 'flow.Switch', 'value: "{{ outputs.shape.value.k }}"', 'cases: { a: [], b: [] }'),
  );
  const payloads = [
    { list: [2], k: 'a' },
    { list: [3], k: 'a' },
  ];
  const results = await Promise.all(payloads.map((payload) => tested(text, { payload }, { coverage: true })));
  const ways = coverageOf(flowIn(text), results).filter(({ kind }) => kind !== 'steps');
  expect(ways.map(({ label, tests }) => `${tests} ${label}`)).toEqual([
    '2 `$ > 1` keeps an item',
    '0 `$ > 1` drops an item',
    '2 `k` is used',
    '0 `k` gives way to its fallback',
    '2 `{{ true }}` is true',
    '0 `{{ true }}` is false',
    '2 `pick` takes the case `a`',
    '0 `pick` takes the case `b`',
  ]);
});

test('any run matches the snapshot that it gave', async () => {
  await fc.assert(
    fc.asyncProperty(fc.jsonValue({ maxDepth: 2, stringUnit: 'binary' }), async (id) => {
      const fixture = { payload: { id, price: 1 } };
      const { accepted } = await tested(SHOP, fixture, { update: true });
      const reformatted = { path: 'a', text: Buffer.from(` ${accepted}`).toString() };
      expect(await tested(SHOP, fixture, {}, reformatted)).toMatchObject({ snapshot: 'matches' });
    }),
  );
});

test('no two fixtures share a snapshot', () => {
  const part = fc.constantFrom('a', '.json', '.case', '@', '1', ':', '%40', 'all', '.jsonl');
  const file = fc.tuple(fc.array(part, { maxLength: 3 }), fc.constantFrom('.json', '.jsonl', '.har'));
  const name = fc.tuple(file, fc.constantFrom('', ':1', ':1:1')).map((parts) => parts.flat(2).join(''));
  fc.assert(
    fc.property(
      fc.uniqueArray(name, { minLength: 60 }),
      (names) => new Set(names.map(snapshotNameOf)).size === names.length,
    ),
  );
});

describe('the schema of scenarios', () => {
  const schema = JSON.parse(readFileSync('schemas/scenario.schema.json', 'utf8'));
  const validate = new Ajv({ strict: false }).compile(schema);
  const isRead = (value) => {
    try {
      return Boolean(toScenario(readJson(JSON.stringify(value))));
    } catch {
      return false;
    }
  };

  test('has the keys that are read', () => {
    const { assertions, events } = schema.properties;
    expect(Object.keys(schema.properties).sort()).toEqual(SCENARIO_KEYS.toSorted());
    expect(Object.keys(assertions.items.properties)).toEqual(expect.arrayContaining(Object.keys(OPERATORS)));
    expect(Object.keys(events.properties)).toEqual(FACTS);
  });

  test('agrees with the reader', () => {
    const values = [1, 1.5, 'x', 'FAILED', 'FILTERED', '2026-03-01T09:30:00Z', true, [], {}];
    const scenarios = values.flatMap((value) => [
      ...SCENARIO_KEYS.filter((key) => key !== 'description' && key !== '$schema').map((key) => ({ [key]: value })),
      ...[...Object.keys(OPERATORS), 'taskId', 'other'].map((key) => ({ assertions: [{ value: 'a', [key]: value }] })),
      ...['id', 'state', 'outputs', 'value', 'other'].map((key) => ({ tasks: [{ id: 'a', [key]: value }] })),
      ...['id', 'variables', 'body'].map((key) => ({ trigger: { [key]: value } })),
    ]);
    expect(scenarios.filter((scenario) => validate(scenario) !== isRead(scenario))).toEqual([]);
  });
});
