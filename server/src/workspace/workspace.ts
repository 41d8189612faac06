import { diagnose, type Diagnostic, type FixtureLoader } from '../features/diagnostics';
import type { RunResult } from '../features/flowRun';
import type { Flow, FlowFile, VersionSetting } from '../flow/flow';
import { FixtureError, readFixture, type Fixture } from '../payloads/fixture';
import { touches } from '../text/span';
import { Files } from './files';
import { Fixtures, type FixtureRef } from './fixtures';
import type { RunRequest } from './runMessages';
import { Runner } from './runner';

/** How many fixtures tell whether a transform's input is an array. */
const SAMPLE_SIZE = 20;

export interface Settings {
  readonly kestraVersion: VersionSetting;
  /** In seconds, for one run. */
  readonly timeLimit: number;
}

export const DEFAULT_SETTINGS: Settings = { kestraVersion: 'auto', timeLimit: 10 };

/** A YAML file, and where it is. A buffer that was never saved is nowhere, and has no fixtures. */
export interface FlowSource {
  readonly path: string | undefined;
  readonly file: FlowFile;
}

export interface RunJob {
  readonly flow: Flow;
  readonly fixture: FixtureRef | undefined;
  /** The file's diagnostics, which tell whether Kestra would load the flow. */
  readonly diagnostics: readonly Diagnostic[];
  readonly only?: RunRequest['only'];
  readonly signal?: AbortSignal;
}

/** Joins the core to files and workers. The language server and the command line both work through it. */
export class Workspace {
  readonly files = new Files();
  readonly fixtures: Fixtures;
  readonly runner = new Runner();
  private readonly samples = new WeakMap<FixtureRef, { texts: (string | undefined)[]; fixture: Fixture }>();

  constructor(
    rootsOf: (flowPath: string) => readonly string[],
    public settings: Settings = DEFAULT_SETTINGS,
  ) {
    this.fixtures = new Fixtures(this.files, rootsOf);
  }

  diagnose(source: FlowSource): Diagnostic[] {
    return diagnose(source.file, this.fixtureLoader(source));
  }

  /** Fixtures that cannot be read are left out. To run one tells why. */
  fixtureLoader({ path }: FlowSource): FixtureLoader {
    return (flow) => {
      if (path === undefined) return [];
      const set = this.fixtures.of(path, flow);
      return set.fixtures.slice(0, SAMPLE_SIZE).flatMap((ref) => {
        try {
          const source = this.fixtures.load(path, set, ref);
          const texts = [source.own?.text, source.defaults?.text];
          const known = this.samples.get(ref);
          const fixture = known?.texts.every((text, index) => text === texts[index])
            ? known.fixture
            : readFixture(source);
          this.samples.set(ref, { texts, fixture });
          return [fixture];
        } catch (error) {
          if (error instanceof FixtureError) return [];
          throw error;
        }
      });
    };
  }

  async run({ path, file }: FlowSource, { flow, fixture, diagnostics, only, signal }: RunJob): Promise<RunResult> {
    const diagnostic = diagnostics.find(({ isRefused, span }) => isRefused && touches(flow.document.span, span));
    if (diagnostic) return { kind: 'refused', diagnostic };
    try {
      const source = path === undefined ? {} : this.fixtures.load(path, this.fixtures.of(path, flow), fixture);
      const request = {
        text: file.text,
        version: flow.versionSetting,
        flowIndex: file.flows.indexOf(flow),
        fixture: source,
        only,
      };
      return await this.runner.run(request, this.settings.timeLimit, signal);
    } catch (error) {
      if (error instanceof FixtureError) return { kind: 'broken-fixture', problem: error.problem };
      throw error;
    }
  }
}
