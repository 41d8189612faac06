/** `$string` and `&` as the Java engine has them. */
import { Double } from '../../../data/value';
import { unicodeEscape } from '../../../text/words';
import { entriesOf, ExactNumber, isFunction, isNumber, numericOf, unwrapped, type EngineObject } from '../engineValues';
import { EngineError } from './failure';
import { Native } from './native';

export function stringify(value: unknown, pretty = false): string {
  if (typeof value === 'string') return value;
  return isFunction(value) ? functionText(value) : json(unwrapped(value), pretty ? '\n' : '');
}

export function numberText(number: number | ExactNumber): string {
  const numeric = numericOf(number);
  if (!(numeric instanceof Double)) return String(numeric);
  const { value } = numeric;
  if (number instanceof ExactNumber) return String(BigInt(value));
  if (value === 2 ** 63) return String(2n ** 63n - 1n);
  if (!Number.isFinite(value)) throw new EngineError('D3001', { value });
  // Fifteen digits, with an exponent if they end in zeros before the point or start six places after it.
  const [mantissa = '', power] = value.toExponential(14).split('e');
  const digits = mantissa.replace(/\.?0+$/, '');
  const exponent = Number(power);
  const isPlain = exponent >= -6 && exponent < digits.replace(/\D/g, '').length;
  return isPlain ? String(Number(`${digits}e${power}`)) : `${digits}e${power}`;
}

function json(value: unknown, margin: string): string {
  if (isNumber(value)) return numberText(value);
  if (typeof value === 'string') return quoted(value);
  if (isFunction(value)) return `"${functionText(value)}"`;
  if (typeof value !== 'object' || value === null) return value === true || value === false ? String(value) : 'null';
  const inner = margin && `${margin}  `;
  if (Array.isArray(value))
    return value.length === 0 ? '[]' : `[${value.map((item) => inner + json(item, inner)).join()}${margin}]`;
  const members = entriesOf(value as EngineObject).map(
    ([key, member]) => `${inner}${quoted(key)}:${margin && ' '}${json(member, inner)}`,
  );
  return `{${members.join()}${margin}}`;
}

function functionText(value: unknown): string {
  if (value instanceof Native && value.pattern) throw new EngineError('A regular expression cannot be made text');
  return '';
}

/** Java also escapes a range that has `€` and the dashes in it. */
function quoted(text: string): string {
  return JSON.stringify(text).replace(/[\u0080-\u009f\u2000-\u20ff]/g, unicodeEscape);
}
