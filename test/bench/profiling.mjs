// `profile` beside genson-js and quicktype, as whole processes. `npm run bench -- profiling` runs it alone.
import { appendFileSync, rmSync } from 'node:fs';
import { deliveriesOf } from '../support/webhooks.mjs';
import { CLI, measure, median, timeProcess } from './measure.mjs';

const READ = `const lines = require('fs').readFileSync(process.argv[1], 'utf8').split('\\n').filter(Boolean);`;
const PEERS = {
  'genson-js': `${READ}
    console.log(JSON.stringify(require('genson-js').createCompoundSchema(lines.map((line) => JSON.parse(line)))));`,
  quicktype: `${READ}
    const { InputData, jsonInputForTargetLanguage, quicktype } = require('quicktype-core');
    const [input, inputData] = [jsonInputForTargetLanguage('schema'), new InputData()];
    input.addSource({ name: 'Payload', samples: lines }).then(async () => {
      inputData.addInput(input);
      console.log((await quicktype({ inputData, lang: 'schema' })).lines.join('\\n'));
    });`,
};

/** `report` and `write` are those of bench.mjs. */
export async function profiling({ report, write }) {
  const captureOf = (megabytes, options) => {
    const path = write('capture.jsonl', '');
    let [text, size] = ['', 0];
    for (const line of deliveriesOf(options)) {
      if ((text += `${line}\n`).length < 2 ** 20) continue;
      appendFileSync(path, text);
      [text, size] = ['', size + text.length];
      if (size >= megabytes * 1e6) return path;
    }
  };
  for (const [name, options] of [
    ['orders with their headers', {}],
    ['bare orders', { isBare: true }],
  ]) {
    const path = captureOf(40, options);
    const peers = [];
    for (const [peer, script] of Object.entries(PEERS))
      peers.push({ name: peer, time: await median(3, () => timeProcess(['-e', script, path])) });
    const [faster, slower] = peers.sort((a, b) => a.time - b.time);
    const time = await median(5, () => timeProcess([CLI, 'profile', path]));
    report(`\`profile\`, 40 MB of ${name}`, time, { goal: { times: 4 }, against: faster });
    report('The same, beside the slower peer', time, { against: slower });
  }
  const path = captureOf(1000);
  const { time, usage } = await measure([CLI, 'profile', path]);
  report(`\`profile\`, 1 GB (${usage}; the goal is 300 MB)`, time);
  rmSync(path);
}
