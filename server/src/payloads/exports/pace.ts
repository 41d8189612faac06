/** How many deliveries come in a day, and how long the stream stays silent, by the deliveries' own times. */
const HOUR = 3_600_000;
export const DAY_IN_HOURS = 24;
/** Any 24 hours hold this many whole hours of the clock. */
const WINDOW = DAY_IN_HOURS - 1;
/** Below this, a quiet day is chance. */
const MIN_DAILY = 20;

export class Pace {
  private readonly hours = new Map<string, Map<number, number>>();
  private readonly all = new Set<number>();
  private readonly untimed = new Set<string>();

  add(event: string, time: number | undefined): void {
    if (time === undefined) return void this.untimed.add(event);
    const hour = Math.floor(time / HOUR);
    const counts = this.hours.get(event) ?? new Map<number, number>();
    this.hours.set(event, counts.set(hour, (counts.get(hour) ?? 0) + 1));
    this.all.add(hour);
  }

  /** Half of what the quietest day brought, for each event type that is frequent enough. */
  get dailyFloors(): Map<string, number> {
    const busy = this.busyHours();
    const [first = 0, last = 0] = [busy[0], busy.at(-1)];
    const floors = new Map<string, number>();
    for (const [event, counts] of this.hours) {
      let [inWindow, least] = [0, this.untimed.has(event) ? 0 : Infinity];
      for (let hour = first; hour <= last && least >= MIN_DAILY; hour++) {
        inWindow += (counts.get(hour) ?? 0) - (counts.get(hour - WINDOW) ?? 0);
        if (hour >= Math.min(first + WINDOW, last)) least = Math.min(least, inWindow);
      }
      if (least >= MIN_DAILY) floors.set(event, Math.floor(least / 2));
    }
    return floors;
  }

  /** In hours: twice the longest silence in whole days, from one day to a week. A longer gap lies between two captures. */
  get silenceLimit(): number {
    const longest = this.busyHours().reduce((most, hour, at, all) => Math.max(most, hour - (all[at - 1] ?? hour)), 1);
    return Math.min(7, Math.ceil((longest * 2) / DAY_IN_HOURS)) * DAY_IN_HOURS;
  }

  private busyHours(): number[] {
    return [...this.all].sort((a, b) => a - b);
  }
}
