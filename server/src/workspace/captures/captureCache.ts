import { LRUCache } from 'lru-cache';
import { dirname, resolve } from 'node:path';
import { requestsOf, type CapturedRequest } from '../../payloads/capturedFixtures';
import type { FixtureText } from '../../payloads/fixture';
import { FileError, type Files } from '../files';

const MAX_CACHED_LENGTH = 64 * 2 ** 20;

interface Entry {
  readonly text: string;
  readonly requests: readonly CapturedRequest[];
  /** The state of each file that a body came from. */
  readonly included: ReadonlyMap<string, string | undefined>;
}

/** Reads a capture once for all of its requests. */
export class CaptureCache {
  private readonly entries = new LRUCache<string, Entry>({
    maxSize: MAX_CACHED_LENGTH,
    sizeCalculation: ({ text }) => Math.min(text.length + 1, MAX_CACHED_LENGTH),
  });

  constructor(private readonly files: Files) {}

  /** `undefined` if it is no capture. `isInside` tells which files an `.http` file may take a body from. */
  requestsOf(source: FixtureText, isInside: (path: string) => boolean): readonly CapturedRequest[] | undefined {
    const key = `${source.path}\0${source.line}`;
    const known = this.entries.get(key);
    if (
      known?.text === source.text &&
      [...known.included].every(([path, stamp]) => this.stateOf(path, isInside) === stamp)
    )
      return known.requests;
    const included = new Map<string, string | undefined>();
    const requests = requestsOf(source, (name) => {
      const path = resolve(dirname(source.path), name);
      included.set(path, this.stateOf(path, isInside));
      try {
        return isInside(path) ? this.files.read(path) : { problem: 'it is outside the workspace, so it is not read' };
      } catch (error) {
        if (error instanceof FileError) return { problem: error.reason };
        throw error;
      }
    });
    if (requests && (requests.length > 1 || included.size > 0))
      this.entries.set(key, { text: source.text, requests, included });
    return requests;
  }

  private stateOf(path: string, isInside: (path: string) => boolean): string | undefined {
    return isInside(path) ? this.files.stamp(path) : 'outside';
  }
}
