import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fixAll } from '../../server/src/features/fixAll';
import { refactoringsAt } from '../../server/src/features/refactorings';
import { FlowFile } from '../../server/src/flow/flow';
import { applyEdits } from '../../server/src/text/span';
import costCases from '../data/cost-cases.json';
import rewriteCases from '../data/rewrite-cases.json';
import rewriteInputs from '../data/rewrite-inputs.json';
import { batchOf, exponentOf, outcomeOf } from '../support/engine';
import { check, checking, expressionIn, flowOf, TRANSFORM, transformTask } from '../support/flows';
import { scansOf } from '../support/scans';

const SLOW = '{ "items": $map($, function($r) { { "id": $r.eventId, "amount": $r.value } }) }';

/** With a root, the flow has a fixture of that kind. */
const findingsOf = (expression, root) =>
  check(flowOf(transformTask(expression)), { payloads: root ? [batchOf(root, 2)] : [] }).filter(
    ({ rule }) => rule === 'quadratic-map',
  );
const fixesOf = (expression, root) => findingsOf(expression, root).flatMap(({ fixed }) => fixed.map(expressionIn));
const safelyFixed = (expression, root) =>
  expressionIn(
    fixAll(new FlowFile(flowOf(transformTask(expression))), checking({ payloads: [batchOf(root, 2)] })).file.text,
  );

