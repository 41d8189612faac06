/** The lines that `gate` and `export rows` write. Each is JSON, and ends in a break. */
import { printJson } from '../../data/print';
import { mapOf } from '../../data/value';
import type { Arrival, GoodArrival } from '../arrivals';
import { isHttpFile } from '../capturedFixtures';
import { har } from '../captures/har';
import { isIonFile, readFixture } from '../fixture';
import { UNTYPED } from '../profile/profile';

const QUARANTINE_VERSION = 1;
const MAX_REASONS = 50;
/** Years of four digits. */
const [FIRST_TIME, LAST_TIME] = [Date.parse('0001-01-01T00:00:00Z'), Date.parse('9999-12-31T23:59:59Z')];
/** A whole character in two escapes, half of one, or any other escape. */
const ESCAPE = /\\(?:ud[89ab]..\\ud[c-f]..|(ud[89a-f]..)|.)/gi;

export interface Reason {
  /** The schema's keyword, or `unreadable`, or `not-passed`. */
  readonly keyword: string;
  readonly path?: string;
  readonly message: string;
}

/** The record as it was written. A request that cannot stand alone as a line of JSON gets the form `{headers, body}`. */
export function passedLine(arrival: GoodArrival, isBodyOnly: boolean): string {
  const { format, location } = arrival;
  if (format === undefined || isBodyOnly) return oneLine(arrival.payloadJson);
  if (format !== har.name && !isHttpFile(location.path) && !isIonFile(location.path)) return oneLine(arrival.text);
  const headers = readFixture(arrival.fixture).scenario.trigger.get('headers') ?? mapOf({});
  return oneLine(`{"headers":${printJson(headers)},"body":${arrival.payloadJson}}`);
}

export function quarantinedLine(arrival: Arrival, file: string, reasons: readonly Reason[], at: Date): string {
  const { bytes, location } = arrival;
  const facts = arrival.cause === undefined ? arrival.facts : undefined;
  const text = bytes.toString();
  const record = {
    version: QUARANTINE_VERSION,
    at,
    file,
    line: location.line,
    event: facts?.type,
    deliveryId: facts?.deliveryId,
    reasons: reasons.slice(0, MAX_REASONS),
    moreReasons: reasons.length > MAX_REASONS ? reasons.length - MAX_REASONS : undefined,
    text,
    base64: Buffer.from(text).equals(bytes) ? undefined : bytes.toString('base64'),
  };
  return `${JSON.stringify(record)}\n`;
}

/** A row of the raw table. The payload is text in it, so that no reader rounds an id. */
export function rowLine({ facts, payloadJson }: GoodArrival, position: number): string {
  const { type = UNTYPED, deliveryId = null, time = NaN } = facts;
  const row = {
    event_type: type,
    delivery_id: deliveryId,
    event_time: time >= FIRST_TIME && time <= LAST_TIME ? new Date(time).toISOString().slice(0, -1) : null,
    payload: wellFormed(oneLine(payloadJson).trimEnd()),
    batch_position: position,
  };
  return `${wellFormed(JSON.stringify(row))}\n`;
}

/** Databases refuse half of a character, which a sender leaves when it cuts a text short. */
function wellFormed(json: string): string {
  return /\\ud[89a-f]/i.test(json) ? json.replace(ESCAPE, (escape, half) => (half ? '\\ufffd' : escape)) : json;
}

/** JSON has breaks only between its tokens. */
function oneLine(json: string): string {
  return `${json.includes('\n') || json.includes('\r') ? json.replace(/[\r\n][ \t\r\n]*/g, '') : json}\n`;
}
