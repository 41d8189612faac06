import { code } from '../../../text/words';
import type { ExactNumber } from '../engineValues';
import { EngineError } from './failure';
import { caveat, stateOf, type Builtins, type Focus } from './native';
import { asLong } from './numbers';
import { original } from './originals';

const ISO_PICTURE = '[Y0001]-[M01]-[D01]T[H01]:[m01]:[s01].[f001][Z01:01t]';
const ISO_TIME =
  /^(\d{4})-(\d\d)-(\d\d)(?:T(\d\d):(\d\d)(?::(\d\d)(?:\.(\d{0,9}))?)?(Z|[-+]\d\d(?::?\d\d)?|[-+]\d\d:\d\d:\d\d)?)?$/i;
/** Splits a picture into text and markers, in turn. */
const MARKERS = /\[\[|\[([^\]]*)\]/;
/** The markers on which the package and the Java engine were found to agree. */
const KNOWN_MARKER =
  /^(?:[YMDdFWHhms](?:#*0*[01]o?|[wWIiAa]|Ww|wo|Wwo|,\d(?:-\d)?)?|[MF](?:n|N|Nn)(?:,\d-\d)?|P[nN]?|[Zz](?:0|01|0101|01:01|00:00|0000)?t?|[CE])$/;
const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const DAY = 86_400_000;

export const DATE_FUNCTIONS: Builtins = {
  millis: {
    signature: '<:n>',
    takesNothing: true,
    apply() {
      return stateOf(this).now.getTime();
    },
  },
  now: {
    signature: '<s?s?:s>',
    takesNothing: true,
    apply(picture?: string, zone?: string) {
      return fromMillis.call(this, stateOf(this).now.getTime(), picture, zone);
    },
  },
  fromMillis: { signature: '<n-s?s?:s>', apply: fromMillis },
  toMillis: {
    signature: '<s-s?:n>',
    apply(text: string, picture?: string) {
      return picture === undefined ? readIso(this, text) : readPictured(this, text, picture);
    },
  },
};

/** The markers of a date picture, without their brackets and spaces. */
export function markersOf(picture: string): string[] {
  return picture.split(MARKERS).flatMap((part, index) => (index % 2 === 1 && part ? part.replace(/\s/g, '') : []));
}

async function fromMillis(
  this: Focus,
  time: number | ExactNumber,
  picture = ISO_PICTURE,
  zone?: string,
): Promise<unknown> {
  if (zone !== undefined && !/^[-+]?\d{1,9}$/.test(zone))
    throw new EngineError(`Kestra takes a time zone only as digits, such as "+0530", not ${JSON.stringify(zone)}`);
  const offset = Number(zone ?? 0);
  const minutes = Math.trunc(offset / 100) * 60 + (offset % 100);
  const local = new Date(Number(asLong(time)) + minutes * 60_000);
  if (!(local.getUTCFullYear() >= 1000 && local.getUTCFullYear() <= 9999))
    caveat(this, 'Kestra may print a time before the year 1000 or after 9999 differently. Is it in milliseconds?');
  const [print, printInteger] = [await original('fromMillis'), await original('formatInteger')];
  const printMarker = (marker: string): unknown => {
    const [component = '', presentation] = [marker.charAt(0), marker.slice(1)];
    if (/^[MF](?:n|N|Nn),\d+(?:-\*)?$/.test(marker))
      throw new EngineError(`Kestra needs a greatest width in ${code(`[${marker}]`)}, as in \`[MNn,3-3]\``);
    const known = marker.replace(/^[Xxfw]/, (letter) => (letter === 'X' ? 'Y' : letter === 'x' ? 'M' : 'D'));
    if (!KNOWN_MARKER.test(known)) caveat(this, `Kestra may print the date marker ${code(`[${marker}]`)} differently.`);
    // Java prints the milliseconds as a whole number, and takes the calendar's year and month for those of the week.
    if (component === 'f') return printInteger(local.getUTCMilliseconds(), presentation.replace(/,.*/, '') || '1');
    if (component === 'w') return printInteger(weekOfMonth(local), presentation.replace(/,.*/, '') || '1');
    if (/[Zz]/.test(component)) return printZone(marker, offset);
    return print(local.getTime(), `[${known}]`);
  };
  return picture
    .split(MARKERS)
    .map((part: string | undefined, index) => {
      if (index % 2 === 1) return part === undefined ? '[' : printMarker(part.replace(/\s/g, ''));
      if (part?.includes('[')) throw new EngineError('D3135');
      return part === ']]' ? ']' : part?.replace(/(?:\]\])+$/, '').replaceAll(']]', ']');
    })
    .join('');
}

function printZone(marker: string, offset: number): string {
  const [, digits = '', zulu] = /^.(.*?)(t?)$/.exec(marker) ?? [];
  if (offset === 0 && zulu) return 'Z';
  const [hours, minutes] = [Math.trunc(Math.abs(offset) / 100), Math.abs(offset) % 100];
  const two = (number: number): string => String(number).padStart(2, '0');
  const sign = (marker.startsWith('z') ? 'GMT' : '') + (offset < 0 ? '-' : '+');
  if (digits === '' || digits.length > 2) return sign + two(hours) + (/^\d+$/.test(digits) ? '' : ':') + two(minutes);
  const rest = minutes === 0 ? '' : `:${offset < 0 ? '-' : ''}${two(minutes)}`;
  return sign + String(hours).padStart(digits.length, '0') + rest;
}

/** Week 1 is the first with four days in the month. */
function weekOfMonth(date: Date): number {
  const first = (date.getUTCDay() + 6 - (date.getUTCDate() - 1) + 35) % 7;
  return Math.floor((date.getUTCDate() - 1 + first) / 7) + Number(first < 4);
}

function readIso(focus: Focus, text: string): number {
  if (/^\d+$/.test(text)) {
    // Digits alone are a year. The calendar repeats every 400 years.
    const year = BigInt.asIntN(32, BigInt(text));
    if (year < 1583n) caveat(focus, 'Kestra reads digits alone as a year, of the Julian calendar before 1583.');
    const start = BigInt(Date.UTC(2000 + Number(year % 400n))) + (year / 400n - 5n) * 146_097n * BigInt(DAY);
    return Number(BigInt.asIntN(64, start));
  }
  const [found, year, month, day, hour, minute, second, fraction = '', zone = 'Z'] = ISO_TIME.exec(text) ?? [];
  const [hours = 0, minutes = 0, seconds = 0] = (zone.match(/\d\d/g) ?? []).map(Number);
  const offset = (zone.startsWith('-') ? -1 : 1) * (hours * 3600 + minutes * 60 + seconds);
  // Without a time, a day up to the 31st is moved back to the month's last.
  const lastDay = new Date(Date.UTC(Number(year), Number(month), 0)).getUTCDate();
  const date = [year, month, hour === undefined && Number(day) <= 31 ? Math.min(Number(day), lastDay) : day];
  const time =
    found &&
    timeOf([...date, hour, minute, second, fraction.padEnd(3, '0').slice(0, 3)].map((part) => Number(part ?? 0)));
  if (typeof time !== 'number' || Math.abs(offset) > 18 * 3600 || minutes > 59)
    throw new EngineError('D3110', { value: text, index: 1 });
  return time - offset * 1000;
}

/** Pictures of digits and month names that run from the year on. The package reads the others. */
async function readPictured(focus: Focus, text: string, picture: string): Promise<unknown> {
  const markers = markersOf(picture);
  const letters = markers.map((marker) => marker.charAt(0)).join('');
  const fields = [...'YMDHmsf'].map((letter) => Number(letters.replace('h', 'H').includes(letter))).join('');
  const patterns = markers.map(patternOfMarker);
  if (patterns.includes(undefined) || !/^1+0*$/.test(fields) || letters.includes('h') !== letters.includes('P')) {
    caveat(focus, `Kestra may read a time differently with the picture ${code(picture)}.`);
    const scope = { environment: { timestamp: stateOf(focus).now } };
    return (await original('toMillis')).call(scope, text, picture);
  }
  const source = picture
    .split(MARKERS)
    .map((part: string | undefined, index) =>
      index % 2 === 1 && part !== undefined
        ? `(${patterns.shift()})`
        : (part ?? '[').replaceAll(']]', ']').replace(/[^\w\s]/g, (unit) => `\\${unit}`),
    );
  const found = new RegExp(`^${source.join('')}$`, 'i').exec(text);
  if (!found) return undefined;
  const valueOf = (letter: string): number | undefined => {
    const index = letters.lastIndexOf(letter);
    return index < 0 ? undefined : readMarker(markers[index] ?? '', found[index + 1] ?? '');
  };
  const hour = valueOf('H') ?? (valueOf('h') === 12 ? 0 : (valueOf('h') ?? 0)) + 12 * (valueOf('P') ?? 0);
  const date = [valueOf('Y') ?? 0, valueOf('M') === 0 ? 1 : (valueOf('M') ?? 1), valueOf('D') ?? 1];
  const time = timeOf([...date, hour, ...[...'msf'].map((letter) => valueOf(letter) ?? 0)]);
  if (time === undefined)
    throw new EngineError(`Kestra cannot read ${JSON.stringify(text)} with this picture`, { index: 1 });
  return time - (valueOf('Z') ?? valueOf('z') ?? 0) * 60_000;
}

function patternOfMarker(marker: string): string | undefined {
  if (/^[YMDHhms]0*[01]?$/.test(marker)) return marker.startsWith('Y') ? '\\d{2,4}' : '\\d{1,2}';
  if (/^f0*[01]?$/.test(marker)) return '\\d+';
  if (/^(?:M(?:n|N|Nn)(?:,3-3)?|P[nN]?)$/.test(marker)) return '[a-z]+';
  const [, gmt, digits] = /^(?:Z|(z))(|01:01|0101|01)t?$/.exec(marker) ?? [];
  if (digits !== undefined) return `${gmt ? 'GMT' : ''}[-+]\\d+${/^\d+$/.test(digits) ? '' : ':\\d+'}`;
  return undefined;
}

/** Not a number where Java fails. */
function readMarker(marker: string, text: string): number {
  const found = (index: number): number => (index < 0 ? NaN : index);
  if (marker.startsWith('f')) return text.length < 3 ? NaN : Number(text.slice(0, 3));
  if (marker.startsWith('P')) return found(['am', 'pm', 'AM', 'PM'].indexOf(text)) % 2;
  if (/^M[nN]/.test(marker))
    return found(MONTHS.findIndex((name) => text === (marker.includes(',') ? name.slice(0, 3) : name))) + 1;
  // The sign of a zone counts for its hours alone.
  const [, hours, minutes] = /([-+]\d+(?=:)|[-+]\d\d?):?(\d*)/.exec(text) ?? [];
  return hours === undefined ? Number(text) : Number(hours) * 60 + Number(minutes);
}

/** From the year to the milliseconds, in UTC. `undefined` if one of them is out of its range. */
function timeOf([year = 0, month = 1, day = 1, hour = 0, minute = 0, second = 0, millis = 0]: number[]):
  number | undefined {
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  const isDate = date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
  return isDate && hour < 24 && minute < 60 && second < 60 && millis < 1000
    ? date.getTime() + ((hour * 60 + minute) * 60 + second) * 1000 + millis
    : undefined;
}
