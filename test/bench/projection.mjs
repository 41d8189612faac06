// The slow `$map` of the batch example, and its fix.
import jsonata from 'jsonata';
import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { timeEdits } from './editing.mjs';
import { events, example } from './inputs.mjs';
import { CLI, median, startOurs, timed, timeProcess } from './measure.mjs';

export async function projection({ report, write }) {
  const [slow, fixed] = ['slow', 'fixed'].map((name) => {
    write(`${name}.fixtures/a.json`, events(1000));
    return write(`${name}.yaml`, example('batch.yaml'));
  });
  await timeProcess([CLI, 'check', '--fix', fixed]);
  const evaluate = (path, rounds) => {
    const expression = jsonata(parse(readFileSync(path, 'utf8')).tasks[0].expression);
    const input = JSON.parse(events(1000));
    return median(rounds, () => timed(() => expression.evaluate(input)), 1);
  };
  const against = { name: '`jsonata` on the slow form', time: await evaluate(slow, 3) };
  const goal = { times: 100 };
  report('The fixed `$map` in `jsonata` alone, 1,000 items', await evaluate(fixed, 21), { goal, against });
  const { results } = await timeEdits(startOurs, slow, 21);
  report('Edit to inline results, the slow `$map`, 1,000 items', results, { goal, against });
  report('`run`, the slow `$map`, 1,000 items', await median(3, () => timeProcess([CLI, 'run', slow])), { against });
}
