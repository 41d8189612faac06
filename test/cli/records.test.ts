import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CORE, transformTask } from '../support/flows';
import { itemsTask, plainFlow, say } from '../support/ion';
import { CLI, project } from '../support/project';

const DOWNLOAD = `- id: get\n  type: ${CORE}http.Download\n  uri: https://example.com/rows.json\n`;
const rowsFlow = (expression, more = '') =>
  plainFlow(DOWNLOAD + itemsTask('rows', 'outputs.get.uri', expression) + more);
const lines = (total) => Array.from({ length: total }, (_, id) => `{"id":${id},"price":1.5}\n`).join('');
const stepOf = (result, id) => result.json().steps.find((step) => step.id === id);

describe('TransformItems', () => {
  test('takes a file of records whole, however it was saved', () => {
    const { cli } = project({
      'f.yaml': rowsFlow('{"id": id, "name": name}'),
      'f.fixtures/a.jsonl': '\uFEFF{"id":9007199254740993,"name":"é"}\r\n\r\n{"id":2,"name":null}',
      'f.fixtures/b.ion': '{id:9007199254740993,name:"é"} // first\n{id:2}\n',
    });
    for (const fixture of [[], ['b.ion']]) {
      const result = cli('run', 'f.yaml', ...fixture, '--format', 'json');
      expect(result.stdout).toContain('{"id":9007199254740993,"name":"é"}');
      expect(stepOf(result, 'rows')).toMatchObject({ outputs: { processedItemsTotal: 2 }, records: [{}, { id: 2 }] });
    }
    expect(cli('run', 'f.yaml', 'a.jsonl:2', '--task', 'rows').stdout).toBe('{"id":2}\n');
    expect(cli('run', 'f.yaml', 'a.jsonl:3').stderr).toContain('it has 2 records, so there is no record 3');
  });

  test('takes the body of a captured request for the file', () => {
    const { cli } = project({
      'f.yaml': rowsFlow('$keys($)'),
      'f.fixtures/a.http': 'POST https://example.com/hook\nContent-Type: application/json\n\n{"id": 1}\n',
      'f.fixtures/b.json': '{"headers": {"x-github-event": "push"}, "body": {"id": 2}}',
    });
    for (const fixture of ['a.http', 'b.json'])
      expect(stepOf(cli('run', 'f.yaml', fixture, '--format', 'json'), 'rows').records).toEqual(['id']);
  });

  test('gives all records in JSON, and to later steps, when they outgrow memory', () => {
    const more = itemsTask('again', 'outputs.rows.uri', 'id') + say('say', '{{ fromIon(read(outputs.rows.uri)).id }}');
    const { cli } = project({ 'f.yaml': rowsFlow('{"id": id, "pad": $pad("", 2000)}', more), 'a.jsonl': lines(2500) });
    const result = cli('run', 'f.yaml', 'a.jsonl', '--format', 'json');
    expect(stepOf(result, 'rows').records).toHaveLength(2500);
    expect(stepOf(result, 'again').records).toEqual([...Array(2500).keys()]);
    expect(stepOf(result, 'say').logs).toEqual(['0']);
  });

  test('keeps the characters that lie across two chunks of the file', () => {
    const text = 'é€😀'.repeat(40_000);
    const { cli } = project({
      'f.yaml': rowsFlow('$'),
      'a.jsonl': `"${text}"`,
      'b.jsonl': Buffer.from('"é"', 'latin1'),
    });
    expect(cli('run', 'f.yaml', 'a.jsonl', '--task', 'rows').stdout === `"${text}"\n`).toBe(true);
    expect(cli('run', 'f.yaml', 'b.jsonl')).toMatchObject({ status: 2, stderr: expect.stringContaining('not UTF-8') });
  });

  test('streams a file that is larger than any other fixture may be', () => {
    const { cli, path } = project({ 'f.yaml': rowsFlow('id') });
    for (let id = 0; id < 66; id++) appendFileSync(path('a.jsonl'), `{"id":${id},"pad":"${'x'.repeat(2 ** 20)}"}\n`);
    expect(cli('run', 'f.yaml', 'a.jsonl').stdout).toContain('66 records: 0 …');
  });

  test('names the record that fails, is broken or never ends', () => {
    const { cli } = project({
      'f.yaml': rowsFlow('price = 0 ? ($f := function() { $f() }; $f()) : price * 2'),
      'text.jsonl': '{"price":1}\n\n{"price":"1"}\n',
      'cut.jsonl': '{"price":1}\n{"price":\n{"price":3}\n{"price":4}\n',
      'endless.jsonl': '{"price":1}\n{"price":2}\n{"price":0}\n',
      'binary.ion': Buffer.from([0xe0, 1, 0, 0xea, 0x20]),
    });
    const failed = (...args) => stepOf(cli('run', 'f.yaml', ...args, '--format', 'json'), 'rows');
    const step = failed('text.jsonl');
    expect(step.error).toMatch(/^Failed to evaluate expression: Record 2 \(line 3\): .*`price` is the string "1"/);
    expect(Object.keys(step)).toEqual(['id', 'state', 'error']);
    expect(failed('cut.jsonl').error).toContain('Record 2 (line 2) is neither JSON nor Ion');
    expect(failed('endless.jsonl', '--time-limit', '2').error).toContain('Record 3 (line 3): Stopped after 2 s.');
    expect(cli('run', 'f.yaml', 'binary.ion')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('binary Ion'),
    });
  });

  test('is not cut by the time limit while it moves on', () => {
    const { cli } = project({ 'f.yaml': rowsFlow('$count([1..3000].($ * 2))'), 'a.jsonl': lines(700) });
    expect(cli('run', 'f.yaml', 'a.jsonl', '--time-limit', '1').stdout).toContain('700 records: 3000');
  });
});

