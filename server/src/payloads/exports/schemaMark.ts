/** The `$comment` by which `gate` knows an exported schema, and where its event types were read from. */
import type { EventSettings } from '../profile/profile';

const VERSION = 1;
const MARK = /^Exported by jsonata-flows, format (\d+)\.(?: Event type: (.+))?$/s;

export interface Mark {
  /** Whether this version knows the format. */
  readonly isKnown: boolean;
  readonly settings: EventSettings;
}

export function printMark({ type }: EventSettings): string {
  return `Exported by jsonata-flows, format ${VERSION}.${type === undefined ? '' : ` Event type: ${type}`}`;
}

export function readMark(comment: unknown): Mark | undefined {
  const [, version, type] = (typeof comment === 'string' ? MARK.exec(comment) : null) ?? [];
  return version === undefined ? undefined : { isKnown: Number(version) === VERSION, settings: type ? { type } : {} };
}
