import type { Content, ContentWriter } from '../../data/content';
import type { RecordFormat } from '../../data/printRecord';
import type { Flow } from '../flow';
import type { Task } from '../task';

/** Takes all records of a step, one a line. */
export interface RecordSink extends ContentWriter {
  readonly format: RecordFormat;
  readonly path: string;
  /** Takes back all that was written. */
  discard(): void;
}

/** The workspace, as far as a run may see it. */
export interface RunHost {
  /** The flow that a Subflow calls. */
  flow(namespace: string, id: string): Flow | undefined;
  /** A namespace file. Throws `NotSimulated` for one that may not or cannot be read. */
  file(path: string): Content | string | undefined;
  /** The fixture as a file, for a flow that takes one. */
  readonly payload?: Content;
  /** A file on disk that lasts as long as the run. */
  spool?(): ContentWriter;
  /** Hears, many times a second, that a batch has done more records. It throws if the run is no longer wanted. */
  movesOn?(): void;
  /** False if no step can read the file that a task writes. */
  mayRead?(task: Task): boolean;
  /** Present if the caller wants more of a task's records than the first few. */
  sinkOf?(task: Task): RecordSink | undefined;
}

export const NO_HOST: RunHost = { flow: () => undefined, file: () => undefined };
