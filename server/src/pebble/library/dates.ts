import type * as Joda from '@js-joda/core';
import type { Value } from '../../data/value';
import { loadedOnFirstUse, NotSimulated, PebbleError } from '../errors';
import type { Builtin, Builtins, Call } from './builtin';

const joda = loadedOnFirstUse(() => import('@js-joda/core'));

const FORMATTING = ['format', 'timeZone', 'existingFormat', 'locale'];
const PATTERNS = new Map(
  Object.entries({
    iso: "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX",
    iso_milli: "yyyy-MM-dd'T'HH:mm:ss.SSSXXX",
    iso_sec: "yyyy-MM-dd'T'HH:mm:ssXXX",
    iso_local_date: 'yyyy-MM-dd',
    sql: 'yyyy-MM-dd HH:mm:ss.SSSSSS',
    sql_milli: 'yyyy-MM-dd HH:mm:ss.SSS',
    sql_sec: 'yyyy-MM-dd HH:mm:ss',
  }),
);
const UNITS = ['MILLIS', 'SECONDS', 'MINUTES', 'HOURS', 'DAYS', 'WEEKS', 'MONTHS', 'YEARS'] as const;

export const DATE_FUNCTIONS: Builtins = {
  now: { parameters: FORMATTING, apply: (_, call) => format(parse(call.environment.now.toISOString()), call) },
};

export const DATE_FILTERS: Builtins = {
  date: { parameters: FORMATTING, apply: (input, call) => format(read(input, call), call) },
  dateAdd: { parameters: ['amount', 'unit', ...FORMATTING], required: 2, apply: add },
  timestamp: epoch((date) => date.toEpochSecond()),
  timestampMilli: epoch((date) => date.toInstant().toEpochMilli()),
  timestampMicro: { parameters: ['timeZone', 'existingFormat'] },
  timestampNano: { parameters: ['timeZone', 'existingFormat'] },
};

function epoch(measure: (date: Joda.ZonedDateTime) => number): Builtin {
  return { parameters: ['timeZone', 'existingFormat'], apply: (input, call) => BigInt(measure(read(input, call))) };
}

function add(input: Value, call: Call): string {
  const unit = UNITS.find((name) => name === call.text('unit'));
  if (/[a-z]/.test(call.text('unit'))) throw new PebbleError('The unit of `dateAdd` is in upper case, such as `DAYS`');
  if (!unit) throw new NotSimulated(`The unit \`${call.text('unit')}\` is not simulated.`);
  const amount = call.value('amount');
  const steps = typeof amount === 'string' && /^-?\d+$/.test(amount) ? Number(amount) : call.integer('amount');
  return format(read(input, call).plus(steps, joda().ChronoUnit[unit]), call);
}

/** The server is taken to run in UTC. */
function zoneOf(call: Call): Joda.ZoneId {
  const zone = call.text('timeZone', 'UTC');
  if (/^(?:UTC|GMT|Z)$/.test(zone)) return joda().ZoneOffset.UTC;
  if (/^[-+]\d\d:\d\d$/.test(zone)) return joda().ZoneOffset.of(zone);
  throw new NotSimulated(`The time zone \`${zone}\` is not simulated.`);
}

function formatterOf(name: string): Joda.DateTimeFormatter {
  const pattern = PATTERNS.get(name) ?? name;
  const { DateTimeFormatter } = joda();
  // Names of months and days, and Kestra's other named formats, need locale data.
  if (/(?![yuMdHhmsSXxZ])[A-Za-z]|MMM/.test(pattern.replace(/'[^']*'/g, ' '))) {
    throw new NotSimulated(`The date format \`${name}\` is not simulated.`);
  }
  return DateTimeFormatter.ofPattern(pattern);
}

function format(date: Joda.ZonedDateTime, call: Call): string {
  return date.withZoneSameInstant(zoneOf(call)).format(formatterOf(call.text('format', 'iso')));
}

function read(input: Value, call: Call): Joda.ZonedDateTime {
  // Only a Long is taken for an epoch, so seconds that came from JSON and fit 32 bits fail.
  if (typeof input === 'bigint') {
    const digits = String(input).length;
    if (digits > 13) throw new NotSimulated('An epoch finer than milliseconds is not simulated.');
    return joda()
      .Instant.ofEpochMilli(Number(digits === 13 ? input : input * 1000n))
      .atZone(zoneOf(call));
  }
  const existing = call.text('existingFormat', '');
  return parse(call.asText(input), existing === '' ? undefined : formatterOf(existing), zoneOf(call));
}

function parse(
  text: string,
  formatter?: Joda.DateTimeFormatter,
  zone: Joda.ZoneId = joda().ZoneOffset.UTC,
): Joda.ZonedDateTime {
  const { ZonedDateTime, LocalDateTime, LocalDate } = joda();
  const readings = [
    () => ZonedDateTime.parse(text, formatter),
    () => LocalDateTime.parse(text, formatter).atZone(zone),
    () => LocalDate.parse(text, formatter).atStartOfDay().atZone(zone),
  ];
  for (const reading of readings) {
    try {
      return reading();
    } catch {
      // Kestra tries the next, less precise form too.
    }
  }
  if (text.endsWith(']')) throw new NotSimulated(`The time zone in \`${text}\` is not simulated.`);
  throw new PebbleError(`Text '${text}' could not be parsed as a date`);
}
