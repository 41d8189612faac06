import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CORE, flowOf, logTask, transformTask } from '../support/flows';
import { CLI, project } from '../support/project';

const ITEMS = flowOf(transformTask('$').replace('TransformValue', 'TransformItems').replace('body', 'uri'));
const records = (amount) =>
  Array.from({ length: amount }, (_, id) => `{"id": ${id}, "note": "${'x'.repeat(80)}"}\n`).join('');
const treeOf = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ name }) => name)
    .sort();

/** `script` has the command line as `"$@"`. */
function inShell({ folder }, script, ...args) {
  return spawnSync('sh', ['-c', script, 'sh', process.execPath, CLI, ...args], { cwd: folder, encoding: 'utf8' });
}

// A limit on the size of files cuts a write short, as a disk does that fills up.
describe.skipIf(process.platform === 'win32')('when the disk fills up', () => {
  const padding = '# A comment that makes the file long.\n'.repeat(200);
  test.each([
    [['check', '--fix', 'batch.yaml'], 'batch.yaml'],
    [['import', 'orders.yaml', 'large.json'], 'large.json'],
    [['test', '--update', 'echo.yaml'], 'snapshot'],
    [['run', 'items.yaml', 'many.jsonl', '--output', 'out.jsonl'], 'out.jsonl'],
  ])('%j says so, and leaves every file as it was', (args, name) => {
    const large = JSON.stringify({ note: padding });
    const files = { 'large.json': large, 'items.yaml': ITEMS, 'many.jsonl': records(500), 'out.jsonl': 'earlier\n' };
    const own = project({ ...files, 'echo.yaml': flowOf(transformTask('$')), 'echo.fixtures/a.json': large });
    const flow = own.read('batch.yaml') + padding;
    own.write('batch.yaml', flow);
    const before = treeOf(own.folder);
    const { status, stdout, stderr } = inShell(own, 'ulimit -f 4; "$@"', ...args);
    expect(stdout + stderr).toMatch(new RegExp(`${name}.*: it would be larger than the system allows`));
    expect(status).toBe(args[0] === 'test' ? 1 : 2);
    expect([own.read('batch.yaml'), own.read('out.jsonl'), treeOf(own.folder)]).toEqual([flow, 'earlier\n', before]);
  });

  test.skipIf(!existsSync('/dev/full'))('a result that cannot be printed is a fault', () => {
    const { status, stderr } = inShell(project(), '"$@" > /dev/full', 'run', 'orders.yaml');
    expect([status, stderr]).toEqual([2, 'error: standard output: the disk is full.\n']);
    expect(inShell(project(), '"$@" 2> /dev/full', 'check', 'none.yaml').status).toBe(2);
  });
});

describe('a long run', () => {
  function started() {
    const own = project({ 'items.yaml': ITEMS, 'many.jsonl': records(60_000) });
    const scratch = own.path('tmp');
    mkdirSync(scratch);
    const env = { ...process.env, TMPDIR: scratch, TEMP: scratch };
    const child = spawn(process.execPath, [CLI, 'run', 'items.yaml', 'many.jsonl', '--format', 'json'], {
      cwd: own.folder,
      env,
    });
    const stderr = child.stderr.toArray().then((chunks) => chunks.join(''));
    const exited = once(child, 'exit');
    const end = async () => ({ status: (await exited)[0], stderr: await stderr, left: readdirSync(scratch) });
    const atWork = () => expect.poll(() => readdirSync(scratch), { interval: 5, timeout: 20_000 }).not.toEqual([]);
    return { ...own, child, end, atWork };
  }

  test('ends quietly when its reader closes the pipe', async () => {
    const { child, end } = started();
    await once(child.stdout, 'data');
    child.stdout.destroy();
    expect(await end()).toEqual({ status: 0, stderr: '', left: [] });
  });

  test.skipIf(process.platform === 'win32')('leaves no file behind when it is told to end', async () => {
    const { child, end, atWork } = started();
    await atWork();
    child.kill('SIGTERM');
    expect(await end()).toEqual({ status: 143, stderr: '', left: [] });
  });

  test('gives no part of a result if the fixture is deleted under it', async () => {
    const { child, end, atWork, path } = started();
    const stdout = child.stdout.toArray();
    await atWork();
    rmSync(path('many.jsonl'));
    const [text, { status, stderr, left }] = [(await stdout).join(''), await end()];
    // A file that is open outlasts its name, so the run may still get through.
    if (status === 0) expect(JSON.parse(text).steps[0].records).toHaveLength(60_000);
    else expect([status, text, stderr]).toEqual([2, '', 'error: many.jsonl:1:1: there is no such file.\n']);
    expect(left).toEqual([]);
  });
});

