/** The job that runs a flow on each delivery of captures, in the order in which they arrived. */
import type { Replay } from '../../features/replay/replay';
import { runFlow } from '../../flow/run/execution';
import type { KvEntries } from '../../flow/run/kvStore';
import type { RunReport } from '../../flow/run/report';
import { describeProblem, FixtureError, readFixture, type FixtureText } from '../../payloads/fixture';
import type { EventSettings } from '../../payloads/profile/profile';
import { withDefaults } from '../../payloads/scenario';
import type { Captures } from './captureFiles';
import type { ReadProgress } from './deliveries';
import { FileError } from '../files';
import { requestedFlow, type FlowRequest } from '../worker/flowRequest';
import { Aborted, heartbeatOf, type JobContext } from '../worker/job';
import { WorkspaceHost, type Surroundings } from '../running/runHost';

export interface ReplayRequest extends FlowRequest {
  readonly captures: Captures;
  readonly settings?: EventSettings;
  /** The flow's own, which also go for captures from elsewhere. */
  readonly defaults?: FixtureText;
  readonly surroundings: Surroundings;
  /** Why runs had to be stopped in earlier tries, by their number. */
  readonly stopped: ReadonlyMap<number, string>;
  /** Shared memory with the number of the run at work, so that the caller knows which one a stop has hit. */
  readonly cursor: Int32Array;
}

export type ReplayResult =
  | { readonly kind: 'replayed'; readonly replay: Replay }
  | { readonly kind: 'impossible'; readonly reason: string }
  | { readonly kind: 'cancelled' };

/** The time limit is for each delivery. */
export async function replayJob(request: ReplayRequest, context: JobContext<ReadProgress>): Promise<ReplayResult> {
  const { captures, settings, defaults, surroundings, stopped, cursor } = request;
  const [{ Deliveries }, { Ledger }] = await Promise.all([
    import('./deliveries'),
    import('../../features/replay/ledger'),
  ]);
  const { file, flow } = requestedFlow(request);
  const onMove = heartbeatOf(context);
  const host = new WorkspaceHost({ file, flow, payload: undefined, isAlone: false, onRead() {}, onMove }, surroundings);
  const onProgress = (progress: ReadProgress): void => context.progress(progress);
  const ledger = new Ledger(flow);
  const shared = readFixture({ defaults }).scenario;
  const kv: KvEntries = new Map();
  const started = new Date();
  // A delivery arrives no sooner than the newest event before it took place.
  let [index, clock] = [0, -Infinity];
  try {
    for (const arrival of new Deliveries(captures, { settings, maxCauses: 0, onProgress })) {
      onMove();
      if (arrival.cause !== undefined) continue;
      Atomics.store(cursor, 0, ++index);
      clock = Math.max(clock, arrival.facts.time ?? clock);
      const pins = { now: clock > -Infinity ? new Date(clock) : started, seed: index };
      const run = async (): Promise<RunReport> => {
        const source = arrival.fixture;
        host.takePayload(source.own);
        const fixture = readFixture(source);
        const isOwn = !defaults || source.defaults?.path === defaults.path;
        const scenario = isOwn ? fixture.scenario : withDefaults(shared, fixture.scenario);
        return runFlow(flow, { ...fixture, scenario }, { host, pins, series: { index, kv }, isQuick: true });
      };
      const stop = stopped.get(index);
      ledger.add(arrival, stop === undefined ? await run().catch(unusable) : failure(stop));
    }
    return { kind: 'replayed', replay: ledger.replay };
  } catch (error) {
    if (error instanceof Aborted) return { kind: 'cancelled' };
    if (error instanceof FileError) return { kind: 'impossible', reason: `${error.message}.` };
    throw error;
  }
}

function unusable(error: unknown): RunReport {
  if (!(error instanceof FixtureError)) throw error;
  return failure(`It cannot be run: ${describeProblem(error.problem)}.`);
}

function failure(error: string): RunReport {
  return { state: 'FAILED', error, caveats: [], steps: [] };
}
