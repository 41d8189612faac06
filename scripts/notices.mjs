// Writes the licences of the packages that the bundles hold.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** What a package has compiled in, and does not give the licence of. */
const EMBEDDED = {
  'jq-wasm': [
    'It holds jq, copyright Stephen Dolan and others, under the MIT licence and those in https://github.com/jqlang/jq/blob/master/COPYING.',
    'It holds Oniguruma, copyright K. Kosako, under the BSD 2-Clause licence: https://github.com/kkos/oniguruma/blob/master/COPYING.',
  ],
};

/** `inputs` are the paths of all bundled files. */
export function writeNotices(inputs, path) {
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
  const notices = [...folders].map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const files = readdirSync(folder).filter((file) => /^(?:licen[cs]e|notice|third-?party)/i.test(file));
    const read = (file) => readFileSync(join(folder, file), 'utf8').trim();
    const texts = files.length > 0 ? files.map(read) : /^#*\s*Licen[cs]e\b[^]*/im.exec(read('README.md'));
    if (!texts) throw new Error(`${name} does not give its licence.`);
    return [`${name} ${version} (${license})`, ...texts, ...(EMBEDDED[name] ?? [])].join('\n\n');
  });
  const heading = 'JSONata Flows includes the following packages, each under its own licence.';
  writeFileSync(path, `${[heading, ...new Set(notices.sort())].join(`\n\n${'='.repeat(80)}\n\n`)}\n`);
}
