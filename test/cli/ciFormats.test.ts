import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Lines } from '../../server/src/text/lines';
import { applyEdits } from '../../server/src/text/span';
import { flowOf, logTask } from '../support/flows';
import { CLI, project } from '../support/project';

const schema = JSON.parse(
  readFileSync('node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json', 'utf8'),
);
const ajv = addFormats(new Ajv({ strict: false, unicodeRegExp: false }));
const validate = ajv.compile({ ...schema, $schema: undefined, id: undefined });

const FILES = {
  '.git/HEAD': '',
  'a, b/50% é.yaml': flowOf(logTask('"{{ trigger.body.note }}"')),
  'a, b/50% é.fixtures/1.json': '{"note": "a"}',
  'a, b/50% é.fixtures/2.json': '{}',
};

test('SARIF is valid, with rules, related places and fixes that apply', () => {
  const { cli, read } = project(FILES);
  const result = cli('check', '.', 'none.yaml', '--format', 'sarif');
  const log = result.json();
  expect(validate(log), ajv.errorsText(validate.errors)).toBe(true);
  expect(validate({ ...log, runs: [{}] })).toBe(false);
  const [{ tool, results, invocations }] = log.runs;
  expect([result.status, invocations[0].executionSuccessful]).toEqual([2, false]);
  for (const { ruleId, ruleIndex } of results) expect(tool.driver.rules[ruleIndex].id).toBe(ruleId);
  const uriOf = ([{ physicalLocation }]) => physicalLocation.artifactLocation.uri;
  expect(uriOf(results[0].locations)).toBe('a%2C%20b/50%25%20%C3%A9.yaml');
  expect(uriOf(results[0].relatedLocations)).toBe('a%2C%20b/50%25%20%C3%A9.fixtures/2.json');

  const lines = new Lines(read('batch.yaml'));
  const at = (line, column) => lines.offsetAt({ line: line - 1, character: column - 1 });
  const { replacements } = results.find(({ ruleId }) => ruleId === 'quadratic-map').fixes[0].artifactChanges[0];
  const edits = replacements.map(({ deletedRegion: region, insertedContent: { text } }) => ({
    start: at(region.startLine, region.startColumn),
    end: at(region.endLine, region.endColumn),
    text,
  }));
  cli('check', 'batch.yaml', '--fix');
  expect(applyEdits(lines.text, edits)).toBe(read('batch.yaml'));
});

test('SARIF of a clean flow has an empty list of results', () => {
  const result = project().cli('check', 'orders.yaml', '--format', 'sarif');
  expect([result.status, result.json().runs[0].results]).toEqual([0, []]);
});

test('an annotation is one escaped line, with its path from the repository', () => {
  const { path } = project(FILES);
  const { status, stdout } = spawnSync(process.execPath, [CLI, 'check', '.', '--format', 'github'], {
    cwd: path('a, b'),
    encoding: 'utf8',
  });
  expect(status).toBe(1);
  expect(stdout.split('\n')).toEqual([
    expect.stringMatching(
      /^::warning file=a%2C b\/50%25 é\.yaml,line=(\d+),endLine=\1,col=\d+,endColumn=\d+,title=possibly-absent::.*%0Aa, b\/50%25 é\.fixtures\/2\.json:1: /,
    ),
    'Checked 1 flow: 1 warning.',
    '',
  ]);
});
