/** The ISO 8601 forms that Java reads. */
const DURATION = /^P(?=.)(?:(\d+)D)?(?:T(?=.)(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:[.,]\d{0,9})?)S)?)?$/i;
const INSTANT = /^(\d{4}-\d\d-\d\d)T\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:Z|[-+]\d\d:\d\d)$/;

/** In milliseconds. A bare number counts seconds. */
export function readDuration(text: string): number | undefined {
  if (/^\d+(?:\.\d+)?$/.test(text)) return Number(text) * 1000;
  const parts = DURATION.exec(text)?.slice(1);
  if (!parts) return undefined;
  const [days = 0, hours = 0, minutes = 0, seconds = 0] = parts.map((part = '0') => Number(part.replace(',', '.')));
  return (((days * 24 + hours) * 60 + minutes) * 60 + seconds) * 1000;
}

/** A date and time with its offset. */
export function readInstant(text: string): Date | undefined {
  const day = INSTANT.exec(text)?.[1];
  const instant = new Date(text);
  return day !== undefined && readDay(day) && !Number.isNaN(instant.getTime()) ? instant : undefined;
}

/** The start of a day in UTC. */
export function readDay(text: string): Date | undefined {
  const day = new Date(`${text}T00:00:00Z`);
  // JavaScript takes 30 February for a day in March.
  return !Number.isNaN(day.getTime()) && day.toISOString().slice(0, 10) === text ? day : undefined;
}

/** `HH:mm:ss.SSS`, with any number of hours. */
export function clock(milliseconds: number): string {
  const hours = String(Math.floor(milliseconds / 3_600_000)).padStart(2, '0');
  return hours + new Date(milliseconds % 3_600_000).toISOString().slice(13, 23);
}
