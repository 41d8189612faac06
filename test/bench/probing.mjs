// The probe, from the command line and in an editor.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { example, order } from './inputs.mjs';
import { CLI, median, startOurs, timed, timeProcess } from './measure.mjs';

/** The first probe of a server that has just opened the flow, so it pays for the start of a worker. */
async function timeCommand(folder, path) {
  const client = await startOurs(folder);
  const uri = pathToFileURL(path).href;
  const ran = client.next('jsonataFlows/runThrough', ({ isRunning }) => !isRunning);
  client.setText(uri, readFileSync(path, 'utf8'));
  await ran;
  const time = await timed(async () => {
    const params = { command: 'jsonataFlows.probe', arguments: [{ uri }] };
    const { summary } = await client.connection.sendRequest('workspace/executeCommand', params);
    if (!summary.startsWith('No findings')) throw new Error(`The example does not survive its probe: ${summary}`);
  });
  await client.stop();
  return time;
}

/** `report`, `folder` and `write` are those of bench.mjs. */
export async function probing({ report, folder, write }) {
  const path = join(folder, 'orders.yaml');
  const goal = { ms: 1000 };
  report('`probe`, the example', await median(5, () => timeProcess([CLI, 'probe', path])), { goal });
  report('Probe in the editor, the example', await median(5, () => timeCommand(folder, path)), { goal });
  const many = write('probed.yaml', example('orders.yaml'));
  for (let number = 0; number < 1000; number++)
    write(`probed.fixtures/${number}.json`, order(number, number === 0 ? 10_000 : 1 + (number % 5)));
  report('`probe`, 1,000 fixtures, one with 10,000 lines', await median(3, () => timeProcess([CLI, 'probe', many])));
}
