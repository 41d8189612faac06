import type { Flow } from '../flow';

/** The workspace, as far as a run may see it. */
export interface RunHost {
  /** The flow that a Subflow calls. */
  flow(namespace: string, id: string): Flow | undefined;
  /** The text of a namespace file. */
  file(path: string): string | undefined;
}

export const NO_HOST: RunHost = { flow: () => undefined, file: () => undefined };
