import { readFileSync } from 'node:fs';
import { printJson } from '../../server/src/data/print';
import { readJson } from '../../server/src/data/readJson';
import { parseJsonata } from '../../server/src/jsonata/parse';
import { compileJsonata, evaluateJsonata } from '../../server/src/jsonata/run/evaluate';
import { NotSimulated } from '../../server/src/pebble/errors';

export const FAILS = 'fails';

export const dataFile = (name) => JSON.parse(readFileSync(`test/data/${name}`, 'utf8'));

/** Expressions that aim at the weak spots of the two engines. */
export const engineCases = () =>
  dataFile('engine-cases.json').flatMap(({ input, expressions }) => expressions.map((expr) => ({ expr, input })));

/** What a transform gives here, traced and as in a batch: JSON as Kestra prints it, or that it fails. */
export async function ourAnswer({ expr, input }) {
  const tree = parseJsonata(expr);
  if (tree.problems.length > 0) return { traced: FAILS, compiled: FAILS, caveats: [] };
  const print = ({ failure, value }) => (failure ? FAILS : printJson(value ?? null, { dropNulls: true }));
  try {
    const traced = await evaluateJsonata(tree, readJson(input));
    const compiled = await compileJsonata(tree).run(readJson(input));
    return { traced: print(traced), compiled: print(compiled), caveats: traced.caveats };
  } catch (error) {
    if (error instanceof NotSimulated) return { caveats: [error.message] };
    throw error;
  }
}

/** Sorts cases by how our answer compares with Kestra's. */
export async function compareWith(cases, answers) {
  const tally = { matching: [], needlessCaveats: [], caveated: [], wrong: [] };
  for (const [index, one] of cases.entries()) {
    const { traced, compiled, caveats } = await ourAnswer(one);
    const entry = { expr: one.expr, kestra: answers[index], traced, compiled };
    if (traced === answers[index] && compiled === traced) {
      tally.matching.push(entry);
      if (caveats.length > 0) tally.needlessCaveats.push(entry);
    } else {
      tally[caveats.length > 0 ? 'caveated' : 'wrong'].push(entry);
    }
  }
  return tally;
}
