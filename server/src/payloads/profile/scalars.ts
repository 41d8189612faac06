/** Reads numbers, times and formats straight from the bytes of JSON. */
import { isHex, type JsonTape } from '../../data/jsonTape';
import { FORMATS } from './profile';

/** Places in `FORMATS`. */
export const [DATE_TIME, LOCAL_DATE_TIME, DATE, UUID, EMAIL, URL, INTEGER_TEXT, DECIMAL_TEXT] = [
  0, 1, 2, 3, 4, 5, 6, 7,
];
export const NO_FORMAT = FORMATS.length;

const SAFE_DIGITS = 15;
const TENS = Array.from({ length: SAFE_DIGITS + 1 }, (_, power) => 10 ** power);
const DASH = 0x2d;
const POINT = 0x2e;
const COLON = 0x3a;
const DAYS_BEFORE = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334];

/** The bytes must be a number. */
export function numberIn(bytes: Buffer, start: number, end: number): number {
  let value = 0;
  let decimals = 0;
  for (let at = bytes[start] === DASH ? start + 1 : start; at < end; at++) {
    const byte = bytes[at] as number;
    if (byte === POINT) decimals = end - at - 1;
    else if (byte <= 0x39) value = value * 10 + (byte - 0x30);
    else return Number(bytes.toString('latin1', start, end));
  }
  if (end - start > SAFE_DIGITS) return Number(bytes.toString('latin1', start, end));
  if (decimals > 0) value /= TENS[decimals] as number;
  return bytes[start] === DASH ? 0 - value : value;
}

/** Of a string. */
export function formatOf(tape: JsonTape, token: number): number {
  const { bytes } = tape;
  const start = tape.start(token) + 1;
  const end = tape.end(token) - 1;
  const first = bytes[start] as number;
  if (first === 0x68 && end - start > 8 && isUrl(bytes, start)) return URL;
  if (end - start === 36 && isUuid(bytes, start)) return UUID;
  if (first <= 0x39) {
    if (end - start >= 10 && bytes[start + 4] === DASH && !Number.isNaN(timeIn(bytes, start, end)))
      return end - start === 10 ? DATE : zoneAt(bytes, start, end) < end ? DATE_TIME : LOCAL_DATE_TIME;
    const format = numericFormat(bytes, start, end);
    if (format !== NO_FORMAT) return format;
  }
  return isEmail(bytes, start, end) ? EMAIL : NO_FORMAT;
}

/** An ISO 8601 date or time in milliseconds, or NaN. One without a zone is taken as UTC. */
function timeIn(bytes: Buffer, start: number, end: number): number {
  if (end - start < 10 || bytes[start + 4] !== DASH || bytes[start + 7] !== DASH) return NaN;
  const year = pairAt(bytes, start) * 100 + pairAt(bytes, start + 2);
  const month = pairAt(bytes, start + 5);
  const day = pairAt(bytes, start + 8);
  if (!(year >= 0 && month >= 1 && month <= 12 && day >= 1 && day <= 31)) return NaN;
  const leap = month > 2 ? year : year - 1;
  const days =
    (year - 1970) * 365 +
    (leap >> 2) -
    ((leap / 100) | 0) +
    ((leap / 400) | 0) -
    478 +
    (DAYS_BEFORE[month - 1] as number) +
    day;
  if (end - start === 10) return days * 86_400_000;
  if (end - start < 19 || bytes[start + 13] !== COLON || bytes[start + 16] !== COLON) return NaN;
  if (bytes[start + 10] !== 0x54 && bytes[start + 10] !== 0x20) return NaN;
  const zone = zoneAt(bytes, start, end);
  const fraction = zone > start + 20 ? numberIn(bytes, start + 19, Math.min(zone, start + 26)) : 0;
  const minutes = (days * 24 + pairAt(bytes, start + 11)) * 60 + pairAt(bytes, start + 14) - offsetIn(bytes, zone, end);
  return (minutes * 60 + pairAt(bytes, start + 17)) * 1000 + fraction * 1000;
}

