// `gate` beside a bare loop of `JSON.parse` and ajv, as whole processes. `npm run bench -- gating` runs it alone.
import { appendFileSync, closeSync, openSync, readFileSync } from 'node:fs';
import { deliveriesOf } from '../support/webhooks.mjs';
import { CLI, measure } from './measure.mjs';

const BARE_LOOP = `const fs = require('fs'), [schema, input] = process.argv.slice(1);
  const isValid = new (require('ajv/dist/2020'))().compile(JSON.parse(fs.readFileSync(schema, 'utf8')));
  let text = '';
  require('readline').createInterface({ input: fs.createReadStream(input) }).on('line', (line) => {
    const record = JSON.parse(line);
    if (isValid(record.body ?? record)) text += line + '\\n';
    if (text.length > 65536) fs.writeSync(1, text), (text = '');
  }).on('close', () => fs.writeSync(1, text));`;

/** `report` and `write` are those of bench.mjs. */
export async function gating({ report, write }) {
  const measureInto = async (path, args) => {
    const file = openSync(path, 'w');
    return measure(args, file).finally(() => closeSync(file));
  };
  for (const [name, options] of [
    ['orders with their headers', {}],
    ['bare orders', { isBare: true }],
  ]) {
    const [input, schema, out, quarantine] = ['in.jsonl', 'schema.json', 'out', 'q.jsonl'].map((file) =>
      write(file, ''),
    );
    const lines = deliveriesOf(options);
    for (let size = 0; size < 100e6;) {
      const text = Array.from({ length: 1000 }, () => `${lines.next().value}\n`).join('');
      appendFileSync(input, text);
      size += text.length;
    }
    const exported = await measureInto(schema, [CLI, 'export', 'schema', input]);
    report(`\`export schema\`, 100 MB of ${name} (${exported.usage})`, exported.time);
    const bare = await measureInto(out, ['-e', BARE_LOOP, schema, input]);
    const { time, usage } = await measureInto(out, [CLI, 'gate', schema, input, '--quarantine', quarantine]);
    if (!readFileSync(out).equals(readFileSync(input))) throw new Error('The gate did not pass its input as it was.');
    const against = { name: `a bare \`JSON.parse\` and ajv loop (${bare.usage})`, time: bare.time };
    report(`\`gate\` on the same (${usage})`, time, { against });
  }
}
