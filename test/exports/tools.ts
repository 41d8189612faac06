/** dbt, Soda and Great Expectations from PyPI, each in its own virtual environment under `EXPORT_TOOLS`. */
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

const TOOLS = resolve(process.env.EXPORT_TOOLS ?? join(homedir(), '.cache', 'jsonata-flows', 'export-tools'));
/** A later dbt downloads a parser from GitHub as it is installed. */
const PINS = { dbt: ['dbt-core<1.11'] };
const QUERY = `import duckdb, json, sys
with duckdb.connect("warehouse.duckdb") as database:
    print(json.dumps(database.execute(sys.stdin.buffer.read().decode()).fetchall(), default=str))`;

function spawn(command, args, options) {
  const { status, stdout, stderr, error } = spawnSync(command, args, {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    ...options,
  });
  if (error) throw error;
  return { status, stdout, output: stdout + stderr };
}

function succeeded(result) {
  if (result.status !== 0) throw new Error(result.output.slice(-4000));
  return result.stdout;
}

/** The starter in `folder`, with its tool installed. */
export function starterAt(tool, folder) {
  const bin = (name) => join(TOOLS, tool, 'bin', name);
  if (!existsSync(join(TOOLS, tool, 'installed'))) {
    succeeded(spawn('python3', ['-m', 'venv', join(TOOLS, tool)]));
    succeeded(spawn(bin('pip'), ['install', '-r', join(folder, 'requirements.txt'), ...(PINS[tool] ?? [])]));
    writeFileSync(join(TOOLS, tool, 'installed'), '');
  }
  // With no settings of the user's, the starter's own turn telemetry off. The variables make sure.
  const HOME = join(folder, '..', 'home');
  mkdirSync(HOME, { recursive: true });
  const env = { PATH: process.env.PATH, HOME, PYTHONUTF8: '1', DO_NOT_TRACK: '1', GX_ANALYTICS_ENABLED: 'false' };
  const run = (name, args, input?) => spawn(bin(name), args, { cwd: folder, env, input });
  const read = (name) => JSON.parse(readFileSync(join(folder, name), 'utf8'));
  const checks = {
    dbt() {
      const runs = [run('dbt', ['test']), run('dbt', ['source', 'freshness'])];
      const tests = read('target/run_results.json').results.map(({ unique_id, status }) => [
        unique_id.split('.')[2],
        status,
      ]);
      const sources = read('target/sources.json').results.map(({ unique_id, status }) => [
        `${unique_id.split('.')[3]}__fresh`,
        status === 'error' ? 'fail' : status,
      ]);
      return { runs, results: [...tests, ...sources] };
    },
    soda() {
      const scan = run('soda', [
        'scan',
        '-d',
        'webhooks',
        '-c',
        'configuration.yml',
        '-srf',
        'scan.json',
        'checks.yml',
      ]);
      return { runs: [scan], results: read('scan.json').checks.map(({ name, outcome }) => [name, outcome]) };
    },
    gx() {
      const script = run('python', ['checks.py']);
      const failed = [...script.stdout.matchAll(/^FAILED (\S+) (.*)/gm)];
      const passed = Number(/^(\d+) of \d+ checks passed/m.exec(script.stdout)?.[1] ?? 0);
      const results = failed.map(([, name, found]) => [name, found.includes('exception') ? 'error' : 'fail']);
      return { runs: [script], results: [...results, ...Array(passed).fill(['', 'pass'])] };
    },
  };
  return {
    load(rows) {
      succeeded(run('python', ['load.py', rows]));
      if (tool === 'dbt') succeeded(run('dbt', ['run']));
    },
    query: (sql) => JSON.parse(succeeded(run('python', ['-c', QUERY], sql))),
    /** Throws if a check could not be run. */
    check() {
      const { runs, results } = checks[tool]();
      if (results.length === 0 || results.some(([, status]) => status !== 'pass' && status !== 'fail'))
        throw new Error(runs.map(({ output }) => output.slice(-4000)).join('\n'));
      const failed = results.filter(([, status]) => status === 'fail').map(([name]) => name);
      return { ran: results.length, failed: failed.sort(), isSuccess: runs.every(({ status }) => status === 0) };
    },
  };
}
