/** The one list of checks that dbt, Soda and Great Expectations are written from. */
import { count, number } from '../../text/words';
import { verdictOf } from '../profile/verdict';
import { Names, wordOf } from './identifiers';
import { DAY_IN_HOURS, type Pace } from './pace';
import { KEY, PARENT_KEY, quoted, type Refer } from './sql';
import { TOLERANCE, type Sum } from './sums';
import type { Column, Table, Warehouse } from './tables';

type Rule =
  | { readonly kind: 'unique'; readonly column: string }
  | { readonly kind: 'not-null'; readonly column: string; readonly within?: Column }
  | { readonly kind: 'parent'; readonly parent: string }
  | { readonly kind: 'has-rows' }
  | { readonly kind: 'fresh'; readonly column: string; readonly hours: number }
  /** The query gives the rows that break it. `about` holds no text of a payload. */
  | { readonly kind: 'query'; readonly about: string; readonly sql: (refer: Refer) => string };

/** No other check has its `name`. */
export type Check = Rule & { readonly table: string; readonly name: string };

export interface Plan extends Warehouse {
  readonly checks: readonly Check[];
}

export function planOf(warehouse: Warehouse, sums: readonly Sum[], pace: Pace): Plan {
  const checks: Check[] = [];
  const names = new Names(Infinity);
  const add = (table: string, label: string, rule: Rule): void => {
    checks.push({ ...rule, table, name: names.claim(`${table}__${wordOf(label, 'check')}`) });
  };
  const floors = pace.dailyFloors;
  add(warehouse.raw, 'fresh', { kind: 'fresh', column: 'landed_at', hours: pace.silenceLimit });
  add(warehouse.deliveries, 'unique', { kind: 'unique', column: KEY });
  for (const table of warehouse.tables) {
    const { name, parent, event } = table;
    add(name, 'unique', { kind: 'unique', column: KEY });
    if (parent) add(name, 'parent', { kind: 'parent', parent: parent.table.name });
    else add(name, 'has rows', { kind: 'has-rows' });
    const floor = parent ? undefined : floors.get(event);
    if (floor !== undefined) add(name, 'volume', volume(table, warehouse, floor));
    for (const column of table.columns) {
      const { isProven, within, type, field } = column;
      if (isProven) add(name, `not null ${column.name}`, { kind: 'not-null', column: column.name, within });
      const lists = { present: field.lists?.nonEmpty ?? 0, of: field.types.array ?? 0 };
      if (type === 'size' && verdictOf(lists) === 'required')
        add(name, `not empty ${column.name}`, filled(table, column));
    }
    for (const sum of sums)
      if (sum.table === table && sum.broken === 0) add(name, `sum ${sum.total.name}`, balance(sum));
  }
  return { ...warehouse, checks };
}

/** In the order of the tables. */
export function byTable(checks: readonly Check[]): Map<string, Check[]> {
  const groups = new Map<string, Check[]>();
  for (const check of checks) if (!groups.get(check.table)?.push(check)) groups.set(check.table, [check]);
  return groups;
}

/** For a tool that has no such check of its own. */
export function orphansSql(table: string, parent: string): string {
  return `select * from ${table} where ${PARENT_KEY} not in (select ${KEY} from ${parent} where ${KEY} is not null)`;
}

function volume({ name }: Table, { deliveries }: Warehouse, floor: number): Rule {
  return {
    kind: 'query',
    about: `At least ${number(floor)} in the day up to the newest delivery: half of the quietest day that was captured.`,
    sql: (refer) => `select count(*) as deliveries
from ${refer(name)}
where _event_time > (select max(event_time) from ${refer(deliveries)}) - interval '${DAY_IN_HOURS} hours'
having count(*) < ${floor}`,
  };
}

function filled({ name }: Table, list: Column): Rule {
  return {
    kind: 'query',
    about: `The list has items, as it had in all ${count(list.field.types.array ?? 0, 'captured row')}.`,
    sql: (refer) => `select ${KEY} from ${refer(name)} where ${quoted(list)} = 0`,
  };
}

function balance({ table, total, lines, term, held }: Sum): Rule {
  const amount = (column: Column): string => `try_cast(${quoted(column)} as double)`;
  const hasList = lines.parent ? `${quoted(lines.parent.list)} is not null and ` : '';
  return {
    kind: 'query',
    about: `The total equals the sum of the lines, as it did in all ${count(held, 'captured row')}.`,
    sql: (refer) => `select ${KEY}, ${quoted(total)}, _sum
from ${refer(table.name)}
left join (
  select ${PARENT_KEY} as ${KEY}, sum(${term.map(amount).join(' * ')}) as _sum
  from ${refer(lines.name)}
  group by ${PARENT_KEY}
) as lines using (${KEY})
where ${hasList}abs(${amount(total)} - coalesce(_sum, 0)) > ${TOLERANCE}`,
  };
}
