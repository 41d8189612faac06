/** A dbt project: the tables as models, and the checks as data tests. */
import { stringify } from 'yaml';
import { printPath } from '../profile/paths';
import { byTable, type Check, type Plan } from './checks';
import { deliveriesSql, KEY, PARENT_KEY, quoted, tableSql, type Refer } from './sql';
import { DATABASE, type Tool } from './starter';
import type { Table } from './tables';

const PROJECT = 'webhooks';

export const dbt: Tool = {
  name: 'dbt',
  requirements: ['dbt-core~=1.10.8', 'dbt-duckdb'],
  commands: ['dbt build', 'dbt source freshness'],
  buildsTables: true,
  main: 'models/schema.yml',
  files(plan) {
    const refer: Refer = (name) =>
      name === plan.raw ? `{{ source('${PROJECT}', '${name}') }}` : `{{ ref('${name}') }}`;
    const model = (name: string, kind: string, sql: string): [string, string] => [
      `models/${name}.sql`,
      `{{ config(materialized='${kind}') }}\n\n${sql}\n`,
    ];
    const project = { name: PROJECT, profile: PROJECT, flags: { send_anonymous_usage_stats: false } };
    const profile = { target: 'local', outputs: { local: { type: 'duckdb', path: DATABASE } } };
    return [
      ['dbt_project.yml', yaml(project)],
      ['profiles.yml', yaml({ [PROJECT]: profile })],
      ['models/schema.yml', yaml(propertiesOf(plan))],
      model(plan.deliveries, 'view', deliveriesSql(plan, refer)),
      ...plan.tables.map((table) => model(table.name, 'table', tableSql(table, plan, refer))),
      ...plan.checks.flatMap((check): [string, string][] => {
        const sql =
          check.kind === 'query'
            ? `-- ${check.about}\n${check.sql(refer)}`
            : check.kind === 'has-rows' && `select count(*) as found from ${refer(check.table)} having count(*) = 0`;
        return sql ? [[`tests/${check.name}.sql`, `${sql}\n`]] : [];
      }),
    ];
  },
};

function propertiesOf({ raw, deliveries, tables, checks }: Plan): unknown {
  const groups = byTable(checks);
  const fresh = checks.find((check) => check.kind === 'fresh');
  const config = fresh && {
    loaded_at_field: fresh.column,
    freshness: { error_after: { count: fresh.hours, period: 'hour' } },
  };
  const source = { name: raw, description: 'All that arrived, retries included. Nothing in it is unique.', config };
  return {
    version: 2,
    sources: [{ name: PROJECT, schema: 'main', tables: [source] }],
    models: [
      { name: deliveries, description: 'Each delivery once.', columns: columnsOf(groups.get(deliveries) ?? []) },
      ...tables.map((table) => ({
        name: table.name,
        description: inert(`${table.parent ? `Each ${printPath(table.path)} of` : 'Each delivery of'} ${table.event}`),
        columns: columnsOf(groups.get(table.name) ?? [], table),
      })),
    ],
  };
}

function columnsOf(checks: readonly Check[], table?: Table): unknown[] {
  const tests = new Map<string, unknown[]>();
  for (const check of checks) {
    const [column, test] = testOf(check) ?? [];
    if (column !== undefined) tests.set(column, [...(tests.get(column) ?? []), test]);
  }
  return [
    ...[KEY, PARENT_KEY].flatMap((name) => (tests.has(name) ? [{ name, data_tests: tests.get(name) }] : [])),
    ...(table?.columns ?? []).map(({ name, keys }) => ({
      name,
      quote: true,
      description: inert(printPath([...(table?.path ?? []), ...keys])),
      data_tests: tests.get(name),
    })),
  ];
}

function testOf(check: Check): [column: string, test: unknown] | undefined {
  const { name } = check;
  if (check.kind === 'unique') return [check.column, { unique: { name } }];
  if (check.kind === 'not-null')
    return [check.column, { not_null: { name, config: check.within && { where: quoted(check.within) } } }];
  if (check.kind !== 'parent') return undefined;
  return [PARENT_KEY, { relationships: { name, arguments: { to: `ref('${check.parent}')`, field: KEY } } }];
}

/** dbt renders descriptions with Jinja. */
function inert(text: string): string {
  return text
    .replace(/[\p{Cc}\p{Cs}\p{Cn}\p{Zl}\p{Zp}]/gu, (unit) => `\\u${unit.codePointAt(0)?.toString(16).padStart(4, '0')}`)
    .replaceAll('{', "{{ '{' }}");
}

/** PyYAML reads YAML 1.1, where a column named `on` or `no` needs quotes. */
function yaml(value: unknown): string {
  return stringify(value, { version: '1.1', lineWidth: 0, aliasDuplicateObjects: false });
}
