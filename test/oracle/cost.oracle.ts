// Compares the fixes of the slow patterns with their originals on Kestra's engine, and times both.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import costCases from '../data/cost-cases.json';
import { batchOf } from '../support/engine';
import { check, expressionIn, flowOf, transformTask } from '../support/flows';
import { inputsKeptBy, joinInputs, rescans, scansOf } from '../support/scans';
import { ask } from './ask';

const outcome = ({ result }) => result ?? 'fails';

test('the fixes of generated rescans keep their results', () => {
  const inputs = (nested) => fc.array(joinInputs(nested), { minLength: 12, maxLength: 12 });
  const pairs = fc.sample(fc.tuple(rescans, inputs(false), inputs(true)), 600).flatMap(([original, flat, nested]) =>
    scansOf(original, 'object')
      .flatMap(({ fixes }) => fixes)
      .flatMap((fix) =>
        inputsKeptBy(fix, flat, nested).map((input) => ({ original, text: fix.text, input: JSON.stringify(input) })),
      ),
  );
  const answers = ask(
    'Jsonata',
    pairs.flatMap(({ original, text, input }) => [original, text].map((expr) => ({ expr, input }))),
  ).map(outcome);
  const differing = pairs
    .map((pair, index) => ({ ...pair, before: answers[2 * index], after: answers[2 * index + 1] }))
    .filter(({ before, after }) => before !== after)
    .sort((a, b) => a.text.length + a.input.length - b.text.length - b.input.length);
  expect(differing.slice(0, 10), `${differing.length} of ${pairs.length}`).toEqual([]);
  expect(answers.filter((answer) => answer !== 'fails' && answer !== 'null').length).toBeGreaterThan(pairs.length / 2);
  console.log(`${pairs.length} pairs agree`);
});

test('at 1,000 items, each first fix is faster', () => {
  const cases = costCases.filter(({ id, tier }) => tier === 'rescan' || id === 'seed-slow' || id === 'lambda-index');
  const rows = cases.map(({ id, expr, root }) => {
    const found = check(flowOf(transformTask(expr)), { payloads: [batchOf(root, 2)] });
    const { fixes, fixed } = found.find(({ rule }) => rule.startsWith('quadratic-'));
    return {
      id,
      fix: fixes[0].title,
      versions: [expr, expressionIn(fixed[0])],
      input: JSON.stringify(batchOf(root, 1000)),
    };
  });
  const answers = ask(
    'Jsonata',
    rows.flatMap(({ versions, input }) => versions.map((expr, at) => ({ expr, input, repeat: at === 0 ? 5 : 200 }))),
  );
  const table = rows.map(({ id, fix }, index) => {
    const [before, after] = answers.slice(2 * index);
    expect(after.millis, id).toBeLessThan(before.millis);
    return [id, before.millis.toFixed(1), after.millis.toFixed(2), outcome(before) === outcome(after), fix].join(' | ');
  });
  console.log(['case | ms before | ms after | same result | fix', ...table].join('\n'));
});
