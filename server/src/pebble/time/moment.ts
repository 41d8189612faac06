/** Points in time and time zones, as `java.time` has them. The rules of named zones come from `Intl`. */
import type * as Joda from '@js-joda/core';
import { textMemo } from '../../text/memo';
import { loadedOnFirstUse, PebbleError } from '../errors';

export const joda = loadedOnFirstUse(() => import('@js-joda/core'));

export interface Zone {
  readonly id: string;
  /** In seconds east of Greenwich. Absent for a zone with rules, such as `Europe/Paris`. */
  readonly fixed?: number;
}

export interface Moment {
  readonly local: Joda.LocalDateTime;
  readonly offset: number;
  readonly zone: Zone;
}

const DAY = 86_400;
/** `Intl` also takes abbreviations such as `PST`, and Java only these. */
const THREE_LETTER_ZONES = /^(?:[CEMW]ET|PRC|ROK|UCT)$/;

const zoneFormats = textMemo<Intl.DateTimeFormat>(10_000);

export function zoneFormat(
  timeZone: string,
  timeZoneName: 'longOffset' | 'long' | 'short',
  locale = 'en',
): Intl.DateTimeFormat {
  const key = [timeZone, timeZoneName, locale].join();
  return zoneFormats(key, () => new Intl.DateTimeFormat(locale, { timeZone, timeZoneName }));
}

export function zoneOf(id: string): Zone {
  const [, prefix, offset] = /^(UTC|GMT|UT|(?=[-+]))([-+](?:\d|\d\d(?:\d\d){0,2}|\d\d(?::\d\d){1,2}))?$/.exec(id) ?? [];
  if (id === 'Z') return { id, fixed: 0 };
  if (prefix !== undefined) {
    const fixed = readOffset(offset ?? '');
    return { id: fixed === 0 ? prefix || 'Z' : prefix + printOffset(fixed), fixed };
  }
  if (!isRegion(id)) throw new PebbleError(`Unknown time-zone ID: ${id}`);
  return { id };
}

function isRegion(id: string): boolean {
  if (/(?:^|\/)[^A-Z]/.test(id) || (id.length === 3 && !THREE_LETTER_ZONES.test(id))) return false;
  try {
    // Unlike Java, `Intl` ignores case.
    const known = zoneFormat(id, 'longOffset').resolvedOptions().timeZone;
    return known === id || known.toLowerCase() !== id.toLowerCase();
  } catch (error) {
    if (error instanceof RangeError) return false;
    throw error;
  }
}

/** The seconds of an offset such as `+02`, `-0530` or `+01:00`. Text without digits is 0. */
export function readOffset(text: string): number {
  const [hours = 0, minutes = 0, seconds = 0] = (text.match(/\d\d?/g) ?? []).map(Number);
  const total = hours * 3600 + minutes * 60 + seconds;
  if (minutes > 59 || seconds > 59 || total > 18 * 3600) throw new PebbleError(`${text} is not a valid offset`);
  return text.includes('-') ? 0 - total : total;
}

/** Such as `+02:00`, with seconds if there are any. */
export function printOffset(offset: number): string {
  const clock = new Date(Math.abs(offset) * 1000).toISOString().slice(11, 19);
  return (offset < 0 ? '-' : '+') + clock.replace(/:00$/, '');
}

function offsetAt(zone: Zone, epochSecond: number): number {
  return (
    zone.fixed ??
    readOffset(
      zoneFormat(zone.id, 'longOffset')
        .format(epochSecond * 1000)
        .split('GMT')[1] ?? '',
    )
  );
}

function epochSecondOf(local: Joda.LocalDateTime, offset: number): number {
  return local.toEpochSecond(joda().ZoneOffset.UTC) - offset;
}

export function epochNanos({ local, offset }: Moment): bigint {
  return BigInt(epochSecondOf(local, offset)) * 1_000_000_000n + BigInt(local.nano());
}

export function toDate({ local, offset }: Moment): Date {
  return new Date(epochSecondOf(local, offset) * 1000);
}

/** What the clocks of a zone show when those at an offset show `local`. */
export function inZone({ local, offset }: Omit<Moment, 'zone'>, zone: Zone): Moment {
  const there = offsetAt(zone, epochSecondOf(local, offset));
  return { local: local.plusSeconds(there - offset), offset: there, zone };
}

export function atEpoch(seconds: number, nanos: number, zone: Zone): Moment {
  return inZone({ local: joda().LocalDateTime.of(1970, 1, 1).plusSeconds(seconds).plusNanos(nanos), offset: 0 }, zone);
}

/** A time that the clocks skip moves on by the gap. One that they show twice is the earlier, unless `preferred` fits. */
export function atLocal(local: Joda.LocalDateTime, zone: Zone, preferred?: number): Moment {
  const [before = 0, after = 0] = [-DAY, DAY].map((shift) => offsetAt(zone, epochSecondOf(local, 0) + shift));
  const fits = (offset: number): boolean => offsetAt(zone, epochSecondOf(local, offset)) === offset;
  return inZone({ local, offset: [preferred ?? before, before, after].find(fits) ?? before }, zone);
}