describe('--output', () => {
  const files = { 'f.yaml': rowsFlow('{"id": id, "price": price, "double": price * 3}'), 'a.jsonl': lines(2) };

  test('writes JSON Lines or Ion, by the ending', () => {
    const { cli, read } = project(files);
    expect(cli('run', 'f.yaml', 'a.jsonl', '-o', 'out.jsonl')).toMatchObject({
      status: 0,
      stderr: 'Wrote 2 records to out.jsonl.\n',
    });
    expect(read('out.jsonl')).toBe('{"id":0,"price":1.5,"double":4.5}\n{"id":1,"price":1.5,"double":4.5}\n');
    expect(cli('run', 'f.yaml', 'a.jsonl', '--task', 'rows', '--output', 'out.ion').stdout).toBe('');
    expect(read('out.ion')).toBe('{id:0,price:1.5,double:4.5e0}\n{id:1,price:1.5,double:4.5e0}\n');
  });

  test('leaves the earlier file alone if the task fails', () => {
    const { cli, read, folder } = project({ ...files, 'a.jsonl': `${lines(2)}{"price":"x"}`, 'out.jsonl': 'earlier' });
    const before = readdirSync(folder);
    expect(cli('run', 'f.yaml', 'a.jsonl', '-o', 'out.jsonl')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('not written'),
    });
    expect([read('out.jsonl'), readdirSync(folder)]).toEqual(['earlier', before]);
  });

  test('leaves nothing behind when it is interrupted', async () => {
    const { folder, path } = project({ ...files, 'f.yaml': rowsFlow('($f := function() { $f() }; $f())') });
    const before = readdirSync(folder);
    const child = spawn(process.execPath, [CLI, 'run', 'f.yaml', 'a.jsonl', '-o', 'out.jsonl'], { cwd: folder });
    await expect.poll(() => existsSync(path(`.out.jsonl.${child.pid}.tmp`)), { timeout: 20_000 }).toBe(true);
    child.kill('SIGINT');
    expect([(await once(child, 'exit'))[0], readdirSync(folder)]).toEqual([130, before]);
  });

  test.each([
    [['f.yaml', 'a.jsonl', '-o', 'a.jsonl'], 'names the fixture'],
    [['f.yaml', 'a.jsonl', '-o', 'out.csv'], 'must end in .jsonl'],
    [['f.yaml', 'a.jsonl', '-o', 'none/out.ion'], 'there is no such folder'],
    [['orders.yaml', '-o', 'out.ion'], 'the flow has none'],
  ])('refuses %j', (args, words) => {
    expect(project(files).cli('run', ...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(words) });
  });
});

describe('namespace files', () => {
  test('are found beside the flow, in _files and at the root', () => {
    const { cli } = project({
      'flows/f.yaml': plainFlow(
        say(
          'say',
          "{{ read('a.txt') }} {{ read('b.txt') }} {{ read('nsfile:///sub/c.txt') }} {{ fileSize('d.txt') }} {{ fileExists('e.txt') }}",
        ),
      ),
      'flows/a.txt': '\uFEFFa',
      'flows/_files/b.txt': 'b',
      '_files/sub/c.txt': 'c',
      'd.txt': 'é',
    });
    expect(stepOf(cli('run', 'flows/f.yaml', '--format', 'json'), 'say').logs).toEqual(['a b c 2 false']);
  });

  test('can hold the expression', () => {
    const { cli, write } = project({
      'f.yaml': plainFlow(transformTask("{{ read('e.jsonata') }}").replace(/from:.*/, `from: '{"a": 2}'`)),
      'e.jsonata': '$map([a], function($v) {{"b": $v}})',
    });
    expect(cli('run', 'f.yaml', '--format', 'json').json().steps[0].outputs).toEqual({ value: { b: 2 } });
    write('e.jsonata', '(\n  a + "x"\n)');
    expect(cli('run', 'f.yaml').stdout).toContain('line 2 of the rendered expression');
  });

  test('are not read outside the workspace', () => {
    const { cli, write, path } = project({ '../outside/a.txt': 'private' });
    mkdirSync(path('.git'));
    symlinkSync(path('../outside'), path('link'));
    for (const [name, words] of [
      ['link/a.txt', 'leads outside the workspace'],
      ['../outside/a.txt', "relative '..' path"],
      ['%2e%2e/outside/a.txt', 'leads outside the workspace'],
      ['kestra:///demo/_files/../outside/a.txt', 'leads outside the workspace'],
      [`file://${encodeURI(path('../outside/a.txt'))}`, 'is on the server'],
    ]) {
      write('f.yaml', plainFlow(say('say', `{{ read('${name}') }}`)));
      const { status, stdout } = cli('run', 'f.yaml');
      expect([status, stdout.includes('private')]).toEqual([1, false]);
      expect(stdout).toContain(words);
    }
  });
});
