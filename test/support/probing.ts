import { probeFlow } from '../../server/src/features/probe/probe';
import { FlowFile } from '../../server/src/flow/flow';
import { textOf } from '../../server/src/text/span';
import { flowOf, task, transformTask } from './flows';

export const post = (body = '"{{ outputs.reshape.value | toJson }}"', id = 'send', uri = 'https://example.com/in') =>
  task(id, 'http.Request', 'method: POST', `uri: "${uri}"`, `body: ${body}`);

export const slack = (text) =>
  task('tell', 'io.kestra.plugin.slack.notifications.SlackIncomingWebhook', 'url: x', `payload: '{"text": "${text}"}'`);

/** It checks that an order has an id and lines, and trusts the rest. */
export const TRUSTING = flowOf(
  transformTask(
    `{
  "ok": $exists(id) and $count(lines) > 0,
  "id": id,
  "sum": $sum(lines.(qty * price)),
  "lines": lines.{"sku": sku}
}`,
  ) +
    task('gate', 'execution.Fail', 'condition: "{{ not outputs.reshape.value.ok }}"') +
    post() +
    slack('Got {{ outputs.reshape.value.id }}'),
);

export const ORDER = {
  id: 'A-1',
  note: 'unread',
  lines: [
    { sku: 'a', qty: 2, price: 3 },
    { sku: 'b', qty: 1, price: 5 },
  ],
};

/** Probes without a worker. `fixtures` has values or texts by file name; `flows` and `files` are the workspace. */
export async function probed(text, fixtures, { flows = [], files = {}, defaults } = {}) {
  const asText = (value) => (typeof value === 'string' ? value : JSON.stringify(value));
  const sources = Object.entries(fixtures).map(([name, value]) => ({
    name,
    source: {
      own: { path: name, text: asText(value), line: 0, isWhole: name.endsWith('.jsonl') },
      defaults: defaults && { path: '_defaults.json', text: asText(defaults), line: 0 },
      subfolder: name.includes('/') ? name.split('/')[0] : undefined,
    },
  }));
  const report = await probeFlow(new FlowFile(text).flows[0], sources, {
    flow: (_, id) => flows.map((one) => new FlowFile(one).flows[0]).find((flow) => flow.id === id),
    file: (path) => files[path],
    chunksOf: (file) => [file.text],
    onRun() {},
    onProgress() {},
    stopped: new Map(),
  });
  return {
    ...report,
    table: Object.fromEntries(report.fields.map(({ path, verdicts }) => [path, verdicts])),
    /** Each finding with the text that it marks. */
    found: report.findings.map(
      ({ finding, path, change, span }) => `${finding} ${path} ${change} «${textOf(text, span)}»`,
    ),
  };
}
