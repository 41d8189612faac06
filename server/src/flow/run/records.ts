import { createHash, type Hash } from 'node:crypto';
import type { Content } from '../../data/content';
import { RecordPrinter, type RecordFormat } from '../../data/printRecord';
import type { Double, Value } from '../../data/value';
import { count, number } from '../../text/words';
import type { RecordSink } from './host';
import type { GrowingFile } from './storage';

const [MAX_FIRST, MAX_FIRST_LENGTH] = [1000, 2 ** 20];

/** What TransformItems wrote, or has written so far. */
export interface RecordsReport {
  count: number;
  /** How many it has read. */
  read: number;
  /** The first of them, as JSON. */
  readonly first: string[];
  /** The SHA-256 of the others, in a thorough run that has any. */
  digest?: string;
  /** A file with all of them, if the caller asked for one. */
  file?: { readonly path: string; readonly format: RecordFormat };
  /** The share of the input that is read, while the step goes on. */
  progress?: number;
  /** The record at work and its line, from 1. It is shared memory, so it holds when a worker has to be stopped. */
  readonly cursor: Float64Array;
  /** The record that the step's input and inline values are of. */
  shown?: number;
}

/** Such as "Record 3 (line 5)". */
export function nameOfRecord({ cursor: [record = 0, line = 0] }: RecordsReport): string {
  return `Record ${number(record)} (line ${number(line)})`;
}

/** Such as "12 records from 4". */
export function describeRecords({ count: written, read }: RecordsReport): string {
  return count(written, 'record') + (read === written ? '' : ` from ${number(read)}`);
}

/** Writes each record to the step's file and to whoever else wants it, and prints it only in the formats needed. */
export class RecordWriter {
  readonly report: RecordsReport;
  private readonly printers: Record<RecordFormat, RecordPrinter>;
  private room = MAX_FIRST_LENGTH;
  private hash: Hash | undefined;

  constructor(
    private readonly file: GrowingFile,
    private readonly sink: RecordSink | undefined,
    /** The decimal that a number is a copy of, if it is one. */
    decimalOf: (number: Double, format: RecordFormat) => Double | string,
    private readonly digests = false,
  ) {
    const printer = (format: RecordFormat): RecordPrinter =>
      new RecordPrinter(format, { dropNulls: true, restore: (fraction) => decimalOf(fraction, format) });
    this.printers = { ion: printer('ion'), json: printer('json') };
    this.report = {
      count: 0,
      read: 0,
      first: [],
      file: sink && { path: sink.path, format: sink.format },
      cursor: new Float64Array(new SharedArrayBuffer(16)),
    };
  }

  write(record: Value): void {
    const { file, sink, printers, report } = this;
    const isFirst = report.count < MAX_FIRST && this.room > 0;
    const json = isFirst || this.digests || sink?.format === 'json' ? printers.json.print(record) : '';
    const ion = !file.isGivenUp || sink?.format === 'ion' ? printers.ion.print(record) : '';
    // Kestra's file does not end in a line break.
    if (!file.isGivenUp) file.write(report.count === 0 ? ion : `\n${ion}`);
    sink?.write(`${sink.format === 'ion' ? ion : json}\n`);
    if (isFirst) {
      report.first.push(json);
      this.room -= json.length;
    } else if (this.digests) (this.hash ??= createHash('sha256')).update(`${json}\n`);
    report.count++;
  }

  /** A task that fails has written nothing. */
  discard(): void {
    this.sink?.discard();
    Object.assign(this.report, { count: 0, first: [], file: undefined });
  }

  close(): Content {
    this.sink?.close();
    this.report.digest = this.hash?.digest('hex');
    return this.file.close();
  }
}