describe('the workspace', () => {
  const secret = '{"token": "hidden"}';
  test.each([
    ['a pattern that climbs', '# fixtures: "{../outside,none}/*.json"\n', {}],
    ['a link to a folder', '', { 'a.fixtures/more': '../outside' }],
    ['a link to a file', '', { 'a.fixtures/a.json': '../outside/s.json' }],
    ['a link to the root, which is not searched', '', { 'a.fixtures/all': '/' }],
    [
      'a link that leads back to itself',
      '',
      { 'a.fixtures/self': 'a.fixtures', 'a.fixtures/b.json': 'a.fixtures/b.json' },
    ],
  ])('is not left by %s', (_, comment, links) => {
    const { cli, path } = project({
      'a.yaml': comment + flowOf(transformTask('[token, tokn]')),
      '../outside/s.json': secret,
    });
    mkdirSync(path('a.fixtures'));
    for (const [link, target] of Object.entries(links)) symlinkSync(target === '/' ? target : path(target), path(link));
    const [checked, ran] = [cli('check', 'a.yaml'), cli('run', 'a.yaml')];
    expect(checked.stdout + ran.stdout + ran.stderr).not.toMatch(/hidden|`token`/);
    expect(ran.stdout + ran.stderr).toMatch(/The flow has no fixture|No fixture is at/);
  });

  test('gives a flow no subflow through a link that leaves it', () => {
    const other = `id: other\nnamespace: demo\ntasks:\n${logTask('hidden')}`;
    const call = `- { id: s, type: ${CORE}flow.Subflow, namespace: demo, flowId: other }\n`;
    const { cli, path } = project({ 'a.yaml': flowOf(call), '../other.yaml': other });
    symlinkSync(path('../other.yaml'), path('other.yaml'));
    expect(cli('run', 'a.yaml', '--format', 'json').json().steps).toMatchObject([{ id: 's', state: 'UNSIMULATED' }]);
  });
});

describe('a flow and its fixtures', () => {
  const flow = flowOf(
    transformTask('{ "total": `größe 数`.n * 2, "typo": `größe 数`.nn }') +
      logTask('"{{ outputs.reshape.value.total }}"'),
  );
  const lines = '{"größe 数": {"n": 1}}\n{"größe 数": {"n": 2}}\n';
  const windows = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  test.each([
    ['as they are', 'a.yaml', flow, 'a.fixtures/b.jsonl', lines],
    ['from Windows', 'a.yaml', windows(flow), 'a.fixtures/b.jsonl', windows(lines)],
    ['with a Windows path', 'a.yaml', `# fixtures: .\\data\\*.jsonl\n${flow}`, 'data/b.jsonl', lines],
    [
      'indented by 4',
      'a.yaml',
      flow.replace(/^ +/gm, '$&$&').replaceAll('- id', '-   id'),
      'a.fixtures/b.jsonl',
      lines,
    ],
    ['indented as a whole', 'a.yaml', flow.replace(/^(?=.)/gm, '  '), 'a.fixtures/b.jsonl', lines],
    [
      'with blank lines',
      'a.yaml',
      `\n---\n${flow}\n...\n`,
      'a.fixtures/b.jsonl',
      `\n${lines.replace('\n', '\n \n\n')}\n`,
    ],
    ['under odd names', 'Заказы (1)/é [x].YML', flow, 'Заказы (1)/é [x].fixtures/b.jsonl', lines],
  ])('give the same result %s', (_, name, text, fixture, payloads) => {
    const { cli } = project({ [`own/${name}`]: text, [`own/${fixture}`]: payloads });
    expect(cli('check', 'own', '--format', 'json').json()).toMatchObject([
      { rule: 'unknown-field', message: expect.stringContaining('`nn`') },
    ]);
    expect(cli('run', `own/${name}`, 'b.jsonl:2', '--format', 'json').json().steps[1].logs).toEqual(['4']);
  });

  test('are found by a pattern that the shell left alone', () => {
    const { cli } = project({ 'own/a.yaml': flow, 'own/b.yaml': flow });
    expect(cli('check', 'own/*.yaml').stdout).toContain('Checked 2 flows');
    expect(cli('check', 'own/*.yml').status).toBe(2);
  });
});

describe('a payload', () => {
  test('has `__proto__` and `constructor` as ordinary keys', () => {
    const expression =
      '{ "__proto__": __proto__.n + constructor, "keys": $keys($), "all": $merge([$, {}]), "none": toString }';
    const template = `"{{ outputs.reshape.value.__proto__ }} {{ trigger.body | jq('.__proto__.n') | first }}"`;
    const payload = '{"__proto__":{"n":1},"constructor":2}';
    const { cli } = project({
      'a.yaml': flowOf(transformTask(expression) + logTask(template)),
      'a.fixtures/a.json': payload,
    });
    const { steps } = cli('run', 'a.yaml', '--format', 'json').json();
    expect(JSON.stringify(steps[0].outputs.value)).toBe(
      `{"__proto__":3,"keys":["__proto__","constructor"],"all":${payload}}`,
    );
    expect(steps[1].logs).toEqual(['3 1']);
    expect(cli('check', 'a.yaml', '--format', 'json').json()).toMatchObject([
      { message: expect.stringContaining('No fixture has `toString`') },
    ]);
  });

  const raw = '\u001b[2J\u009b2J\u202e';
  const payload = JSON.stringify({ [`k${raw}`]: raw, n: raw });
  test.each(
    [
      ['check', 'a.yaml'],
      ['run', 'a.yaml'],
      ['test', 'a.yaml'],
      ['profile', 'a.yaml'],
    ].flatMap((args) => ['text', 'json'].map((format) => [[...args, '--format', format]])),
  )('sends no control character to the terminal through %j', (args) => {
    const flow = flowOf(transformTask('[$, none]') + transformTask('$error(n)', 'refuse'));
    const { stdout, stderr } = project({ 'a.yaml': flow, 'a.fixtures/a\u009b.json': payload }).cli(...args);
    expect(stdout + stderr).toContain('\\u009b');
    expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  });
});
