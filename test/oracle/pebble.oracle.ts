// Kestra's own Pebble, filters and jq beside ours. They agree if both give the same text, or both fail.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { outcomeOf, VERSIONS } from '../support/pebble';
import { ask } from './ask';
import { CORPUS, VARIABLES } from './pebbleCorpus';
import { GENERATORS, NAMES } from './pebbleTemplates';

const numRuns = Number(process.env.RUNS ?? 3000);

const answersTo = (templates, version) =>
  ask(
    'Pebble',
    templates.map((template) => ({ template, vars: VARIABLES })),
    version,
  ).map(({ result, error }, index) => {
    if (/^(?:NoClassDefFound|ExceptionInInitializer|NoSuchMethod)Error/.test(error ?? '')) {
      throw new Error(`The oracle cannot run ${templates[index]}: ${error}`);
    }
    return result ?? null;
  });

test('records the corpus', async () => {
  const [old, current] = VERSIONS.map((version) => answersTo(CORPUS, version));
  const rows = CORPUS.map((template, index) => JSON.stringify([template, ...new Set([old[index], current[index]])]));
  await expect(`{"variables":${JSON.stringify(VARIABLES)},"cases":[\n${rows.join(',\n')}\n]}\n`).toMatchFileSnapshot(
    '../data/pebble-cases.json',
  );
});

async function compare(subject, templates, version) {
  const answers = answersTo(templates, version);
  const counts = { text: 0, failure: 0, unsimulated: 0 };
  const differences = [];
  for (const [index, template] of templates.entries()) {
    const [ours, kestra] = [await outcomeOf(template, version, VARIABLES), answers[index]];
    if (ours === undefined) counts.unsimulated++;
    else if (ours === kestra) counts[ours === null ? 'failure' : 'text']++;
    else differences.push(`${template} gives ${JSON.stringify(ours)}, and in Kestra ${JSON.stringify(kestra)}`);
  }
  console.log(
    `${subject} ${version}: ${JSON.stringify({ templates: templates.length, ...counts, different: differences.length })}`,
  );
  expect(
    differences
      .sort((a, b) => a.length - b.length)
      .slice(0, 40)
      .join('\n'),
  ).toBe('');
  return counts;
}

describe.each(VERSIONS)('Kestra %s', (version) => {
  test.each(Object.keys(GENERATORS))('agrees on generated templates: %s', async (subject) => {
    // Each version gets templates of its own.
    const seed = fc.readConfigureGlobal().seed + VERSIONS.indexOf(version);
    const templates = [...new Set(fc.sample(GENERATORS[subject], { numRuns, seed }))];
    const { unsimulated } = await compare(subject, templates, version);
    expect(unsimulated / templates.length).toBeLessThan(0.15);
  });
});

test('agrees on the names of months, days and zones', () => compare('names', NAMES, '2.0'));
