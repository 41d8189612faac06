import { describe, expect, test } from 'vitest';
import { flowOf, logTask } from '../support/flows';
import { project } from '../support/project';
import { jsonLines } from '../support/shop.mjs';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const issue = (id) => ({ action: 'opened', issue: { id }, sender: { login: 'a' }, repository: { full_name: 'a/b' } });
const sent = (name, event, body) => ({ headers: { [name]: event, 'Content-Type': 'application/json' }, body });

describe('a folder and a header name the same event type', () => {
  const broken = { ...issue(1), issue: { id: 'one' } };
  const github = () =>
    project({
      'sent.jsonl': jsonLines([
        ...times(20, (id) => sent('X-GitHub-Event', 'issues', issue(id))),
        sent('X-GitHub-Event', 'ping', { zen: 'a' }),
      ]),
      'bare/issues/a.jsonl': jsonLines(times(20, issue)),
      'bare/ping/a.json': '{"zen":"a"}',
      'broken.jsonl': jsonLines([sent('X-GitHub-Event', 'issues', broken)]),
      'broken/issues/a.json': JSON.stringify(broken),
      'f.yaml': flowOf(logTask(`"{{ trigger.headers['X-GitHub-Event'][0] }} {{ trigger.body.issue.id ?? 0 }}"`)),
      'f.fixtures/issues/a.json': JSON.stringify(issue(1)),
      'f.fixtures/issues.opened/b.json': JSON.stringify(issue(2)),
    });

  test.each([
    ['sent.jsonl', 'bare', 'broken', ['issues.opened', 'ping']],
    ['bare', 'sent.jsonl', 'broken.jsonl', ['issues', 'ping']],
  ])("with GitHub's action or without: from %s to %s", (from, to, bad, names) => {
    const { cli, read } = github();
    const { events } = cli('profile', from, '--save', 'f.fixtures/', '--format', 'json').json();
    expect(Object.keys(events)).toEqual(names);
    expect(cli('drift', 'f.fixtures', to, '--format', 'json').json()).toEqual([]);
    expect(cli('check', 'f.yaml', '--format', 'json').json()).toEqual([]);
    cli('export', 'schema', from, '--out', 's.json');
    expect(cli('gate', 's.json', to, bad, '--quarantine', 'q.jsonl').stderr).toMatch(/^21 passed, 1 quarantined/);
    expect(JSON.parse(read('q.jsonl')).reasons).toMatchObject([{ path: 'issue.id' }]);
  });

  test('the header that a folder stands in for has no action', () => {
    const { steps } = github().cli('run', 'f.yaml', 'f.fixtures/issues.opened/b.json', '--format', 'json').json();
    expect(steps[0].logs).toEqual(['issues 2']);
  });

  test('with a dash for a slash', () => {
    const { cli } = project({
      'in/orders-paid/a.json': '{"id":1}',
      'in/orders/paid/b.json': JSON.stringify(sent('X-Shopify-Topic', 'orders/paid', { id: 2 })),
      'old/orders-paid/a.json': '{"id":1}',
      'old/orders-void/a.json': '{"id":"a"}',
      'new.jsonl': jsonLines([sent('X-Shopify-Topic', 'orders/paid', { id: 'a' })]),
    });
    expect(cli('profile', 'in', '--format', 'json').json().events).toMatchObject({ 'orders/paid': { count: 2 } });
    cli('export', 'schema', 'old', '--out', 's.json');
    expect(cli('gate', 's.json', 'new.jsonl', '--quarantine', 'q.jsonl').status).toBe(1);
  });
});
