import { FlowTypes } from '../flow/types/flowTypes';
import type { Diagnostic } from '../features/diagnostics';
import type { FlowRun, RunResult } from '../features/flowRun';
import { FlowFile, type Flow } from '../flow/flow';
import { needsPayload } from '../flow/payloadRoute';
import { ageMemos } from '../text/memo';
import { isUnder, isYamlFile } from './files';
import type { FixtureRef, FixtureSet } from './fixtures';
import { ANY_FLOW } from './running/runHost';
import type { Preview } from './running/runRecorder';
import type { FlowSource, RunJob, Workspace } from './workspace';

/** While a `# fixtures:` comment is typed, or the YAML is broken, this many earlier sets of fixtures stay read. */
const MAX_SPARE_SETS = 2;

export interface Batch {
  readonly run: FlowRun;
  readonly preview: Preview;
  /** Resolves when the runs have ended. */
  readonly ended: Promise<void>;
  /** Stops it, and keeps what it has shown. */
  readonly cancel: () => void;
}

/** One state of a file and its fixtures, with all that follows from it. An edit makes a new one. */
export interface Snapshot extends FlowSource {
  readonly version: number;
  readonly diagnostics: readonly Diagnostic[];
  /** One for each flow. */
  readonly types: readonly FlowTypes[];
  /** One for each flow. They get their results when `settled` resolves. */
  runs: readonly FlowRun[];
  isRunning: boolean;
  settled: Promise<void>;
  /** Present while `runs` shows only the start of a batch, which goes on in the background. */
  batch?: Batch;
  /** Aborted when the user cancels one of its batches. */
  readonly cancelling: AbortController;
}

export interface OpenFlowHost {
  readonly workspace: Workspace;
  /** Whether flows are checked without being asked to. */
  isReady(): boolean;
  /** Whether flows run without being asked to. */
  autoRun(): boolean;
  /** The one of these that was last picked or looked at. */
  current(fixtures: readonly FixtureRef[]): FixtureRef | undefined;
  /** The snapshot is new, its batch has moved on, or its runs have ended. */
  onChange(snapshot: Snapshot): void;
  /** A run has looked for a file here. */
  onRead(path: string): void;
  onFixtures(folder: string): void;
  onError(error: unknown): void;
}

/** A YAML file that is open in the editor. It is checked and run again whenever it or a fixture changes. */
export class OpenFlow {
  /** What the user last asked for, which goes before the setting. */
  wantsRuns: boolean | undefined;
  private latest: Snapshot | undefined;
  private file: FlowFile | undefined;
  private text = '';
  private version = 0;
  private aborter = new AbortController();
  private lastEnded = Promise.resolve();
  private scheduled: NodeJS.Immediate | undefined;
  private folders: readonly string[] = [];
  /** The keys of its sets of fixtures, latest first. */
  private setKeys: readonly string[] = [];
  /** Where checks and runs have looked for files, from the last run that ended on. */
  private reads = new Set<string>();
  private isClosed = false;

  constructor(
    readonly path: string | undefined,
    private readonly host: OpenFlowHost,
  ) {}

  /** Up to date, even if an edit came a moment ago. */
  get snapshot(): Snapshot {
    return this.latest ?? this.analyse();
  }

  setText(text: string, version: number): void {
    [this.text, this.version] = [text, version];
    this.invalidate({ reparse: true });
  }

  /** Edits that arrive together are analysed once. */
  invalidate({ reparse = false } = {}): void {
    this.stop();
    this.latest = undefined;
    if (reparse) this.file = undefined;
    if (this.host.isReady()) this.scheduled = setImmediate(() => this.catchUp());
  }

  catchUp(): void {
    if (!this.latest) this.analyse();
  }

  close(): void {
    this.isClosed = true;
    this.stop();
    this.keepSets([], 0);
  }

  refreshIfSamplesChanged(): void {
    const { latest } = this;
    const checking = latest && this.host.workspace.checking(latest);
    if (latest?.types.some(({ flow, samples }) => checking?.samplesOf(flow) !== samples)) this.invalidate();
  }

  /** Whether a change to this file or folder can change the fixtures, or what a run reads. */
  dependsOn(path: string): boolean {
    if (this.folders.some((folder) => isUnder(folder, path) || isUnder(path, folder))) return true;
    if (path === this.path) return false;
    return (
      (this.reads.has(ANY_FLOW) && isYamlFile(path)) ||
      [...this.reads].some((read) => read !== ANY_FLOW && isUnder(path, read))
    );
  }

  fixturesOf(flow: Flow): FixtureSet | undefined {
    return this.path === undefined ? undefined : this.host.workspace.fixtures.of(this.path, flow);
  }

  currentFixture(flow: Flow): FixtureRef | undefined {
    return this.host.current(this.fixturesOf(flow)?.fixtures ?? []);
  }

  /** A run on the current fixture, apart from the one that is shown. */
  runApart(flow: Flow, only?: RunJob['only']): Promise<RunResult> {
    const { snapshot } = this;
    return this.host.workspace.run(snapshot, {
      flow,
      fixture: this.currentFixture(flow),
      only,
      signal: this.aborter.signal,
    });
  }

