/** The SQL that builds the tables, for DuckDB. What a payload names appears only inside `literal`. */
import type { Column, ColumnType, Table, Warehouse } from './tables';

/** How a query refers to a table: by its name, or through dbt's `ref`. */
export type Refer = (table: string) => string;

/** The columns that we add. No field's column starts with `_`. */
export const [KEY, PARENT_KEY] = ['_key', '_parent_key'];

const CASTS: Record<ColumnType, (text: string) => string> = {
  text: (text) => text,
  number: (text) => `try_cast(${text} as double)`,
  decimal: (text) => `try_cast(${text} as decimal(38, 9))`,
  boolean: (text) => `try_cast(${text} as boolean)`,
  time: (text) => `timezone('UTC', try_cast(${text} as timestamptz))`,
  'local-time': (text) => `try_cast(${text} as timestamp)`,
  size: (text) => `case when ${text} like '[%' then json_array_length(try_cast(${text} as json)) end`,
  exists: (text) => `${text} is not null`,
};

export function quoted({ name }: Column): string {
  return `"${name}"`;
}

/** It holds no `{`, which Jinja and Soda would act on, and nothing that an editor would change. */
export function literal(text: string): string {
  const parts = text.replace(/\p{Cs}/gu, '\uFFFD').split(/([{\p{Cc}\p{Cf}\p{Zl}\p{Zp}])/u);
  const written = parts.map((part, index) =>
    index % 2 === 1 ? `chr(${part.codePointAt(0)})` : `'${part.replaceAll("'", "''")}'`,
  );
  return parts.length === 1 ? written.join('') : `(${written.filter((part) => part !== "''").join(' || ')})`;
}

export function rawTableSql({ raw }: Warehouse): string {
  return `-- All that arrived, retries included. It is only appended to, so nothing in it is unique.
create table if not exists ${raw} (
  event_type varchar not null,
  delivery_id varchar,
  event_time timestamp, -- The sender's own, in UTC
  payload json not null,
  batch_position bigint, -- The order among rows that landed together
  landed_at timestamp not null default timezone('UTC', now())
);
`;
}

export function deliveriesSql({ raw }: Warehouse, refer: Refer): string {
  return `-- Each delivery once: the first copy that landed. One without an id is known by its content.
select
  event_type || ':' || coalesce(delivery_id, md5(cast(payload as varchar))) as ${KEY},
  event_type,
  delivery_id,
  event_time,
  landed_at,
  payload
from ${refer(raw)}
qualify row_number() over (partition by ${KEY} order by landed_at, batch_position) = 1`;
}

export function tableSql(table: Table, { deliveries }: Warehouse, refer: Refer): string {
  const { columns, parent } = table;
  const lists: Column[] = [];
  for (let link = parent; link; link = link.table.parent) lists.unshift(link.list);
  const own = parent ? [KEY, PARENT_KEY, '_position', '_event_time'] : [KEY, '_event_time', '_landed_at'];
  const steps = [
    `level_0 as (
  select ${KEY}, event_time as _event_time, landed_at as _landed_at, payload as item
  from ${refer(deliveries)}
  where event_type = ${literal(table.event)}
)`,
    ...lists.map(
      ({ keys }, level) => `level_${level + 1} as (
  select ${PARENT_KEY} || '/' || _position as ${KEY}, *
  from (
    select ${KEY} as ${PARENT_KEY}, _event_time, generate_subscripts(items, 1) as _position, unnest(items) as item
    from (select *, json_extract(json_extract(item, ${pointer(keys)}), '$[*]') as items from level_${level})
  )
)`,
    ),
    `fields as (
  -- One call parses each row once.
  select ${own.join(', ')}, json_extract_string(item, [
${columns.map(({ keys }, index) => `    ${pointer(keys)}${index + 1 < columns.length ? ',' : ''} -- ${index + 1}`).join('\n')}
  ]) as v
  from level_${lists.length}
)`,
  ];
  const selected = columns.map((column, index) => `${CASTS[column.type](`v[${index + 1}]`)} as ${quoted(column)}`);
  return `with ${steps.join(',\n')}\nselect\n  ${[...own, ...selected].join(',\n  ')}\nfrom fields`;
}

/** For tools that check tables but do not build them. */
export function buildSql(warehouse: Warehouse): string {
  const byName: Refer = (name) => name;
  return [
    `create or replace view ${warehouse.deliveries} as\n${deliveriesSql(warehouse, byName)};\n`,
    ...warehouse.tables.map((one) => `create or replace table ${one.name} as\n${tableSql(one, warehouse, byName)};\n`),
  ].join('\n');
}

/** A JSON Pointer, in which any key can be written. */
function pointer(keys: readonly string[]): string {
  return literal(keys.map((key) => `/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`).join('') || '$');
}
