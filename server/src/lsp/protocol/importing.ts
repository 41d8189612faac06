import type { Target } from '.';

/** Client to server: saves the requests of captures as fixtures of a flow. */
export const IMPORT_FIXTURES = 'jsonataFlows/importFixtures';

export interface ImportParams extends Target {
  /** The URIs of files or folders. */
  readonly captures: readonly string[];
  readonly keepCredentials?: boolean;
}

export interface ImportReport {
  /** The URIs of the new fixtures. */
  readonly written: readonly string[];
  /** What was read, written, skipped and left out, in a few sentences. */
  readonly summary: string;
  readonly problems: readonly string[];
}
