import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import oniguruma from 'vscode-oniguruma';
import textmate from 'vscode-textmate';
import { describe, expect, test } from 'vitest';
import manifest from '../../package.json';
import { CORE, flowOf, logTask, TRANSFORM, transformTask } from '../support/flows';

const read = (path) => JSON.parse(readFileSync(path, 'utf8'));
const { grammars } = manifest.contributes;
const vscodeFolder =
  process.env.CODE_SERVER && join(process.env.CODE_SERVER, 'share/code-server/lib/vscode/extensions/yaml/syntaxes');

// Red Hat's extension brings the TextMate bundle's grammar, which is on npm. VS Code's own comes only with an editor.
const HOSTS = [
  { name: "Red Hat's", files: ['node_modules/tm-grammars/grammars/yaml.json'] },
  ...(vscodeFolder
    ? [{ name: "VS Code's", files: readdirSync(vscodeFolder).map((file) => join(vscodeFolder, file)) }]
    : []),
];

await oniguruma.loadWASM(readFileSync('node_modules/vscode-oniguruma/release/onig.wasm').buffer);

/** Gives the scopes of each character of a text. */
async function tokenizer(files, isInjected) {
  const all = [...files, ...grammars.map(({ path }) => path)].map(read);
  const registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async (scope) => all.find(({ scopeName }) => scopeName === scope),
    getInjections: (scope) =>
      grammars.filter(({ injectTo }) => isInjected && injectTo?.includes(scope)).map(({ scopeName }) => scopeName),
  });
  const grammar = await registry.loadGrammar('source.yaml');
  return (text) => {
    let state = textmate.INITIAL;
    return text.split('\n').flatMap((line) => {
      const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
      state = ruleStack;
      return Array.from({ length: line.length + 1 }, (_, column) =>
        tokens.findLast(({ startIndex }) => startIndex <= column).scopes.join(' '),
      );
    });
  };
}

describe.each(HOSTS)('in $name YAML grammar', async ({ files }) => {
  const [injected, bare] = [await tokenizer(files, true), await tokenizer(files, false)];
  const scopesOf = (text, piece) => injected(text)[text.lastIndexOf(piece)];
  const written = (value) => flowOf(`- id: a\n  type: ${TRANSFORM}\n  expression: ${value}\n  from: later\n`);
  const example = readFileSync('examples/orders.yaml', 'utf8');

  test.each([
    ['$round', 'entity.name.function.jsonata'],
    ['$priced', 'variable.other.readwrite.jsonata'],
    ['"line_total"', 'string.quoted.double.jsonata'],
    ['unit_price', 'variable.other.property.jsonata'],
    ['toJson', 'entity.name.function.filter.pebble'],
    ["'SLACK_WEBHOOK_URL'", 'string.quoted.pebble'],
    ['set order', 'keyword.control.pebble'],
    ['total_amount }}', 'variable.other.property.pebble'],
    ['errorMessage', 'entity.name.tag.yaml'],
  ])('%s in the example is %s', (piece, scope) => {
    expect(scopesOf(example, piece)).toContain(scope);
  });

  test('the rest of the example keeps its kinds of scope', () => {
    const kinds = (scopes) =>
      [/\bcomment/, /entity\.name\.tag/, /\bstring/, /invalid/].findIndex((kind) => kind.test(scopes));
    const [before, after] = [bare(example), injected(example)];
    const changed = [...example].filter(
      (character, index) =>
        /\w/.test(character) && !/meta\.embedded/.test(after[index]) && kinds(before[index]) !== kinds(after[index]),
    );
    expect(changed.join('')).toBe('');
  });

  test.each([
    '$sum(a) # note',
    '"$sum(a) & \\"x\\""',
    "'$sum(a) & ''x'''",
    '>-\n    1 +\n\n    $sum(a)',
    '|\n    $sum("open',
  ])('expression: %j', (value) => {
    expect(scopesOf(written(value), '$sum')).toContain('entity.name.function.jsonata');
    expect(scopesOf(written(value), 'from')).toMatch(/^(?!.*embedded).*entity\.name\.tag\.yaml/);
  });

  test('Pebble inside JSONata, and a pattern apart from a division', () => {
    const text = flowOf(transformTask('[ {{ vars.n }} / 2 / 3, $match(a, /b[/]/i) ]'));
    expect(
      [scopesOf(text, 'vars'), scopesOf(text, '2 /'), scopesOf(text, 'b[/]')].map((scopes) => scopes.split(' ').at(-1)),
    ).toEqual(['variable.other.readwrite.pebble', 'constant.numeric.jsonata', 'string.regexp.jsonata']);
  });

  test('a half-typed template ends with its string', () => {
    expect(scopesOf(flowOf(logTask('"{{ trigger."') + logTask('b', 'next')), 'id: next')).toMatch(
      /^(?!.*embedded).*entity\.name\.tag\.yaml/,
    );
  });

  test("another task's `expression` is not JSONata", () => {
    const text = flowOf(
      `${transformTask('a')}- id: b\n  type: ${CORE}condition.Expression\n  expression: |\n    $sum(a)\n`,
    );
    expect(scopesOf(text, '$sum')).not.toContain('.jsonata ');
    expect(scopesOf(text, '$sum')).toContain('string');
  });

  test.each([
    'jobs:\n  build:\n    type: docker\n    run: "${{ github.sha }}"\n    expression: |\n      $sum(a)\n',
    'namespace: prod\nimage: "{{ .Values.image }}"\ntasks:\n  - name: "{{ item }}"\n',
    `kind: ConfigMap\ndata:\n  flow.yaml: |\n${flowOf(transformTask('$sum(a)')).replaceAll(/^/gm, '    ')}`,
  ])('YAML that is no flow is left as it is: %#', (text) => {
    expect(injected(text)).toEqual(bare(text));
  });
});
