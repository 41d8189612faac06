import { existsSync, readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { flowOf, logTask, transformTask } from '../support/flows';
import { project } from '../support/project';
import { jsonLines, orders } from '../support/shop.mjs';
import { storedText } from '../support/streams';

const FLOW = flowOf(
  transformTask('{\n  "sum": $sum(line_items.(qty * price)),\n  "state": status,\n  "known": $exists(status)\n}') +
    logTask(`|\n    {{ outputs.reshape.value.state }}\n    {{ trigger.body | jq('.line_items[0].price') | first }}`),
);
const lineOf = (text) => FLOW.split('\n').findIndex((line) => line.includes(text)) + 1;
const drifted = orders(2, 400, 400).map(({ customer: { email, ...customer }, ...order }, index) => ({
  ...order,
  customer: { ...customer, mail: email },
  status: index % 100 === 3 ? 'disputed' : order.status,
  line_items: order.line_items.map((item) => ({ ...item, price: index < 5 ? `${item.price}` : item.price })),
}));
const shop = (more) =>
  project({
    'f.yaml': FLOW,
    'p.json': storedText(orders(1, 400)),
    'same.jsonl': jsonLines(orders(2, 400, 400)),
    'new.jsonl': jsonLines(drifted),
    ...more,
  });

describe('profile --save', () => {
  test('writes a profile that types a flow, and still prints the result', () => {
    const { cli, read, path } = shop({ 'f.yaml': flowOf(logTask('"{{ trigger.body.coupon }}"')) });
    expect(cli('check', 'f.yaml').status).toBe(0);
    expect(cli('profile', 'same.jsonl', '--save', 'f.fixtures/', '--format', 'json').json().deliveries).toBe(400);
    expect(readdirSync(path('f.fixtures'))).toEqual(['_profile.json']);
    expect(read('f.fixtures/_profile.json')).toBe(storedText(orders(2, 400, 400)));
    expect(cli('check', 'f.yaml')).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/of 400 profiled payloads[^]*_profile\.json:\d+/),
    });
  });

  test('replaces a profile and nothing else', () => {
    const newer = storedText([{}]).replace('"version": 1', '"version": 2');
    const { cli, read } = shop({ 'newer.json': newer });
    expect(cli('profile', 'new.jsonl', '--save', 'p.json').status).toBe(0);
    expect(read('p.json')).toBe(storedText(drifted));
    expect(cli('profile', 'same.jsonl', '--save', 'new.jsonl')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('not a stored profile'),
    });
    expect(cli('profile', 'same.jsonl', '--save', 'newer.json')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('version 2'),
    });
    expect([read('new.jsonl'), read('newer.json')]).toEqual([jsonLines(drifted), newer]);
  });

  test('keeps what was chosen for a field when it saves again, also over a merge conflict', () => {
    const { cli, read, write } = project({ 'a.jsonl': '{"status": "paid", "kind": "gift"}\n'.repeat(20) });
    const saved = (...options) => {
      expect(cli('profile', 'a.jsonl', '--save', 'p.json', ...options).status).toBe(0);
      return ['paid', 'gift'].filter((value) => read('p.json').includes(`"${value}"`));
    };
    expect(saved()).toEqual(['paid', 'gift']);
    expect(saved('--omit-values', 'status')).toEqual(['gift']);
    expect(saved()).toEqual(['gift']);
    expect(cli('drift', 'p.json', 'a.jsonl').status).toBe(0);
    write(
      'p.json',
      read('p.json').replace(/.*omitValues.*/, '<<<<<<< a\n$&\n=======\n"omitValues": ["kind"],\n>>>>>>> b'),
    );
    expect(saved()).toEqual([]);
    expect(saved('--keep-values', 'status')).toEqual(['paid']);
  });

  test('saves nothing rather than more than was meant', () => {
    const { cli, path } = shop();
    expect(cli('profile', 'same.jsonl', '--save', 'x.json', '--omit-values', 'stauts').stderr).toContain(
      'No payload has `stauts`',
    );
    expect(cli('profile', 'same.jsonl', '--save', 'x.json', '--event-type', 'customer.email').stderr).toContain(
      'personal data',
    );
    expect(existsSync(path('x.json'))).toBe(false);
  });
});

