/** The flat tables that payloads land in: one for each event type, and one for each of its lists. */
import { snakeCase } from '../profile/names';
import { byKey, ITEMS, type FieldPath } from '../profile/paths';
import { UNTYPED, type FieldProfile, type Format, type Profile } from '../profile/profile';
import { verdictOf } from '../profile/verdict';
import { asciiWordOf, Names, wordOf } from './identifiers';

/** What `decimal(38, 9)` is sure to hold. */
const MAX_DECIMAL = 1e28;

/** `size` is the length of a list, and `exists` whether an object is there. */
export type ColumnType = 'text' | 'number' | 'decimal' | 'boolean' | 'time' | 'local-time' | 'size' | 'exists';

export interface Column {
  readonly name: string;
  /** From the value that the row stands for. */
  readonly keys: readonly string[];
  readonly type: ColumnType;
  readonly field: FieldProfile;
  /** Whether it is proven to have a value: in every row, or in those where `within` is true. */
  readonly isProven: boolean;
  readonly within?: Column;
}

export interface Table {
  readonly name: string;
  readonly event: string;
  /** Of the value that a row stands for. */
  readonly path: FieldPath;
  /** `list` is the parent's column for the list that the rows come from. */
  readonly parent?: { readonly table: Table; readonly list: Column };
  readonly columns: readonly Column[];
}

export interface Warehouse {
  /** The table of all that arrived, and the view of it without retries. */
  readonly raw: string;
  readonly deliveries: string;
  /** Each after its parent. */
  readonly tables: readonly Table[];
}

/** An object that some rows lack. It gets a column only if a check needs one. */
interface Scope {
  readonly rows: number;
  readonly column: () => Column | undefined;
}

export function warehouseOf({ events }: Profile, prefix: string): Warehouse {
  const names = new Names();
  const [raw, deliveries] = [names.claim(`${prefix}_raw`), names.claim(`${prefix}_deliveries`)];
  const tables: Table[] = [];
  const add = (wanted: string, row: FieldProfile, place: Omit<Table, 'name' | 'columns'>): void => {
    const table = { ...place, name: names.claim(wanted), columns: columnsOf(row) };
    tables.push(table);
    for (const list of table.columns) {
      if (list.type !== 'size' || !list.field.items) continue;
      const words = list.keys.map((key) => asciiWordOf(key, 'list')).join('__') || 'items';
      const path = [...table.path, ...list.keys, ITEMS] as const;
      add(`${table.name}__${words}`, list.field.items, { event: table.event, path, parent: { table, list } });
    }
  };
  for (const [event, { payload }] of [...events].sort(byKey))
    add(`${prefix}_${event === UNTYPED ? 'events' : asciiWordOf(event, 'event')}`, payload, { event, path: [] });
  return { raw, deliveries, tables };
}

function columnsOf(row: FieldProfile): Column[] {
  const names = new Names();
  const columns: Column[] = [];
  const add = (column: Omit<Column, 'name'>, suffix = ''): Column => {
    const stem = column.keys.map((key) => wordOf(key, 'field')).join('__') || 'value';
    // Python's YAML readers take `1_0` for a number.
    const named = { ...column, name: names.claim(stem.replace(/^(?=\d)/, 'field_') + suffix) };
    columns.push(named);
    return named;
  };
  const visit = (field: FieldProfile, keys: readonly string[], scope: Scope): void => {
    const { object = 0, array = 0, null: nulls = 0 } = field.types;
    const values = field.present - nulls;
    const isProven = verdictOf({ present: values, of: scope.rows }) === 'required';
    const proof = (): Pick<Column, 'isProven' | 'within'> => ({
      isProven,
      within: isProven ? scope.column() : undefined,
    });
    const isSpread = object === values && (field.fields?.size ?? 0) > 0 && !field.entries;
    if (array > 0) add({ keys, field, type: 'size', ...(array === values ? proof() : { isProven: false }) }, '__count');
    if (values === 0 || (!isSpread && array < values)) add({ keys, field, type: typeOf(field), ...proof() });

    let exists: Column | undefined;
    const column = (): Column => (exists ??= add({ keys, field, type: 'exists', isProven: false }, '__exists'));
    const inner = values === scope.rows ? scope : { rows: values, column };
    // Keys that are already good names come first, so that they keep them.
    const members = [...(field.fields ?? [])].sort(
      ([a], [b]) => Number(a !== snakeCase(a)) - Number(b !== snakeCase(b)),
    );
    for (const [key, member] of members) visit(member, [...keys, key], inner);
  };
  visit(row, [], { rows: row.present, column: () => undefined });
  return columns;
}

/** Text unless every value fits another type. Ids are text, which keeps every digit. */
function typeOf({ present, types, role, numbers, strings }: FieldProfile): ColumnType {
  const values = present - (types.null ?? 0);
  const texts = (...formats: Format[]): number => formats.reduce((sum, one) => sum + (strings?.formats[one] ?? 0), 0);
  if (values === 0 || role === 'id' || numbers?.long) return 'text';
  if (types.boolean === values) return 'boolean';
  if (types.number === values) return 'number';
  if (texts('date-time') === values) return 'time';
  if (texts('local-date-time') === values) return 'local-time';
  const isNumeric = texts('decimal') > 0 && texts('decimal', 'integer') + (types.number ?? 0) === values;
  const sizes = [strings, numbers].flatMap((one) => one?.distribution?.buckets ?? []);
  return isNumeric && sizes.every(([size]) => Math.abs(size) < MAX_DECIMAL) ? 'decimal' : 'text';
}
