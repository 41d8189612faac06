/**
 * A set of payloads, as the bits of an integer. Every alternative of a shape says in which payloads it occurs, so facts
 * that go together in the data stay together: a test of the event type, or a rejection, just leaves some payloads out.
 */
export type Worlds = bigint;

export const NOWHERE: Worlds = 0n;
/**
 * Stands for the payloads that no fixture shows. They have the kinds of value that were seen, but any text, number and
 * length of list. It takes both sides of every condition, so that code which no fixture reaches still has types.
 */
export const UNSEEN: Worlds = 1n;

/** Sources count from 0. */
export function worldOf(source: number): Worlds {
  return 2n << BigInt(source);
}

export function worldsOf(sources: readonly number[]): Worlds {
  if (sources.length < 8) return sources.reduce((worlds, source) => worlds | worldOf(source), NOWHERE);
  const bytes = Buffer.alloc((sources.reduce((a, b) => Math.max(a, b)) + 9) >> 3);
  for (const source of sources) {
    const index = bytes.length - 1 - ((source + 1) >> 3);
    bytes[index] = (bytes[index] ?? 0) | (1 << ((source + 1) & 7));
  }
  return BigInt(`0x${bytes.toString('hex')}`);
}

/** Without `UNSEEN`, in ascending order. The set must be finite. */
export function sourcesOf(worlds: Worlds): number[] {
  const digits = worlds.toString(2);
  const sources: number[] = [];
  for (let bit = 1; bit < digits.length; bit++) if (digits[digits.length - 1 - bit] === '1') sources.push(bit - 1);
  return sources;
}

/** How many sources there are in a finite set. */
export function sizeOf(worlds: Worlds): number {
  let size = 0;
  const digits = seen(worlds).toString(16);
  for (const byte of Buffer.from(digits.length % 2 === 0 ? digits : `0${digits}`, 'hex')) {
    for (let bits = byte; bits > 0; bits &= bits - 1) size++;
  }
  return size;
}

/** `a | b`. Each operation on a large set allocates, and most sets are empty. */
export function or(a: Worlds, b: Worlds | undefined): Worlds {
  return a && b && a !== b ? a | b : a || (b ?? NOWHERE);
}

export function seen(worlds: Worlds): Worlds {
  return worlds & ~UNSEEN;
}

/** The payloads to judge by: the fixtures among these, or else the unseen ones. */
export function witnesses(worlds: Worlds): Worlds {
  return seen(worlds) || worlds;
}
