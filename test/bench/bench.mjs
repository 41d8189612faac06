// Times each feature through the interface that users call, beside a peer where there is one. Prints Markdown.
import jsonata from 'jsonata';
import { parse } from 'yaml';
import { readFileSync, rmSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { events, example, longFlow, order, scratchFolder } from './inputs.mjs';
import { CLI, median, startOurs, startPeer, timed, timeProcess } from './measure.mjs';
import { probing } from './probing.mjs';
import { profiling } from './profiling.mjs';
import { records } from './records.mjs';
import { testing } from './testing.mjs';

const DIAGNOSTICS = 'textDocument/publishDiagnostics';
const { folder, write } = scratchFolder();
const ms = (value) => `${value < 100 ? value.toFixed(1) : Math.round(value).toLocaleString('en-US')} ms`;

function report(work, time, { goal, against } = {}) {
  const peer = against ? `${against.name}: ${ms(against.time)} (${(against.time / time).toFixed(1)}×)` : '';
  const isMet = goal && (goal.times ? against.time / time >= goal.times : time <= goal.ms);
  console.log(
    `| ${work} | ${ms(time)} | ${peer} | ${goal ? `${goal.times ? `${goal.times}×` : `${goal.ms} ms`}, ${isMet ? 'met' : 'missed'}` : ''} |`,
  );
}

const changeNumber = (text, round) => text.replace(/\b(?:100|2)\)/, `${round + 3})`);

/** Each edit changes a number inside the first expression, and waits for all that follows from it. */
async function timeEdits(start, path, rounds, prepare) {
  const client = await start(folder);
  const [uri, text] = [pathToFileURL(path).href, readFileSync(path, 'utf8')];
  await prepare?.(client, uri, text);
  if (prepare) await client.next('jsonataFlows/runThrough', ({ isRunning }) => !isRunning);
  const diagnostics = [];
  const results = await median(
    rounds,
    async (round) => {
      const ran = start === startOurs && client.next('jsonataFlows/runThrough', ({ isRunning }) => !isRunning);
      const began = performance.now();
      client.setText(uri, changeNumber(text, round));
      await client.next(DIAGNOSTICS);
      diagnostics.push(performance.now() - began);
      const status = ran && (await ran).flows[0].status.text;
      if (ran && !prepare && status !== 'SUCCESS') throw new Error(`${path}: ${status}`);
      return performance.now() - began;
    },
    Math.min(5, rounds - 2),
  );
  await client.stop();
  return { results, diagnostics: await median(rounds, (round) => diagnostics.at(-1 - round)) };
}

function timeStart(start, path) {
  return median(5, async () => {
    let client;
    const time = await timed(async () => {
      client = await start(folder);
      client.setText(pathToFileURL(path).href, readFileSync(path, 'utf8'));
      await client.next(DIAGNOSTICS);
    });
    await client.stop();
    return time;
  });
}

async function languageServer() {
  const orders = join(folder, 'orders.yaml');
  const long = write('long.yaml', longFlow(2000));
  write('long.fixtures/a.json', order(1));
  const peer = (time) => ({ name: 'yaml-language-server', time });
  report('Spawn to first diagnostics, the example', await timeStart(startOurs, orders), {
    against: peer(await timeStart(startPeer, orders)),
  });
  for (const [name, path, goals] of [
    ['the example', orders, [20, 50]],
    ['2,000 lines', long, [60]],
  ]) {
    const [ours, theirs] = [await timeEdits(startOurs, path, 21), await timeEdits(startPeer, path, 9)];
    const [checked, ran] = goals.map((limit) => ({ ms: limit }));
    report(`Edit to diagnostics, ${name}`, ours.diagnostics, { goal: checked, against: peer(theirs.diagnostics) });
    report(`Edit to inline results, ${name}`, ours.results, { goal: ran });
  }
  write('wide.fixtures/a.json', order(1, 1000));
  report(
    'Edit to inline results, 1,000 line items',
    (await timeEdits(startOurs, write('wide.yaml', example('orders.yaml')), 9)).results,
  );
}

/** Requests at the end of the first `marker`, once the flow is typed from its fixtures. */
async function timeRequests(start, path, marker, methods) {
  const client = await start(folder);
  const [uri, text] = [pathToFileURL(path).href, readFileSync(path, 'utf8')];
  const before = text.slice(0, text.indexOf(marker) + marker.length).split('\n');
  const params = { textDocument: { uri }, position: { line: before.length - 1, character: before.at(-1).length } };
  const times = [];
  for (const method of methods) {
    const sample = async (round) => {
      client.setText(uri, changeNumber(text, round));
      await Promise.all([
        client.next(DIAGNOSTICS),
        start === startOurs && client.next('jsonataFlows/runThrough', ({ isRunning }) => !isRunning),
      ]);
      return timed(async () => {
        const answer = JSON.stringify(await client.connection.sendRequest(`textDocument/${method}`, params));
        if (start === startOurs && !answer.includes('number')) throw new Error(`${path}: ${method} gave ${answer}`);
      });
    };
    if (start === startOurs) await untilTyped(client, uri, text);
    times.push(await median(9, sample, 3));
  }
  await client.stop();
  return times;
}

