/** Replays captures through a flow, in the worker. */
import type { Flow } from '../../flow/flow';
import { DEFAULTS_FILE } from '../../payloads/fixture';
import type { EventSettings } from '../../payloads/profile/profile';
import { flowRequestOf } from '../worker/flowRequest';
import type { Captures } from './captureFiles';
import type { ReadProgress } from './deliveries';
import type { ReplayResult } from './replayJob';
import { Scratch } from '../running/scratch';
import type { FlowSource, Workspace } from '../workspace';

/** How many runs may have to be stopped before the replay gives up. Each costs the time limit, and a new start. */
const MAX_STOPS = 3;

export interface ReplayOptions {
  readonly settings?: EventSettings;
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: ReadProgress) => void;
}

/** Kestra must be able to load the flow, and the captures must be files that can be read again. */
export async function replay(
  workspace: Workspace,
  { path, file }: FlowSource & { readonly path: string },
  flow: Flow,
  captures: Captures,
  { settings, signal, onProgress }: ReplayOptions = {},
): Promise<ReplayResult> {
  const scratch = new Scratch();
  const stopped = new Map<number, string>();
  const request = {
    ...flowRequestOf(file, flow),
    captures,
    settings,
    defaults: workspace.fixtures.shared(path, workspace.fixtures.filesOf(path, flow), DEFAULTS_FILE),
    surroundings: { ...workspace.placeOf(path, flow), scratch: scratch.path },
    stopped,
    cursor: new Int32Array(new SharedArrayBuffer(4)),
  };
  const { timeLimit } = workspace.settingsOf(path);
  try {
    for (;;) {
      const outcome = await workspace.testRunner.job('replay', request, { timeLimit, signal, onProgress });
      if (outcome.kind === 'done') return outcome.result;
      if (outcome.cause === 'abort') return { kind: 'cancelled' };
      const [run = 0] = request.cursor;
      if (outcome.cause === 'fault' || stopped.size === MAX_STOPS || stopped.has(run))
        return { kind: 'impossible', reason: `The replay could not go on past delivery ${run}. ${outcome.message}` };
      stopped.set(run, outcome.message);
    }
  } finally {
    scratch.remove();
  }
}
