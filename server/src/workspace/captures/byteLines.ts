/** Reads the lines of a file of any size, or of standard input, without decoding them. */
import { isUtf8 } from 'node:buffer';
import { closeSync, openSync, readSync } from 'node:fs';
import { MAX_RECORD_LENGTH } from '../../data/splitRecords';
import { FileError, NOT_UTF_8 } from '../files';

/** The path that stands for standard input. */
export const STDIN = '-';

const CHUNK_SIZE = 2 ** 18;
const [LF, CR] = [0xa, 0xd];
const REFUSED = [
  { start: Buffer.from([0x1f, 0x8b]), reason: 'it is compressed; unpack it, or pipe it through `zcat` to `-`' },
  { start: Buffer.from([0xff, 0xfe]), reason: NOT_UTF_8 },
  { start: Buffer.from([0xfe, 0xff]), reason: NOT_UTF_8 },
];

/** A cursor. Its methods throw `FileError`. */
export class ByteLines {
  /** The line without its break and its byte order mark. Unless `isFleeting`, it stays when the cursor moves on. */
  bytes: Buffer = Buffer.alloc(0);
  /** From 1. */
  line = 0;
  /** Why the line is no text. */
  problem: string | undefined = undefined;
  bytesRead = 0;

  private chunk: Buffer = Buffer.alloc(0);
  private buffer: Buffer = this.chunk;
  private at = 0;
  /** Up to where the chunk is known to be UTF-8. */
  private checked = 0;
  private separator = LF;
  private isAtEnd = false;
  private readonly descriptor: number | undefined;

  /** `unsaved` is read in place of the file. */
  constructor(
    private readonly path: string,
    unsaved?: string,
    /** Lets each chunk overwrite the last, which spares the collector. */
    public isFleeting = false,
  ) {
    try {
      this.descriptor = unsaved !== undefined ? undefined : path === STDIN ? 0 : openSync(path, 'r');
    } catch (error) {
      throw FileError.from(path, error);
    }
    if (unsaved !== undefined) [this.chunk, this.isAtEnd] = [Buffer.from(unsaved), true];
    this.bytesRead = this.chunk.length;
  }

  /** Moves to the next line, and says whether there is one. */
  next(): boolean {
    let end = this.chunk.indexOf(this.separator, this.at);
    let isTooLong = false;
    while (end < 0 && !this.isAtEnd) {
      if (this.chunk.length - this.at > MAX_RECORD_LENGTH) [this.at, isTooLong] = [this.chunk.length, true];
      this.fill();
      end = this.chunk.indexOf(this.separator);
    }
    const { chunk } = this;
    let start = this.at;
    if (end < 0 && start >= chunk.length && !isTooLong) return false;
    if (end < 0) end = chunk.length;
    this.at = end + 1;
    this.line++;
    // Files that were joined have a mark at the start of each.
    if (chunk[start] === 0xef && chunk[start + 1] === 0xbb && chunk[start + 2] === 0xbf) start += 3;
    this.bytes = chunk.subarray(isTooLong ? end : start, end > start && chunk[end - 1] === CR ? end - 1 : end);
    if (isTooLong)
      this.problem = `it is larger than ${MAX_RECORD_LENGTH / 2 ** 20} MB, which is the limit for a record`;
    else this.problem = end <= this.checked || isUtf8(this.bytes) ? undefined : 'it is not UTF-8';
    return true;
  }

  close(): void {
    if (this.descriptor) closeSync(this.descriptor);
  }

  /** Starts a new chunk with what is left of the last, and reads up to a line break or until it is full. */
  private fill(): void {
    const left = this.chunk.length - this.at;
    const isFirst = this.bytesRead === 0;
    const room = Math.min(left + Math.max(left, isFirst ? 2 ** 15 : CHUNK_SIZE), MAX_RECORD_LENGTH + 2);
    if (!this.isFleeting || this.buffer.length < room) this.buffer = Buffer.allocUnsafe(room + (isFirst ? 0 : 2 ** 16));
    const buffer = this.buffer.subarray(0, room);
    let size = this.chunk.copy(buffer, 0, this.at);
    for (let hasBreak = false; size < room && !hasBreak && !this.isAtEnd;) {
      const read = this.read(buffer, size);
      hasBreak = buffer.subarray(size, (size += read)).includes(this.separator);
      this.bytesRead += read;
      this.isAtEnd = read === 0;
    }
    const chunk = (this.chunk = buffer.subarray(0, size));
    this.at = 0;
    const refused = isFirst && REFUSED.find(({ start }) => chunk.subarray(0, start.length).equals(start));
    if (refused) throw new FileError(this.path, refused.reason);
    if (isFirst && !chunk.includes(LF) && chunk.subarray(0, -1).includes(CR)) this.separator = CR;
    const whole = chunk.lastIndexOf(this.separator);
    this.checked = whole > 0 && isUtf8(chunk.subarray(0, whole)) ? whole : 0;
  }

  private read(buffer: Buffer, offset: number): number {
    for (;;) {
      try {
        return readSync(this.descriptor ?? 0, buffer, offset, buffer.length - offset, null);
      } catch (error) {
        const { code } = error as NodeJS.ErrnoException;
        // Windows ends a pipe with an error. A pipe that does not block has nothing yet.
        if (code === 'EOF') return 0;
        if (code !== 'EAGAIN') throw FileError.from(this.path, error);
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
      }
    }
  }
}
