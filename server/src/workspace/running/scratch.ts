import { randomUUID } from 'node:crypto';
import { appendFileSync, rmSync, statSync, truncateSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Content, ContentWriter } from '../../data/content';
import { lazy } from '../../shape/shape';
import { contentOnDisk, FileError } from '../files';

const BUFFER_LENGTH = 2 ** 17;

const live = new Set<Scratch>();

/** A file or folder that a worker may make, and that is removed whatever becomes of the worker. */
export class Scratch {
  constructor(readonly path = temporaryPath()) {
    if (live.size === 0) process.on('exit', removeAll);
    live.add(this);
  }

  remove(): void {
    try {
      rmSync(this.path, { recursive: true, force: true });
    } catch {
      // It could not be made either, or is locked. That must not hide how the work itself ended.
    }
    live.delete(this);
    if (live.size === 0) process.off('exit', removeAll);
  }
}

/** To exit, rather than be killed, lets the files be removed. */
const exitOnSignals = lazy(() => {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
    process.once(signal, () => process.exit(128 + constants.signals[signal]));
  return true;
});

function temporaryPath(): string {
  exitOnSignals();
  return join(tmpdir(), `jsonata-flows-${randomUUID()}`);
}

function removeAll(): void {
  for (const scratch of live) scratch.remove();
}

/** Adds to a file in large steps. It holds no descriptor, so a worker that is stopped leaves none open. */
export class FileWriter implements ContentWriter {
  private text = '';
  private readonly start: number;

  constructor(readonly path: string) {
    this.start = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  }

  write(text: string): void {
    this.text += text;
    if (this.text.length > BUFFER_LENGTH) this.flush();
  }

  close(): Content {
    this.flush();
    return contentOnDisk(this.path);
  }

  discard(): void {
    this.text = '';
    this.flush();
    truncateSync(this.path, this.start);
  }

  private flush(): void {
    try {
      appendFileSync(this.path, this.text);
    } catch (error) {
      throw FileError.from(this.path, error);
    }
    this.text = '';
  }
}
