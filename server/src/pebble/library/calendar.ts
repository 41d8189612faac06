/** The functions that Kestra 2.0 has for a trigger's `when`. They take a date as it is written, in its own zone. */
import type * as Joda from '@js-joda/core';
import type { Value } from '../../data/value';
import { PebbleError } from '../errors';
import { javaString } from '../java';
import { zoneOf } from '../time/moment';
import { readMoment, type Reading } from '../time/read';
import type { Builtin, Builtins, Call } from './builtin';

const DAYS = ['MONDAY', 'TUESDAY', 'WEDNESDAY', 'THURSDAY', 'FRIDAY', 'SATURDAY', 'SUNDAY'];
const POSITIONS = ['FIRST', 'SECOND', 'THIRD', 'FOURTH', 'LAST'];

export const CALENDAR_FUNCTIONS: Builtins = {
  isWeekend: ofDate((date) => date.dayOfWeek().value() > 5),
  dayOfWeek: ofDate((date) => date.dayOfWeek().name()),
  dayOfMonth: ofDate((date) => date.dayOfMonth()),
  monthOfYear: ofDate((date) => date.monthValue()),
  hourOfDay: { only: '2.0', parameters: ['date'], required: 1, apply: (_, call) => hourOfDay(call) },
  isDayWeekInMonth: { ...ofDate(isDayWeekInMonth, 'dayOfWeek', 'position'), required: 3 },
  isLastWorkingDay: ofDate(isLastWorkingDay, 'workingDays'),
  isPublicHoliday: { only: '2.0', parameters: ['date', 'countryCode', 'subDivision'], required: 2 },
};

function ofDate(apply: (date: Joda.LocalDate, call: Call) => Value, ...others: string[]): Builtin {
  return {
    only: '2.0',
    parameters: ['date', ...others],
    required: 1,
    apply: (_, call) => apply(read(call).moment.local.toLocalDate(), call),
  };
}

function read(call: Call): Reading {
  return readMoment(call.text('date'), zoneOf('Z'));
}

function hourOfDay(call: Call): number {
  const { moment, hasTime } = read(call);
  if (!hasTime) throw new PebbleError('`hourOfDay` needs a date with a time');
  return moment.local.hour();
}

function oneOf(choices: readonly string[], word: string, call: Call): string {
  if (choices.includes(word.toUpperCase())) return word.toUpperCase();
  throw new PebbleError(`\`${call.name}\` got '${word}', and needs one of ${choices.join(', ')}`);
}

function isDayWeekInMonth(date: Joda.LocalDate, call: Call): boolean {
  const day = oneOf(DAYS, call.text('dayOfWeek'), call);
  const position = oneOf(POSITIONS, call.text('position'), call);
  if (date.dayOfWeek().name() !== day) return false;
  if (position === 'LAST') return date.dayOfMonth() + 7 > date.lengthOfMonth();
  return POSITIONS.indexOf(position) + 1 === Math.ceil(date.dayOfMonth() / 7);
}

function isLastWorkingDay(date: Joda.LocalDate, call: Call): boolean {
  const given = javaString(call.value('workingDays') ?? '').trim();
  const words = given === '' ? DAYS.slice(0, 5) : (given.match(/[^,\s]+/g) ?? [given]);
  const working = words.map((word) => oneOf(DAYS, word, call));
  let last = date.withDayOfMonth(date.lengthOfMonth());
  while (!working.includes(last.dayOfWeek().name())) last = last.minusDays(1);
  return last.equals(date);
}
