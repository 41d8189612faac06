import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CORE, flowOf, logTask, transformTask } from '../support/flows';
import { editing } from '../support/lsp';

describe('the run-through', () => {
  test('has a summary for each step, and the values in the expression', async () => {
    const editor = await editing('orders.yaml');
    const { after, dimmed, flows } = await editor.runThrough();
    expect(flows).toMatchObject([{ fixture: 'accepted.json', status: { text: 'SUCCESS' } }]);
    expect(after('id: validate_and')).toMatchObject({
      state: 'SUCCESS',
      text: '{valid: true, missing_fields: [], order: {…6}}',
    });
    expect(
      ['$missing :=', '"total_amount"', '"sku"', 'id: reject_invalid', 'id: fail_on'].map((line) => after(line).text),
    ).toEqual(['= []', '= 24.98', '= "MUG-BLUE" · "TEA-SENCHA"', 'condition is false', 'not run']);
    expect(dimmed.map(({ start }) => start)).toEqual([editor.at('id: fail_on'), editor.at('id: alert_on')]);
    expect(await editor.lenses()).toEqual([
      '▷ Run on accepted.json',
      'Pick fixture (4)',
      expect.stringMatching(/ of 4 forwarded|^Testing 4 fixtures/),
      'Probe',
      'Profile',
      'Open fixture',
      'Clear',
      'Run only this transform',
      'Measure cost',
    ]);
  });

  test('follows edits to the flow and unsaved edits to the fixture', async () => {
    const editor = await editing('orders.yaml');
    await editor.runThrough();
    editor.type('(qty * unit_price)), 2)', '(qty * unit_price)), 0)');
    expect((await editor.runThrough()).after('"total_amount"').text).toBe('= 25');
    editor.client.setText(
      editor.uriOf('orders.fixtures/accepted.json'),
      editor.read('orders.fixtures/accepted.json').replace('"qty": 2', '"qty": 20'),
      'json',
    );
    expect((await editor.runThrough()).after('"total_amount"').text).toBe('= 205');
  });

  test('is on the fixture that was last picked or looked at', async () => {
    const editor = await editing('orders.yaml', {
      files: { 'orders.fixtures/z.jsonl': '{}\n\n{"order": {"id": 7}}\n', 'orders.fixtures/_expected/a.json': '{}' },
    });
    const current = async () => (await editor.command('pickFixture')).current;
    expect(await editor.command('pickFixture', { fixture: 'rejected.json' })).toEqual({
      fixtures: [
        'accepted.json',
        'one-line-item.json',
        'rejected.json',
        'service-down.case.json',
        'z.jsonl:1',
        'z.jsonl:2',
      ],
      current: 'rejected.json',
    });
    editor.client.connection.sendNotification('jsonataFlows/focus', {
      uri: editor.uriOf('orders.fixtures/z.jsonl'),
      line: 2,
    });
    expect((await editor.runThrough()).after('"order_id"').text).toBe('= 7');
    expect(await current()).toBe('z.jsonl:2');
    rmSync(editor.path('orders.fixtures/z.jsonl'));
    editor.client.connection.sendNotification('workspace/didChangeWatchedFiles', {
      changes: [{ uri: editor.uriOf('orders.fixtures/z.jsonl'), type: 3 }],
    });
    expect((await editor.runThrough()).flows[0].fixture).toBe('rejected.json');
  });

  test('stays cleared through edits until the flow is run', async () => {
    const editor = await editing('orders.yaml');
    await editor.command('clear');
    editor.type('Checks', 'Tests');
    expect((await editor.runThrough()).annotations).toEqual([]);
    const next = editor.runThrough();
    await editor.command('run');
    expect((await next).after('id: orders').text).toBe('SUCCESS');
  });

  test('comes as inlay hints in other editors', async () => {
    const editor = await editing('orders.yaml', { options: {} });
    const hints = await editor.request('textDocument/inlayHint', {
      range: { start: editor.at('id: reject'), end: editor.at('id: fail_on') },
    });
    expect(hints.map(({ label }) => label)).toEqual(['✓ condition is false', '○ not run']);
    expect(editor.client.capabilities.executeCommandProvider.commands).toContain('jsonataFlows.run');
  });
});

