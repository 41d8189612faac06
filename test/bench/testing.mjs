// Fixtures as tests, beside bare `jsonata` on the transform alone, and what their sum in the lens costs a keystroke.
import jsonata from 'jsonata';
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { parse } from 'yaml';
import { example, order } from './inputs.mjs';
import { CLI, inTurns, median, startOurs, timed, timeProcess } from './measure.mjs';

const BARE_LOOP = `const fs = require('fs'), [source, folder] = process.argv.slice(1);
  (async () => {
    const expression = require('jsonata')(source);
    for (const name of fs.readdirSync(folder).filter((name) => name.endsWith('.json')))
      JSON.stringify(await expression.evaluate(JSON.parse(fs.readFileSync(folder + '/' + name, 'utf8'))));
  })();`;

const EXPRESSION = parse(example('orders.yaml')).tasks[0].expression;

function flowWith(count, write, name = `tests-${count}`) {
  for (let number = 0; number < count; number++) write(`${name}.fixtures/${number}.json`, order(number));
  return write(`${name}.yaml`, example('orders.yaml'));
}

/** Gives the last two arguments of `report`. */
async function besideBare(ours, bare, warmUps = 0) {
  const [time, theirs] = await inTurns(7, [ours, bare], warmUps);
  return [time, { goal: { times: 0.333 }, against: { name: 'bare `jsonata`, the transform alone', time: theirs } }];
}

async function commandLine({ report, write }) {
  const flow = flowWith(1000, write);
  const bare = () => timeProcess(['-e', BARE_LOOP, EXPRESSION, flow.replace(/yaml$/, 'fixtures')]);
  const row = async (work) =>
    report(`\`test\`, ${work}`, ...(await besideBare(() => timeProcess([CLI, 'test', flow]), bare)));
  await row('1,000 fixtures');
  report('`test --update`, 1,000 new snapshots', await timeProcess([CLI, 'test', flow, '--update']));
  await row('1,000 fixtures with snapshots');

  write('tests-1000.fixtures/500.json', '{"order": ');
  let stdout;
  const time = await timed(() => ({ stdout } = spawnSync(process.execPath, [CLI, 'test', flow], { encoding: 'utf8' })));
  if (!/✗ 500\.json\n.*cannot be used[^]*999 passed, 1 failed/.test(stdout)) throw new Error(stdout);
  report('`test`, the same with one unreadable, which fails alone', time);
}

/** Neither side pays for starting Node or for warming up. */
async function warm({ report, folder, write }) {
  const flow = flowWith(1000, write, 'warm');
  const [uri, fixtures] = [pathToFileURL(flow).href, flow.replace(/yaml$/, 'fixtures')];
  const expression = jsonata(EXPRESSION);
  const bare = async () => {
    for (const name of readdirSync(fixtures))
      JSON.stringify(await expression.evaluate(JSON.parse(readFileSync(join(fixtures, name), 'utf8'))));
  };
  const client = await startOurs(folder);
  await client.connection.sendRequest('jsonataFlows/findTests', { uris: [uri] });
  const run = async () => {
    const selections = [{ uri, key: 'flow 0' }];
    const { notes } = await client.connection.sendRequest('jsonataFlows/runTests', { run: 1, selections });
    if (notes[0] !== 'orders: 1,000 of 1,000 forwarded.') throw new Error(notes.join());
  };
  report(
    'Testing view, 1,000 fixtures, warm',
    ...(await besideBare(
      () => timed(run),
      () => timed(bare),
      3,
    )),
  );
  await client.stop();
}

async function lens({ report, folder, write }) {
  const flow = flowWith(5000, write);
  const [uri, text] = [pathToFileURL(flow).href, example('orders.yaml')];
  await timeProcess([CLI, 'test', flow, '--update']);
  const client = await startOurs(folder);
  await client.connection.sendRequest('jsonataFlows/findTests', { uris: [uri] });
  const lenses = () => client.connection.sendRequest('textDocument/codeLens', { textDocument: { uri } });
  const summedUp = async () => {
    while (!(await lenses()).some(({ command }) => command.title === '5,000 of 5,000 forwarded'));
  };
  let edits = 0;
  const edit = () => {
    const version = client.setText(uri, `${text}# ${edits++}\n`);
    return client.next('jsonataFlows/runThrough', (params) => params.version === version && !params.isRunning);
  };
  await edit();
  await summedUp();
  const timeEdits = (before) => median(9, () => before().then(() => timed(edit)), 2);
  const against = { name: 'with no sum at work', time: await timeEdits(() => setTimeout(800)) };
  const time = await timeEdits(() => lenses().then(() => setTimeout(500)));
  report('Edit to run-through, while the lens sums up 5,000 fixtures', time, { against });
  report('Edit to the sum of 5,000 fixtures in the lens', await median(3, () => timed(() => edit().then(summedUp))));
  await client.stop();
}

/** `report`, `folder` and `write` are those of bench.mjs. */
export async function testing(bench) {
  await commandLine(bench);
  await warm(bench);
  await lens(bench);
}
