// The language server while a flow is opened and edited, beside yaml-language-server.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { example, longFlow, order } from './inputs.mjs';
import { inTurns, median, startOurs, startPeer, timed } from './measure.mjs';

const [DIAGNOSTICS, RUN_THROUGH] = ['textDocument/publishDiagnostics', 'jsonataFlows/runThrough'];
const hasEnded = ({ isRunning }) => !isRunning;
const peer = (time) => ({ name: 'yaml-language-server', time });
const number = (value) => value.toLocaleString('en-US');
const changeNumber = (text, round) => text.replace(/\b(?:100|2)\)/, `${round + 3})`);
const withTypo = (text) => text.replace('unit_price', 'unit_prize');
const memoryOf = ({ child }) => Number(execFileSync('ps', ['-o', 'rss=', '-p', String(child.pid)])) / 1024;
const isTyped = ({ diagnostics }) => diagnostics.some(({ code }) => code === 'unknown-field');

/** Opens a flow in a new server, and stops that when `use` is done. */
async function withOpen(start, path, use) {
  const client = await start(join(path, '..'));
  try {
    return await use(client, pathToFileURL(path).href, readFileSync(path, 'utf8'));
  } finally {
    await client.stop();
  }
}

/** Many fixtures are read in the background. A typo is reported once they all are. */
async function untilTyped(client, uri, text) {
  const version = client.setText(uri, withTypo(text));
  await Promise.all([
    client.next(DIAGNOSTICS, isTyped),
    client.next(RUN_THROUGH, (shown) => shown.version === version && hasEnded(shown)),
  ]);
}

/** Each edit changes a number inside the first expression, and waits for all that follows from it. */
export function timeEdits(start, path, rounds, prepare) {
  return withOpen(start, path, async (client, uri, text) => {
    await prepare?.(client, uri, text);
    const diagnostics = [];
    const edit = async (round) => {
      const began = performance.now();
      const version = client.setText(uri, changeNumber(text, round));
      const ran =
        start === startOurs && client.next(RUN_THROUGH, (shown) => shown.version === version && hasEnded(shown));
      await client.next(DIAGNOSTICS);
      diagnostics.push(performance.now() - began);
      const status = ran && (await ran).flows[0].status.text;
      if (ran && status !== 'SUCCESS') throw new Error(`${path}: ${status}`);
      return performance.now() - began;
    };
    const results = await median(rounds, edit, Math.min(5, rounds - 2));
    return { results, diagnostics: await median(rounds, (round) => diagnostics.at(-1 - round)) };
  });
}

function timeStarts(path) {
  const sampler = (start) => () => {
    const began = performance.now();
    return withOpen(start, path, async (client, uri, text) => {
      client.setText(uri, withTypo(text));
      await client.next(DIAGNOSTICS, start === startOurs ? isTyped : undefined);
      return performance.now() - began;
    });
  };
  return inTurns(11, [startOurs, startPeer].map(sampler), 1);
}

/** Requests inside the first `unit_price`, each once after an edit, and the resident memory after them. */
function timeRequests(start, path, methods) {
  return withOpen(start, path, async (client, uri, text) => {
    const before = `${text.slice(0, text.indexOf('unit_price'))}unit_p`.split('\n');
    const params = { textDocument: { uri }, position: { line: before.length - 1, character: before.at(-1).length } };
    if (start === startOurs) await untilTyped(client, uri, text);
    const figures = {};
    for (const method of methods) {
      const sample = async (round) => {
        const version = client.setText(uri, changeNumber(text, round));
        const ran =
          start === startOurs && client.next(RUN_THROUGH, (shown) => shown.version === version && hasEnded(shown));
        await Promise.all([client.next(DIAGNOSTICS), ran]);
        return timed(async () => {
          const answer = JSON.stringify(await client.connection.sendRequest(`textDocument/${method}`, params));
          if (start === startOurs && !answer.includes('number')) throw new Error(`${path}: ${method} gave ${answer}`);
        });
      };
      figures[method] = await median(21, sample, 5);
      figures.memory ??= memoryOf(client);
    }
    return figures;
  });
}

function memoryAtRest(start, path) {
  return withOpen(start, path, async (client, uri, text) => {
    client.setText(uri, text);
    await Promise.all([client.next(DIAGNOSTICS), setTimeout(45_000)]);
    return memoryOf(client);
  });
}

export async function editing({ report, write }) {
  const flowOf = (lines, fixtures) => {
    for (let index = 0; index < fixtures; index++) write(`of${fixtures}/${index}.json`, order(index, 1 + (index % 5)));
    return write(`typed-${fixtures}-${lines}.yaml`, `# fixtures: of${fixtures}\n${longFlow(lines)}`);
  };
  for (const [lines, goals] of [
    [100, { start: { times: 2 }, edit: { times: 10 }, memory: { times: 1 } }],
    [2000, { edit: { times: 4 }, completion: { times: 2 } }],
    [20_000, {}],
  ]) {
    const [path, size] = [flowOf(lines, 5), `${number(lines)} lines`];
    const compare = (work, ours, theirs, goal, unit) =>
      report(`${work}, ${size}`, ours, { against: peer(theirs), goal, unit });
    if (lines < 20_000) compare('Spawn to typed diagnostics', ...(await timeStarts(path)), goals.start);
    const edits = await timeEdits(startOurs, path, lines < 20_000 ? 21 : 7, untilTyped);
    compare(
      'Edit to typed diagnostics',
      edits.diagnostics,
      (await timeEdits(startPeer, path, 7)).diagnostics,
      goals.edit,
    );
    report(`Edit to inline results, ${size}`, edits.results, { goal: lines === 100 && { ms: 50 } });
    const ours = await timeRequests(startOurs, path, ['completion', 'hover']);
    const theirs = await timeRequests(startPeer, path, ['completion']);
    compare('Completion', ours.completion, theirs.completion, goals.completion);
    report(`Hover, ${size}`, ours.hover, { goal: lines < 20_000 && { ms: 10 } });
    compare('Memory while typing', ours.memory, theirs.memory, goals.memory, 'MB');
    if (goals.memory)
      compare(
        'Memory at rest',
        ...(await Promise.all([startOurs, startPeer].map((start) => memoryAtRest(start, path)))),
        goals.memory,
        'MB',
      );
  }
  for (const [lines, limit] of [
    [100, 20],
    [2000, 60],
  ]) {
    const [path, size] = [flowOf(lines, 5000), `${number(lines)} lines, 5,000 fixtures`];
    const { diagnostics } = await timeEdits(startOurs, path, 21, untilTyped);
    report(`Edit to typed diagnostics, ${size}`, diagnostics, { goal: { ms: limit } });
    report(`Completion, ${size}`, (await timeRequests(startOurs, path, ['completion'])).completion, {
      goal: { ms: 10 },
    });
  }
  write('wide.fixtures/a.json', order(1, 1000));
  const wide = write('wide.yaml', example('orders.yaml'));
  report('Edit to inline results, 1,000 line items', (await timeEdits(startOurs, wide, 9)).results);
}
