/** What passes between the runner and its worker. */
import type { VersionSetting } from '../flow/flow';
import type { RunOptions } from '../flow/run/execution';
import type { RunOutcome, StepReport } from '../flow/run/report';
import type { FixtureProblem, FixtureSource } from '../payloads/fixture';

export interface RunRequest {
  readonly text: string;
  readonly version: VersionSetting;
  /** Which of the file's flows. */
  readonly flowIndex: number;
  readonly fixture: FixtureSource;
  readonly only?: RunOptions['only'];
}

export type WorkerMessage =
  | { readonly kind: 'step'; readonly index: number; readonly step: StepReport; readonly hasEnded: boolean }
  | { readonly kind: 'done'; readonly outcome: RunOutcome }
  | { readonly kind: 'broken-fixture'; readonly problem: FixtureProblem };
