// `check` and `run` as whole processes. `FLOWS` names a folder of real flows to check as well.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { longFlow, order } from './inputs.mjs';
import { CLI, inTurns, median, timeProcess } from './measure.mjs';

const PARSE_ONLY = `const fs = require('fs'), folder = process.argv[1];
  for (const name of fs.readdirSync(folder)) require('yaml').parseAllDocuments(fs.readFileSync(folder + '/' + name, 'utf8'));`;

export async function checking({ report, folder, write }) {
  const node = { name: 'Node doing nothing', time: await median(5, () => timeProcess(['-e', ''])) };
  for (const command of ['check', 'run']) {
    const time = await median(5, () => timeProcess([CLI, command, join(folder, 'orders.yaml')]));
    report(`\`${command}\`, the example`, time, { against: node });
  }

  const checkAll = async (name, flows, rounds, goal) => {
    const samplers = [() => timeProcess([CLI, 'check', flows], [0, 1]), () => timeProcess(['-e', PARSE_ONLY, flows])];
    const [time, theirs] = await inTurns(rounds, samplers);
    const against = { name: 'parsing with `yaml` alone', time: theirs };
    report(`\`check\`, ${readdirSync(flows).length.toLocaleString('en-US')} ${name}`, time, { against, goal });
  };
  if (process.env.FLOWS) await checkAll('real flows', process.env.FLOWS, 7, { times: 0.5 });
  for (const count of [40, 400, 4000]) {
    for (let number = 0; number < count; number++) write(`flows${count}/${number}.yaml`, longFlow(50, number));
    await checkAll('order flows', join(folder, `flows${count}`), count > 400 ? 1 : 5, count === 400 && { times: 0.5 });
  }

  for (let number = 0; number < 5000; number++) write(`fed.fixtures/${number}.json`, order(number, 1 + (number % 5)));
  const fed = write('fed.yaml', longFlow(100));
  report('`check`, 100 lines, 5,000 fixtures', await median(3, () => timeProcess([CLI, 'check', fed])));
}
