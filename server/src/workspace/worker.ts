/** Runs flows off the main thread, where an endless expression can be stopped. */
import { parentPort } from 'node:worker_threads';
import { FlowFile } from '../flow/flow';
import { runFlow } from '../flow/run/execution';
import { FixtureError, readFixture, type Fixture, type FixtureSource } from '../payloads/fixture';
import type { RunRequest, WorkerMessage } from './runMessages';

/** While the flow is typed in, the fixture stays the same. */
let last: { source: FixtureSource; fixture: Fixture } | undefined;

function post(message: WorkerMessage): void {
  parentPort?.postMessage(message);
}

function fixtureOf(source: FixtureSource): Fixture {
  const isSame = (['own', 'defaults'] as const).every(
    (part) => last?.source[part]?.path === source[part]?.path && last?.source[part]?.text === source[part]?.text,
  );
  if (!last || !isSame || last.source.subfolder !== source.subfolder) last = { source, fixture: readFixture(source) };
  return last.fixture;
}

async function run({ text, version, flowIndex, fixture, only }: RunRequest): Promise<void> {
  const flow = new FlowFile(text, version).flows[flowIndex];
  if (!flow) throw new Error('There is no flow to run.');
  try {
    const { state, error, need, caveats } = await runFlow(flow, fixtureOf(fixture), {
      only,
      onStep: (index, step, hasEnded) => post({ kind: 'step', index, step, hasEnded }),
    });
    post({ kind: 'done', outcome: { state, error, need, caveats } });
  } catch (error) {
    if (!(error instanceof FixtureError)) throw error;
    post({ kind: 'broken-fixture', problem: error.problem });
  }
}

// Any other error ends the worker, and the runner reports it.
parentPort?.on('message', (request: RunRequest) => void run(request));
