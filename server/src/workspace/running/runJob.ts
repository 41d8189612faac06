/** The job that runs a flow on a fixture. */
import { isDeepStrictEqual } from 'node:util';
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
import { requestedFlow, type FlowRequest } from '../worker/flowRequest';
import { Aborted, type JobContext } from '../worker/job';
import { WorkspaceHost, type Surroundings } from './runHost';

export interface RunRequest extends FlowRequest {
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

/** While the flow is typed in, the fixture stays the same. */
let last: { source: FixtureSource; fixture: Fixture } | undefined;

export async function runJob(request: RunRequest, context: JobContext<RunProgress>): Promise<RunEnd> {
  const { fixture, only, surroundings } = request;
  const { file, flow } = requestedFlow(request);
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

/** The text alone does not tell: an `.http` request can take its body from variables or from another file. */
function fixtureOf(source: FixtureSource): Fixture {
  if (!last || !isDeepStrictEqual(last.source, source)) last = { source, fixture: readFixture(source) };
  return last.fixture;
}
