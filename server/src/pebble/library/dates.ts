import type { Value } from '../../data/value';
import { NotSimulated, PebbleError } from '../errors';
import { atEpoch, atLocal, epochNanos, inZone, joda, zoneOf, type Moment, type Zone } from '../time/moment';
import { localeOf, SERVER_LOCALE } from '../time/names';
import { printMoment } from '../time/print';
import { readMoment } from '../time/read';
import type { Builtin, Builtins, Call } from './builtin';

const FORMATTING = ['format', 'timeZone', 'existingFormat', 'locale'];
const TIME_UNITS = ['NANOS', 'MICROS', 'MILLIS', 'SECONDS', 'MINUTES', 'HOURS', 'HALF_DAYS'] as const;
const DATE_UNITS = ['DAYS', 'WEEKS', 'MONTHS', 'YEARS', 'DECADES', 'CENTURIES', 'MILLENNIA'] as const;

export const DATE_FUNCTIONS: Builtins = {
  now: {
    parameters: FORMATTING,
    apply: (_, call) => format(atMillis(call.environment.now.getTime(), zoneIn(call)), call),
  },
};

export const DATE_FILTERS: Builtins = {
  date: onMoment(FORMATTING, format),
  dateAdd: { ...onMoment(['amount', 'unit', ...FORMATTING], add), required: 2 },
  timestamp: epoch(1_000_000_000n, (count) => count),
  timestampMilli: epoch(1_000_000n, (count) => count),
  timestampMicro: epoch(1000n, String),
  timestampNano: epoch(1n, String),
};

function onMoment(parameters: readonly string[], apply: (moment: Moment, call: Call) => Value): Builtin {
  return {
    parameters,
    apply: (input, call) => {
      const { DateTimeException, ArithmeticException } = joda();
      try {
        return apply(read(input, call), call);
      } catch (error) {
        if (![DateTimeException, ArithmeticException, RangeError].some((kind) => error instanceof kind)) throw error;
        throw new NotSimulated('A date that is so many thousand years away is not simulated.');
      }
    },
  };
}

function epoch(unit: bigint, give: (count: bigint) => Value): Builtin {
  return onMoment(['timeZone', 'existingFormat'], (moment) => {
    const nanos = epochNanos(moment);
    const count = nanos / unit - BigInt(nanos % unit < 0n);
    if (BigInt.asIntN(64, count) !== count) throw new NotSimulated('A timestamp beyond 64 bits is not simulated.');
    return give(count);
  });
}

/** Days and longer units keep the time of day across a change of the clocks. */
function add(moment: Moment, call: Call): string {
  const name = call.text('unit');
  const unit = [...TIME_UNITS, ...DATE_UNITS].find((known) => known === name);
  if (!unit)
    throw new PebbleError(`The unit of \`dateAdd\` is plural and in upper case, such as \`DAYS\`, not \`${name}\``);
  const amount = call.value('amount');
  const steps = typeof amount === 'string' && /^[-+]?\d+$/.test(amount) ? Number(amount) : call.integer('amount');
  const { offset, zone } = moment;
  const local = moment.local.plus(steps, joda().ChronoUnit[unit]);
  return format(
    DATE_UNITS.some((known) => known === unit) ? atLocal(local, zone, offset) : { local, offset, zone },
    call,
  );
}

/** The server is taken to run in UTC. */
function zoneIn(call: Call): Zone {
  return zoneOf(call.text('timeZone', 'UTC'));
}

function format(moment: Moment, call: Call): string {
  const pattern = call.args.has('format') ? call.text('format') : 'iso';
  return printMoment(inZone(moment, zoneIn(call)), pattern, localeOf(call.text('locale', SERVER_LOCALE)));
}

function read(input: Value, call: Call): Moment {
  const zone = zoneIn(call);
  if (typeof input === 'number') {
    throw new PebbleError(
      `\`${call.name}\` fails on a number from JSON that fits 32 bits, such as ${input}. Make it a Long with \`(… + 0)\`.`,
    );
  }
  if (typeof input !== 'bigint') {
    const existing = call.value('existingFormat') === null ? undefined : call.text('existingFormat');
    return readMoment(call.asText(input), zone, existing).moment;
  }
  // The length tells the unit. Kestra 1.3 counts a minus sign as a digit.
  const digits = String(input < 0n && call.environment.version === '2.0' ? -input : input).length;
  if (digits === 13) return atMillis(Number(input), zone);
  if (digits !== 19) return atEpoch(Number(input), 0, zone);
  if (input % 1000n === 0n) return atEpoch(Number(input / 1_000_000_000n), Number(input % 1_000_000_000n), zone);
  if (input < 0n) throw new PebbleError(`${input} is not a valid time`);
  // Kestra takes the last six digits for microseconds, and drops the milliseconds.
  return atEpoch(Number(input / 1_000_000_000n), Number(input % 1_000_000n) * 1000, zone);
}

function atMillis(millis: number, zone: Zone): Moment {
  const seconds = Math.floor(millis / 1000);
  return atEpoch(seconds, (millis - seconds * 1000) * 1e6, zone);
}
