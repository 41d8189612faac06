/** Ion text as Kestra's mapper reads it, on a server whose time zone is UTC. */
import type * as Ion from 'ion-js';
import { BigDecimal } from './bigDecimal';
import { Double, MAX_DEPTH, readNumber, type Value, type ValueMap } from './value';

const DAY_MS = 86_400_000;

export type IonVersion = '1.3' | '2.0';

export class IonError extends Error {
  constructor(
    cause: string,
    /** It is Ion, but of a kind that JSON has no value for. */
    readonly isForeign = false,
  ) {
    super(cause);
  }
}

let library: typeof Ion | undefined;

/** All values of a text. Times become strings, as they do on their way to JSONata. */
export function readIon(text: string, version: IonVersion): Value[] {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- On first use, by callers that cannot wait.
  library ??= require('ion-js') as typeof Ion;
  try {
    return itemsOf(library.makeReader(text), version, 0);
  } catch (error) {
    if (error instanceof IonError) throw error;
    // The library names a character by its code.
    const spelled = (_: string, digits: string): string =>
      digits === '-1' ? 'end of the text' : `character ${JSON.stringify(String.fromCharCode(Number(digits)))}`;
    throw new IonError((error as Error).message.replace(/character '?(-?\d+)'?/, spelled));
  }
}

function itemsOf(reader: Ion.Reader, version: IonVersion, depth: number): Value[] {
  const items: Value[] = [];
  for (let type; (type = reader.next());) items.push(valueOf(reader, type, version, depth));
  return items;
}

function valueOf(reader: Ion.Reader, type: Ion.IonType, version: IonVersion, depth: number): Value {
  const [annotation] = reader.annotations();
  if (annotation !== undefined) return annotated(annotation, type.name === 'string' && reader.stringValue(), version);
  if (reader.isNull()) return null;
  if (type.isContainer) {
    if (depth >= MAX_DEPTH) throw new IonError(`it is nested more than ${MAX_DEPTH} levels deep`);
    reader.stepIn();
    const container = (type.name === 'struct' ? membersOf : itemsOf)(reader, version, depth + 1);
    reader.stepOut();
    return container;
  }
  if (type.isLob) throw new IonError(`it holds a ${type.name}, which is no JSON value`, true);
  if (type.name === 'int') return readNumber(String(reader.bigIntValue()));
  if (type.name === 'float') return new Double(reader.numberValue() ?? NaN);
  if (type.name === 'decimal') {
    const decimal = reader.decimalValue() as Ion.Decimal;
    return new BigDecimal(decimal.getCoefficient(), decimal.getExponent());
  }
  if (type.name === 'timestamp') return timeOf(reader.timestampValue() as Ion.Timestamp, version);
  return type.name === 'bool' ? reader.booleanValue() : reader.stringValue();
}

function membersOf(reader: Ion.Reader, version: IonVersion, depth: number): ValueMap {
  const members: ValueMap = new Map();
  for (let type; (type = reader.next());) members.set(reader.fieldName() ?? '', valueOf(reader, type, version, depth));
  return members;
}

function timeOf(timestamp: Ion.Timestamp, version: IonVersion): string {
  const written = String(timestamp);
  const hasTime = /T\d/.test(written);
  // Java's calendar keeps milliseconds, and cuts off what is finer.
  const date = new Date(hasTime ? written.replace(/(\.\d{3})\d+/, '$1') : written.slice(0, -1));
  const isInUtc = timestamp.getLocalOffset() === 0;
  const isDay = !hasTime || (version === '1.3' && isInUtc && date.getTime() % DAY_MS === 0);
  if (isDay) return date.toISOString().slice(0, 10);
  return inUtc(date.toISOString(), isInUtc ? 'Instant' : 'ZonedDateTime', version);
}

/** Kestra writes the times that Ion has no type for as strings, under the name of their Java class. */
function annotated(name: string, text: string | false | null, version: IonVersion): string {
  if (!text || !/^(?:Instant|ZonedDateTime|(?:Offset|Local)(?:Date)?Time|LocalDate)$/.test(name))
    throw new IonError(`it holds a value with the annotation \`${name}::\`, which is no JSON value`, true);
  const full = text.replace(/(?<=(?:^|T)\d\d:\d\d)(?!:)/, ':00').replace(/\[.*\]$/, '');
  if (/^Local|^OffsetTime/.test(name)) return full.replace(/\.\d+/, (fraction) => fraction.replace(/\.?0+$/, ''));
  return inUtc(full, name, version);
}

/** Each class and version prints the fraction of a second in its own way. */
function inUtc(time: string, javaClass: string, version: IonVersion): string {
  const date = new Date(time.replace(/\.\d+/, ''));
  if (Number.isNaN(date.getTime())) throw new IonError(`${JSON.stringify(time)} is not a time`);
  const nanoseconds = `.${(/\.(\d+)/.exec(time)?.[1] ?? '').padEnd(9, '0')}`;
  const fraction =
    version === '2.0' && javaClass !== 'OffsetDateTime'
      ? nanoseconds.slice(0, 7)
      : nanoseconds.replace(javaClass === 'Instant' ? /\.?(?:000)+$/ : /\.?0+$/, '');
  return `${date.toISOString().slice(0, 19)}${fraction}Z`;
}
