/** Writes lines to a file or a pipe, and knows at each moment which of them are out. */
import { closeSync, fstatSync, fsyncSync, mkdirSync, openSync, readSync, statSync, writeSync } from 'node:fs';
import type { BigIntStats } from 'node:fs';
import { dirname } from 'node:path';
import { STDIN } from './byteLines';
import { FileError } from '../files';

export const STDOUT = 1;
export const STDERR = 2;
const BREAK = 0xa;
const BATCH_LENGTH = 2 ** 16;
const PAUSE = new Int32Array(new SharedArrayBuffer(4));

/** A `Note` goes with each line, and comes back if the line cannot be written. */
export class LineWriter<Note> {
  /** Why nothing more can be written. */
  fault: FileError | undefined = undefined;
  written = 0;
  private lines: string[] = [];
  private notes: Note[] = [];
  private length = 0;

  constructor(
    private readonly descriptor: number,
    private readonly name: string,
  ) {}

  /** Only its owner may read a new file. Throws `FileError`. */
  static appendingTo<Note>(path: string): LineWriter<Note> {
    try {
      const size = statSync(path, { throwIfNoEntry: false })?.size;
      if (size === undefined) mkdirSync(dirname(path), { recursive: true });
      const descriptor = openSync(path, size ? 'a+' : 'a', 0o600);
      const last = Buffer.of(BREAK);
      if (size) readSync(descriptor, last, 0, 1, size - 1);
      // A line that was cut short must not spoil the next.
      if (last[0] !== BREAK) writeSync(descriptor, '\n');
      return new LineWriter(descriptor, path);
    } catch (error) {
      throw FileError.from(path, error);
    }
  }

  /** Says whether it is time to `flush`. */
  add(line: string, note: Note): boolean {
    this.lines.push(line);
    this.notes.push(note);
    return (this.length += line.length) >= BATCH_LENGTH;
  }

  /** Gives the notes of the lines that did not get out whole. */
  flush(): Note[] {
    const { lines, notes } = this;
    if (lines.length === 0) return [];
    [this.lines, this.notes, this.length] = [[], [], 0];
    const bytes = Buffer.from(lines.join(''));
    let at = 0;
    while (at < bytes.length && !this.fault) at += this.write(bytes, at);
    const out = at === bytes.length ? lines.length : bytes.subarray(0, at).filter((byte) => byte === BREAK).length;
    this.written += out;
    return notes.slice(out);
  }

  /** Waits until the disk has it. */
  close(): void {
    try {
      if (this.written > 0 && fstatSync(this.descriptor).isFile()) fsyncSync(this.descriptor);
      closeSync(this.descriptor);
    } catch (error) {
      this.fault ??= FileError.from(this.name, error);
    }
  }

  private write(bytes: Buffer, at: number): number {
    try {
      return writeSync(this.descriptor, bytes, at);
    } catch (error) {
      const { code = '' } = error as NodeJS.ErrnoException;
      if (code === 'EAGAIN') Atomics.wait(PAUSE, 0, 0, 0.2);
      else if (['EPIPE', 'ECONNRESET', 'EOF'].includes(code))
        this.fault = new FileError(this.name, 'its reader closed it');
      else this.fault = FileError.from(this.name, error);
      return 0;
    }
  }
}

/** The same for two names of one file, and nothing for a pipe, a device or what is not there. */
export function identityOf(file: string | typeof STDOUT): string | undefined {
  let stats: BigIntStats;
  try {
    stats =
      file === STDIN || file === STDOUT
        ? fstatSync(file === STDIN ? 0 : file, { bigint: true })
        : statSync(file, { bigint: true });
  } catch {
    return undefined;
  }
  return stats.isFile() ? `${stats.dev} ${stats.ino}` : undefined;
}

export function canBeReadAgain(path: string): boolean {
  return path !== STDIN && identityOf(path) !== undefined;
}