/** Many fixtures are read in the background. A typo is reported once they all are. */
async function untilTyped(client, uri, text) {
  client.setText(uri, text.replace('unit_price', 'unit_prize'));
  await client.next(DIAGNOSTICS, ({ diagnostics }) => diagnostics.some(({ code }) => code === 'unknown-field'));
}

async function types() {
  for (const count of [5, 5000]) {
    for (let number = 0; number < count; number++) write(`of${count}/${number}.json`, order(number, 1 + (number % 5)));
    for (const [lines, goal] of [
      [100, 20],
      [2000, 60],
    ]) {
      const path = write(`typed-${count}-${lines}.yaml`, `# fixtures: of${count}\n${longFlow(lines)}`);
      const size = `${lines.toLocaleString('en-US')} lines, ${count.toLocaleString('en-US')} fixtures`;
      report(`Edit to typed diagnostics, ${size}`, (await timeEdits(startOurs, path, 21, untilTyped)).diagnostics, {
        goal: { ms: goal },
      });
      const [completion, hover] = await timeRequests(startOurs, path, 'unit_p', ['completion', 'hover']);
      const theirs = count === 5 && (await timeRequests(startPeer, path, 'unit_p', ['completion']))[0];
      report(`Completion, ${size}`, completion, {
        goal: { ms: 10 },
        against: theirs && { name: 'yaml-language-server', time: theirs },
      });
      report(`Hover, ${size}`, hover, { goal: { ms: 10 } });
    }
  }
  const check = () => timeProcess([CLI, 'check', join(folder, 'typed-5000-100.yaml')]);
  report('`check`, 100 lines, 5,000 fixtures', await median(3, check));
}

async function projectionFix() {
  const [slow, fixed] = ['slow', 'fixed'].map((name) => {
    write(`${name}.fixtures/a.json`, events(1000));
    return write(`${name}.yaml`, example('batch.yaml'));
  });
  await timeProcess([CLI, 'check', '--fix', fixed]);
  const before = (time) => ({ name: 'before the fix', time });
  report('Edit to inline results, fixed batch flow, 1,000 items', (await timeEdits(startOurs, fixed, 21)).results, {
    goal: { times: 100 },
    against: before((await timeEdits(startOurs, slow, 3)).results),
  });
  const evaluate = (path, rounds) => {
    const expression = jsonata(parse(readFileSync(path, 'utf8')).tasks[0].expression);
    const input = JSON.parse(events(1000));
    return median(rounds, () => timed(() => expression.evaluate(input)), 1);
  };
  report('The fixed expression in `jsonata` alone, 1,000 items', await evaluate(fixed, 21), {
    goal: { times: 100 },
    against: before(await evaluate(slow, 3)),
  });
  const run = (path) => median(3, () => timeProcess([CLI, 'run', path, '--time-limit', '120']));
  report('`run`, fixed batch flow, 1,000 items', await run(fixed), { against: before(await run(slow)) });
}

async function commandLine() {
  for (let number = 0; number < 400; number++)
    write(`many/${number}.yaml`, longFlow(50 + (number % 4) * 50, number * 4));
  const parseOnly = `const fs = require('fs'), folder = process.argv[1];
    for (const name of fs.readdirSync(folder)) require('yaml').parseAllDocuments(fs.readFileSync(folder + '/' + name, 'utf8'));`;
  const many = join(folder, 'many');
  const node = { name: 'Node doing nothing', time: await median(5, () => timeProcess(['-e', ''])) };
  report('`check`, the example', await median(5, () => timeProcess([CLI, 'check', join(folder, 'orders.yaml')])), {
    against: node,
  });
  report('`run`, the example', await median(5, () => timeProcess([CLI, 'run', join(folder, 'orders.yaml')])), {
    against: node,
  });
  const against = {
    name: 'parsing with `yaml` alone',
    time: await median(3, () => timeProcess(['-e', parseOnly, many])),
  };
  report('`check`, 400 flows', await median(3, () => timeProcess([CLI, 'check', many])), { against });
}

console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0].model}\n`);
console.log('| Work | Time | Against (its time over ours) | Goal |\n| --- | --- | --- | --- |');
try {
  const parts = { languageServer, types, projectionFix, commandLine, records, testing, probing, profiling };
  for (const [name, part] of Object.entries(parts))
    if (process.argv.length === 2 || process.argv.includes(name)) await part({ report, folder, write });
} finally {
  rmSync(folder, { recursive: true, force: true });
}