const LAST_TIME = Date.UTC(10_000, 0);
const scratch = Buffer.alloc(48);

/** An ISO 8601 date or time, or Unix time, in milliseconds. One without a zone is taken as UTC. */
export function timeOfText(text: string): number | undefined {
  if (text.length > scratch.length) return undefined;
  for (let at = 0; at < text.length; at++) scratch[at] = Math.min(text.charCodeAt(at), 0xff);
  const isNumber = text.charCodeAt(0) !== DASH && numericFormat(scratch, 0, text.length) !== NO_FORMAT;
  const time = isNumber ? epochOf(numberIn(scratch, 0, text.length)) : timeIn(scratch, 0, text.length);
  return time < LAST_TIME ? time : undefined;
}

/** Unix time in seconds, milliseconds, microseconds or nanoseconds, which its size tells apart. */
export function epochOf(value: number): number {
  return value < 1e11 ? value * 1000 : value < 1e14 ? value : value < 1e17 ? value / 1000 : value / 1e6;
}

function zoneAt(bytes: Buffer, start: number, end: number): number {
  let at = start + 19;
  if (at < end && bytes[at] === POINT) for (at++; at < end && isDigit(bytes[at] as number);) at++;
  return at;
}

/** In minutes. */
function offsetIn(bytes: Buffer, start: number, end: number): number {
  if (start === end || (start + 1 === end && bytes[start] === 0x5a)) return 0;
  const sign = bytes[start] === 0x2b ? 1 : bytes[start] === DASH ? -1 : NaN;
  if (end - start === 3) return sign * pairAt(bytes, start + 1) * 60;
  const isOffset = end - start === 5 || (end - start === 6 && bytes[start + 3] === COLON);
  return isOffset ? sign * (pairAt(bytes, start + 1) * 60 + pairAt(bytes, end - 2)) : NaN;
}

function pairAt(bytes: Buffer, at: number): number {
  const tens = bytes[at] as number;
  const ones = bytes[at + 1] as number;
  return isDigit(tens) && isDigit(ones) ? (tens - 0x30) * 10 + ones - 0x30 : NaN;
}

function isDigit(byte: number): boolean {
  return byte >= 0x30 && byte <= 0x39;
}

function numericFormat(bytes: Buffer, start: number, end: number): number {
  const first = bytes[start] === DASH ? start + 1 : start;
  let format = first < end ? INTEGER_TEXT : NO_FORMAT;
  for (let at = first; at < end; at++) {
    if (isDigit(bytes[at] as number)) continue;
    if (bytes[at] !== POINT || format === DECIMAL_TEXT || at === first || at === end - 1) return NO_FORMAT;
    format = DECIMAL_TEXT;
  }
  return format;
}

function isUuid(bytes: Buffer, start: number): boolean {
  for (let index = 0; index < 36; index++) {
    const byte = bytes[start + index] as number;
    if (index === 8 || index === 13 || index === 18 || index === 23 ? byte !== DASH : !isHex(byte)) return false;
  }
  return true;
}

/** PHP writes a slash with a backslash. */
function isUrl(bytes: Buffer, start: number): boolean {
  if (bytes[start + 1] !== 0x74 || bytes[start + 2] !== 0x74 || bytes[start + 3] !== 0x70) return false;
  const colon = bytes[start + 4] === 0x73 ? start + 5 : start + 4;
  return bytes[colon] === COLON && bytes[bytes[colon + 1] === 0x5c ? colon + 2 : colon + 1] === 0x2f;
}

/** From the end, where most other texts soon prove to be none. */
function isEmail(bytes: Buffer, start: number, end: number): boolean {
  let at = end - 1;
  while (at > start && (bytes[at] as number) > 0x40 && bytes[at] !== 0x5f) at--;
  if (bytes[at] !== POINT || at === end - 1) return false;
  let sign = -1;
  for (let before = at - 1; before >= start; before--) {
    const byte = bytes[before];
    if (byte === COLON || byte === 0x20 || (byte === 0x40 && sign >= 0)) return false;
    if (byte === 0x40) sign = before;
  }
  return sign > start && at > sign + 1;
}
