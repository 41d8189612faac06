/** Keeps count of what a flow does with each delivery, in bounded memory. */
import type { Flow } from '../../flow/flow';
import type { RunReport, StepReport } from '../../flow/run/report';
import { child, wordOf } from '../../flow/yaml';
import type { GoodArrival } from '../../payloads/arrivals';
import { OrderTracker } from '../../payloads/profile/order';
import type { Location } from '../../payloads/profile/profile';
import { MAX_EXAMPLES } from '../../payloads/profile/profiler';
import { hashOf, Recent } from '../../payloads/profile/recent';
import { abbreviate, code, count, number } from '../../text/words';
import { outcomeOf, OUTCOMES, type Outcome, type OutcomeKind } from '../outcome';
import { nameOf } from '../steps';
import { MISSTEPS, type Effect, type Ending, type Forwarded, type Misstep, type Replay } from './replay';

const SLOTS = 2 ** 21;
/** The columns of a delivery id: where it was first forwarded. */
const [FILE, LINE] = [1, 2];
const MAX_TEXT = 240;

export class Ledger {
  private runs = 0;
  private duplicates = 0;
  private timed = 0;
  private readonly outcomes = tableOf(OUTCOMES, () => 0);
  private readonly missteps = tableOf(MISSTEPS, () => 0);
  private readonly examples = tableOf(MISSTEPS, (): Forwarded[] => []);
  private readonly endings = new Map<string, Ending>();
  private readonly effects = new Map<string, Effect>();
  /** It sees only what is forwarded, as the receiver does. */
  private readonly order = new OrderTracker();
  private readonly firsts = new Recent(3, SLOTS);
  private readonly reached = new Recent(1, SLOTS);
  private readonly files: string[] = [];
  /** By sequence. */
  private readonly newest: Location[] = [];
  /** How the runs ended that forwarded and then did not succeed. */
  private readonly afterwards = new Map<string, number>();
  private readonly doubts = { unnamed: 0, hasIdempotencyKey: false };

  constructor(private readonly flow: Flow) {}

  get replay(): Replay {
    const { runs, duplicates, outcomes, missteps, examples } = this;
    const endings = [...this.endings.values()].sort((a, b) => b.count - a.count);
    const effects = [...this.effects.values()];
    const judged = { byId: outcomes.forwarded - this.doubts.unnamed, byTime: this.timed };
    return { runs, duplicates, outcomes, missteps, judged, examples, endings, effects, notes: this.notes() };
  }

  add(arrival: GoodArrival, report: RunReport): void {
    const outcome = outcomeOf(this.flow, report);
    const { type = '', deliveryId } = arrival.facts;
    const id = deliveryId === undefined ? undefined : hashOf(deliveryId, hashOf(type));
    this.runs++;
    // The receiver has it, whatever became of the run afterwards.
    const isSent = outcome.forwarded.some(({ error }) => error === undefined);
    this.outcomes[isSent ? 'forwarded' : outcome.kind]++;
    if (arrival.standing.isDuplicate) this.duplicates++;
    const unsimulated = report.steps.filter(({ state, error }) => state === 'UNSIMULATED' && error === undefined);
    this.reach('forwards', outcome.forwarded, id);
    this.reach('notifies', outcome.notified, id);
    this.reach('unsimulated', unsimulated, id);
    if (isSent && outcome.kind !== 'forwarded') {
      const how = `${outcome.kind}${outcome.step ? ` at ${code(nameOf(outcome.step))}` : ''}`;
      this.afterwards.set(how, (this.afterwards.get(how) ?? 0) + 1);
    }
    if (isSent) this.forward(arrival, outcome, id);
    else this.end(arrival.location, outcome);
  }

