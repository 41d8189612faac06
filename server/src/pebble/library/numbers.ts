import { formatDecimal, PatternError } from '../../data/decimalFormat';
import { Double, isNumeric, readNumber, type Numeric, type Value } from '../../data/value';
import { NotSimulated, PebbleError } from '../errors';
import { Float, javaClass, javaTrim, widened } from '../java';
import type { Builtins, Call } from './builtin';

const DECIMAL = /^([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)([df]?)$/i;
const INTEGER = /^([-+]?)(?:(?:0x|#)([\da-f]+)|(0[0-7]*)|([1-9]\d*))$/i;

export const NUMBER_FILTERS: Builtins = {
  number: { parameters: ['type'], apply: parseNumber },
  numberFormat: { parameters: ['format'], apply: formatNumber },
};

function formatNumber(input: Value, call: Call): string {
  if (!isNumeric(input)) return call.refuse(input, 'a number');
  try {
    return formatDecimal(
      input instanceof Double ? new Double(widened(input)) : input,
      call.text('format', '#,##0.###'),
    );
  } catch (error) {
    throw error instanceof PatternError ? new PebbleError(error.message) : error;
  }
}

function parseNumber(text: Value, call: Call): Numeric {
  if (typeof text !== 'string') {
    throw new PebbleError(`'number' filter can only be applied to String. Actual type was: ${javaClass(text)}`);
  }
  const number = ofType(text, call.text('type', ''));
  if (number === undefined) throw new PebbleError(`${text} is not a valid number.`);
  return number;
}

function ofType(text: string, type: string): Numeric | undefined {
  if (/^[-+]{2}/.test(text)) throw new NotSimulated(`\`number\` of "${text}", with two signs, is not simulated.`);
  const integer = integerIn(text);
  if (type === 'BIGINTEGER') return integer;
  if (type === 'INT' || type === 'LONG') {
    if (integer === undefined || BigInt.asIntN(type === 'INT' ? 32 : 64, integer) !== integer) return undefined;
    return type === 'INT' ? Number(integer) : integer;
  }
  if (type === 'FLOAT' || type === 'DOUBLE') {
    const [, decimal] = DECIMAL.exec(javaTrim(text)) ?? /^\s*([-+]?(?:NaN|Infinity))\s*$/.exec(text) ?? [];
    return decimal === undefined ? undefined : new (type === 'FLOAT' ? Float : Double)(Number(decimal));
  }
  if (type === 'BIGDECIMAL') return DECIMAL.test(text) ? bigDecimal(text) : undefined;
  return integer === undefined ? guessed(text) : readNumber(String(integer));
}

/** A leading zero makes it octal, so `010` is 8 and `08` is no number. */
function integerIn(text: string): bigint | undefined {
  const [whole, sign, hex, octal, decimal] = INTEGER.exec(text) ?? [];
  if (whole === undefined) return undefined;
  const size = BigInt(decimal ?? (hex ? `0x${hex}` : `0o${octal}`));
  return sign === '-' ? -size : size;
}

/** Java takes the narrowest type that prints the same digits. */
function guessed(text: string): Numeric | undefined {
  if (/^[-+]?\d+l$/i.test(text)) return integerIn(text.slice(0, -1));
  const [, decimal, suffix] = DECIMAL.exec(text) ?? [];
  if (decimal === undefined || /^[-+]?\d+$/.test(text)) return undefined;
  const [double, float] = [Number(decimal), new Float(Number(decimal))];
  const isLost = !Number.isFinite(double) || (double === 0 && /^[^e]*[1-9]/i.test(decimal));
  if (isLost) return bigDecimal(text);
  if (/d/i.test(suffix ?? '')) return new Double(double);
  if (float.value === double || (suffix && Number.isFinite(float.value) && float.value !== 0)) return float;
  const digits = (number: string): string => number.replace(/e.*|\D/gi, '').replace(/^0+|0+$/g, '');
  return digits(String(double)) === digits(decimal) ? new Double(double) : bigDecimal(text);
}

function bigDecimal(text: string): never {
  throw new NotSimulated(`\`number\` makes a BigDecimal of "${text}", which is not simulated.`);
}
