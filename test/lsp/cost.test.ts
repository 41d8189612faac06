import { expect, onTestFinished, test } from 'vitest';
import { URI } from 'vscode-uri';
import { CORE, flowOf, transformTask } from '../support/flows';
import { startLanguageServer } from '../support/languageClient.mjs';
import { applied, editing } from '../support/lsp';
import { CLI, project } from '../support/project';

const SHOP = {
  orders: [
    { buyer: 'a', total: 2 },
    { buyer: 'b', total: 3 },
  ],
  people: [{ login: 'b' }, { login: 'a' }],
};
const filesOf = (expression, payload = SHOP, rest = '') => ({
  'shop.yaml': flowOf(transformTask(expression), rest),
  'shop.fixtures/a.json': JSON.stringify(payload),
});
const measured = async (...given) => (await editing('shop.yaml', { files: filesOf(...given) })).command('measureCost');

test('shows the growth and the hottest part before and after a fix, whose edit applies', async () => {
  const editor = await editing('batch.yaml');
  const { text, fixes } = await editor.command('measureCost', { task: 'reshape_events' });
  const [heading, written, fixed] = text.split('\n\n');
  expect(heading).toBe('Cost of reshape_events on three-events.json\nGrown: $');
  expect(written).toMatch(/Steps .* ≈ 2,000,000\n {2}Growth {3}quadratic.*\n {2}Hottest {2}9\d% in \{ "id": \$event/);
  expect(fixed).toMatch(/^After: Replace `\$map`[^]*linear[^]*Gain +\d{3} times fewer[^]*Result +the same/);
  expect(text.split('\n')[fixes[0].line]).toBe(fixed.split('\n')[0]);
  editor.type(editor.text, applied(editor.text, [fixes[0].edit]));
  expect(await editor.command('measureCost')).toMatchObject({ text: expect.stringContaining('linear'), fixes: [] });
});

test('measures several fixes together, with what Pebble printed', async () => {
  const expression = `orders.( $o := $; {
    "who": $single($$.people, function($p) { $p.login = $o.buyer }),
    "share": {{ vars.scale }} * total / $sum($$.orders.total) } )`;
  const { text, fixes } = await measured(expression, SHOP, 'variables:\n  scale: 100\n');
  expect(text).toContain('Grown: orders, people');
  expect(text.match(/(?<=Growth +)\w+/g)).toEqual(['quadratic', 'quadratic', 'quadratic', 'linear']);
  // `$single` fails unless each order still has exactly one person.
  expect(text).not.toMatch(/Stopped|DIFFERENT/);
  expect(fixes).toHaveLength(3);
}, 60_000);

test('grows the record of a TransformItems', async () => {
  const write = `- id: file\n  type: ${CORE}storage.Write\n  content: "{{ trigger.body | toJson }}"\n`;
  const items = transformTask('orders.(total / $sum($$.orders.total))')
    .replace('TransformValue', 'TransformItems')
    .replace('trigger.body', 'outputs.file.uri');
  const editor = await editing('shop.yaml', { files: { ...filesOf(''), 'shop.yaml': flowOf(write + items) } });
  expect(await editor.lenses()).toContain('Measure cost');
  expect((await editor.command('measureCost')).text).toMatch(/Grown: orders[^]*quadratic[^]*linear/);
});

test('says when a fix changes the result, and when the grown input fails', async () => {
  expect((await measured('$map(orders, function($o, $i, $all) { $all[$i - 1].total })')).text).toContain('DIFFERENT');
  expect((await measured('$count(orders) > 50 ? $error("too many")')).text).toContain(
    'At 100 items. It fails: too many',
  );
}, 60_000);

test.each([
  ['total', { total: 1, lines: [] }, /nothing to grow/],
  ['{% if true %}orders{% endif %}', SHOP, /Pebble builds this expression/],
  ['orders.(', SHOP, /gets no JSON to grow: .+/],
])('refuses %s with the cause', async (expression, payload, message) => {
  await expect(measured(expression, payload)).rejects.toThrow(message);
});

test('reports its progress, and can be cancelled', async () => {
  const folder = project(filesOf('orders.$count($$.people.$count($$.orders.total))'));
  const capabilities = { window: { workDoneProgress: true } };
  const client = await startLanguageServer([CLI, 'lsp', '--stdio'], folder.folder, { capabilities });
  onTestFinished(() => client.stop());
  const { connection } = client;
  const kinds = [];
  connection.onRequest('window/workDoneProgress/create', () => null);
  connection.onUnhandledProgress(({ token, value: { kind } }) => {
    kinds.push(kind);
    if (kind === 'report') void connection.sendNotification('window/workDoneProgress/cancel', { token });
  });
  const uri = URI.file(folder.path('shop.yaml')).toString();
  client.setText(uri, folder.read('shop.yaml'));
  const command = { command: 'jsonataFlows.measureCost', arguments: [{ uri }] };
  expect(await connection.sendRequest('workspace/executeCommand', command)).toBeNull();
  expect([...new Set(kinds)]).toEqual(['begin', 'report', 'end']);
});
