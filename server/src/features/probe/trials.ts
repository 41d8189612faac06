/** Damages each field of a payload in each way that fits it. */
import type { Value } from '../../data/value';
import type { Bench, Subject } from './bench';
import { CHANGES, REMOVAL, type Change } from './changes';
import { judge, type Ruling } from './judge';
import type { Observed } from './products';
import { VERDICTS, type ChangeName, type ProbedField, type Verdict } from './report';
import { MAX_ITEMS, typeOf } from './reshape';
import { fieldAt, isAbove, keysOf, spotsIn, valueIn, withValue, type Spot } from './spots';

/** The same damage to the same field, on the same way through the flow, is tried on this many payloads. */
export const MAX_REPEATS = 3;

/** A payload that the flow accepts, and its run. */
export interface Sound {
  readonly subject: Subject;
  readonly payload: Value;
  readonly run: Observed;
}

export interface Trial extends Ruling {
  readonly sound: Sound;
  readonly spot: Spot;
  readonly path: string;
  readonly change: Change;
  readonly payload: Value;
}

export function pathOf({ specimen: { prefix, isRecords } }: Subject, spot: Spot): string {
  return fieldAt([...prefix, ...(isRecords ? spot.slice(1) : spot)]);
}

/** `undefined` if the change does not fit the value. */
export async function tryChange(bench: Bench, sound: Sound, spot: Spot, change: Change): Promise<Trial | undefined> {
  const before = valueIn(sound.payload, spot) ?? null;
  const result = change.apply(before, spot);
  if (!result) return undefined;
  const payload = withValue(sound.payload, spot, result.value);
  const run = await bench.run(sound.subject, payload);
  const ruling = judge(bench.sources, sound.run, run, {
    spot: sound.subject.specimen.isRecords ? spot.slice(1) : spot,
    change: change.name,
    before,
    after: result.value ?? undefined,
  });
  return { ...ruling, sound, spot, path: pathOf(sound.subject, spot), change, payload };
}

export class Trials {
  count = 0;
  readonly harmful: Trial[] = [];
  private readonly table = new Map<string, { isRead: boolean; verdicts: Partial<Record<ChangeName, Verdict>> }>();
  private readonly felt = new Set<string>();
  private readonly readByRoute = new Map<string, Set<string>>();
  private readonly repeats = new Map<string, number>();

  constructor(private readonly bench: Bench) {}

  /** Those whose damage a run has felt, each after the one that holds it. */
  get fields(): ProbedField[] {
    const rows = [...this.table].filter(([, { isRead }]) => isRead).map(([path, { verdicts }]) => ({ path, verdicts }));
    const sorted: ProbedField[] = [];
    for (const row of rows) {
      const parent = sorted.findLast(({ path }) => isAbove(path, row.path))?.path ?? '$';
      sorted.splice(sorted.findLastIndex(({ path }) => path === parent || isAbove(parent, path)) + 1, 0, row);
    }
    return sorted;
  }

  /** The fields that the flow reads on one way through it. */
  readOn(route: string): string[] {
    return [...(this.readByRoute.get(route) ?? [])];
  }

  /** Gives whether it got to the end. */
  async damage(sound: Sound, onProgress: (share: number) => void): Promise<boolean> {
    const fields = new Map<string, Spot[]>();
    for (const [spot, value] of spotsIn(sound.payload)) {
      const path = pathOf(sound.subject, spot);
      const isFile = sound.subject.specimen.isRecords && spot.length < 2;
      if (value !== null && !isFile && !fields.get(path)?.push(spot)) fields.set(path, [spot]);
    }
    const passedOver: string[] = [];
    for (const [index, [path, spots]] of [...fields].entries()) {
      if (passedOver.some((outer) => isAbove(outer, path))) continue;
      if (this.bench.isSpent) return false;
      if (!(await this.damageField(sound, path, spots))) passedOver.push(path);
      onProgress(index / fields.size);
    }
    return true;
  }

  /** Gives whether the flow may read what the field holds. */
  private async damageField(sound: Sound, path: string, spots: readonly Spot[]): Promise<boolean> {
    const [first = []] = spots;
    const value = valueIn(sound.payload, first);
    const key = [sound.run.route, path, typeOf(value), Array.isArray(value) && Math.min(value.length, 2)].join();
    const isNamed = typeof first.at(-1) !== 'string' || this.bench.sources.names(keysOf(first).at(-1) ?? '');
    const repeats = this.repeats.get(key) ?? 0;
    if (repeats >= MAX_REPEATS) return isNamed || this.table.has(path);
    this.repeats.set(key, repeats + 1);

    // A filter may pass over the first items, so the one to damage is the first whose loss is felt.
    const removals: Trial[] = [];
    for (const spot of spots.slice(0, MAX_ITEMS)) {
      const trial = await tryChange(this.bench, sound, spot, REMOVAL);
      if (trial) removals.push(trial);
      if (!trial || trial.isFelt) break;
    }
    this.count += removals.length;
    const removal = removals.find(({ isFelt }) => isFelt) ?? removals[0];
    // A field that the flow does not name can only be reached by a wildcard, or be part of a copy.
    if (!isNamed && removal?.verdict === 'tolerated') return false;
    if (removal) this.record(removal);
    for (const change of CHANGES.filter((one) => one !== REMOVAL)) {
      const fitting = spots.find((spot) => change.apply(valueIn(sound.payload, spot) ?? null, spot));
      const trial =
        (removal && (await tryChange(this.bench, sound, removal.spot, change))) ??
        (fitting && (await tryChange(this.bench, sound, fitting, change)));
      if (!trial) continue;
      this.count++;
      this.record(trial);
    }
    return true;
  }

  private record(trial: Trial): void {
    const { path, change, verdict, isFelt, harms } = trial;
    const row = this.table.get(path) ?? { isRead: false, verdicts: {} };
    this.table.set(path, row);
    row.isRead ||= isFelt;
    // A fixture whose run does not come to the field says nothing against one that rejects the damage.
    const known = row.verdicts[change.name];
    const isWorse = known === undefined || VERDICTS.indexOf(verdict) < VERDICTS.indexOf(known);
    if (isFelt ? isWorse || !this.felt.has(`${path} ${change.name}`) : known === undefined)
      row.verdicts[change.name] = verdict;
    if (isFelt) this.felt.add(`${path} ${change.name}`);
    const { route } = trial.sound.run;
    if (isFelt) this.readByRoute.set(route, (this.readByRoute.get(route) ?? new Set<string>()).add(path));
    if (harms.length > 0) this.harmful.push(trial);
  }
}
