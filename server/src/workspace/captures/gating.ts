/** Sends each record to one of two places, and loses none if either fails. */
import type { Arrival } from '../../payloads/arrivals';
import type { Door } from '../../payloads/exports/door';
import { passedLine, quarantinedLine, type Reason } from '../../payloads/exports/lines';
import { describeViolation } from '../../payloads/exports/validate';
import type { Location } from '../../payloads/profile/profile';
import type { LineWriter } from './lineWriter';

const MAX_KINDS = 1000;
const NOT_PASSED: Reason = { keyword: 'not-passed', message: 'it is valid, but standard output could not be written' };

export interface GateOptions {
  readonly door: Door;
  readonly passed: LineWriter<Arrival>;
  readonly quarantine: LineWriter<Location>;
  /**
   * The input is a pipe. Then no record waits for the next, and a fault does not stop the reading, since the rest would
   * be lost: what cannot be passed is quarantined, and what cannot be quarantined goes to `lastResort`.
   */
  readonly isLive: boolean;
  readonly lastResort: (line: string) => void;
  readonly isBodyOnly: boolean;
  readonly nameOf: (path: string) => string;
}

export class Gate {
  /** How many records had each reason, with the numbers of items left out. */
  readonly reasons = new Map<string, number>();
  readonly newEvents = new Map<string, number>();
  /** Valid records that were quarantined, and records that went to the last resort. */
  diverted = 0;
  spilled = 0;
  /** The first record that did not come out. None after it did. */
  stoppedAt: Location | undefined = undefined;

  constructor(private readonly options: GateOptions) {}

  /** All that was read comes out, even if the reading throws. */
  run(arrivals: Iterable<Arrival>): void {
    try {
      for (const arrival of arrivals) {
        this.add(arrival);
        if (this.stoppedAt) break;
      }
    } finally {
      this.flushPassed();
      this.options.quarantine.close();
    }
  }

  private add(arrival: Arrival): void {
    const { door, passed, isLive, isBodyOnly } = this.options;
    if (arrival.cause !== undefined) return this.reject(arrival, [{ keyword: 'unreadable', message: arrival.cause }]);
    const { facts } = arrival;
    if (door.isNew(facts)) tally(this.newEvents, facts.type ?? '');
    const faults = door.faultsOf(arrival);
    const reasons = faults.map((fault) => ({
      keyword: fault.keyword,
      path: fault.path,
      message: describeViolation(fault),
    }));
    if (reasons.length > 0) this.reject(arrival, reasons);
    else if (passed.add(passedLine(arrival, isBodyOnly), arrival) || isLive) this.flushPassed();
  }

  private reject(arrival: Arrival, reasons: readonly Reason[]): void {
    // So that what is out is always the start of the input.
    this.flushPassed();
    if (this.stoppedAt) return;
    const kinds = reasons.map(({ keyword, message }) =>
      keyword === 'unreadable' ? 'it cannot be read' : message.replace(/\[\d+\]/g, '[]'),
    );
    if (this.keep(arrival, reasons)) for (const kind of new Set(kinds)) tally(this.reasons, kind);
  }

  private flushPassed(): void {
    const { passed, isLive } = this.options;
    for (const arrival of passed.flush()) {
      if (!isLive) this.stoppedAt ??= arrival.location;
      else if (this.keep(arrival, [NOT_PASSED])) this.diverted++;
    }
  }

  /** Says whether it is in the quarantine file. */
  private keep(arrival: Arrival, reasons: readonly Reason[]): boolean {
    const { quarantine, isLive, lastResort, nameOf } = this.options;
    const { location } = arrival;
    const line = quarantinedLine(arrival, nameOf(location.path), reasons, new Date());
    quarantine.add(line, location);
    if (quarantine.flush().length === 0) return true;
    if (isLive) {
      lastResort(line);
      this.spilled++;
    } else this.stoppedAt = location;
    return false;
  }
}

function tally(counts: Map<string, number>, key: string): void {
  if (counts.size < MAX_KINDS || counts.has(key)) counts.set(key, (counts.get(key) ?? 0) + 1);
}
