/** Reads a point in time as Kestra does: with a zone if the text has one, else as a local time, else as a date. */
import type * as Joda from '@js-joda/core';
import { NotSimulated, PebbleError } from '../errors';
import { atLocal, inZone, joda, printOffset, readOffset, zoneOf, type Moment, type Zone } from './moment';
import { namesOf, SERVER_LOCALE } from './names';
import { partsOf, type Field, type Part } from './pattern';

/** The text of each field, by its pattern letter. */
type Fields = Readonly<Partial<Record<string, string>>>;

const YEAR = String.raw`(?<u>\d{4}|\+\d{5,}|-\d{4,})`;
const DATE = String.raw`${YEAR}-(?<M>\d\d)-(?<d>\d\d)`;
const TIME = String.raw`(?<H>\d\d):(?<m>\d\d)(?::(?<s>\d\d)(?:\.(?<S>\d{0,9}))?)?`;
const OFFSET = String.raw`(?<X>Z|[-+]\d\d:\d\d(?::\d\d)?)`;
const ZONE = String.raw`(?<X>Z|[-+]\d\d(?::\d\d){0,2})(?:\[(?<V>[^\]]+)\])?`;
const ISO = `${DATE}(?:T${TIME}(?:${ZONE})?)?`;
const NO_DATE = '(?!)';

/** The named formats that no pattern expresses. They ignore case. */
const STANDARD = new Map(
  Object.entries({
    iso_date_time: String.raw`${DATE}T${TIME}(?:${OFFSET}(?:\[(?<V>[^\]]+)\])?)?`,
    iso_zoned_date_time: `${DATE}T${TIME}${ZONE}`,
    iso_local_date_time: `${DATE}T${TIME}`,
    iso_date: `${DATE}${OFFSET}?`,
    iso_local_date: DATE,
    iso_ordinal_date: String.raw`${YEAR}-(?<D>\d{3})${OFFSET}?`,
    iso_week_date: String.raw`${YEAR}-W(?<week>\d\d)-(?<weekday>[1-7])${OFFSET}?`,
    rfc_1123_date_time: String.raw`(?:(?<E>[a-z]{3}), )?(?<d>\d\d?) (?<M>[a-z]{3}) (?<u>\d{4}) (?<H>\d\d):(?<m>\d\d)(?::(?<s>\d\d))? (?<X>GMT|[-+]\d{4})`,
    iso_instant: NO_DATE,
    iso_time: NO_DATE,
    iso_local_time: NO_DATE,
    iso_offset_time: NO_DATE,
  }),
);
const OFFSETS = ['\\d\\d(?:\\d\\d)?', '\\d{4}', '\\d\\d:\\d\\d', '\\d{4}(?:\\d\\d)?', '\\d\\d(?::\\d\\d){1,2}'];
const ALIASES: Fields = { y: 'u', L: 'M', x: 'X', Z: 'X' };

export interface Reading {
  readonly moment: Moment;
  readonly hasTime: boolean;
}

/** `zone` is for text that names none. Without a format, the text is ISO 8601. */
export function readMoment(text: string, zone: Zone, format?: string): Reading {
  const standard = format === undefined ? ISO : STANDARD.get(format);
  const pattern = new RegExp(`^${standard ?? sourceOf(format ?? '')}$`, standard ? 'i' : '');
  const fields = pattern.exec(text)?.groups;
  const isStrict = standard !== undefined && format !== 'rfc_1123_date_time';
  const hasShortYear = standard === undefined && partsOf(format ?? '').some(isShortYear);
  try {
    const reading = fields && resolve(hasShortYear ? { ...fields, u: `20${fields.u}` } : fields, zone, isStrict);
    if (reading) return reading;
  } catch (error) {
    if (!(error instanceof joda().DateTimeException)) throw error;
  }
  throw new PebbleError(`Text '${text}' could not be parsed as a date${format ? ` in the format \`${format}\`` : ''}`);
}

function isShortYear(part: Part): boolean {
  return part.kind === 'field' && 'uy'.includes(part.letter) && part.count === 2;
}

function sourceOf(format: string): string {
  const refusal = new NotSimulated(`Reading a date in the format \`${format}\` is not simulated.`);
  const seen = new Set<string>();
  const parts = partsOf(format);
  const isNumber = (index: number): boolean => {
    const part = parts[index];
    return part?.kind === 'field' && (textOfField(part)?.startsWith('\\d') ?? false);
  };
  const sources = parts.map((part, index) => {
    if (part.kind === 'text') return part.text.replace(/\W/g, '\\$&');
    if (part.kind !== 'field') return part.kind === '[' ? '(?:' : ')?';
    const [name, source] = [ALIASES[part.letter] ?? part.letter, textOfField(part)];
    // Java has its own rules for where a number of any width ends when another one touches it.
    const isAmbiguous = source?.endsWith(',}') && (isNumber(index - 1) || isNumber(index + 1));
    if (source === undefined || seen.has(name) || isAmbiguous) throw refusal;
    seen.add(name);
    return `(?<${name}>${source})`;
  });
  if (seen.has('H') && (seen.has('h') || seen.has('a'))) throw refusal;
  if (seen.has('D') && (seen.has('M') || seen.has('d'))) throw refusal;
  return sources.join('');
}

