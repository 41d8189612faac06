import { BigDecimal } from './bigDecimal';
import { IonError, readIon, type IonVersion } from './ion';
import { JsonError, readJson, tryReadJson } from './readJson';
import { MAX_RECORD_LENGTH, type Piece } from './splitRecords';
import { Double, type Value } from './value';

/** The values in a piece, of which there is mostly one. Throws `IonError`. */
export function readPiece({ text, isPlain }: Piece, version: IonVersion): Value[] {
  if (text.length > MAX_RECORD_LENGTH)
    throw new IonError(`it is larger than ${MAX_RECORD_LENGTH / 2 ** 20} MB, which is the limit here`, true);
  const value = isPlain ? tryReadJson(text) : undefined;
  if (value !== undefined) return [value];
  try {
    return readIon(text, version);
  } catch (error) {
    throw error instanceof IonError && !error.isForeign && /^[[{\s]+"/.test(text) ? asJson(text, error) : error;
  }
}

/** What was meant as JSON gets the JSON reader's words, which are plainer. */
function asJson(text: string, error: IonError): IonError {
  try {
    readJson(text);
  } catch (found) {
    if (found instanceof JsonError) return new IonError(found.describeIn(text));
    throw found;
  }
  return error;
}

/**
 * The numbers of a record that Kestra holds as decimals, by their value. JSONata copies them unchanged, and Ion spells
 * them apart from the floats that it computes.
 */
export function decimalsIn(record: Value, { isPlain }: Piece): Map<number, Double> {
  const found = new Map<number, Double>();
  const visit = (value: Value): void => {
    if (typeof value !== 'object' || value === null) return;
    if (!(value instanceof Double)) value.forEach(visit);
    else if (isPlain || value instanceof BigDecimal) found.set(value.value, value);
  };
  visit(record);
  return found;
}

/** One of `decimalsIn`, as JSONata gets it. */
export function asDecimal(number: Double): BigDecimal {
  return number instanceof BigDecimal ? number.stripped() : BigDecimal.of(number.value);
}
