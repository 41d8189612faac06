/** Names of months, days and zones, from `Intl`, where Java is known to have the same. */
import { textMemo } from '../../text/memo';
import { NotSimulated, PebbleError } from '../errors';
import { toDate, zoneFormat, type Moment } from './moment';

/** The server is taken to run in this locale, as Kestra's image does. */
export const SERVER_LOCALE = 'en-US';

/** Those whose names of months and days the oracle compares. */
export const LOCALES =
  'en en-US en-GB fr fr-FR fr-BE fr-CH de de-DE de-CH es es-ES it it-IT pt pt-BR nl nl-NL nl-BE sv sv-SE da da-DK pl pl-PL tr tr-TR ru ru-RU uk uk-UA id id-ID'.split(
    ' ',
  );

/** CLDR abbreviates a zone only for the countries that use the abbreviation. Java's English has them all. */
const ABBREVIATING = ['en-US', 'en-GB', 'en-IN', 'en-AU', 'ja'];

/** The zones that Java and `Intl` call the same. */
const SETTLED_NAMES =
  /^(?:Coordinated|Greenwich|British|Irish|\w+ European|(?:Eastern|Central|Mountain|Pacific|Atlantic|Alaska|Newfoundland|India|Japan|Korean|China|Singapore|Brasilia|South Africa|New Zealand|Australian \w+) (?:Standard|Daylight)) /;

const names = textMemo<readonly string[]>(10_000);

/** The language tag of a Java locale such as `fr_FR`. */
export function localeOf(name: string): string {
  if (!/^(?:[a-z]{2,3}(?:[-_].+)?|[-_].+|)$/.test(name)) throw new PebbleError(`Invalid locale format: ${name}`);
  return name.replaceAll('_', '-');
}

export function requireServerLocale(locale: string, what: string): void {
  if (locale !== SERVER_LOCALE && locale !== 'en') {
    throw new NotSimulated(`${what} is not simulated in the locale \`${locale}\`.`);
  }
}

/** From January or Monday on, for a field of `count` letters. Some languages inflect a name that is part of a date. */
export function namesOf(
  unit: 'month' | 'weekday',
  count: number,
  locale: string,
  standsAlone = false,
): readonly string[] {
  if (!LOCALES.includes(locale)) requireServerLocale(locale, 'The name of a month or day');
  const width = count === 5 ? 'narrow' : count === 4 ? 'long' : 'short';
  return names([unit, width, locale, standsAlone].join(), () => {
    const around = standsAlone ? {} : ({ month: 'long', day: 'numeric' } as const);
    const format = new Intl.DateTimeFormat(locale, { ...around, [unit]: width, timeZone: 'UTC' });
    // 2024 began on a Monday.
    return Array.from({ length: unit === 'month' ? 12 : 7 }, (_, index) =>
      partOf(format, unit === 'month' ? Date.UTC(2024, index) : Date.UTC(2024, 0, index + 1), unit),
    );
  });
}

export function zoneName(moment: Moment, timeZoneName: 'short' | 'long'): string {
  const { id, fixed } = moment.zone;
  if (id === 'GMT' && timeZoneName === 'long') return 'Greenwich Mean Time';
  if (fixed !== undefined && id !== 'UTC') return id;
  const nameAt = (date: Date | number, width: 'short' | 'long', locale = SERVER_LOCALE): string =>
    partOf(zoneFormat(id, width, locale), date, 'timeZoneName');
  const long = nameAt(toDate(moment), 'long');
  // Java knows only the names that a zone has today.
  if (SETTLED_NAMES.test(long) && [0, 6].some((month) => nameAt(Date.UTC(2025, month, 15), 'long') === long)) {
    if (timeZoneName === 'long' && id !== 'Asia/Famagusta') return long;
    const short = ABBREVIATING.map((locale) => nameAt(toDate(moment), 'short', locale)).find(
      (name) => !/\d/.test(name),
    );
    if (short && timeZoneName === 'short') return short;
  }
  throw new NotSimulated(`Java's name for the time zone \`${id}\` is not simulated.`);
}

function partOf(format: Intl.DateTimeFormat, date: Date | number, type: Intl.DateTimeFormatPartTypes): string {
  return format.formatToParts(date).find((part) => part.type === type)?.value ?? '';
}