function textOfField({ letter, count }: Field): string | undefined {
  const digits = count === 1 ? '\\d{1,}' : `\\d{${count}}`;
  if ('ML'.includes(letter) && count > 2)
    return count < 5 ? namesOf('month', count, SERVER_LOCALE).join('|') : undefined;
  if (letter === 'E') return count < 5 ? namesOf('weekday', count, SERVER_LOCALE).join('|') : undefined;
  if ('MLdHhms'.includes(letter)) return digits;
  // `Y` is the year of the week, from which a month and a day make no date.
  if ('uyY'.includes(letter)) return count === 3 ? '\\d{3,}' : count > 3 ? `${digits}|\\+${digits}\\d+` : digits;
  if (letter === 'D') return count === 2 ? '\\d{2,}' : digits;
  if (letter === 'S') return `\\d{${count}}`;
  if (letter === 'a') return 'AM|PM';
  if (letter === 'V') return '[A-Za-z][\\w/+-]*(?::\\d\\d)?|[-+]\\d\\d:\\d\\d';
  if (letter === 'X' || (letter === 'Z' && count === 5)) return `Z|[-+]${OFFSETS[count - 1]}`;
  if (letter === 'x' || (letter === 'Z' && count < 4)) return `[-+]${OFFSETS[letter === 'x' ? count - 1 : 1]}`;
  return undefined;
}

function resolve(fields: Fields, fallback: Zone, isStrict: boolean): Reading | undefined {
  const date = dateOf(fields, isStrict);
  if (!date || (fields.E && indexOfName('weekday', fields.E) !== date.dayOfWeek().value())) return undefined;
  const offset = fields.X === undefined ? undefined : readOffset(fields.X);
  const local = timeOn(date, fields, isStrict);
  if (!local) return { moment: atLocal(date.atStartOfDay(), fallback), hasTime: false };
  const named = fields.V ?? (offset === undefined ? undefined : printOffset(offset));
  const zone = named === undefined ? fallback : zoneOf(named);
  return { moment: offset === undefined ? atLocal(local, zone) : inZone({ local, offset }, zone), hasTime: true };
}

function dateOf({ u, M, d, D, week, weekday }: Fields, isStrict: boolean): Joda.LocalDate | undefined {
  const { LocalDate } = joda();
  if (u === undefined) return undefined;
  if (D !== undefined) return LocalDate.ofYearDay(Number(u), Number(D));
  if (week !== undefined) {
    const fourth = LocalDate.of(Number(u), 1, 4);
    const thursday = fourth.plusDays(4 - fourth.dayOfWeek().value()).plusWeeks(Number(week) - 1);
    return thursday.year() === Number(u) ? thursday.plusDays(Number(weekday) - 4) : undefined;
  }
  if (M === undefined || d === undefined) return undefined;
  const first = LocalDate.of(Number(u), /\d/.test(M) ? Number(M) : indexOfName('month', M), 1);
  // With a pattern, Java takes the 31st of a shorter month for its last day.
  return first.withDayOfMonth(isStrict || Number(d) > 31 ? Number(d) : Math.min(Number(d), first.lengthOfMonth()));
}

/** `undefined` if the fields do not make a time, as `hh` does not without `a`. Kestra then keeps the date alone. */
function timeOn(date: Joda.LocalDate, fields: Fields, isStrict: boolean): Joda.LocalDateTime | undefined {
  const { H, h, a, m, s, S } = fields;
  if (Number(h) > 12 || Number(m) > 59 || Number(s) > 59) throw new (joda().DateTimeException)();
  const hour = H === undefined ? (h && a ? (Number(h) % 12) + (a === 'PM' ? 12 : 0) : undefined) : Number(H);
  if (hour === undefined || (m === undefined && (s ?? S)) || (s === undefined && S)) return undefined;
  const [minute, second, nano] = [Number(m ?? 0), Number(s ?? 0), Number((S ?? '').padEnd(9, '0'))];
  if (hour === 24 && !isStrict && minute + second + nano === 0) return date.plusDays(1).atStartOfDay();
  return date.atTime(hour, minute, second, nano);
}

/** From 1, or 0 if it is no such name. */
function indexOfName(unit: 'month' | 'weekday', name: string): number {
  const start = name.slice(0, 3).toLowerCase();
  return namesOf(unit, 3, SERVER_LOCALE).findIndex((known) => known.toLowerCase() === start) + 1;
}
