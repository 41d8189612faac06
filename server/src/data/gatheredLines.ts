import { isSpace } from './jsonTape';
import { MAX_RECORD_LENGTH } from './splitRecords';

export interface RawRecord {
  readonly bytes: Buffer;
  /** From 1. */
  readonly line: number;
  readonly problem?: string;
}

const BREAK = 0xa;
const TOO_LARGE = `it is larger than ${MAX_RECORD_LENGTH / 2 ** 20} MB; save it with one payload a line`;

/** Lines that follow each other, copied into one buffer. An object for each would take ten times the memory. */
export class GatheredLines {
  private buffer = Buffer.allocUnsafe(2 ** 10);
  private size = 0;
  /** Where the last line with text ends. */
  private end = 0;
  private readonly problems = new Map<number, string>();

  constructor(private readonly first: number) {}

  /** Nothing more is kept then. */
  get isTooLarge(): boolean {
    return this.end > MAX_RECORD_LENGTH;
  }

  /** Without the blank lines at the end. */
  get whole(): RawRecord {
    if (this.isTooLarge) return { bytes: Buffer.alloc(0), line: this.first, problem: TOO_LARGE };
    const [problem] = this.problems.values();
    return { bytes: this.buffer.subarray(0, this.end), line: this.first, problem };
  }

  add(record: RawRecord): void {
    const { bytes, line, problem } = record;
    const start = this.size;
    this.size += bytes.length + 1;
    if (hasText(record)) this.end = this.size - 1;
    if (this.size - 1 > MAX_RECORD_LENGTH) return;
    if (this.size > this.buffer.length) this.buffer = Buffer.concat([this.buffer], this.size * 2);
    this.buffer.set(bytes, start);
    this.buffer[this.size - 1] = BREAK;
    if (problem !== undefined) this.problems.set(line, problem);
  }

  *[Symbol.iterator](): Generator<RawRecord> {
    for (let [start, line] = [0, this.first]; start <= this.end; line++) {
      const end = this.buffer.indexOf(BREAK, start);
      yield { bytes: this.buffer.subarray(start, end), line, problem: this.problems.get(line) };
      start = end + 1;
    }
  }
}

export function hasText({ bytes, problem }: RawRecord): boolean {
  return problem !== undefined || !(isSpace(bytes[0] ?? 0x20) && bytes.every(isSpace));
}
