/** dbt, Soda and Great Expectations from PyPI, each in its own virtual environment under `EXPORT_TOOLS`. */
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

const TOOLS = resolve(process.env.EXPORT_TOOLS ?? join(homedir(), '.cache', 'jsonata-flows', 'export-tools'));
const NO_TELEMETRY = { DO_NOT_TRACK: '1', GX_ANALYTICS_ENABLED: 'false', SODA_CORE_TELEMETRY_ENABLED: 'false' };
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
    succeeded(spawn(bin('pip'), ['install', '-r', join(folder, 'requirements.txt')]));
    writeFileSync(join(TOOLS, tool, 'installed'), '');
  }
  // Soda 3 reads the starter's setting for telemetry only if the home folder has none.
  const HOME = join(folder, '..', 'home');
  mkdirSync(HOME, { recursive: true });
  const env = { PATH: process.env.PATH, HOME, PYTHONUTF8: '1', ...NO_TELEMETRY };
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
    contracts() {
      const runs = readdirSync(join(folder, 'contracts')).map((name) =>
        run('soda', ['contract', 'verify', '-ds', 'data_source.yml', '-c', join('contracts', name)]),
      );
      const rows = runs.flatMap(({ stdout }) => [
        ...stdout.matchAll(/\| (webhook_\S+) .*?\b(PASSED|FAILED|NOT_EVALUATED)\b/g),
      ]);
      return { runs, results: rows.map(([, name, outcome]) => [name, outcome.slice(0, 4).toLowerCase()]) };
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
