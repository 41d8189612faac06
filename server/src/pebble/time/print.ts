/** Prints a point in time as `DateTimeFormatter` does. */
import type * as Joda from '@js-joda/core';
import { NotSimulated, PebbleError } from '../errors';
import { inZone, printOffset, zoneOf, type Moment } from './moment';
import { namesOf, requireServerLocale, SERVER_LOCALE, zoneName } from './names';
import { isLocalized, partsOf, type Field } from './pattern';

const by = (pattern: string, moment: Moment): string => printMoment(moment, pattern, SERVER_LOCALE);
const isoDate = (moment: Moment): string => by('uuuu-MM-dd', moment);
const isoTime = (moment: Moment): string => by('HH:mm:ss.SSSSSSSSS', moment).replace(/\.?0{0,9}$/, '');
const isoOffset = (moment: Moment): string => by('XXXXX', moment);
const isoZoned = (moment: Moment): string =>
  `${isoDate(moment)}T${isoTime(moment)}${isoOffset(moment)}${/^[-+]|^Z$/.test(moment.zone.id) ? '' : `[${moment.zone.id}]`}`;

/** The named formats that no pattern expresses. */
const STANDARD = new Map<string, (moment: Moment) => string>(
  Object.entries({
    iso_date_time: isoZoned,
    iso_zoned_date_time: isoZoned,
    iso_date: (moment) => isoDate(moment) + isoOffset(moment),
    iso_time: (moment) => isoTime(moment) + isoOffset(moment),
    iso_offset_time: (moment) => isoTime(moment) + isoOffset(moment),
    iso_local_date: isoDate,
    iso_local_time: isoTime,
    iso_local_date_time: (moment) => `${isoDate(moment)}T${isoTime(moment)}`,
    iso_instant: (moment) =>
      by("uuuu-MM-dd'T'HH:mm:ss.SSSSSSSSSX", inZone(moment, zoneOf('Z'))).replace(/\.?(?:000)+Z/, 'Z'),
    iso_ordinal_date: (moment) => by('uuuu-DDDXXXXX', moment),
    iso_week_date: (moment) => {
      const day = moment.local.dayOfWeek().value();
      const thursday = moment.local.plusDays(4 - day);
      return `${year(thursday.year(), 4)}-W${pad(Math.ceil(thursday.dayOfYear() / 7), 2)}-${day}${isoOffset(moment)}`;
    },
    rfc_1123_date_time: (moment) => {
      if (moment.local.year() > 9999) throw new PebbleError(`RFC 1123 has no year ${moment.local.year()}`);
      return by('EEE, d MMM uuuu HH:mm:ss xx', moment).replace('+0000', 'GMT');
    },
  }),
);

export function printMoment(moment: Moment, format: string, locale: string): string {
  if (isLocalized(format)) requireServerLocale(locale, `The date format \`${format}\``);
  return (
    STANDARD.get(format)?.(moment) ??
    partsOf(format)
      .map((part) => (part.kind === 'field' ? printField(moment, part, locale) : part.kind === 'text' ? part.text : ''))
      .join('')
  );
}

