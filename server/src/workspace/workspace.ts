import { diagnose, refusalOf, type Checking, type Diagnostic } from '../features/diagnostics';
import type { RunResult } from '../features/flowRun';
import type { Flow, FlowFile } from '../flow/flow';
import { FixtureError, type FixtureText } from '../payloads/fixture';
import { NO_SAMPLES, type Samples } from '../payloads/samples';
import { NotSimulated } from '../pebble/errors';
import { SampleStore } from './sampleStore';
import { FileError, Files } from './files';
import { Fixtures, type FixtureRef } from './fixtures';
import { findNamespaceFile } from './namespaceFiles';
import type { RunRequest } from './running/runJob';
import type { Place, Surroundings } from './running/runHost';
import { RunRecorder, type Preview } from './running/runRecorder';
import { Scratch } from './running/scratch';
import { flowRequestOf } from './worker/flowRequest';
import { Runner, type Stopped } from './worker/runner';
import { DEFAULT_SETTINGS, type Settings } from './settings';

const REACHES_FILES = /(?:read|file\w+|isFileEmpty)\s*\(|_files\/|flowId/;

/** A YAML file, and where it is. A buffer that was never saved is nowhere, and has no fixtures. */
export interface FlowSource {
  readonly path: string | undefined;
  readonly file: FlowFile;
}

export interface RunJob {
  readonly flow: Flow;
  readonly fixture: FixtureRef | undefined;
  readonly only?: RunRequest['only'];
  readonly signal?: AbortSignal;
  /** Who wants more records than the first few. */
  readonly wanted?: Surroundings['wanted'];
  /** A place for the run's files, if they are to outlast it. */
  readonly scratch?: Scratch;
  /** Hears of the steps so far, again and again, while a batch is at work. */
  readonly onPreview?: (preview: Preview) => void;
  /** Hears of each place at which the run looks for a namespace file or a flow. */
  readonly onRead?: (path: string) => void;
}

/** Joins the core to files and workers. The language server and the command line both work through it. */
export class Workspace {
  readonly files = new Files();
  readonly fixtures: Fixtures;
  readonly runner = new Runner((job, outcome) => this.onStopped?.(job, outcome));
  /** For tests, so that a keystroke always finds the other runner's worker free. */
  readonly testRunner = new Runner((job, outcome) => this.onStopped?.(job, outcome));
  readonly samples: SampleStore;
  /** Hears of each job that is stopped by a limit or a fault. */
  onStopped: ((job: string, outcome: Stopped) => void) | undefined;
  /** What the editor's folders have in place of `settings`. */
  folderSettings: ReadonlyMap<string, Settings> = new Map();

  constructor(
    readonly rootsOf: (flowPath: string) => readonly string[],
    public settings: Settings = DEFAULT_SETTINGS,
  ) {
    this.fixtures = new Fixtures(this.files, rootsOf);
    this.samples = new SampleStore(this.files, this.fixtures);
  }

  settingsOf(flowPath: string | undefined): Settings {
    if (flowPath === undefined || this.folderSettings.size === 0) return this.settings;
    return this.folderSettings.get(this.rootsOf(flowPath)[0] ?? '') ?? this.settings;
  }

  diagnose(source: FlowSource, onRead?: RunJob['onRead']): Diagnostic[] {
    return diagnose(source.file, this.checking(source, onRead));
  }

  checking({ path }: FlowSource, onRead?: RunJob['onRead']): Checking {
    const samplesOf = (flow: Flow): Samples =>
      path === undefined ? NO_SAMPLES : this.samples.samplesOf(path, this.fixtures.of(path, flow));
    const fileOf = path === undefined ? undefined : (name: string) => this.namespaceFile(name, path, onRead);
    return { samplesOf, fileOf, grades: this.settingsOf(path).rules };
  }

  /** Why one cannot be read is for a run to say. */
  private namespaceFile(name: string, flowPath: string, onRead: RunJob['onRead']): string | undefined {
    try {
      const path = findNamespaceFile(name, {
        flowPath,
        roots: this.rootsOf(flowPath),
        edited: this.files.edited,
        onRead,
      });
      return path === undefined ? undefined : this.files.read(path);
    } catch (error) {
      if (error instanceof FileError || error instanceof NotSimulated) return undefined;
      throw error;
    }
  }

  async run({ path, file }: FlowSource, job: RunJob): Promise<RunResult> {
    const { flow, fixture, only, signal, wanted, scratch = new Scratch() } = job;
    const diagnostic = refusalOf(flow);
    if (diagnostic) return { kind: 'refused', diagnostic };
    try {
      const source = path === undefined ? {} : this.fixtures.reader(path, this.fixtures.of(path, flow))(fixture);
      const request = {
        ...flowRequestOf(file, flow),
        fixture: source,
        only,
        surroundings: { ...this.placeOf(path, flow, [source.own]), scratch: scratch.path, wanted },
      };
      const recorder = new RunRecorder(job);
      const options = { timeLimit: this.settings.timeLimit, signal, onProgress: recorder.add };
      return recorder.resultOf(await this.runner.job('run', request, options));
    } catch (error) {
      if (error instanceof FixtureError) return { kind: 'broken-fixture', problem: error.problem };
      throw error;
    } finally {
      if (!job.scratch) scratch.remove();
    }
  }

  /** Open texts can be large, so a run gets them only if it can come to read one. */
  placeOf(path: string | undefined, flow: Flow, payloads: readonly (FixtureText | undefined)[] = []): Place {
    const edited = [...this.files.edited].filter(
      ([open]) => payloads.some((own) => own?.isWhole && open === own.path) || REACHES_FILES.test(flow.text),
    );
    return { flowPath: path, roots: path === undefined ? [] : this.rootsOf(path), edited: new Map(edited) };
  }
}
