import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareWith, engineCases, FAILS } from '../support/dialect';
import { ask } from './ask';
import { GENERATORS, INPUT, LIST_INPUT } from './expressions';

const RUNS = Number(process.env.RUNS ?? 4000);

const answersTo = (cases) => ask('Jsonata', cases).map(({ result }) => result ?? FAILS);
const lines = (items) => `[\n${items.map((item) => JSON.stringify(item)).join(',\n')}\n]\n`;
const generated = (generator, options) =>
  [...new Set(fc.sample(generator, options))].map((expr, index) => ({
    expr,
    input: generator === GENERATORS.expressions && index % 4 === 0 ? LIST_INPUT : INPUT,
  }));

test("records Kestra's answers", async () => {
  await expect(lines(answersTo(engineCases()))).toMatchFileSnapshot('../data/engine-answers.json');
  const cases = Object.values(GENERATORS).flatMap((generator) =>
    generated(generator, {
      seed: 1,
      numRuns: generator === GENERATORS.expressions ? 600 : generator === GENERATORS.sorting ? 20 : 200,
    }),
  );
  const answers = answersTo(cases);
  const recorded = cases.map(({ expr, input }, index) => [expr, Number(input === LIST_INPUT), answers[index]]);
  await expect(lines([[INPUT, LIST_INPUT], ...recorded])).toMatchFileSnapshot('../data/engine-generated.json');
});

test.each(Object.entries(GENERATORS))(
  'generated %s give what they give in Kestra, or a caveat',
  async (name, generator) => {
    const cases = generated(generator, { numRuns: RUNS });
    const { matching, needlessCaveats, caveated, wrong } = await compareWith(cases, answersTo(cases));
    const failing = matching.filter(({ kestra }) => kestra === FAILS).length;
    console.log(
      `${name}: of ${cases.length}, ${matching.length} match (${failing} by failing, ${needlessCaveats.length} with a caveat), ` +
        `${caveated.length} differ with a caveat, and ${wrong.length} without`,
    );
    expect(wrong).toEqual([]);
  },
);
