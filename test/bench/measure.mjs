import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { startLanguageServer } from '../support/languageClient.mjs';

export const CLI = resolve('dist/cli.mjs');
const PEER = resolve('node_modules/yaml-language-server/bin/yaml-language-server');
const capabilities = { workspace: { configuration: true, didChangeWatchedFiles: { dynamicRegistration: true } } };

export const startOurs = (folder) =>
  startLanguageServer([CLI, 'lsp', '--stdio'], folder, {
    capabilities,
    initializationOptions: { drawsRunThrough: true },
    settings: { jsonataFlows: { timeLimit: 120 } },
  });

/** With its schema stores off, so that it asks nothing of the network. */
export const startPeer = (folder) =>
  startLanguageServer([PEER, '--stdio'], folder, {
    capabilities,
    settings: {
      yaml: {
        validate: true,
        completion: true,
        hover: true,
        schemaStore: { enable: false },
        kubernetesCRDStore: { enable: false },
      },
    },
  });

/** Milliseconds. */
export async function timed(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** The median of what `sample` gives, leaving out the first `warmUps`. */
export async function median(rounds, sample, warmUps = 0) {
  const values = [];
  for (let round = 0; round < warmUps + rounds; round++) values.push(await sample(round));
  return values.slice(warmUps).sort((a, b) => a - b)[rounds >> 1];
}

/** The median of each sampler. They take turns, so that all meet the same load. */
export async function inTurns(rounds, samplers, warmUps = 0) {
  const taken = [];
  for (let round = 0; round < warmUps + rounds; round++) {
    taken.push([]);
    for (const sample of samplers) taken[round].push(await sample());
  }
  return Promise.all(samplers.map((_, index) => median(rounds, (round) => taken[round][index], warmUps)));
}

/** A whole process. It must end with one of the statuses given. */
export function timeProcess(args, statuses = [0]) {
  return timed(() => {
    const { status, stderr } = spawnSync(process.execPath, args, { maxBuffer: 2 ** 28 });
    if (!statuses.includes(status)) throw new Error(`${args.join(' ')} ended with ${status}: ${stderr}`);
  });
}

const PRINT_USAGE = `import { isMainThread } from 'node:worker_threads';
  if (isMainThread) process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())));`;

/** A whole process: its time, its CPU time and its peak memory. `stdout` may be an open file. */
export async function measure(args, stdout = 'pipe') {
  let usage;
  const time = await timed(() => {
    const preload = `--import=data:text/javascript,${encodeURIComponent(PRINT_USAGE)}`;
    const { status, stderr } = spawnSync(process.execPath, [preload, ...args], {
      encoding: 'utf8',
      stdio: ['pipe', stdout, 'pipe'],
    });
    if (status !== 0) throw new Error(`${args.join(' ')} ended with ${status}: ${stderr}`);
    usage = JSON.parse(stderr.trim().split('\n').at(-1));
  });
  const cpu = ((usage.userCPUTime + usage.systemCPUTime) / 1e6).toFixed(1);
  return { time, usage: `${Math.round(usage.maxRSS / 1024)} MB, ${cpu} s of CPU` };
}