  /** The snapshot once it has results, or a later one's if an edit comes first. */
  async settledSnapshot(): Promise<Snapshot> {
    for (;;) {
      const { snapshot } = this;
      await snapshot.settled;
      if (snapshot === this.latest) return snapshot;
    }
  }

  private stop(): void {
    clearImmediate(this.scheduled);
    this.aborter.abort();
  }

  /** A file that cannot be checked counts as one with no flow, so that no outdated result stands. */
  private analyse(): Snapshot {
    clearImmediate(this.scheduled);
    try {
      const { kestraVersion } = this.host.workspace.settingsOf(this.path);
      // A request can outlast the file, and must not bring its diagnostics back.
      return this.adopt(this.isClosed ? new FlowFile('') : (this.file ??= new FlowFile(this.text, kestraVersion)));
    } catch (error) {
      this.host.onError(error);
      return this.adopt(new FlowFile(''));
    }
  }

  private adopt(file: FlowFile): Snapshot {
    const { workspace } = this.host;
    if (file.flows.length > 0) ageMemos();
    const sets = file.flows.map((flow) => this.fixturesOf(flow));
    this.folders = sets.flatMap((set) => set?.folder ?? []);
    this.keepSets(
      sets.flatMap((set) => set?.key ?? []),
      MAX_SPARE_SETS,
    );
    for (const set of sets) if (set && !set.isOutside) this.host.onFixtures(set.folder);
    const runs = file.flows.map((flow, index) => ({
      flow,
      fixtureCount: sets[index]?.fixtures.length ?? 0,
      fixture: this.currentFixture(flow)?.name,
      fixturesProblem: sets[index]?.problem,
      result: undefined,
    }));
    const source = { path: this.path, file };
    const checking = workspace.checking(source);
    const types = file.flows.map((flow) => FlowTypes.of(flow, checking.samplesOf(flow)));
    const reads = new Set<string>();
    const diagnostics = workspace.diagnose(source, (path) => this.noteRead(path, reads));
    const isRunning = runs.some((run) => this.shouldRun(run));
    const snapshot: Snapshot = {
      ...source,
      version: this.version,
      diagnostics,
      types,
      runs,
      isRunning,
      settled: Promise.resolve(),
      cancelling: new AbortController(),
    };
    this.latest = snapshot;
    this.aborter = new AbortController();
    this.host.onChange(snapshot);
    if (isRunning)
      snapshot.settled = new Promise((settle) => {
        this.lastEnded = this.runAll(snapshot, reads, this.aborter.signal, settle)
          .catch((error: unknown) => this.host.onError(error))
          .then(settle);
      });
    return snapshot;
  }

  private keepSets(keys: readonly string[], spare: number): void {
    const { fixtures, samples } = this.host.workspace;
    const earlier = this.setKeys.filter((key) => !keys.includes(key));
    this.setKeys = [...keys, ...earlier.slice(0, spare)];
    for (const key of earlier.slice(spare)) for (const store of [fixtures, samples]) store.release(key);
  }

  private shouldRun({ flow, fixture }: FlowRun): boolean {
    // Unasked, a flow runs only if it has data: a fixture, or a transform whose input is written in it.
    const hasData = fixture !== undefined || (flow.transforms.length > 0 && !needsPayload(flow));
    return this.wantsRuns ?? (this.host.autoRun() && hasData);
  }

  private async runAll(
    snapshot: Snapshot,
    reads: Set<string>,
    outdated: AbortSignal,
    settle: () => void,
  ): Promise<void> {
    // The run before is ending or being stopped. To wait for it keeps fast typing to one worker.
    await this.lastEnded;
    const runs = [...snapshot.runs];
    const show = (batch: Batch | undefined): void => {
      if (outdated.aborted) return;
      Object.assign(snapshot, { runs: [...runs], isRunning: false, batch });
      this.host.onChange(snapshot);
      settle();
    };
    for (const [index, run] of snapshot.runs.entries()) {
      if (outdated.aborted) return;
      if (!this.shouldRun(run)) continue;
      const stopper = new AbortController();
      const stop = (): void => stopper.abort();
      const cancel = (): void => {
        stop();
        snapshot.cancelling.abort();
      };
      outdated.addEventListener('abort', stop);
      const result = await this.host.workspace.run(snapshot, {
        flow: run.flow,
        fixture: this.currentFixture(run.flow),
        signal: stopper.signal,
        onRead: (path) => this.noteRead(path, reads),
        onPreview: (preview) => {
          runs[index] = { ...run, result: { kind: 'report', report: preview.report } };
          show({ run: runs[index], preview, ended: this.lastEnded, cancel });
        },
      });
      outdated.removeEventListener('abort', stop);
      runs[index] = { ...run, result };
    }
    if (!outdated.aborted) this.reads = reads;
    show(undefined);
  }

  private noteRead(path: string, ofThisRun: Set<string>): void {
    if (!ofThisRun.has(path) && path !== ANY_FLOW) this.host.onRead(path);
    ofThisRun.add(path);
    this.reads.add(path);
  }
}
