// `drift` beside `profile` of the same capture, and edits to a flow whose fixtures drift from its stored profile.
import { jsonLines, orders } from '../support/shop.mjs';
import { timeEdits } from './editing.mjs';
import { CLI, median, startOurs, timeProcess } from './measure.mjs';

const FLOW = `id: totals
namespace: bench
triggers:
  - id: hook
    type: io.kestra.plugin.core.trigger.Webhook
    key: bench
tasks:
  - id: total
    type: io.kestra.plugin.transform.jsonata.TransformValue
    from: "{{ trigger.body }}"
    expression: '{ "state": status, "sum": $round($sum(line_items.(qty * price)), 2) }'
`;

/** `report` and `write` are those of bench.mjs. */
export async function drifting({ report, write }) {
  const disputed = (order, index) => (index % 100 === 99 ? { ...order, status: 'disputed' } : order);
  const [flow, stored] = [write('totals.yaml', FLOW), write('stored.json', '')];
  const before = write('before.jsonl', jsonLines(orders(1, 50_000)));
  const after = write('after.jsonl', jsonLines(orders(2, 50_000, 50_000).map(disputed)));
  await timeProcess([CLI, 'profile', before, '--save', stored]);
  const alone = await median(5, () => timeProcess([CLI, 'profile', after]));
  const time = await median(5, () => timeProcess([CLI, 'drift', stored, after, '--flow', flow], [1]));
  report('`drift --flow`, 50,000 orders', time, { against: { name: '`profile` of them', time: alone } });

  write('totals.fixtures/new.jsonl', jsonLines(orders(2, 1000, 50_000).map(disputed)));
  const timeUpTo = async (rule) => {
    const untilShown = (client, uri, text) => {
      client.setText(uri, text.replace('"sum": ', '"typo": stauts, "sum": '));
      return client.next('textDocument/publishDiagnostics', ({ diagnostics }) =>
        diagnostics.some(({ code }) => code === rule),
      );
    };
    return (await timeEdits(startOurs, flow, 30, untilShown)).diagnostics;
  };
  const against = { name: 'with no profile', time: await timeUpTo('unknown-field') };
  await timeProcess([CLI, 'profile', before, '--save', flow.replace('.yaml', '.fixtures')]);
  report('Edit to diagnostics, 1,000 fixtures that drift', await timeUpTo('payload-drift'), { against });
}
