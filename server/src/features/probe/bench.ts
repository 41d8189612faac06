/** Runs the flow on payloads that are put into a fixture, and keeps count of the work. */
import { contentOf } from '../../data/content';
import type { Value } from '../../data/value';
import type { Flow } from '../../flow/flow';
import { runFlow } from '../../flow/run/execution';
import type { RunHost } from '../../flow/run/host';
import type { StepListener } from '../../flow/run/journal';
import type { RunReport } from '../../flow/run/report';
import { readFixture, type FixtureSource, type FixtureText } from '../../payloads/fixture';
import { observe, type Observed } from './products';
import { Sources } from './sources';
import type { Specimen } from './specimen';

/** The damaging ends after this many runs, or when they have been given this many characters. */
const MAX_RUNS = 5000;
const MAX_TEXT = 40_000_000;
const PINS = { now: new Date('2026-01-15T12:00:00Z'), seed: 1 };

export interface Stop {
  /** The task at work. */
  readonly task: string | undefined;
  readonly message: string;
}

export interface ProbeHost extends Pick<RunHost, 'flow' | 'file' | 'movesOn'> {
  /** The text of a file of records. Throws `FixtureError`. */
  chunksOf(file: FixtureText): Iterable<string>;
  /** Hears of each run, by its number, and of each task that starts in it. It throws if the probe is no longer wanted. */
  onRun(run: number, task?: string): void;
  /** Hears of the share of the work that is done. */
  onProgress(share: number): void;
  /** The runs that had to be stopped when the probe was tried before, by their numbers. */
  readonly stopped: ReadonlyMap<number, Stop>;
}

/** The payload of a fixture. */
export interface Subject {
  readonly name: string;
  readonly source: FixtureSource;
  readonly specimen: Specimen;
}

export class Bench {
  private runs = 0;
  private length = 0;
  private runsBefore = 0;
  readonly sources: Sources;

  constructor(
    readonly flow: Flow,
    private readonly host: ProbeHost,
  ) {
    this.sources = new Sources(flow);
  }

  /** What has run so far does not count against the limits. */
  refill(): void {
    [this.runsBefore, this.length] = [this.runs, 0];
  }

  get isSpent(): boolean {
    return this.runs - this.runsBefore >= MAX_RUNS || this.length >= MAX_TEXT;
  }

  /** It runs the text that would be saved, so a saved fixture does what the probe saw. */
  async run({ source: { defaults }, specimen }: Subject, payload: Value): Promise<Observed> {
    const { ending, text } = specimen.fileOf(payload);
    const number = this.runs++;
    this.length += text.length;
    this.host.onRun(number);
    const stop = this.host.stopped.get(number);
    if (stop) return observe(this.flow, stoppedRun(stop));
    const own = { path: `probe${ending}`, text, line: 0, isWhole: ending === '.jsonl' };
    const fixture = readFixture({ own, defaults, subfolder: specimen.subfolder });
    const host: RunHost = {
      payload: contentOf(text),
      movesOn: () => this.host.movesOn?.(),
      flow: (namespace, id) => {
        const called = this.host.flow(namespace, id);
        if (called) this.sources.addSubflow(called);
        return called;
      },
      file: (path) => {
        const content = this.host.file(path);
        if (content !== undefined) this.sources.addFile(path.replace(/^\//, ''), content);
        return content;
      },
    };
    const onStep: StepListener = (_, { id, subflow }, hasEnded) => {
      if (!hasEnded && subflow === undefined) this.host.onRun(number, id);
    };
    return observe(this.flow, await runFlow(this.flow, fixture, { host, pins: PINS, isQuick: true, onStep }));
  }
}

function stoppedRun({ task: id = 'inputs', message }: Stop): RunReport {
  const lists = { logs: [], caveats: [], observations: [], inlineValues: [] };
  const step = { id, type: '', depth: 0, state: 'FAILED' as const, summary: message, error: message, ...lists };
  return { state: 'FAILED', caveats: [], steps: [step] };
}