function printField(moment: Moment, field: Field, locale: string): string {
  const { local, offset } = moment;
  const { letter, count } = field;
  const what = `\`${letter.repeat(count)}\` in a date pattern`;
  const isNumber = count <= 2;
  if ('GYwWazO'.includes(letter) || (isNumber ? 'ec' : 'Qq').includes(letter)) requireServerLocale(locale, what);
  const number = isNumber || !'MLQqec'.includes(letter) ? numberOf(local, letter) : undefined;
  if (number !== undefined) return pad(number, count);
  switch (letter) {
    case 'u':
      return year(local.year(), count);
    case 'y':
      return year(local.year() > 0 ? local.year() : 1 - local.year(), count);
    case 'Y':
      return year(saturdayOf(local).year(), count);
    case 'G':
      return (
        (local.year() > 0 ? ['AD', 'Anno Domini', 'A'] : ['BC', 'Before Christ', 'B'])[Math.max(0, count - 3)] ?? ''
      );
    case 'M':
    case 'L':
      return namesOf('month', count, locale, letter === 'L')[local.monthValue() - 1] ?? '';
    case 'E':
    case 'e':
    case 'c':
      return namesOf('weekday', count, locale, letter === 'c')[local.dayOfWeek().ordinal()] ?? '';
    case 'Q':
    case 'q': {
      const quarter = quarterOf(local);
      return [`Q${quarter}`, `${['1st', '2nd', '3rd', '4th'][quarter - 1]} quarter`, String(quarter)][count - 3] ?? '';
    }
    case 'a':
      return local.hour() < 12 ? 'AM' : 'PM';
    case 'S':
      return pad(local.nano(), 9).slice(0, count);
    case 'V':
      return moment.zone.id;
    case 'z':
      return zoneName(moment, count === 4 ? 'long' : 'short');
    case 'O':
      return gmtOffset(offset, count === 4);
    case 'Z':
      if (count === 4) requireServerLocale(locale, what);
      return count === 4 ? gmtOffset(offset, true) : count === 5 ? isoOffset(moment) : numericOffset(offset, 2);
    case 'X':
      return offset === 0 ? 'Z' : numericOffset(offset, count);
    case 'x':
      return numericOffset(offset, count);
    default:
      throw new NotSimulated(`${what} is not simulated.`);
  }
}

function numberOf(local: Joda.LocalDateTime, letter: string): number | undefined {
  const nanoOfDay = local.toLocalTime().toNanoOfDay();
  const month = local.monthValue();
  const weekday = (local.dayOfWeek().value() % 7) + 1;
  const numbers: Record<string, number> = {
    M: month,
    L: month,
    Q: quarterOf(local),
    q: quarterOf(local),
    D: local.dayOfYear(),
    d: local.dayOfMonth(),
    g: local.toLocalDate().toEpochDay() + 40_587,
    F: Math.ceil(local.dayOfMonth() / 7),
    w: Math.ceil(saturdayOf(local).dayOfYear() / 7),
    W: Math.ceil((local.dayOfMonth() + 7 - weekday) / 7),
    e: weekday,
    c: weekday,
    H: local.hour(),
    k: local.hour() || 24,
    K: local.hour() % 12,
    h: local.hour() % 12 || 12,
    m: local.minute(),
    s: local.second(),
    n: local.nano(),
    N: nanoOfDay,
    A: Math.floor(nanoOfDay / 1e6),
  };
  return numbers[letter];
}

/** In the United States a week runs from Sunday, and belongs to the year in which it ends. */
function saturdayOf(local: Joda.LocalDateTime): Joda.LocalDateTime {
  return local.plusDays(6 - (local.dayOfWeek().value() % 7));
}

function quarterOf(local: Joda.LocalDateTime): number {
  return Math.ceil(local.monthValue() / 3);
}

function pad(number: number, width: number): string {
  return (number < 0 ? '-' : '') + String(Math.abs(number)).padStart(width, '0');
}

function year(number: number, count: number): string {
  if (count === 2) return pad(Math.abs(number) % 100, 2);
  return (count >= 4 && number >= 10 ** count ? '+' : '') + pad(number, count);
}

function numericOffset(offset: number, count: number): string {
  const text = printOffset(offset).slice(0, count < 4 ? 6 : undefined);
  if (count === 3 || count === 5) return text;
  return (count === 1 ? text.replace(':00', '') : text).replaceAll(':', '');
}

function gmtOffset(offset: number, isFull: boolean): string {
  if (offset === 0) return 'GMT';
  return `GMT${isFull ? printOffset(offset) : printOffset(offset).replace(/(?<=^.)0|(?<=^...):00$/g, '')}`;
}
