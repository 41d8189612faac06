// Times each feature through the interface that users call, beside a peer where there is one. Prints Markdown.
// Arguments name the parts to run; the default is all.
import { rmSync } from 'node:fs';
import { cpus } from 'node:os';
import { checking } from './checking.mjs';
import { drifting } from './drifting.mjs';
import { editing } from './editing.mjs';
import { gating } from './gating.mjs';
import { scratchFolder } from './inputs.mjs';
import { probing } from './probing.mjs';
import { profiling } from './profiling.mjs';
import { projection } from './projection.mjs';
import { records } from './records.mjs';
import { testing } from './testing.mjs';

const PARTS = { editing, checking, projection, records, testing, probing, profiling, drifting, gating };

/** A goal is a time in `ms`, or how many `times` our figure the peer's is to be. */
function report(work, figure, { goal, against, unit = 'ms' } = {}) {
  const shown = (value) => `${value < 100 ? value.toFixed(1) : Math.round(value).toLocaleString('en-US')} ${unit}`;
  const ratio = against && against.time / figure;
  const peer = against ? `${against.name}: ${shown(against.time)} (${ratio.toFixed(ratio < 3 ? 2 : 1)}×)` : '';
  const isMet = goal && (goal.times ? ratio >= goal.times : figure <= goal.ms);
  const wanted = goal && (goal.times ? `${Number(goal.times.toFixed(2))}×` : `${goal.ms.toLocaleString('en-US')} ms`);
  console.log(`| ${work} | ${shown(figure)} | ${peer} | ${goal ? `${wanted}, ${isMet ? 'met' : 'missed'}` : ''} |`);
}

console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0].model}\n`);
console.log('| Work | Ours | Against (its figure over ours) | Goal |\n| --- | --- | --- | --- |');
for (const [name, part] of Object.entries(PARTS)) {
  if (process.argv.length > 2 && !process.argv.includes(name)) continue;
  const { folder, write } = scratchFolder();
  try {
    await part({ report, folder, write });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
