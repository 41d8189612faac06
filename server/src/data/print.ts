import { abbreviate } from '../text/words';
import { BigDecimal } from './bigDecimal';
import { Double, isNumeric, type Numeric, type Value } from './value';

interface JsonStyle {
  /** Leave out members that are null, as Kestra's printer does. */
  readonly dropNulls?: boolean;
  readonly pretty?: boolean;
  /** Stop after about this many characters, and end with `…`. */
  readonly limit?: number;
}

/** A number as Java prints it: a double has a fraction, and an exponent below 0.001 and from ten million. */
export function printNumber(number: Numeric): string {
  if (!(number instanceof Double) || number instanceof BigDecimal) return String(number);
  const { value } = number;
  if (!Number.isFinite(value)) return String(value);
  if (value === 0) return Object.is(value, -0) ? '-0.0' : '0.0';
  const size = Math.abs(value);
  if (size >= 1e-3 && size < 1e7) return Number.isInteger(value) ? `${value}.0` : String(value);
  const [digits = '', exponent] = value.toExponential().split('e');
  return `${digits.includes('.') ? digits : `${digits}.0`}E${Number(exponent)}`;
}

export function printJson(
  root: Value,
  { dropNulls = false, pretty = false, limit = Infinity }: JsonStyle = {},
): string {
  // The items of a list mostly have the same keys.
  const labels = new Map<string, string>();
  let text = '';
  const print = (value: Value, margin: string): void => {
    const inner = pretty ? `${margin}  ` : '';
    let separator = '';
    if (Array.isArray(value)) {
      text += '[';
      for (const item of value) {
        if (text.length > limit) return;
        text += separator + inner;
        separator = ',';
        print(item, inner);
      }
      text += `${separator && margin}]`;
    } else if (value instanceof Map) {
      text += '{';
      value.forEach((member, key) => {
        if (text.length > limit || (member === null && dropNulls)) return;
        let label = labels.get(key);
        if (label === undefined) labels.set(key, (label = quoted(key) + (pretty ? ': ' : ':')));
        text += separator + inner + label;
        separator = ',';
        print(member, inner);
      });
      text += `${separator && margin}}`;
    } else {
      text += printScalar(typeof value === 'string' && value.length > limit ? value.slice(0, limit) : value);
    }
  };
  print(root, pretty ? '\n' : '');
  return text.length > limit ? `${text.slice(0, limit)}…` : text;
}

/** Java writes the escape of a control character in capitals. */
function quoted(text: string): string {
  const json = JSON.stringify(text);
  return json.length < text.length + 7
    ? json
    : json.replace(/\\\\|\\u00[01][a-f]/g, (escape) => escape.slice(0, 2) + escape.slice(2).toUpperCase());
}

function printScalar(value: null | boolean | string | Numeric): string {
  if (!isNumeric(value)) return typeof value === 'string' ? quoted(value) : JSON.stringify(value);
  return value instanceof Double && !Number.isFinite(value.value) ? `"${value.value}"` : printNumber(value);
}

/** A value on one short line, such as `{valid: true, missing: [], order: {…7}}`. */
export function summarize(value: Value, width = 72): string {
  if (typeof value === 'string') return JSON.stringify(value.length > width ? `${value.slice(0, width - 1)}…` : value);
  if (value === null || typeof value !== 'object' || value instanceof Double) return printScalar(value);
  const isList = Array.isArray(value);
  const size = isList ? value.length : value.size;
  const parts: string[] = [];
  let room = width - 2;
  for (const [key, member] of value.entries()) {
    const label = isList ? '' : `${abbreviate(String(key), 24)}: `;
    const part = label + summarizeMember(member, Math.min(32, room - label.length));
    if (part.length > room && parts.length > 0) break;
    parts.push(part);
    room -= part.length + 2;
  }
  if (parts.length < size) parts.push(`…${size - parts.length} more`);
  return isList ? `[${parts.join(', ')}]` : `{${parts.join(', ')}}`;
}

/** A nested list or object is spelled out only if all of it fits. */
function summarizeMember(value: Value, room: number): string {
  if (!Array.isArray(value) && !(value instanceof Map)) return summarize(value, 32);
  const size = Array.isArray(value) ? value.length : value.size;
  if (size === 0 || (room > 0 && printJson(value, { limit: room }).length <= room)) return summarize(value, 2 * room);
  return Array.isArray(value) ? `[…${size}]` : `{…${size}}`;
}
