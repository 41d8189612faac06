import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { symbolAt } from '../../server/src/features/symbols';
import { renameEdits, spanInFile } from '../../server/src/features/symbols/symbol';
import { applyEdits, insert } from '../../server/src/text/span';
import { atCursor, check, CORE, flowOf, logTask, run, transformTask } from '../support/flows';

const payloads = [{ id: 7, items: [{ sku: 'A' }] }];
const jsonata = (expression) => flowOf(transformTask(expression));
const secondTransform = (expression) =>
  transformTask(expression, 'second').replace('trigger.body', 'outputs.reshape.value');

function symbolIn(marked) {
  const { text, offset, types } = atCursor(marked.replaceAll(/[«»⟦⟧]/g, ''), { payloads });
  const symbol = symbolAt(types, offset);
  return { text, symbol, renamed: (name) => symbol.objection(name) ?? applyEdits(text, renameEdits(symbol, name)) };
}

/** `⟦…⟧` marks a definition and `«…»` a use. The answer is the same from each of them. */
function checkOccurrences(marked) {
  for (const { index } of marked.matchAll(/[«⟦]/g)) {
    const { text, symbol } = symbolIn(`${marked.slice(0, index + 1)}‸${marked.slice(index + 1)}`);
    const marks = symbol.occurrences.flatMap((one) => [
      insert(spanInFile(one).start, one.isDefinition ? '⟦' : '«'),
      insert(spanInFile(one).end, one.isDefinition ? '⟧' : '»'),
    ]);
    expect(applyEdits(text, marks)).toBe(marked);
  }
}

describe('occurrences', () => {
  test.each([
    jsonata('( $⟦a⟧ := 1; ( $a := 2; $a ); $«a» + $«a» )'),
    jsonata('( $⟦a⟧ := 1; $⟦a⟧ := $«a» + 1; $«a» )'),
    jsonata('( $a := 1; $map(items, function($⟦a⟧) { $«a».sku }) )'),
    jsonata('( $⟦f⟧ := function($n) { $n > 0 ? $«f»($n - 1) }; $«f»(1) )'),
    jsonata('items#$⟦i⟧.{ "n": $«i» }'),
    flowOf(logTask('"{% set ⟦n⟧ = 1 %}{{ «n» + «n» }} n"')),
    flowOf(logTask('"{{ item }}{% for ⟦item⟧ in item.all %}{{ «item».a }}{% endfor %} {{ item }}"')),
    flowOf(
      transformTask('1', '⟦a⟧') +
        logTask(
          `"{{ outputs.«a».value }} {{ outputs['«a»'] }} {{ tasks.«a».state }} {{ outputs | jq('.«a».a') }} {{ trigger.a }}"`,
        ),
    ),
    flowOf(logTask('"{{ inputs.«n» }} {{ vars.n }}"'), 'inputs:\n  - id: ⟦n⟧\n    type: INT\nvariables:\n  n: 1\n'),
    flowOf(
      transformTask('{ "⟦total⟧": id, "inner": { "total": 2 } }') +
        secondTransform('{ "total": «total» + inner.total }') +
        logTask(
          `"{{ outputs.reshape.value.«total» }} {{ outputs.reshape.value | jq('.«total»') }} {{ outputs.second.value.total }}"`,
        ),
    ),
    jsonata('id > 1 ? { "⟦ok⟧": true } : { "⟦ok⟧": false }'),
    flowOf(
      transformTask('[items.{ "⟦code⟧": sku }]') +
        secondTransform('$[«code» = "A"].«code»') +
        logTask('"{% for l in outputs.reshape.value %}{{ l.«code» }}{% endfor %}"'),
    ),
    flowOf(transformTask('{ "a": items.«sku», "b": items[0].«sku» }') + logTask('"{{ trigger.body.items[0].«sku» }}"')),
  ])('%#', checkOccurrences);

  test('a field leads to a fixture, and is not renamed', () => {
    const { symbol } = symbolIn(jsonata('items.s‸ku'));
    expect(symbol.places()).toMatchObject([{ path: '0.json', start: { line: 4, character: 6 } }]);
    expect(symbol.objection).toBeUndefined();
  });

  test('a built-in is no symbol', () => {
    expect(symbolIn(jsonata('$s‸um([1])')).symbol).toBeUndefined();
  });
});

