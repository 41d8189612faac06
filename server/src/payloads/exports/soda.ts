/** The checks in SodaCL, which Soda Core 3 scans. */
import { stringify } from 'yaml';
import { byTable, type Check } from './checks';
import { KEY, PARENT_KEY, quoted } from './sql';
import { DATABASE, type Tool } from './starter';

export const soda: Tool = {
  name: 'Soda Core 3',
  requirements: ['soda-core-duckdb>=3.5,<4', 'setuptools'],
  commands: ['soda scan -d webhooks -c configuration.yml checks.yml'],
  buildsTables: false,
  main: 'checks.yml',
  files({ checks }) {
    const source = { type: 'duckdb', path: DATABASE, read_only: true };
    const groups = [...byTable(checks)].map(([table, own]) =>
      stringify({ [`checks for ${table}`]: own.map(checkOf) }, { lineWidth: 0 }),
    );
    return [
      ['configuration.yml', stringify({ 'data_source webhooks': source })],
      // Soda reads it if the home folder has none, and fails if it lacks either key.
      ['.soda/config.yml', stringify({ send_anonymous_usage_stats: false, user_cookie_id: 'none' })],
      ['checks.yml', groups.join('\n')],
    ];
  },
};

function checkOf(check: Check): unknown {
  const { name } = check;
  switch (check.kind) {
    case 'unique':
      return { [`duplicate_count(${check.column}) = 0`]: { name } };
    case 'not-null':
      return { [`missing_count("${check.column}") = 0`]: { name, filter: check.within && quoted(check.within) } };
    case 'parent':
      return { [`values in (${PARENT_KEY}) must exist in ${check.parent} (${KEY})`]: { name } };
    case 'has-rows':
      return { 'row_count > 0': { name } };
    case 'fresh':
      return { [`freshness(${check.column}) < ${check.hours}h`]: { name } };
    case 'query':
      return { 'failed rows': { name, 'fail query': `-- ${check.about}\n${check.sql((table) => table)}\n` } };
  }
}
