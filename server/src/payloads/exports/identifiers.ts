/** Names for tables, columns and definitions. They hold only letters, digits and `_`, so no tool reads more into them. */
import { snakeCase } from '../profile/names';

/** PostgreSQL cuts a name at 63 bytes, and a number may follow. */
const MAX_BYTES = 58;

/** `otherwise` is for a text with no letter or digit. Letters of any script stay. */
export function wordOf(text: string, otherwise: string): string {
  const word = snakeCase(text.normalize('NFC').replace(/\p{M}/gu, '')).replace(/[^\p{L}\d_]|^_|_$/gu, '');
  return word || otherwise;
}

/** For what also names a file. */
export function asciiWordOf(text: string, otherwise: string): string {
  return wordOf(
    text
      .normalize('NFD')
      .replace(/\p{M}/gu, '')
      .replace(/\P{ASCII}/gu, ' '),
    otherwise,
  );
}

/** Gives out each name once. */
export class Names {
  private readonly taken = new Set<string>();

  constructor(private readonly maxBytes = MAX_BYTES) {}

  claim(wanted: string): string {
    const stem = shortened(wanted, this.maxBytes);
    let name = stem;
    for (let number = 2; this.taken.has(name); number++) name = `${stem}_${number}`;
    this.taken.add(name);
    return name;
  }
}

/** Both ends of a name tell more than its middle. */
function shortened(name: string, maxBytes: number): string {
  if (Buffer.byteLength(name) <= maxBytes) return name;
  const steps = name.split('__');
  if (steps.length > 2) return shortened(steps.toSpliced(1, 1).join('__'), maxBytes);
  const letters = [...name];
  for (let kept = maxBytes >> 1; ; kept--) {
    const short = `${letters.slice(0, kept).join('')}_${letters.slice(-kept).join('')}`;
    if (Buffer.byteLength(short) <= maxBytes) return short;
  }
}
