/** What the starters of all tools share. */
import type { Plan } from './checks';
import { buildSql, rawTableSql } from './sql';

export const DATABASE = 'warehouse.duckdb';

export interface Starter {
  /** By their paths in the folder. */
  readonly files: ReadonlyMap<string, string>;
  /** The text of the tool's `main`. */
  readonly checks: string;
}

export interface Tool {
  readonly name: string;
  /** What to install from PyPI. */
  readonly requirements: readonly string[];
  /** The shell lines that run the checks. */
  readonly commands: readonly string[];
  /** If not, `load.py` does. */
  readonly buildsTables: boolean;
  /** The file or the folder that has the checks. */
  readonly main: string;
  readonly files: (plan: Plan) => [path: string, text: string][];
}

export function starterOf(plan: Plan, tool: Tool): Starter {
  const files = new Map([
    ['README.md', readme(plan, tool)],
    ['.gitignore', ['*.jsonl', `${DATABASE}*`, ...(tool.buildsTables ? ['target/', 'logs/'] : []), ''].join('\n')],
    ['requirements.txt', `${tool.requirements.join('\n')}\n`],
    ['load.py', loader(plan, tool)],
    ['raw.sql', rawTableSql(plan)],
    ...(tool.buildsTables ? [] : [['tables.sql', buildSql(plan)] as const]),
    ...tool.files(plan),
  ]);
  return { files, checks: [...files].flatMap(([path, text]) => (path.startsWith(tool.main) ? [text] : [])).join('') };
}

function readme({ raw, deliveries, tables }: Plan, { name, commands, main }: Tool): string {
  return `# Webhook checks for ${name}

A starter that \`jsonata-flows export\` wrote from captured payloads. It is yours to edit; begin with \`${main}\`.
In this folder:

\`\`\`sh
pip install -r requirements.txt
jsonata-flows export rows <captures> > rows.jsonl
python load.py rows.jsonl
${commands.join('\n')}
\`\`\`

The tables are in \`${DATABASE}\`:

- \`${raw}\`: all that arrived, retries included
- \`${deliveries}\`: each delivery once
${tables.map((table) => `${table.parent ? '  ' : ''}- \`${table.name}\``).join('\n')}
`;
}

function loader({ raw }: Plan, { buildsTables }: Tool): string {
  return `"""Appends files that \`jsonata-flows export rows\` wrote to ${raw}${buildsTables ? '' : ', and builds the other tables again'}."""
import sys
from pathlib import Path

import duckdb

HERE = Path(__file__).resolve().parent
APPEND = """
insert into ${raw} (event_type, delivery_id, event_time, payload, batch_position)
select * from read_json(?, format = 'newline_delimited', maximum_object_size = 268435456, columns = {
  event_type: 'varchar', delivery_id: 'varchar', event_time: 'timestamp', payload: 'varchar', batch_position: 'bigint'
})
"""

try:
    with duckdb.connect(str(HERE / "${DATABASE}")) as database:
        database.begin()
        database.execute((HERE / "raw.sql").read_text(encoding="utf-8"))
        for path in sys.argv[1:]:
            (rows,) = database.execute(APPEND, [path]).fetchone()
            print(f"{path}: {rows} rows")
${buildsTables ? '' : '        database.execute((HERE / "tables.sql").read_text(encoding="utf-8"))\n'}        database.commit()
except duckdb.Error as error:
    sys.exit(f"Nothing was loaded. {error}")
`;
}