describe('drift', () => {
  test('mentions what is too rare to count', () => {
    const once = orders(2, 400, 400).map((order, index) => (index === 3 ? { ...order, status: 'disputed' } : order));
    expect(shop({ 'once.jsonl': jsonLines(once) }).cli('drift', 'p.json', 'once.jsonl')).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^Too rare.*\n {2}`status` has a new value, `disputed`, in 1 of 400[^]*No drift/),
    });
  });

  test('exits with 0 for the same stream, and reports a bad line', () => {
    const { cli } = shop({ 'bad.jsonl': '{"id": 1,\n' });
    expect(cli('drift', 'p.json', 'same.jsonl', '--format', 'json')).toMatchObject({ status: 0, stdout: '[]\n' });
    expect(cli('drift', 'p.json', 'same.jsonl', 'bad.jsonl')).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^No drift in 400 payloads[^]*1 bad record/),
      stderr: expect.stringContaining('bad.jsonl:1'),
    });
  });

  test('names the lines that each change hurts, and ranks those first', () => {
    const { cli } = shop();
    const at = (...texts) => texts.map((text) => ({ file: 'f.yaml', line: lineOf(text) }));
    const result = cli('drift', 'p.json', 'new.jsonl', '--flow', 'f.yaml', '--format', 'json');
    expect(result).toMatchObject({ status: 1, stderr: '' });
    const message = expect.any(String);
    expect(result.json()).toEqual([
      { event: '(none)', path: 'line_items[].price', kind: 'type-changed', message, affects: at('"sum"', 'jq(') },
      { event: '(none)', path: 'status', kind: 'value-added', message, affects: at('"state"', 'value.state') },
      { event: '(none)', path: 'customer.email', kind: 'field-removed', message, affects: [] },
      { event: '(none)', path: 'customer.mail', kind: 'field-added', message, affects: [] },
    ]);
    expect(cli('drift', 'p.json', 'new.jsonl', '--format', 'json').json()[0]).toMatchObject({
      kind: 'field-removed',
      affects: [],
    });
    expect(cli('drift', 'p.json', 'new.jsonl', '--flow', 'f.yaml').stdout).toMatch(
      /hurts f\.yaml:\d+:\d+\n.*qty \* price[^]*4 changes .* 2 of them hurt the flow/,
    );
  });

  test('reads captures as the profile was read', () => {
    const events = (...kinds) => jsonLines(kinds.map((what) => ({ what })));
    const { cli } = project({ 'a.jsonl': events('made', 'paid'), 'b.jsonl': events('made', 'void\u001b[2J') });
    cli('profile', 'a.jsonl', '--event-type', 'what', '--save', 'p.json');
    const { stdout } = cli('drift', 'p.json', 'b.jsonl');
    expect(stdout).toMatch(/^event-added in void\\u001b[^]*not compared: paid\./);
    expect(stdout).not.toContain('\u001b');
  });

  test('takes a later profile for the captures', () => {
    const { cli } = shop({ 'later.json': storedText(drifted), 'few.json': storedText(orders(3, 4, 400)) });
    const drifts = (name) => cli('drift', 'p.json', name, '--format', 'json').json();
    expect(drifts('later.json')).toEqual(drifts('new.jsonl'));
    expect(drifts('few.json')).toEqual([]);
  });

  test('takes a folder for an event type only if the profile suggests it', () => {
    const { cli } = shop({
      'days/mon/a.jsonl': jsonLines(orders(3, 50, 400)),
      'days/tue/a.jsonl': jsonLines(orders(4, 50, 450)),
      'old/made/a.json': '{"id": 1}',
      'old/paid/a.json': '{"id": 1, "receipt": 1}',
      'now/paid/a.json': '{"id": 1}',
      'now/void/a.json': '{"id": 1}',
    });
    const drifts = (...args) =>
      cli('drift', ...args, '--format', 'json')
        .json()
        .map(({ kind, event }) => `${kind} ${event}`);
    expect([drifts('p.json', 'days'), drifts('p.json', 'days/mon', 'days/tue')]).toEqual([[], []]);
    cli('profile', 'old', '--save', 'old');
    expect(drifts('old', 'now')).toEqual(['field-removed paid', 'event-added void']);
    expect(drifts('old', 'now/paid')).toEqual(['field-removed paid']);
  });

  test.each([
    [['none.json', 'same.jsonl'], 'none.json: there is no such file'],
    [['same.jsonl', 'p.json'], 'same.jsonl:1:1: it is not a stored profile'],
    [['cut.json', 'same.jsonl'], 'cut.json:'],
    [['p.json', 'empty.jsonl'], 'no payload'],
    [['p.json', 'same.jsonl', '--flow', 'p.json'], 'is not a flow'],
  ])('exits with 2 for %j', (args, cause) => {
    const { cli } = shop({ 'cut.json': storedText(orders(1, 5)).slice(0, 900), 'empty.jsonl': '\n' });
    expect(cli('drift', ...args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(cause) });
  });
});