describe('rename', () => {
  test('spells the new name as each language needs it', () => {
    const flow = (key, path, attribute, jq) =>
      flowOf(
        transformTask(`{ "${key}": 1 }`) +
          secondTransform(path) +
          logTask(`"{{ outputs.reshape.value${attribute} }} {{ outputs.reshape.value | jq('.${jq}') }}"`),
      );
    expect(symbolIn(flow('su‸m', 'sum', '.sum', 'sum')).renamed('net sum')).toBe(
      flow('net sum', '`net sum`', "['net sum']", '\\"net sum\\"'),
    );
  });

  test('a task id, with what depends on it', () => {
    const flow = (id, read) =>
      flowOf(
        `- id: dag\n  type: ${CORE}flow.Dag\n  tasks:\n    - task: { id: ${id}, type: ${CORE}debug.Return, format: a }\n    - task: { id: b, type: ${CORE}log.Log, message: "{{ outputs${read}.value }}" }\n      dependsOn: [${id.replace('‸', '')}]\n`,
      );
    expect(symbolIn(flow('fir‸st', '.first')).renamed('step-1')).toBe(flow('step-1', "['step-1']"));
  });

  test('a variable, with or without its `$`', () => {
    for (const name of ['b', '$b'])
      expect(symbolIn(jsonata('( $‸a := 1; $a )')).renamed(name)).toBe(jsonata('( $b := 1; $b )'));
  });

  test.each([
    [jsonata('( $‸a := 1; $b := 2; $a + $b )'), 'b', /means something else/],
    [jsonata('( $‸a := 1; function($b) { $a } )'), 'b', /means something else/],
    [jsonata('( $‸a := 1; $sum($a) )'), 'sum', /means something else/],
    [jsonata('( $‸a := 1 )'), 'a b', /letters/],
    [flowOf(logTask('"{% set ‸n = 1 %}{{ n ~ flow.id }}"')), 'flow', /means something else/],
    [jsonata('{ "‸a": 1, "b": 2 }'), 'b', /already/],
    [jsonata('{ "‸a": 1 }'), 'a"b', /no quote/],
    [flowOf(logTask('m', '‸a') + logTask('m', 'b')), 'b', /taken/],
    [flowOf(logTask('m', '‸a')), 'a.b', /letters/],
  ])('refuses a name that would change the meaning: %#', (marked, name, expected) => {
    expect(symbolIn(marked).renamed(name)).toMatch(expected);
    expect(symbolIn(marked).symbol.objection(name)).toBeDefined();
  });
});

test('whatever is renamed in the example, it stays clean and says the same', async () => {
  const [text, payload] = ['orders.yaml', 'orders.fixtures/accepted.json'].map((name) =>
    readFileSync(`examples/${name}`, 'utf8'),
  );
  const options = { payloads: [payload] };
  const saidBy = async (flow) => (await run(flow, { payload })).report.steps.at(-1).summary;
  const { types } = atCursor(text, options);
  const offsets = [...text.matchAll(/\w+/g)]
    .map(({ index }) => index)
    .filter((offset) => symbolAt(types, offset)?.objection);
  const expected = await saidBy(text);
  expect(offsets.length).toBeGreaterThan(40);
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...offsets),
      fc.constantFrom('other', 'with-hyphen', 'and', 'with space', '1st'),
      async (offset, name) => {
        const symbol = symbolAt(types, offset);
        if (symbol.objection(name)) return;
        const renamed = applyEdits(text, renameEdits(symbol, name));
        expect(renamed).not.toBe(text);
        expect(check(renamed, options)).toEqual([]);
        expect(await saidBy(renamed)).toBe(expected);
      },
    ),
    { numRuns: fc.readConfigureGlobal().numRuns / 3 },
  );
});
