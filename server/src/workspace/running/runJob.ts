/** The job that runs a flow on a fixture. */
import { FlowFile, type VersionSetting } from '../../flow/flow';
import { runFlow, type RunOptions } from '../../flow/run/execution';
import type { RunOutcome, StepReport } from '../../flow/run/report';
import {
  FixtureError,
  readFixture,
  type Fixture,
  type FixtureProblem,
  type FixtureSource,
} from '../../payloads/fixture';
import { FileError } from '../files';
import type { JobContext } from '../worker/job';
import { WorkspaceHost, type Surroundings } from './runHost';

export interface RunRequest {
  readonly text: string;
  readonly version: VersionSetting;
  /** Which of the file's flows. */
  readonly flowIndex: number;
  readonly fixture: FixtureSource;
  readonly only?: RunOptions['only'];
  readonly surroundings: Surroundings;
}

export type RunProgress =
  | { readonly kind: 'step'; readonly index: number; readonly step: StepReport; readonly hasEnded: boolean }
  /** The run looked for a file here, so a change to it can change the run. */
  | { readonly kind: 'read'; readonly path: string };

/** The steps are not in it, because they were told as progress. */
export type RunEnd =
  | { readonly kind: 'ended'; readonly outcome: RunOutcome }
  | { readonly kind: 'aborted' }
  | { readonly kind: 'broken-fixture'; readonly problem: FixtureProblem };

class Aborted extends Error {}

/** While the flow is typed in, the fixture stays the same. */
let last: { source: FixtureSource; fixture: Fixture } | undefined;

export async function runJob(request: RunRequest, context: JobContext<RunProgress>): Promise<RunEnd> {
  const { text, version, flowIndex, fixture, only, surroundings } = request;
  const file = new FlowFile(text, version);
  const flow = file.flows[flowIndex];
  if (!flow) throw new Error('There is no flow to run.');
  const onRead = (path: string): void => context.progress({ kind: 'read', path });
  const onMove = (): void => {
    if (context.isAborted()) throw new Aborted();
    // The time limit is there to stop what never ends, and a batch that moves on will end.
    context.renew();
  };
  const isAlone = only !== undefined;
  const host = new WorkspaceHost({ file, flow, payload: fixture.own, isAlone, onRead, onMove }, surroundings);
  const onStep = (index: number, step: StepReport, hasEnded: boolean): void => {
    // The steps that an abort breaks off have not ended, and keep what they last showed.
    if (!context.isAborted()) context.progress({ kind: 'step', index, step, hasEnded });
  };
  try {
    const report = await runFlow(flow, fixtureOf(fixture), { only, host, onStep });
    if (context.isAborted()) return { kind: 'aborted' };
    return { kind: 'ended', outcome: Object.assign(report, { steps: undefined }) };
  } catch (error) {
    if (error instanceof Aborted) return { kind: 'aborted' };
    if (error instanceof FixtureError) return { kind: 'broken-fixture', problem: error.problem };
    if (!(error instanceof FileError) || error.path !== fixture.own?.path) throw error;
    return { kind: 'broken-fixture', problem: { path: error.path, line: 0, column: 0, cause: error.reason } };
  }
}

function fixtureOf(source: FixtureSource): Fixture {
  const isSame = (['own', 'defaults'] as const).every(
    (part) => last?.source[part]?.path === source[part]?.path && last?.source[part]?.text === source[part]?.text,
  );
  if (
    !last ||
    !isSame ||
    last.source.subfolder !== source.subfolder ||
    last.source.own?.isWhole !== source.own?.isWhole
  )
    last = { source, fixture: readFixture(source) };
  return last.fixture;
}
