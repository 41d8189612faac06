/** The checks as a script for Great Expectations 1. */
import { byTable, orphansSql, type Check } from './checks';
import { quoted } from './sql';
import { DATABASE, type Tool } from './starter';

const HEAD = `"""Checks the webhook tables with Great Expectations. The exit status is 1 if a check fails."""
import os
import sys
from pathlib import Path

os.environ.setdefault("GX_ANALYTICS_ENABLED", "false")

import duckdb_engine
import great_expectations as gx
import great_expectations.expectations as gxe
from great_expectations.data_context.types.base import ProgressBarsConfig

DATABASE = Path(__file__).resolve().parent / "${DATABASE}"

# The expectations for a table, or for those of its rows where a condition holds.
`;

const TAIL = `

def main():
    if not DATABASE.exists():
        sys.exit(f"There is no {DATABASE.name} yet. Run load.py first.")
    # Great Expectations fetches a result after its transaction has ended, when DuckDB has dropped it. We only read.
    duckdb_engine.Dialect.do_begin = duckdb_engine.Dialect.do_rollback = lambda *_: None
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    os.chdir(DATABASE.parent)
    source = context.data_sources.add_sql(
        "webhooks", connection_string=f"duckdb:///{DATABASE.name}", kwargs={"connect_args": {"read_only": True}}
    )
    results = []
    for number, ((table, condition), expectations) in enumerate(SUITES.items()):
        name = f"{table}_{number}"
        asset = source.add_query_asset(name, query=f"select * from {table} where {condition or 'true'}")
        batch = asset.add_batch_definition_whole_table("all").get_batch()
        results += batch.validate(gx.ExpectationSuite(name=name, expectations=expectations)).results
    failed = [result for result in results if not result.success]
    for result in failed:
        found = {key: result.result[key] for key in ("observed_value", "unexpected_count") if key in result.result}
        print("FAILED", result.expectation_config.meta["name"], found or result.exception_info)
    print(f"{len(results) - len(failed)} of {len(results)} checks passed.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
`;

export const gx: Tool = {
  name: 'Great Expectations',
  requirements: ['great_expectations>=1.3,<2', 'duckdb', 'duckdb-engine'],
  commands: ['python checks.py'],
  buildsTables: false,
  main: 'checks.py',
  files({ checks }) {
    const suites = new Map<string, string[]>();
    for (const [table, own] of byTable(checks)) {
      for (const check of own) {
        const within = check.kind === 'not-null' && check.within ? text(quoted(check.within)) : 'None';
        const [key, line] = [`(${text(table)}, ${within})`, `        ${expectationOf(check)},\n`];
        if (!suites.get(key)?.push(line)) suites.set(key, [line]);
      }
    }
    const listed = [...suites].map(([key, lines]) => `    ${key}: [\n${lines.join('')}    ],\n`);
    return [['checks.py', `${HEAD}SUITES = {\n${listed.join('')}}\n${TAIL}`]];
  },
};

function expectationOf(check: Check): string {
  const call = (type: string, given: string): string => `gxe.${type}(${given}, meta={"name": ${text(check.name)}})`;
  // The queries hold no backslash and no two quotes in a row.
  const query = (sql: string): string =>
    call('UnexpectedRowsExpectation', `unexpected_rows_query="""\n${sql.replace(/^/gm, ' '.repeat(12))}\n        """`);
  switch (check.kind) {
    case 'unique':
      return call('ExpectColumnValuesToBeUnique', `column=${text(check.column)}`);
    case 'not-null':
      return call('ExpectColumnValuesToNotBeNull', `column=${text(check.column)}`);
    case 'has-rows':
      return call('ExpectTableRowCountToBeBetween', 'min_value=1');
    case 'parent':
      return query(orphansSql('{batch}', check.parent));
    case 'fresh':
      return query(
        `select max(${check.column}) as newest from {batch}\n` +
          `having coalesce(max(${check.column}) < timezone('UTC', now()) - interval '${check.hours} hours', true)`,
      );
    case 'query':
      return query(`-- ${check.about}\n${check.sql((table) => (table === check.table ? '{batch}' : table))}`);
  }
}

/** JSON's strings are Python's too. */
function text(value: string): string {
  return JSON.stringify(value);
}
