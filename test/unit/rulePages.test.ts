import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { RULES } from '../../server/src/rules';
import { check, flowOf } from '../support/flows';
import { storedText } from '../support/streams';

const tasksOf = (text) =>
  text
    .slice(text.indexOf('tasks:\n') + 7)
    .replaceAll(/^ {2}/gm, '')
    .trimEnd();
const inline = (value) => `\`${JSON.stringify(value)}\``;
const block = (text) => `\`\`\`yaml\n${text.trimEnd()}\n\`\`\``;

// `npm run docs` writes the pages again from the rules.
describe.each(RULES)('$name', ({ name, severity, explanation, example, payloads = [], profiled, schema }) => {
  const profile = profiled && storedText(Array.from({ length: 300 }, (_, at) => profiled[at % profiled.length]));
  const found = check(flowOf(example), { payloads, profile, schema });
  const [{ message, fixes: [fix] = [], fixed: [fixed] = [] } = {}] = found;

  test('reports its example, and its fix mends it', () => {
    expect(found.map(({ rule }) => rule)).toEqual([name]);
    if (fix) expect(check(fixed, { payloads })).toEqual([]);
  });

  test('has a page', async () => {
    const page = [
      `# ${name}`,
      `Default severity: ${severity}.`,
      explanation,
      '## Example',
      block(example),
      ...payloads
        .map((payload) => `With the fixture \`${typeof payload === 'string' ? payload : JSON.stringify(payload)}\``)
        .map((line, index) => (index > 0 ? line.replace('With', 'And') : line)),
      ...(profiled
        ? [
            `${payloads.length > 0 ? 'And' : 'With'} a \`_profile.json\` of 300 payloads like ${profiled.map(inline).join(' and ')}`,
          ]
        : []),
      ...(schema ? [`And the \`_schema.json\` ${inline(schema)}`] : []),
      `> ${message}`,
      ...(fix ? [`${fix.safe ? 'Safe fix' : 'Fix'}: ${fix.title}.`, block(tasksOf(fixed))] : []),
    ];
    await expect(`${page.join('\n\n')}\n`).toMatchFileSnapshot(`../../docs/rules/${name}.md`);
  });
});

test('the index lists every rule, and no page is left over', async () => {
  const rows = RULES.map(
    ({ name, severity, explanation }) =>
      `| [${name}](${name}.md) | ${severity} | ${explanation
        .replaceAll(/\s+/g, ' ')
        .split(/(?<=\.) /)[0]
        .replaceAll('|', '\\|')} |`,
  );
  const page = [
    '# Rules',
    '',
    'How to silence a rule, and which fixes are safe: [Diagnostics](../diagnostics.md).',
    '',
    '| Rule | Severity | About |',
    '| --- | --- | --- |',
    ...rows,
    '',
  ];
  await expect(page.join('\n')).toMatchFileSnapshot('../../docs/rules/README.md');
  expect(
    readdirSync('docs/rules').filter(
      (file) => file !== 'README.md' && !RULES.some(({ name }) => file === `${name}.md`),
    ),
  ).toEqual([]);
});
