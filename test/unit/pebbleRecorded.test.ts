// Replays what Kestra's own classes answered. `npm run oracle` records it.
import { expect, test } from 'vitest';
import { LIBRARY } from '../../server/src/pebble/library';
import { FILE_FILTERS, FILE_FUNCTIONS } from '../../server/src/pebble/library/files';
import { cases, variables } from '../data/pebble-cases.json';
import { outcomeOf } from '../support/pebble';

// A case is a template and its text, or null for a failure. A second answer is that of 2.0.
test.each(cases)('%s', async (template, ...answers) => {
  const outcomes = [await outcomeOf(template, '1.3', variables), await outcomeOf(template, '2.0', variables)];
  expect(outcomes).toEqual([answers[0], answers.at(-1)]);
});

test('every simulated builtin that runs without a server has a case that succeeds', () => {
  const succeeding = cases.filter(([, ...answers]) => answers.some((answer) => answer !== null)).map(([text]) => text);
  const unrecorded = Object.values(LIBRARY)
    .flatMap((builtins) => [...builtins])
    .filter(([name, { apply }]) => apply && !(name in FILE_FILTERS) && !(name in FILE_FUNCTIONS))
    .map(([name]) => name)
    .filter(
      (name) => !succeeding.some((template) => new RegExp(`(?:\\| |is )${name}\\b|\\b${name}\\(`).test(template)),
    );
  expect(unrecorded.sort()).toEqual([
    'credential',
    'errorLogs',
    'id',
    'ksuid',
    'kv',
    'parent',
    'randomPort',
    'render',
    'renderOnce',
    'secret',
  ]);
});
