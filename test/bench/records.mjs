// A batch through the command line, beside a bare loop over `jsonata`. `RECORDS` sets its size.
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { CLI, measure, startOurs, timed } from './measure.mjs';

const EXPRESSION =
  '{"id": id, "email": $lowercase(customer.email), "label": name & " x" & qty, "price": price, "total": price * qty}';
const FLOW = `id: records
namespace: bench
tasks:
  - id: download
    type: io.kestra.plugin.core.http.Download
    uri: https://example.com/rows.jsonl
  - id: rows
    type: io.kestra.plugin.transform.jsonata.TransformItems
    from: "{{ outputs.download.uri }}"
    expression: '${EXPRESSION}'
`;
const BARE_LOOP = `const fs = require('fs'), [source, input, output] = process.argv.slice(1);
  (async () => {
    const expression = require('jsonata')(source), out = fs.openSync(output, 'w');
    let text = '';
    for await (const line of require('readline').createInterface({ input: fs.createReadStream(input) })) {
      text += JSON.stringify(await expression.evaluate(JSON.parse(line))) + '\\n';
      if (text.length > 65536) fs.writeSync(out, text), (text = '');
    }
    fs.writeSync(out, text);
  })();`;

const recordOf = (id) =>
  `{"id":${id},"name":"Item ${id % 997}","price":${(id % 5000) / 100 + 1},"qty":${1 + (id % 7)},"tags":["a","b"],"customer":{"email":"User${id}@example.com","city":"Zürich"}}\n`;

/** From an edit to the first records in the editor. */
async function timePreview(folder, path) {
  const client = await startOurs(folder);
  const times = [];
  for (let round = 0; round < 8; round++) {
    const isShown = ({ version, annotations }) =>
      version === round + 1 && annotations.some(({ text }) => /^[\d,]+ records?/.test(text));
    const edit = () => client.setText(pathToFileURL(path).href, FLOW.replace('" x"', `" x${round}"`));
    times.push(await timed(() => Promise.all([client.next('jsonataFlows/runThrough', isShown), edit()])));
  }
  await client.stop();
  return times.slice(1).sort((a, b) => a - b)[3];
}

/** `report`, `folder` and `write` are those of bench.mjs. */
export async function records({ report, folder, write }, count = Number(process.env.RECORDS ?? 1_000_000)) {
  const [flow, input] = [write('records.yaml', FLOW), write('records.fixtures/rows.jsonl', '')];
  for (let id = 0; id < count; id += 10_000)
    appendFileSync(input, Array.from({ length: Math.min(10_000, count - id) }, (_, at) => recordOf(id + at)).join(''));
  const size = `${count.toLocaleString('en-US')} records`;
  const bare = await measure(['-e', BARE_LOOP, EXPRESSION, input, join(folder, 'bare.jsonl')]);
  const against = { name: `a bare \`jsonata\` loop (${bare.usage})`, time: bare.time };
  for (const name of ['out.jsonl', 'out.ion']) {
    const { time, usage } = await measure([CLI, 'run', flow, '--output', join(folder, name)]);
    report(`\`run --output ${name}\`, ${size} (${usage})`, time, { goal: { times: 0.7 }, against });
  }
  if (!readFileSync(join(folder, 'out.jsonl')).equals(readFileSync(join(folder, 'bare.jsonl'))))
    throw new Error('The records differ from those of the bare loop.');
  report(`Edit to the first records, ${size}`, await timePreview(folder, flow));
}
