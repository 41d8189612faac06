import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { flowOf, logTask } from '../support/flows';
import { lineOf, orderLines, textOf } from '../support/orders';
import { CLI, project } from '../support/project';

const shop = (files = {}) => project({ 'in.jsonl': textOf(orderLines()), ...files });

describe('export schema', () => {
  test('gives one event type', () => {
    const { cli } = shop();
    expect(cli('export', 'schema', 'in.jsonl', '--event', 'orders/delete').json()).toMatchObject({
      $schema: 'https://json-schema.org/draft/2020-12/schema',
      title: 'orders/delete',
      required: ['id'],
    });
    expect(cli('export', 'schema', 'in.jsonl', '--event', 'order/delete')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Did you mean `orders/delete`?'),
    });
  });

  test('types a flow that has no payloads', () => {
    const lines = ['paid', 'failed'].flatMap((type) =>
      Array(300).fill(JSON.stringify({ type, email: 'a', [type]: 1 })),
    );
    const { cli, write } = project({ 'in.jsonl': textOf(lines) });
    expect(cli('export', 'schema', 'in.jsonl', '--out', 'f.fixtures/_schema.json').status).toBe(0);
    const found = (path) => {
      write('f.yaml', flowOf(logTask(`"{{ trigger.body.${path} }}"`)));
      return cli('check', 'f.yaml', '--format', 'json')
        .json()
        .map(({ message }) => message)
        .join();
    };
    expect(found('email')).toBe('');
    expect(found('emial')).toContain('`email`');
    expect(found('paid')).toContain('failed');
  });

  test("reads a flow's fixtures, or else its stored profile", () => {
    const { cli } = shop({
      'f.yaml': flowOf(logTask('hi')),
      'g.yaml': flowOf(logTask('hi')),
      'g.fixtures/a.json': '{"a":1}',
    });
    expect(Object.keys(cli('export', 'schema', 'g.yaml').json().properties)).toEqual(['a']);
    expect(cli('export', 'schema', 'f.yaml')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('no fixture'),
    });
    cli('profile', 'in.jsonl', '--save', 'f.fixtures/_profile.json');
    const schema = cli('export', 'schema', 'in.jsonl').json();
    expect(cli('export', 'schema', 'f.yaml').json()).toEqual(schema);
    expect(cli('export', 'schema', 'f.fixtures/_profile.json').json()).toEqual(schema);
    expect(cli('export', 'soda', 'f.yaml').stdout).toContain('missing_count("email") = 0');
  });
});

describe('a starter', () => {
  test('is printed as its checks, and tells which totals add up', () => {
    const { status, stdout, stderr } = shop().cli('export', 'soda', 'in.jsonl', '--prefix', 'shop');
    expect(status).toBe(0);
    expect(parse(stdout)['checks for shop_deliveries']).toEqual([{ 'duplicate_count(_key) = 0': expect.anything() }]);
    expect(stderr).toContain('subtotal is the sum of line_items[].price × line_items[].quantity in all 400 rows.');
    expect(stderr).toMatch(/: total is the sum .* in only 392 of 400 rows, so that is not checked/);
  });

  test('from a pipe has no totals, and says so', () => {
    const piped = spawnSync(process.execPath, [CLI, 'export', 'gx', '-'], {
      input: textOf(orderLines()),
      encoding: 'utf8',
    });
    expect(piped.stdout).toContain('not_null_email');
    expect(piped.stdout).not.toContain('sum_subtotal');
    expect(piped.stderr).toContain('only in captures that are files');
  });

  test('replaces nothing unless it is forced to', () => {
    const { cli, write, read, path } = shop({ 'out/README.md': 'mine' });
    const run = (...more) => cli('export', 'dbt', 'in.jsonl', '--out', 'out', ...more);
    expect(run()).toMatchObject({ status: 2, stderr: expect.stringMatching(/Nothing was written.* out.README\.md/) });
    expect([read('out/README.md'), existsSync(path('out/models'))]).toEqual(['mine', false]);
    expect(run('--force')).toMatchObject({ status: 0, stderr: expect.stringMatching(/Replaced out.README\.md/) });
    expect(read('out/models/webhook_orders_create.sql')).toContain("{{ ref('webhook_deliveries') }}");
    expect(cli('export', 'dbt', 'in.jsonl', '--out', 'in.jsonl').stderr).toContain('--out takes a folder');
    write('out/tests/old.sql', '');
    expect(run()).toMatchObject({ status: 0, stderr: expect.stringContaining('will run too: tests/old.sql') });
  });
});

test('rows keep retries and every digit, and a bad record is told', () => {
  const line = lineOf('orders/create', 1, { id: 'long:820982911946154508', cut: '😀 \ud83d \\ud83d' });
  const { status, stdout, stderr } = project({ 'in.jsonl': textOf([line, '{', line]) }).cli(
    'export',
    'rows',
    'in.jsonl',
  );
  const row = {
    event_type: 'orders/create',
    delivery_id: 'delivery-1',
    event_time: '2026-03-02T00:10:00.000',
    payload: '{"id":820982911946154508,"cut":"😀 \\ufffd \\\\ud83d"}',
  };
  expect(stdout).toBe(textOf([1, 2].map((at) => JSON.stringify({ ...row, batch_position: at }))));
  expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining('skipped in.jsonl:2') });
});
