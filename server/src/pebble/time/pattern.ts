/** The syntax of a `DateTimeFormatter` pattern. */
import { PebbleError } from '../errors';

export interface Field {
  readonly kind: 'field';
  readonly letter: string;
  readonly count: number;
}

export type Part = Field | { readonly kind: 'text'; readonly text: string } | { readonly kind: '[' | ']' };

const VALID_FIELD =
  /^(?:([GMLQqEeXxZ])\1{0,4}|([uyYgAnN])\2{0,18}|([dhHkKmsw])\3?|D{1,3}|S{1,9}|z{1,4}|[WFa]|c|c{3,5}|VV|([Ov])(?:\4{3})?|B|B{4,5}|p+)$/;

/** Kestra's names for patterns. The localized ones are given as in the United States. */
const NAMED = new Map(
  Object.entries({
    iso: "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX",
    iso_milli: "yyyy-MM-dd'T'HH:mm:ss.SSSXXX",
    iso_sec: "yyyy-MM-dd'T'HH:mm:ssXXX",
    sql: 'yyyy-MM-dd HH:mm:ss.SSSSSS',
    sql_milli: 'yyyy-MM-dd HH:mm:ss.SSS',
    sql_sec: 'yyyy-MM-dd HH:mm:ss',
    full: 'EEEE, MMMM d, y, h:mm:ss\u202fa zzzz',
    long: 'MMMM d, y, h:mm:ss\u202fa z',
    medium: 'MMM d, y, h:mm:ss\u202fa',
    short: 'M/d/yy, h:mm\u202fa',
  }),
);

export function isLocalized(format: string): boolean {
  return ['full', 'long', 'medium', 'short'].includes(format);
}

export function partsOf(format: string): Part[] {
  let depth = 0;
  const refuse = (cause: string): never => {
    throw new PebbleError(`The date pattern \`${format}\` ${cause}`);
  };
  const pieces = (NAMED.get(format) ?? format).match(/([A-Za-z])\1*|'(?:[^']|'')*'(?!')|[^]/g) ?? [];
  const parts = pieces.map((piece): Part => {
    if (/^[A-Za-z]/.test(piece)) {
      if (!VALID_FIELD.test(piece)) refuse(`has \`${piece}\`, which is no field. Text goes in single quotes.`);
      return { kind: 'field', letter: piece.charAt(0), count: piece.length };
    }
    if (piece === "'") refuse('has a quote that is never closed.');
    if ('{}#'.includes(piece)) refuse(`has the reserved character \`${piece}\`.`);
    if (piece === '[' || piece === ']') {
      if ((depth += piece === '[' ? 1 : -1) < 0) refuse('has a `]` without a `[`.');
      return { kind: piece };
    }
    return { kind: 'text', text: piece.startsWith("'") ? piece.slice(1, -1).replaceAll("''", "'") || "'" : piece };
  });
  return [...parts, ...Array.from({ length: depth }, (): Part => ({ kind: ']' }))];
}