describe('a hover', () => {
  test('has the value of any sub-expression', async () => {
    const editor = await editing('orders.yaml');
    expect(await editor.hover('"customer_id": order.‸customer')).toContain('"email": "buyer@example.com"');
    expect(await editor.hover('"customer_id": order.customer.‸id')).toContain('\n"C-42"\n');
    expect(await editor.hover('$round(‸$sum')).toContain('\n24.98\n');
    expect(await editor.hover('$round(qty ‸* unit')).toMatch(/evaluated 2 times[^]*\n19.98\n5\n/);
    expect(await editor.hover('{{ ‸not outputs')).toMatch(/as printed[^]*\nfalse\n/);
  });

  test('has the value of a call at the end of a function, and of a filter', async () => {
    const files = {
      'a.yaml': flowOf(transformTask('$map(l[$ > 1], function($n) { $string($n) })')),
      'a.fixtures/a.json': '{"l": [1, 2]}',
    };
    const editor = await editing('a.yaml', { files });
    expect([await editor.hover('$string'), await editor.hover('l‸[$')]).toEqual([
      expect.stringContaining('\n"2"\n'),
      expect.stringContaining('\n2\n'),
    ]);
  });

  test("has a step's request, with a link that opens it", async () => {
    const editor = await editing('orders.yaml');
    const hover = await editor.hover('id: ‸forward_to');
    expect(hover).toContain('POST <secret:ORDER_SERVICE_URL>/orders\nContent-Type: application/json; charset=UTF-8');
    const [target] = JSON.parse(decodeURIComponent(/\(command:jsonataFlows.openStep\?(.*?)\)/.exec(hover)[1]));
    expect(JSON.parse((await editor.command('openStep', target)).text).body.order_id).toBe('A-1001');
  });

  test("keeps a payload's text inside its code block", async () => {
    const files = {
      'a.yaml': flowOf(logTask('"{{ trigger.body.a }}"')),
      'a.fixtures/[x](y).json': '{"a": "\\n```\\n[link](command:x)"}',
    };
    const hover = await (await editing('a.yaml', { files })).hover('id: ‸report');
    expect(hover).toContain('\\[x\\]\\(y\\)');
    expect(hover).toContain('````text\n\n```\n[link](command:x)\n````');
  });
});

describe('when something is wrong', () => {
  test('a JSONata error is marked at its sub-expression until it is mended', async () => {
    const editor = await editing('a.yaml', {
      files: { 'a.yaml': flowOf(transformTask('2 * $toMillis(price)')), 'a.fixtures/a.json': '{"price": "4.50"}' },
    });
    expect(await editor.diagnostics((found) => found.length > 0)).toMatchObject([
      {
        code: 'run-failure',
        range: { start: editor.at('price'), end: editor.at('price‸') },
        message: expect.stringMatching(/With a.json.*"4.50"/),
      },
    ]);
    editor.type('$toMillis', '$number');
    expect(await editor.diagnostics()).toEqual([]);
    expect((await editor.runThrough()).after('id: reshape').text).toBe('9');
  });

  test('a broken fixture is marked in its own file', async () => {
    const editor = await editing('orders.yaml', { files: { 'orders.fixtures/a.json': '{\n  "a" 1\n}' } });
    const [marks, run] = await Promise.all([
      editor.diagnostics(undefined, editor.uriOf('orders.fixtures/a.json')),
      editor.runThrough(),
    ]);
    expect(marks).toMatchObject([
      { range: { start: { line: 1, character: 6 } }, message: expect.stringContaining('expected `:`') },
    ]);
    expect(run.annotations).toMatchObject([{ text: 'not run: a.json, line 2: expected `:` after the key' }]);
    editor.client.setText(editor.uriOf('orders.fixtures/a.json'), '{}', 'json');
    expect(await editor.diagnostics(undefined, editor.uriOf('orders.fixtures/a.json'))).toEqual([]);
  });

  test('an endless expression is stopped, and an edit does not wait for it', async () => {
    const endless = '( $f := function() { $f() }; $f() )';
    const editor = await editing('a.yaml', {
      files: { 'a.yaml': flowOf(transformTask(endless)), 'a.fixtures/a.json': '{}' },
    });
    const setLimit = (timeLimit) =>
      editor.client.connection.sendNotification('workspace/didChangeConfiguration', {
        settings: { jsonataFlows: { timeLimit } },
      });
    setLimit(1.5);
    expect((await editor.runThrough()).after('id: reshape')).toMatchObject({
      state: 'FAILED',
      text: expect.stringContaining('Stopped after 1.5 s'),
    });
    setLimit(3600);
    expect(await editor.client.next('jsonataFlows/runThrough')).toMatchObject({ isRunning: true, annotations: [] });
    const version = editor.type(endless, '1 + 1');
    const run = await editor.runThrough();
    expect([run.version, run.after('id: reshape').text]).toEqual([version, '2']);
  });
});

