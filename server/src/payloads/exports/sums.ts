/** Looks for totals that equal the sum of their lines, by trying each pair of numeric fields on the deliveries. */
import { isNumeric, toNumber, valueAt, type Value } from '../../data/value';
import { anyWordOf } from '../profile/names';
import type { Column, Table, Warehouse } from './tables';

/** What rounding to cents explains. The checks allow a little more, so that no row that passed here fails there. */
const ROUNDING = 0.0051;
export const TOLERANCE = 0.006;
/** Less evidence than this could be chance. Only rows with a total other than zero count. */
const [MIN_ROWS, MIN_TOTALS] = [20, 3];
/** How many columns of a table are tried as each, so that the pairs stay few. */
const [MAX_TOTALS, MAX_AMOUNTS, MAX_FACTORS] = [150, 40, 4];
const QUANTITY = anyWordOf('quantity qty count unit seat night hour');
const NUMERIC_TEXT = /^-?\d+(?:\.\d+)?$/;

export interface Sum {
  readonly table: Table;
  readonly total: Column;
  readonly lines: Table;
  /** One column of the lines, or two to multiply. */
  readonly term: readonly Column[];
  /** Of the rows that have the total and the list. */
  readonly held: number;
  readonly broken: number;
}

interface Candidate {
  readonly total: Column;
  readonly term: readonly Column[];
  held: number;
  broken: number;
  nonZero: number;
  hasSeveralLines: boolean;
  readonly totals: Set<number>;
}

interface Link {
  readonly table: Table;
  readonly lines: Table;
  readonly list: Column;
  candidates: Candidate[];
  readonly below: readonly Link[];
}

export class SumFinder {
  private readonly links: Link[] = [];
  private readonly byEvent = new Map<string, Link[]>();

  constructor({ tables }: Warehouse) {
    const linksOf = (table: Table): Link[] =>
      tables.flatMap((lines) => {
        if (lines.parent?.table !== table) return [];
        const { list } = lines.parent;
        const link = { table, lines, list, candidates: candidatesOf(table, lines), below: linksOf(lines) };
        this.links.push(link);
        return link.candidates.length + link.below.length > 0 ? [link] : [];
      });
    for (const table of tables) if (!table.parent) this.byEvent.set(table.event, linksOf(table));
  }

  /** `read` is called only if the payload can tell something. */
  add(event: string, read: () => Value): void {
    const links = this.byEvent.get(event) ?? [];
    if (links.some(isOpen)) visit(links, read());
  }

  /** The best for each total and list. Those that are `broken` held in nine rows of ten or more. */
  get sums(): Sum[] {
    return this.links.flatMap(({ table, lines, candidates }) => {
      const best = new Map<Column, Sum>();
      for (const { total, term, held, broken, nonZero, hasSeveralLines, totals } of candidates) {
        const isBorneOut = nonZero >= MIN_ROWS && totals.size >= MIN_TOTALS && hasSeveralLines && broken * 9 <= nonZero;
        if (isBorneOut && broken < (best.get(total)?.broken ?? Infinity))
          best.set(total, { table, total, lines, term, held, broken });
      }
      return [...best.values()];
    });
  }
}

function isOpen({ candidates, below }: Link): boolean {
  return candidates.length > 0 || below.some(isOpen);
}

/** The likelier first: where every quantity was 1, price × quantity is still what is meant. */
function candidatesOf(table: Table, lines: Table): Candidate[] {
  const amounts = amountsOf(lines).slice(0, MAX_AMOUNTS);
  const quantities = amounts.filter(({ name }) => QUANTITY.test(name) && !/price|amount|cost/.test(name));
  const integers = amounts.filter((one) => one.field.numbers?.values && !quantities.includes(one));
  const products = (factors: Column[]): Column[][] =>
    factors
      .slice(0, MAX_FACTORS)
      .flatMap((factor) =>
        amounts.flatMap((one) => (one === factor || quantities.includes(one) ? [] : [[one, factor]])),
      );
  const terms = [...products(quantities), ...amounts.map((one) => [one]), ...products(integers)];
  const totals = amountsOf(table).slice(0, MAX_TOTALS);
  return terms.flatMap((term) =>
    totals.map((total) => ({ total, term, held: 0, broken: 0, nonZero: 0, hasSeveralLines: false, totals: new Set() })),
  );
}

function amountsOf({ columns }: Table): Column[] {
  const isAmount = ({ type, field }: Column): boolean => {
    const { role, present, types, numbers, strings } = field;
    if (type === 'size' || type === 'exists' || role === 'id' || role === 'time' || numbers?.long) return false;
    const sizes = [numbers?.distribution, strings?.distribution].filter((one) => one !== undefined);
    const counted = sizes.reduce((sum, { count }) => sum + count, (types.null ?? 0) + (strings?.empty ?? 0));
    return (
      present >= MIN_ROWS && counted === present && sizes.some(({ buckets }) => buckets.some(([value]) => value !== 0))
    );
  };
  return columns.filter(isAmount);
}

function visit(links: readonly Link[], row: Value): void {
  for (const link of links) {
    const items = valueAt(row, link.list.keys);
    if (!Array.isArray(items)) continue;
    let [term, sum, hasLosers]: [Candidate['term'] | undefined, number, boolean] = [undefined, 0, false];
    for (const candidate of link.candidates) {
      const total = numberAt(row, candidate.total);
      if (total === undefined) continue;
      if (candidate.term !== term) [term, sum] = [candidate.term, sumOf(items, candidate.term)];
      if (Math.abs(total - sum) <= ROUNDING) note(candidate, total, items.length);
      else candidate.broken++;
      hasLosers ||= hasLost(candidate);
    }
    if (hasLosers) link.candidates = link.candidates.filter((one) => !hasLost(one));
    if (link.below.length > 0) for (const item of items) visit(link.below, item);
  }
}

function note(candidate: Candidate, total: number, lines: number): void {
  candidate.held++;
  if (Math.abs(total) <= TOLERANCE) return;
  candidate.nonZero++;
  candidate.hasSeveralLines ||= lines > 1;
  if (candidate.totals.size < MIN_TOTALS) candidate.totals.add(total);
}

function hasLost({ held, broken }: Candidate): boolean {
  return broken > 5 + held / 4;
}

/** As in SQL, a line with a null adds nothing. */
function sumOf(items: readonly Value[], term: readonly Column[]): number {
  let sum = 0;
  for (const item of items) sum += term.reduce((product, column) => product * (numberAt(item, column) ?? 0), 1);
  return sum;
}

function numberAt(row: Value, { keys }: Column): number | undefined {
  const value = valueAt(row, keys);
  if (typeof value === 'string') return NUMERIC_TEXT.test(value) ? Number(value) : undefined;
  return isNumeric(value) ? toNumber(value) : undefined;
}
