/** The checks as data contracts, which are all that Soda Core 4 reads. */
import { stringify } from 'yaml';
import { byTable, orphansSql, type Check } from './checks';
import { quoted } from './sql';
import { DATABASE, type Tool } from './starter';

export const sodaContracts: Tool = {
  name: 'Soda Core 4',
  requirements: ['soda-duckdb>=4.28,<5'],
  commands: [
    'export SODA_CORE_TELEMETRY_ENABLED=false',
    '(for one in contracts/*.yml; do soda contract verify -ds data_source.yml -c "$one" || status=1; done; exit $status)',
  ],
  buildsTables: false,
  main: 'contracts/',
  files({ checks }) {
    const source = { type: 'duckdb', name: 'webhooks', connection: { database: DATABASE, read_only: true } };
    return [
      ['data_source.yml', stringify(source)],
      ...[...byTable(checks)].map(([table, own]): [string, string] => [
        `contracts/${table}.yml`,
        stringify(contractOf(table, own), { lineWidth: 0, directives: true }),
      ]),
    ];
  },
};

function contractOf(table: string, checks: readonly Check[]): unknown {
  const columns: unknown[] = [];
  const whole: unknown[] = [];
  for (const check of checks) {
    const { name } = check;
    // Checks of one kind are told apart by their qualifiers.
    const query = (sql: string): unknown => ({ failed_rows: { name, qualifier: name, query: `${sql}\n` } });
    if (check.kind === 'unique') columns.push({ name: check.column, checks: [{ duplicate: { name } }] });
    else if (check.kind === 'not-null')
      columns.push({
        name: check.column,
        checks: [{ missing: { name, filter: check.within && quoted(check.within) } }],
      });
    else if (check.kind === 'has-rows') whole.push({ row_count: { name } });
    else if (check.kind === 'parent') whole.push(query(orphansSql(table, check.parent)));
    else if (check.kind === 'query') whole.push(query(`-- ${check.about}\n${check.sql((one) => one)}`));
    else {
      const threshold = { unit: 'hour', must_be_less_than: check.hours };
      whole.push({ freshness: { name, column: check.column, threshold } });
    }
  }
  return { dataset: `webhooks/main/${table}`, columns, checks: whole.length > 0 ? whole : undefined };
}