describe('commands', () => {
  test('a transform runs alone if the flow does not reach it', async () => {
    const flow = flowOf(`- id: stop\n  type: ${CORE}execution.Fail\n${transformTask('a + 1')}`);
    const editor = await editing('a.yaml', { files: { 'a.yaml': flow, 'a.fixtures/a.json': '{"a": 1}' } });
    expect(await editor.command('runTransform')).toEqual({ flow: 0, task: 'reshape', text: '2\n' });
  });

  test('a skeleton has the paths that are read, and the flow accepts it', async () => {
    const editor = await editing('orders.yaml');
    rmSync(editor.path('orders.fixtures'), { recursive: true });
    editor.type('Checks', 'Tests');
    expect((await editor.lenses())[0]).toContain('Add a fixture');
    await editor.command('newFixture');
    const item = { qty: 1, unit_price: 1, sku: 'sku' };
    expect(JSON.parse(editor.read('orders.fixtures/skeleton.json'))).toEqual({
      order: { line_items: [item, item], id: 'id', customer: { id: 'id' }, currency: 'currency' },
    });
    expect(await editor.hover('id: ‸notify_success')).toContain('SUCCESS');
  });

  test("an input's default is data enough to run on, and without one there is no cost to measure", async () => {
    const flow = (more) =>
      `id: a\nnamespace: b\ninputs:\n  - { id: data, type: JSON${more} }\ntasks:\n${transformTask('n + 1').replace('trigger.body', 'inputs.data')}`;
    const editor = await editing('a.yaml', { files: { 'a.yaml': flow(`, defaults: '{"n": 1}'`) } });
    expect((await editor.runThrough()).after('id: reshape').text).toBe('2');
    expect((await editor.lenses()).slice(0, 2)).toEqual(['▷ Dry run', '+ Add a fixture']);
    editor.type(`, defaults: '{"n": 1}'`, '');
    expect(await editor.lenses()).toEqual(['+ Add a fixture to run this flow', 'Run only this transform']);
  });

  test('a pasted payload overwrites nothing, and must be JSON', async () => {
    const editor = await editing('batch.yaml', { files: { 'batch.fixtures/payload.json': '[]' } });
    await editor.command('newFixture', { payload: '[{"eventId":820982911946154508}]' });
    expect([editor.read('batch.fixtures/payload.json'), editor.read('batch.fixtures/payload-2.json')]).toEqual([
      '[]',
      expect.stringContaining('820982911946154508'),
    ]);
    expect((await editor.command('pickFixture')).current).toBe('payload-2.json');
    await expect(editor.command('newFixture', { payload: 'hello' })).rejects.toThrow('does not hold a JSON payload');
  });

  test('a mock is written for the outputs that are read', async () => {
    const flow = flowOf(
      `- id: script\n  type: io.kestra.plugin.scripts.python.Script\n${logTask('"{{ outputs.script.vars.n }}"')}`,
    );
    const editor = await editing('a.yaml', {
      files: { 'a.yaml': flow, 'a.fixtures/a.json': '{}', 'a.fixtures/_defaults.json': '{\n  "kv": { "a": 1.0 }\n}\n' },
    });
    expect((await editor.runThrough()).after('id: test').text).toBe('INCOMPLETE at report');
    expect(await editor.lenses()).toContain('Write a mock for script');
    await editor.command('writeMock');
    expect(JSON.parse(editor.read('a.fixtures/_defaults.json'))).toEqual({
      kv: { a: 1 },
      tasks: [{ id: 'script', outputs: { vars: { n: 'n' } } }],
    });
    expect(await editor.hover('id: ‸report')).toContain('SUCCESS');
  });
});

test('the event header follows the folder from which a fixture is reached', async () => {
  const flow = (folder) => `# fixtures: ${folder}\n${flowOf(logTask(`"{{ trigger.headers['ce-type'][0] }}"`))}`;
  const editor = await editing('a.yaml', { files: { 'a.yaml': flow('all'), 'all/shop/paid/a.json': '{}' } });
  expect((await editor.runThrough()).after('id: report').text).toBe('logs "shop/paid"');
  editor.type('fixtures: all', 'fixtures: all/shop');
  expect((await editor.runThrough()).after('id: report').text).toBe('logs "paid"');
});
