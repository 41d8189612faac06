/** The job that runs a flow on a fixture. */
import { FlowFile, type VersionSetting } from '../flow/flow';
import { runFlow, type RunOptions } from '../flow/run/execution';
import type { RunOutcome, StepReport } from '../flow/run/report';
import { FixtureError, readFixture, type Fixture, type FixtureProblem, type FixtureSource } from '../payloads/fixture';
import type { JobContext } from './job';

export interface RunRequest {
  readonly text: string;
  readonly version: VersionSetting;
  /** Which of the file's flows. */
  readonly flowIndex: number;
  readonly fixture: FixtureSource;
  readonly only?: RunOptions['only'];
}

export interface RunProgress {
  readonly index: number;
  readonly step: StepReport;
  readonly hasEnded: boolean;
}

/** The steps are not in it, because they were told as progress. */
export type RunEnd =
  | { readonly kind: 'ended'; readonly outcome: RunOutcome }
  | { readonly kind: 'broken-fixture'; readonly problem: FixtureProblem };

/** While the flow is typed in, the fixture stays the same. */
let last: { source: FixtureSource; fixture: Fixture } | undefined;

export async function runJob(request: RunRequest, context: JobContext<RunProgress>): Promise<RunEnd> {
  const { text, version, flowIndex, fixture, only } = request;
  const flow = new FlowFile(text, version).flows[flowIndex];
  if (!flow) throw new Error('There is no flow to run.');
  try {
    const report = await runFlow(flow, fixtureOf(fixture), {
      only,
      onStep: (index, step, hasEnded) => context.progress({ index, step, hasEnded }),
    });
    return { kind: 'ended', outcome: Object.assign(report, { steps: undefined }) };
  } catch (error) {
    if (!(error instanceof FixtureError)) throw error;
    return { kind: 'broken-fixture', problem: error.problem };
  }
}

function fixtureOf(source: FixtureSource): Fixture {
  const isSame = (['own', 'defaults'] as const).every(
    (part) => last?.source[part]?.path === source[part]?.path && last?.source[part]?.text === source[part]?.text,
  );
  if (!last || !isSame || last.source.subfolder !== source.subfolder) last = { source, fixture: readFixture(source) };
  return last.fixture;
}
