import type { Content } from '../../data/content';
import { BigDecimal } from '../../data/bigDecimal';
import { IonError } from '../../data/ion';
import { printJson } from '../../data/print';
import type { RecordFormat } from '../../data/printRecord';
import { asDecimal, decimalsIn, readPiece } from '../../data/readRecords';
import { MAX_RECORD_LENGTH, splitRecords, type Piece } from '../../data/splitRecords';
import { clock } from '../../data/time';
import { Double, type Value } from '../../data/value';
import { compileJsonata, evaluateJsonata, type EngineSettings, type Evaluation } from '../../jsonata/run/evaluate';
import { NotSimulated } from '../../pebble/errors';
import { StepFailure } from '../run/failure';
import { describeRecords, nameOfRecord, RecordWriter, type RecordsReport } from '../run/records';
import type { Step } from '../run/step';
import { GrowingFile } from '../run/storage';
import type { StepExpression } from './transform';
import { DecimalWatch } from './transformDecimals';

/** How often a batch tells its host that it moves on. It shows its report at the first of these, then at every few. */
const BEAT_MS = 50;
const BEATS_PER_REPORT = 8;

/** TransformItems at work. It holds one record at a time. */
export class Batch {
  private readonly writer: RecordWriter;
  private readonly records: RecordsReport;
  private current: { record: Value; piece: Piece; decimals?: Map<number, Double> } | undefined;

  constructor(
    private readonly step: Step,
    private readonly expression: StepExpression,
    private readonly settings: EngineSettings,
    private readonly explodes: boolean,
  ) {
    const { host } = step.storage;
    const file = new GrowingFile(host, host.mayRead?.(step.task) ?? true);
    this.writer = new RecordWriter(
      file,
      host.sinkOf?.(step.task),
      (number, format) => this.restore(number, format),
      step.world.run.options.isThorough,
    );
    this.records = this.writer.report;
  }

  async run(input: Content): Promise<{ content: Content; records: RecordsReport }> {
    const { step, records, writer } = this;
    const size = input.size();
    step.report.records = records;
    step.publish();
    try {
      await this.transformAll(input, size);
    } catch (error) {
      writer.discard();
      throw error;
    } finally {
      records.progress = undefined;
    }
    return { content: writer.close(), records };
  }

  private async transformAll(content: Content, size: number): Promise<void> {
    const { step, records, writer, expression, settings } = this;
    const compiled = compileJsonata(expression.tree, settings);
    const watch = new DecimalWatch(expression.tree);
    const began = performance.now();
    let [due, beats, length] = [began + BEAT_MS, 0, 0];
    for (const piece of splitRecords(content.chunks())) {
      records.cursor[0] = records.read + 1;
      records.cursor[1] = piece.line + 1;
      for (const record of this.read(piece)) {
        records.cursor[0] = ++records.read;
        this.current = { record, piece };
        // Kestra hands a null record to JSONata as no input.
        const input = record ?? undefined;
        const isFirst = records.read === 1 && !step.isQuick;
        const evaluation = await (isFirst ? evaluateJsonata(expression.tree, input, settings) : compiled.run(input));
        const { value = null, failure, caveats } = evaluation;
        if (isFirst || failure) this.show(record, evaluation);
        if (failure) expression.fail(failure, nameOfRecord(records));
        for (const caveat of caveats) step.caveat(caveat);
        if (watch.isNeeded) for (const caveat of watch.check(this.decimals(), value)) step.caveat(caveat);
        if (this.explodes && Array.isArray(value)) for (const item of value) writer.write(item);
        else writer.write(value);
      }
      length += piece.text.length + 1;
      const now = performance.now();
      if (now - began > (settings.timeoutMs || Infinity)) this.timeOut();
      if (now < due) continue;
      due = now + BEAT_MS;
      step.storage.host.movesOn?.();
      if (beats++ % BEATS_PER_REPORT !== 0) continue;
      records.progress = Math.min(0.99, length / size);
      step.report.summary = `${describeRecords(records)} so far`;
      step.publish();
    }
  }

  private read(piece: Piece): Value[] {
    try {
      return readPiece(piece, this.step.properties.environment.version);
    } catch (error) {
      if (!(error instanceof IonError)) throw error;
      const name = nameOfRecord(this.records);
      const cause = `${name} ${error.isForeign ? 'cannot be used' : 'is neither JSON nor Ion'}: ${error.message}.`;
      if (piece.text.length > MAX_RECORD_LENGTH) throw new NotSimulated(cause);
      return this.step.failAt('from', cause);
    }
  }

  /** Gives the editor a record's values, in place of any earlier record's. */
  private show(record: Value, evaluation: Evaluation): void {
    const { step, records, expression } = this;
    const { report } = step;
    const prints = report.observations.filter(({ isPrinted }) => isPrinted);
    report.observations.splice(0, Infinity, ...prints);
    report.inlineValues.length = 0;
    report.input = printJson(record);
    records.shown = records.read;
    expression.show(evaluation);
  }

  private decimals(): Map<number, Double> {
    const { current } = this;
    return current ? (current.decimals ??= decimalsIn(current.record, current.piece)) : new Map<number, Double>();
  }

  /** In JSON, only a decimal with more digits than a double holds needs its own spelling. */
  private restore(number: Double, format: RecordFormat): Double | string {
    if (format === 'json' && this.current?.piece.isPlain) return number;
    const original = number instanceof BigDecimal ? number : this.decimals().get(number.value);
    if (!original) return number;
    const isOrdinary = !(original instanceof BigDecimal) && Math.abs(number.value) >= 1e-6 && number.value % 1 !== 0;
    if (isOrdinary) return String(number.value);
    const decimal = asDecimal(original);
    return format === 'ion' || decimal.unscaled !== BigDecimal.of(decimal.value).unscaled ? decimal : plain(decimal);
  }

  /** The task's `timeout` bounds the whole batch, as well as each record. */
  private timeOut(): never {
    const message = `Timeout after ${clock(this.settings.timeoutMs ?? 0)}`;
    this.step.caveat('The time was taken on this machine. Kestra may be faster or slower.');
    throw new StepFailure(message, { summary: `${message}, at ${nameOfRecord(this.records).toLowerCase()}` });
  }
}

function plain({ value }: BigDecimal): Double {
  return new Double(value);
}
