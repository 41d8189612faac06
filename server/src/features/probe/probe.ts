/** Damages the payloads that a flow accepts, and sees what it then does. */
import { printJson } from '../../data/print';
import type { Value } from '../../data/value';
import type { Flow } from '../../flow/flow';
import { describeProblem, FixtureError, type FixtureSource } from '../../payloads/fixture';
import { abbreviate, code, listed } from '../../text/words';
import { Bench, type ProbeHost, type Subject } from './bench';
import { findingsOf } from './findings';
import { isAccepted, type Observed } from './products';
import type { ProbeReport } from './report';
import { grown, kindsIn, MAX_ITEMS, pruned, trimmed } from './reshape';
import { specimensOf } from './specimen';
import { keysOf, type Spot } from './spots';
import { MAX_REPEATS, Trials, type Sound } from './trials';

/** The share of the work that it takes to see which fixtures are accepted. */
const SORTING_SHARE = 0.1;

export interface NamedSource {
  readonly name: string;
  readonly source: FixtureSource;
}

export async function probeFlow(flow: Flow, fixtures: readonly NamedSource[], host: ProbeHost): Promise<ProbeReport> {
  return new Probe(new Bench(flow, host), host).run(fixtures);
}

class Probe {
  /** The fixtures that each remark is about. */
  private readonly remarks = new Map<string, Set<string>>();

  /** The first reason for which each step failed, which stands for the others. */
  private readonly failures = new Map<string | undefined, string>();

  constructor(
    private readonly bench: Bench,
    private readonly host: ProbeHost,
  ) {}

  async run(fixtures: readonly NamedSource[]): Promise<ProbeReport> {
    const { bench, host } = this;
    const chosen = this.choose(await this.accepted(fixtures));
    bench.refill();
    const trials = new Trials(bench);
    const probed = new Set<string>();
    for (const [index, sound] of chosen.entries()) {
      const onProgress = (share: number): void =>
        host.onProgress(SORTING_SHARE + ((1 - SORTING_SHARE) * (index + share)) / chosen.length);
      const { name } = sound.subject;
      const forms = bench.isSpent ? [] : await this.formsOf(sound);
      let isDone = forms.length > 0;
      for (const [done, form] of forms.entries())
        isDone &&= await trials.damage(form, (share) => onProgress((done + share) / forms.length));
      if (forms.length > 0) probed.add(name);
      if (!isDone) this.remark('Not probed to the end, because the probe reached its limit of work', name);
    }
    const { fields } = trials;
    const findings = await findingsOf(bench, trials);
    const omissions = [...this.remarks].map(([remark, names]) => `${remark}: ${listed([...names], 4)}.`);
    return { findings, fields, probed: probed.size, trials: trials.count, omissions };
  }

  private remark(remark: string, fixture: string): void {
    this.remarks.set(remark, (this.remarks.get(remark) ?? new Set<string>()).add(fixture));
  }

  private async accepted(fixtures: readonly NamedSource[]): Promise<Sound[]> {
    const found: Sound[] = [];
    for (const [index, { name, source }] of fixtures.entries()) {
      this.host.onProgress((SORTING_SHARE * index) / fixtures.length);
      try {
        const specimens = specimensOf(this.bench.flow, source, (file) => this.host.chunksOf(file));
        if (specimens.length === 0) this.remark('Left out, with no JSON object or list for the flow', name);
        for (const specimen of specimens) found.push(...(await this.soundOf({ name, source, specimen })));
      } catch (error) {
        if (!(error instanceof FixtureError)) throw error;
        this.remark('Left out as unreadable', describeProblem(error.problem));
      }
    }
    return found;
  }

  /** Long lists are cut, unless the flow needs all of them, as it does to check a total. */
  private async soundOf(subject: Subject): Promise<Sound[]> {
    const { name, specimen } = subject;
    const short = trimmed(specimen.payload, MAX_ITEMS);
    const isCut = !isEqual(short, specimen.payload);
    let sound = { subject, payload: short, run: await this.bench.run(subject, short) };
    if (isCut && !isAccepted(sound.run.outcome))
      sound = { subject, payload: specimen.payload, run: await this.bench.run(subject, specimen.payload) };
    const { outcome } = sound.run;
    if (!isAccepted(outcome)) {
      this.remark(`Left out, because ${this.whyNot(sound.run)}`, name);
      return [];
    }
    if (isCut && sound.payload === short)
      this.remark(
        specimen.isRecords ? `Only ${MAX_ITEMS} records were taken` : `Lists were cut to ${MAX_ITEMS} items`,
        name,
      );
    if (outcome.kind === 'incomplete')
      this.remark(`Followed only as far as ${code(outcome.step?.id ?? 'inputs')}, which needs a mock`, name);
    return [sound];
  }

  private whyNot({ outcome: { kind, step, reason = '' } }: Observed): string {
    if (kind === 'filtered') return 'the trigger turns the event away';
    if (kind === 'rejected' || step?.mark?.isDeliberate) return 'the flow rejects the payload';
    const why =
      this.failures.get(step?.id) ??
      `the run fails${step ? ` at ${code(step.id)}` : ''} (${abbreviate(reason, 120).replace(/\.$/, '')})`;
    this.failures.set(step?.id, why);
    return why;
  }

  /** One of each kind comes first, so that a limit cuts off repetitions. */
  private choose(accepted: readonly Sound[]): Sound[] {
    const seen = new Map<string, number>();
    const turns = accepted.map((sound) => {
      const kind = `${sound.run.route} ${kindsIn(this.named(sound.payload))}`;
      const turn = seen.get(kind) ?? 0;
      seen.set(kind, turn + 1);
      if (turn >= MAX_REPEATS)
        this.remark('Left out, because others have the same fields and take the same steps', sound.subject.name);
      return { sound, turn };
    });
    return turns
      .filter(({ turn }) => turn < MAX_REPEATS)
      .sort((a, b) => a.turn - b.turn)
      .map(({ sound }) => sound);
  }

  private named(payload: Value): Value {
    return pruned(payload, this.isNamed);
  }

  private readonly isNamed = (spot: Spot): boolean =>
    keysOf(spot.slice(-1)).every((key) => this.bench.sources.names(key));

  /** Without the fields that the flow does not name, if it does not miss them; and before that, with longer lists. */
  private async formsOf(whole: Sound): Promise<Sound[]> {
    const variant = async (of: Sound, payload: Value, part: 'digest' | 'route'): Promise<Sound | undefined> => {
      const run = isEqual(payload, of.payload) ? undefined : await this.bench.run(of.subject, payload);
      return run?.[part] === of.run[part] ? { ...of, payload, run } : undefined;
    };
    const lean = (await variant(whole, this.named(whole.payload), 'digest')) ?? whole;
    const isSought = (value: Value): boolean =>
      value === true || (typeof value === 'string' && value !== '' && this.bench.sources.names(value));
    const longer =
      (await variant(lean, grown(lean.payload, this.isNamed, isSought), 'route')) ??
      (await variant(
        lean,
        grown(lean.payload, this.isNamed, () => false),
        'route',
      ));
    return longer ? [longer, lean] : [lean];
  }
}

function isEqual(a: Value, b: Value): boolean {
  return printJson(a) === printJson(b);
}