describe('the measured cases', () => {
  test.each(costCases.filter(({ tier }) => tier === 'constructor'))(
    '$id is reported, with a fixture and without',
    ({ expr, root }) => {
      expect(findingsOf(expr, root)).toHaveLength(1);
      expect(findingsOf(expr)).toHaveLength(1);
    },
  );

  test.each(costCases.filter(({ tier }) => tier !== 'constructor'))('$id is not reported', ({ expr, root }) => {
    expect([...findingsOf(expr, root), ...findingsOf(expr)]).toEqual([]);
  });

  // The estimate is for one group of 1,000 items in no order. These were measured on five groups, or on sorted runs.
  test.each(costCases.filter(({ tier, expr }) => tier === 'constructor' && !/\{ type:|\$sort/.test(expr)))(
    'the steps of $id are estimated',
    ({ expr, root, stepsAt500 }) => {
      const millions = Number(/about ([\d.]+) million steps/.exec(findingsOf(expr, root)[0].message)[1]);
      expect(Math.abs(Math.log2((millions * 1e6) / (stepsAt500 * 4)))).toBeLessThan(1.1);
    },
  );

  test.each(rewriteCases)(
    'the safe fix for $id keeps every result, is linear and settles',
    async ({ expr, root, canPin }) => {
      const [finding] = findingsOf(expr, root);
      const safe = finding.fixed.filter((_, index) => finding.fixes[index].safe).map(expressionIn);
      expect(safe).toHaveLength(canPin ? 1 : 0);
      for (const fixed of safe) {
        for (const input of rewriteInputs[root])
          expect(await outcomeOf(fixed, input)).toBe(await outcomeOf(expr, input));
        expect(await exponentOf(fixed, root)).toBeLessThan(1.35);
        expect(findingsOf(fixed, root)).toEqual([]);
      }
    },
  );
});

describe('the root', () => {
  const byField = '{ "items": $map(lines, function($r) { { "sku": $r.sku } }) }';

  test('comes from the fixtures before the expression', () => {
    expect(findingsOf(SLOW, 'object')).toEqual([]);
    expect(findingsOf(byField, 'array')).toHaveLength(1);
    expect(findingsOf(byField)).toEqual([]);
  });

  test.each([
    ['"{{ trigger.body.orders }}"', 1],
    ['"{{ trigger.body.meta | toJson }}"', 0],
    [`'[{"lines": []}]'`, 1],
    ['[ { lines: [] } ]', 1],
    [`'{"lines": []}'`, 0],
  ])('follows from: %s', (from, expected) => {
    const text = flowOf(transformTask(byField).replace('"{{ trigger.body }}"', from));
    const found = check(text, { payloads: [batchOf('object', 2)] });
    expect(found.filter(({ rule }) => rule === 'quadratic-map')).toHaveLength(expected);
  });
});

describe('the report', () => {
  test('marks the call, and says why and how much', () => {
    expect(findingsOf(SLOW)).toMatchObject([
      {
        marked: '$map($, function($r)',
        severity: 'warning',
        message: expect.stringMatching(/whole input array.*1,000 items take about 2 million steps/),
      },
    ]);
  });

  test.each([
    ['a `$map` of the same name', `( $map := function($a, $f) { $f($a) }; ${SLOW} )`],
    ['a fixed list', '{ "n": $count($), "x": $map([1, 2], function($v) { { "v": $v } }) }'],
  ])('leaves %s alone', (_, expression) => {
    expect(findingsOf(expression, 'array')).toEqual([]);
  });

  test.each([
    ['the first step of a path', '$map($, function($r) { { "id": $r.eventId } }).id', 'array'],
    ['a list kept whole', '[[orders]].{ "items": $map($, function($r) { { "id": $r.eventId } }) }', 'object'],
    ['a constructor before a dot', '{ "items": $map($, function($r) { { "id": $r.eventId }.id }) }', 'array'],
    ['a function called in a filter', '{ "a": ( $f := function($r) { { "v": $r.value } }; $[$f($).v > 1] ) }', 'array'],
  ])('finds %s', async (_, expression, root) => {
    expect(await exponentOf(expression, root)).toBeGreaterThan(1.6);
    expect(findingsOf(expression, root)).toHaveLength(1);
  });
});

describe('the fixes', () => {
  test('are the projection, and then the one that always returns an array', () => {
    expect(fixesOf(SLOW)).toEqual([
      '{ "items": $.{ "id": eventId, "amount": value } }',
      '{ "items": [ $.{ "id": eventId, "amount": value } ] }',
    ]);
    expect(findingsOf(SLOW)[0].fixes).toMatchObject([
      { safe: true },
      { safe: false, title: expect.stringContaining('always returns an array') },
    ]);
  });

  test('are the array and then the pin after `[]`', () => {
    expect(fixesOf('{ "a": $map($, function($r) { { "id": $r.id } })[] }')).toEqual([
      '{ "a": [ $.{ "id": id } ] }',
      '{ "a": $map($, function($r) { [0].{ "id": $r.id } })[] }',
    ]);
  });

  test('keep comments and layout', () => {
    const before = `{
  "items": $map($, /* each */ function($r) {
    /* the row */
    {
      "id":   $r.eventId, /* theirs */
      "note": "two
        lines"
    }
  } /* done */)
}`;
    expect(fixesOf(before)[0]).toBe(`{
  "items": $./* each */ /* the row */ {
    "id":   eventId, /* theirs */
    "note": "two
        lines"
  } /* done */
}`);
  });

  test.each([
    [`"{ \\"a\\": $map($, function($r) { { \\"id\\": $r.id } }) }"`, `"{ \\"a\\": $.{ \\"id\\": id } }"`],
    [`'{ ''a'': $map($, function($r) { { ''id'': $r.id } }) }'`, `'{ ''a'': $.{ ''id'': id } }'`],
    ['>\n    { "a": $map($, function($r) {\n    { "id": $r.id }\n    }) }', '>\n    { "a": $.{ "id": id } }'],
  ])('keep the style of %s', (before, after) => {
    const flow = (scalar) =>
      flowOf(`- id: a\n  type: ${TRANSFORM}\n  from: "{{ trigger.body }}"\n  expression: ${scalar}\n`).replaceAll(
        '\n',
        '\r\n',
      );
    expect(check(flow(before))[0].fixed[0]).toBe(flow(after));
  });

  test('are withheld if Pebble supplies a value, which could read the context', () => {
    expect(findingsOf('{ "a": $map($, function($r) { { "v": {{ vars.field }} } }) }')).toMatchObject([{ fixes: [] }]);
    expect(fixesOf('{ "a": $map($, function($r) { { "v": "{{ vars.text }}" } }) }')[0]).toBe(
      '{ "a": $.{ "v": "{{ vars.text }}" } }',
    );
  });

  test('do not let `$fromMillis` take the pin for a time', async () => {
    const slow = '{ "a": $map($, function($r, $i) { { "at": $fromMillis($r.at) } }) }';
    expect(await outcomeOf(safelyFixed(slow, 'array'), [{ at: 'x' }, { at: 'y' }])).toBe('fails');
  });
});

describe('a `$map` that is not slow', () => {
  const refactored = (expression) => {
    const text = flowOf(transformTask(expression));
    return refactoringsAt(new FlowFile(text), text.indexOf('$map') + 1, checking()).map(({ edits }) =>
      expressionIn(applyEdits(text, edits)),
    );
  };

  test('gets the projections as refactorings', () => {
    expect(refactored('{ "a": $map(orders, function($o) { { "id": $o.id } }) }')).toEqual([
      '{ "a": orders.{ "id": id } }',
      '{ "a": [ orders.{ "id": id } ] }',
    ]);
    expect(refactored('(orders ~> $map(function($o) { { "id": $o.id } }))[0]')[0]).toBe('(orders.{ "id": id })[0]');
    expect(refactored('$map(orders, function($o) { { "id": $o.id } })[0]')).toEqual(['(orders.{ "id": id })[0]']);
  });

  test('gets none if it reads its context, and a slow one has fixes instead', () => {
    expect(refactored('$map(orders, function($o) { { "id": $o.id, "shop": shop } })')).toEqual([]);
    expect(refactored(SLOW)).toEqual([]);
  });
});

describe('generated expressions', () => {
  const fill = (pattern, parts) => pattern.replaceAll('_', () => parts.pop());
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(
        '$r.eventId',
        '$r.value',
        '$r.tags',
        '$r.tags[0]',
        '$r.tags[]',
        '$r.lines.sku',
        '$r.lines[qty > 1]',
        '$r.lines.{ "s": sku }',
        '$r.`value`',
        '$count($$)',
        '1',
        'null',
      ),
      fc.constantFrom(
        '$r',
        '$',
        'value',
        '$keys()',
        '$r.*',
        '$r."value"',
        '$r.lines.{ "o": $r.eventId }',
        '$r.lines^(qty).sku',
        '$r.lines{ sku: qty }',
        '$r.lines#$i.$i',
        '$r.lines.%.value',
        '$r.$string()',
        '$r[0].value',
      ),
      ...[
        '{ "n": _ }',
        '[_, _]',
        '$string(_)',
        '$count(_)',
        '(_ ?? _)',
        '(_ ? _ : _)',
        '($v := _; $v)',
        '(_).sku',
        '[_].sku',
        '_ & "x"',
        '{ $string(_): 1 }',
        '$map(_, function($l) { { "l": $l } })',
        '_ ~> $exists()',
        '(_)[0]',
      ].map((pattern) => fc.array(tie('value'), { minLength: 3, maxLength: 3 }).map((parts) => fill(pattern, parts))),
    ),
  }));
  const expression = fc
    .tuple(
      fc.constantFrom(
        '{ "items": _ }',
        '{ "items": [_] }',
        '{ "items": _[] }',
        '{ "items": _[0] }',
        '{ "n": $count(_) }',
        '{ "a": { "b": (_).a } }',
        '_',
        '_.a',
        '_^(a)',
        '${ "g": _ }',
        '( $rows := $; { "items": _ } )',
      ),
      fc.constantFrom(
        '$map(§, function($r) { _ })',
        '$map(§, function($r) { _ })',
        '(§ ~> $map(function($r) { _ }))',
        '$map(§, function($r, $i) { _ })',
        '$filter(§, function($r) { _ })',
        '§@$r._',
      ),
      fc.constantFrom('$', '$', '$$', '$[value > 1]', 'lines', '$.lines', '$rows'),
      fc.constantFrom(
        '{ "a": _ }',
        '{ "a": _, "b": _ }',
        '({ "a": _ })',
        '($r ? { "a": _ })',
        '[{ "a": _ }]',
        '({ "a": _ }).a',
        '$merge([{ "a": _ }])',
      ),
      fc.array(value, { minLength: 2, maxLength: 2 }),
    )
    .map(([wrapper, loop, source, body, values]) =>
      fill(wrapper, [
        fill(
          loop.replace('§', () => source),
          [fill(body, values)],
        ),
      ]),
    );
  const line = fc.record({ sku: fc.constantFrom('a', 'b'), qty: fc.nat(3) });
  const row = fc.record(
    {
      eventId: fc.constantFrom('x', 'y', null),
      value: fc.constantFrom(0, 2, 2.5, null),
      tags: fc.array(fc.constantFrom('t', 'u'), { maxLength: 2 }),
      lines: fc.oneof(line, fc.array(line, { maxLength: 2 })),
    },
    { requiredKeys: [] },
  );
  const input = fc.oneof(
    row,
    fc.array(row, { maxLength: 3 }),
    fc.array(fc.oneof(row, fc.constantFrom(null, 1, 's'), fc.array(row, { minLength: 1, maxLength: 2 })), {
      maxLength: 3,
    }),
  );

  test('keep their results through every safe fix and refactoring', async () => {
    let rewrites = 0;
    await fc.assert(
      fc.asyncProperty(expression, fc.array(input, { minLength: 6, maxLength: 6 }), async (original, inputs) => {
        const text = flowOf(transformTask(original));
        const refactorings = refactoringsAt(new FlowFile(text), text.indexOf('$map') + 1, checking()).filter(
          ({ safe }) => safe,
        );
        const versions = [
          safelyFixed(original, 'array'),
          ...refactorings.map(({ edits }) => expressionIn(applyEdits(text, edits))),
        ];
        for (const changed of versions.filter((version) => version !== original)) {
          rewrites++;
          for (const data of inputs)
            expect(await outcomeOf(changed, data), `${changed} on ${JSON.stringify(data)}`).toBe(
              await outcomeOf(original, data),
            );
        }
      }),
    );
    expect(rewrites).toBeGreaterThan(30);
  });

  test('are quadratic when reported, and linear and settled after their fixes', async () => {
    await fc.assert(
      fc.asyncProperty(expression, async (original) => {
        const findings = findingsOf(original, 'array');
        const runs = (await outcomeOf(original, batchOf('array', 3))) !== 'fails';
        if (findings.length !== 1 || !runs || (original.includes('$rows') && !original.includes('$rows :='))) return;
        const { fixes, fixed } = findings[0];
        const after = fixed.find((_, index) => fixes[index].safe);
        if (after === undefined) return;
        expect(findingsOf(expressionIn(after), 'array')).toEqual([]);
        // A block that starts a path runs once for each item of its context, which is the other rule's to find and fix.
        let settled = expressionIn(after);
        for (let round = 0; round < 6; round++) {
          const [scan] = scansOf(settled, 'array').filter(({ severity }) => severity === 'warning');
          if (scan?.fixes.length === 0) return;
          settled = scan?.fixes[0].text ?? settled;
        }
        expect(await exponentOf(settled, 'array'), settled).toBeLessThan(1.35);
        // Line items lack the fields that are read, so there a function may never be called.
        if (!/\((?:\$\.)?lines|lines@/.test(original))
          expect(await exponentOf(original, 'array')).toBeGreaterThan(1.35);
      }),
      { numRuns: fc.readConfigureGlobal().numRuns / 2 },
    );
  });
});