  private forward({ facts, location, sequence }: GoodArrival, { forwarded }: Outcome, id: number | undefined): void {
    const { isDuplicate, isOutOfOrder, isStale, overtakenBy } = this.order.add(facts, sequence);
    const note = (misstep: Misstep, after?: Location, times = 1): void => {
      this.missteps[misstep] += times;
      if (this.examples[misstep].length === MAX_EXAMPLES) return;
      const { type: event, deliveryId, entityId } = facts;
      this.examples[misstep].push({ ...location, event, deliveryId, entityId, after });
    };
    const first = id === undefined ? undefined : this.firstWith(id, location);
    if (id === undefined) this.doubts.unnamed++;
    if (isDuplicate) {
      const headers = forwarded.flatMap(({ request }) => Object.keys(request.headers));
      this.doubts.hasIdempotencyKey ||= headers.some((name) => /idempoten/i.test(name));
      return note('twice', first);
    }
    if (sequence !== undefined && facts.time !== undefined) {
      this.timed++;
      if (isOutOfOrder) note('outOfOrder', this.newest[sequence]);
      else this.newest[sequence] = location;
    }
    if (isStale) note('stale');
    if (overtakenBy > 0) note('updatesBeforeCreate', undefined, overtakenBy);
  }

  /** Nothing if this is the first. */
  private firstWith(id: number, { path, line }: Location): Location | undefined {
    const row = this.firsts.find(id);
    const { rows, isNew } = this.firsts;
    if (!isNew) return { path: this.files[rows[row + FILE] ?? 0] ?? path, line: rows[row + LINE] ?? line };
    if (this.files.at(-1) !== path) this.files.push(path);
    rows.set([this.files.length - 1, line], row + FILE);
    return undefined;
  }

  private end(first: Location, { kind: outcome, step: at, reason }: Outcome): void {
    const step = at && nameOf(at);
    const key = `${outcome} ${step}`;
    const known = this.endings.get(key);
    if (known) known.count++;
    else this.endings.set(key, { outcome, step, count: 1, reason: reason && abbreviate(reason, MAX_TEXT), first });
  }

  /** A step in a loop counts once. */
  private reach(kind: Effect['kind'], steps: readonly StepReport[], id: number | undefined): void {
    for (const step of new Set(steps.map(nameOf))) {
      const key = `${kind} ${step}`;
      const effect = this.effects.get(key) ?? { step, kind, count: 0, twice: 0 };
      this.effects.set(key, effect);
      effect.count++;
      if (id === undefined) continue;
      this.reached.find(hashOf(key, id));
      if (!this.reached.isNew) effect.twice++;
    }
  }

  private notes(): string[] {
    const { unnamed, hasIdempotencyKey } = this.doubts;
    const { flow, outcomes } = this;
    const unplaced = outcomes.forwarded - this.missteps.twice - this.timed;
    const isSerial = wordOf(child(child(flow.node, 'concurrency'), 'limit')) === '1';
    const kinds = new Set([...this.effects.values()].map(({ kind }) => kind));
    const mayRace = this.duplicates > 0 && this.missteps.twice === 0 && !isSerial;
    const ofForwarded = (part: number): string => `${number(part)} of the ${number(outcomes.forwarded)} forwarded`;
    const notes = [
      unnamed > 0 && `No delivery id was found in ${ofForwarded(unnamed)}, so their repeats cannot be told.`,
      unplaced > 0 && `No event time or order of arrival is known for ${ofForwarded(unplaced)}.`,
      ...[...this.afterwards].map(([how, part]) => `The run of ${ofForwarded(part)} then ended as ${how}.`),
      outcomes.incomplete > 0 && `${count(outcomes.incomplete, 'run')} lacked a mock. Give it in \`_defaults.json\`.`,
      kinds.has('unsimulated') && 'What a step sends that is not simulated does not count as forwarded.',
      hasIdempotencyKey && 'The repeats carry an idempotency key, by which the receiver may drop them.',
      mayRace &&
        outcomes.forwarded > 0 &&
        'Each run ends here before the next starts. In Kestra they can overlap, unless the `concurrency` limit is 1.',
    ];
    return notes.filter((note) => note !== false);
  }
}

function tableOf<Key extends OutcomeKind | Misstep, Cell>(keys: readonly Key[], make: () => Cell): Record<Key, Cell> {
  return Object.fromEntries(keys.map((key) => [key, make()])) as Record<Key, Cell>;
}
