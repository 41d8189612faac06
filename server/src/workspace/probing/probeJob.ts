/** The job that probes a flow. */
import type { Stop } from '../../features/probe/bench';
import { probeFlow, type NamedSource } from '../../features/probe/probe';
import type { ProbeReport } from '../../features/probe/report';
import { FixtureError } from '../../payloads/fixture';
import { FileError, Files } from '../files';
import { requestedFlow, type FlowRequest } from '../worker/flowRequest';
import { Aborted, type JobContext } from '../worker/job';
import { WorkspaceHost, type Surroundings } from '../running/runHost';

export interface ProbeRequest extends FlowRequest {
  readonly fixtures: readonly NamedSource[];
  readonly surroundings: Surroundings;
  /** The runs that had to be stopped in earlier tries. A probe numbers its runs the same each time. */
  readonly stopped: ReadonlyMap<number, Stop>;
  /** The run at work, and its task's index in the flow. It is shared memory, so it holds when the worker is stopped. */
  readonly cursor: Int32Array;
}

/** Its progress is the share of the work that is done. It gives nothing if it is aborted. */
export async function probeJob(request: ProbeRequest, context: JobContext<number>): Promise<ProbeReport | undefined> {
  const { fixtures, surroundings, stopped, cursor } = request;
  const { file, flow } = requestedFlow(request);
  const onMove = (): void => {
    if (context.isAborted()) throw new Aborted();
    context.renew();
  };
  const host = new WorkspaceHost({ file, flow, payload: undefined, isAlone: false, onRead() {}, onMove }, surroundings);
  const files = new Files();
  for (const [path, edited] of surroundings.edited) files.setUnsaved(path, edited);
  let percent = -1;
  try {
    return await probeFlow(flow, fixtures, {
      flow: (namespace, id) => host.flow(namespace, id),
      file: (path) => host.file(path),
      movesOn: onMove,
      *chunksOf({ path }) {
        try {
          yield* files.content(path).chunks();
        } catch (error) {
          throw error instanceof FileError
            ? new FixtureError({ path, line: 0, column: 0, cause: error.reason })
            : error;
        }
      },
      onRun(run, task) {
        cursor.set([run, flow.tasks.findIndex(({ id }) => id === task)]);
        if (task === undefined) onMove();
      },
      onProgress(share) {
        if (Math.floor(share * 100) > percent) context.progress(share);
        percent = Math.floor(share * 100);
      },
      stopped,
    });
  } catch (error) {
    if (error instanceof Aborted) return undefined;
    throw error;
  }
}
