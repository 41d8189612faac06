/** Makes one finding of the trials that meet one fault, with the smallest payload that shows it. */
import { printJson } from '../../data/print';
import type { Value } from '../../data/value';
import type { Bench } from './bench';
import { isLoss } from './changes';
import type { Harm } from './judge';
import type { ProbeFinding } from './report';
import { pruned, trimmed } from './reshape';
import { isAbove, valueIn, withValue, type Spot } from './spots';
import { pathOf, tryChange, type Trial, type Trials } from './trials';

interface Sighting {
  readonly trial: Trial;
  readonly harm: Harm;
}

export async function findingsOf(bench: Bench, trials: Trials): Promise<ProbeFinding[]> {
  const findings: ProbeFinding[] = [];
  for (const [first, ...rest] of byCause(trials.harmful)) {
    const { trial, harm } = await smallest(bench, first, trials.readOn(first.trial.sound.run.route));
    const { path, change, payload, sound } = trial;
    const { name, source, specimen } = sound.subject;
    const others = new Map(rest.map(({ trial: one }) => [`${one.path} ${one.change.name}`, one]));
    others.delete(`${path} ${change.name}`);
    findings.push({
      finding: harm.kind,
      path,
      change: change.name,
      step: harm.step,
      message: `When ${path === '$' ? 'the payload' : `\`${path}\``} is ${change.words}, ${harm.words}`,
      span: harm.span,
      fixture: name,
      payload: printJson(payload),
      file: specimen.fileOf(payload, true),
      subfolder: source.subfolder,
      also: [...others.values()].map((one) => ({ path: one.path, change: one.change.name })),
    });
  }
  return findings.sort((a, b) => a.span.start - b.span.start);
}

function isSameFault(a: Harm, b: Harm): boolean {
  return a.kind === b.kind && a.span.start === b.span.start && a.span.end === b.span.end;
}

/** Each group starts with the sighting that tells most. */
function byCause(trials: readonly Trial[]): [Sighting, ...Sighting[]][] {
  const sightings = trials.flatMap((trial) => trial.harms.map((harm) => ({ trial, harm })));
  const holdsAnother = ({ trial, harm }: Sighting, other: Sighting): boolean =>
    harm.kind === other.harm.kind &&
    harm.step === other.harm.step &&
    isLoss(trial.change.name) &&
    isLoss(other.trial.change.name) &&
    isAbove(trial.path, other.trial.path);
  // To lose an object is to lose the field in it, which is the cause.
  const outer = new Set(sightings.filter((one) => sightings.some((other) => holdsAnother(one, other))));
  const groups: [Sighting, ...Sighting[]][] = [];
  const order = (one: Sighting): number => (outer.has(one) ? -1 : one.harm.rank);
  for (const one of sightings.toSorted((a, b) => order(b) - order(a))) {
    const isSameValue = ({ trial, harm }: Sighting): boolean =>
      harm.kind === 'silent' &&
      one.harm.kind === 'silent' &&
      harm.step === one.harm.step &&
      trial.path === one.trial.path &&
      trial.change === one.trial.change;
    const group =
      groups.find((members) => members.some((member) => isSameFault(member.harm, one.harm) || isSameValue(member))) ??
      groups.find((members) => members.some((member) => holdsAnother(one, member)));
    if (!group?.push(one)) groups.push([one]);
  }
  return groups;
}

/** Without the fields that are not read, and with two items in a list, as far as the fault then still shows. */
async function smallest(bench: Bench, found: Sighting, read: readonly string[]): Promise<Sighting> {
  const { sound, spot, change } = found.trial;
  const isRead = (inner: Spot): boolean => {
    const path = pathOf(sound.subject, inner);
    return read.some((one) => one === path || isAbove(path, one));
  };
  const lean = pruned(sound.payload, isRead);
  const atFront = spot.map((step) => (typeof step === 'number' ? 0 : step));
  const candidates: [Value, Spot][] = [
    [trimmed(withFirst(lean, spot), 2), atFront],
    [lean, spot],
  ];
  for (const [payload, where] of candidates) {
    if (printJson(payload) === printJson(sound.payload)) break;
    const run = await bench.run(sound.subject, payload);
    const trial = run.route === sound.run.route && (await tryChange(bench, { ...sound, payload, run }, where, change));
    const harm = trial && trial.harms.find((one) => isSameFault(one, found.harm) && one.rank >= found.harm.rank);
    if (trial && harm) return { trial, harm };
  }
  return found;
}

/** Each list on the way to a spot starts with the item that leads there. */
function withFirst(root: Value, spot: Spot): Value {
  return spot.reduceRight<Value>((value, step, depth) => {
    const list = valueIn(value, spot.slice(0, depth));
    if (typeof step !== 'number' || !Array.isArray(list)) return value;
    return withValue(value, spot.slice(0, depth), [...list.slice(step, step + 1), ...list.toSpliced(step, 1)]);
  }, root);
}
