import { isNumeric, toNumber, type Value } from '../data/value';
import { MAX_LITERALS } from './combine';
import { NOWHERE, worldsOf, type Worlds } from './worlds';

/** More keys than this at one place are ids, not names. */
const MAX_FIELDS = 400;
const MAX_LITERAL_LENGTH = 80;

export type Counted = 'null' | 'true' | 'false' | 'string' | 'number' | 'object' | 'none' | 'one' | 'many';
/** Also counted as `string`, `number` or `object`. `lacking` is counted only for a source that is many payloads. */
type Detail = 'otherString' | 'otherNumber' | 'long' | 'otherFields' | 'lacking';

/** How often something was seen in each source. A source is a fixture, or whatever else is to be told apart. */
export class Tally {
  /** Pairs of a source and a count. */
  private runs: number[] = [];
  private cachedWorlds: Worlds | undefined;

  get isEmpty(): boolean {
    return this.runs.length === 0;
  }

  get worlds(): Worlds {
    return (this.cachedWorlds ??= worldsOf(this.runs.filter((_, index) => index % 2 === 0)));
  }

  add(source: number, times = 1): void {
    const { runs } = this;
    if (runs[runs.length - 2] === source) runs[runs.length - 1] = (runs[runs.length - 1] ?? 0) + times;
    else runs.push(source, times);
    this.cachedWorlds = undefined;
  }

  /** Says whether it had the source. */
  remove(source: number): boolean {
    const index = this.runs.findIndex((entry, at) => entry === source && at % 2 === 0);
    if (index < 0) return false;
    this.runs.splice(index, 2);
    this.cachedWorlds = undefined;
    this.remove(source);
    return true;
  }

  bySource(): Map<number, number> {
    const counts = new Map<number, number>();
    for (let index = 0; index < this.runs.length; index += 2) {
      const source = this.runs[index] ?? 0;
      counts.set(source, (counts.get(source) ?? 0) + (this.runs[index + 1] ?? 0));
    }
    return counts;
  }

  /** The count, and how many sources it is from, for each group. `groups` has that of each source, or -1. */
  byGroup(groups: readonly number[]): { count: number; sources: number }[] {
    const sums: { count: number; sources: number }[] = [];
    for (let index = 0; index < this.runs.length; index += 2) {
      const group = groups[this.runs[index] ?? 0] ?? -1;
      if (group < 0) continue;
      const sum = (sums[group] ??= { count: 0, sources: 0 });
      sum.count += this.runs[index + 1] ?? 0;
      sum.sources++;
    }
    return sums;
  }

  count(among: Worlds): number {
    const digits = (this.worlds & among).toString(2);
    let sum = 0;
    for (let index = 0; index < this.runs.length; index += 2) {
      if (digits[digits.length - 2 - (this.runs[index] ?? 0)] === '1') sum += this.runs[index + 1] ?? 0;
    }
    return sum;
  }
}

/** What was seen at one place in the payloads. A source can be added and removed without touching the others. */
export class Observed {
  readonly all = new Tally();
  readonly tallies: Partial<Record<Counted | Detail, Tally>> = {};
  readonly literals = new Map<string | number, Tally>();
  readonly fields = new Map<string, Observed>();
  item: Observed | undefined;
  /** One value that was seen, to show. */
  sample: { readonly source: number; readonly value: Value } | undefined;

  constructor(
    readonly parent?: Observed,
    /** Absent for the items of a list, and at the root. */
    readonly key?: string,
  ) {}

  /** From the root. `undefined` stands for any item of a list. */
  get path(): (string | undefined)[] {
    return this.parent ? [...this.parent.path, this.key] : [];
  }

  /** The innermost list that it is in. */
  get list(): Observed | undefined {
    return this.parent && (this.key === undefined ? this.parent : this.parent.list);
  }

  worldsOf(what: Counted | Detail): Worlds {
    return this.tallies[what]?.worlds ?? NOWHERE;
  }

  /** Where some object that could have this field lacks it. */
  get lacking(): Worlds {
    const objects = this.key === undefined ? undefined : this.parent?.tallies.object;
    if (!objects) return NOWHERE;
    if (!this.list) return (objects.worlds & ~this.all.worlds) | this.worldsOf('lacking');
    const present = this.all.bySource();
    return worldsOf(
      [...objects.bySource()].flatMap(([source, count]) => (count > (present.get(source) ?? 0) ? [source] : [])),
    );
  }

  add(value: Value, source: number): void {
    this.all.add(source);
    if (Array.isArray(value)) {
      this.count(value.length === 0 ? 'none' : value.length === 1 ? 'one' : 'many', source);
      for (const item of value) (this.item ??= new Observed(this)).add(item, source);
    } else if (value instanceof Map) {
      this.count('object', source);
      value.forEach((member, key) => {
        const field = this.placeFor(key);
        if (field) field.add(member, source);
        else this.count('otherFields', source);
      });
    } else if (typeof value === 'string' || isNumeric(value)) {
      this.addScalar(typeof value === 'string' ? value : toNumber(value), source);
      if (typeof value === 'bigint' && !Number.isSafeInteger(Number(value))) this.count('long', source);
      if (value !== '')
        this.sample ??= {
          source,
          value: typeof value === 'string' ? value.slice(0, MAX_LITERAL_LENGTH) : value,
        };
    } else {
      this.count(value === null ? 'null' : value ? 'true' : 'false', source);
    }
  }

  /** Nothing if there is no room for another field. */
  placeFor(key: string): Observed | undefined {
    let field = this.fields.get(key);
    if (!field && this.fields.size < MAX_FIELDS) this.fields.set(key, (field = new Observed(this, key)));
    return field;
  }

  remove(source: number): void {
    if (!this.all.remove(source)) return;
    for (const tally of Object.values(this.tallies)) tally.remove(source);
    for (const [literal, tally] of this.literals)
      if (tally.remove(source) && tally.isEmpty) this.literals.delete(literal);
    for (const [key, field] of this.fields) {
      field.remove(source);
      if (field.all.isEmpty) this.fields.delete(key);
    }
    this.item?.remove(source);
    if (this.sample?.source === source) this.sample = undefined;
  }

  addScalar(value: string | number, source: number, times = 1): void {
    const isText = typeof value === 'string';
    this.count(isText ? 'string' : 'number', source, times);
    let tally = this.literals.get(value);
    const isListed =
      !value || (this.literals.size < MAX_LITERALS - 2 && (!isText || value.length <= MAX_LITERAL_LENGTH));
    if (!tally && isListed) this.literals.set(value, (tally = new Tally()));
    if (tally) tally.add(source, times);
    else this.count(isText ? 'otherString' : 'otherNumber', source, times);
  }

  count(what: Counted | Detail, source: number, times = 1): void {
    if (times > 0) (this.tallies[what] ??= new Tally()).add(source, times);
  }
}
