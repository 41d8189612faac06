import { distance } from 'fastest-levenshtein';

export function count(amount: number, noun: string): string {
  return `${number(amount)} ${noun}${amount === 1 ? '' : 's'}`;
}

/** One line of at most `width` characters. */
export function abbreviate(text: string, width: number): string {
  const line = text
    .slice(0, width * 8)
    .replace(/\s+/g, ' ')
    .trim();
  const isCut = line.length > width || text.length > width * 8;
  return isCut ? `${line.slice(0, width - 1).replace(/[\uD800-\uDBFF]$/, '')}…` : line;
}

/** A piece of the user's source, quoted for a message. */
export function code(text: string): string {
  return `\`${abbreviate(text, 48)}\``;
}

/** The candidate that `name` is most probably a slip for, if any is close enough. */
export function nearest(name: string, candidates: Iterable<string>): string | undefined {
  const typed = name.toLowerCase();
  let best: string | undefined;
  let bestDistance = Math.floor(name.length / 3) + 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - name.length) >= bestDistance) continue;
    const meant = candidate.toLowerCase();
    let apart = distance(typed, meant);
    // Two swapped letters are one slip, although the edit distance counts two.
    if (apart === 2 && bestDistance > 1 && sortedLetters(typed) === sortedLetters(meant)) apart = 1;
    if (apart < bestDistance && candidate !== name) [best, bestDistance] = [candidate, apart];
  }
  return best;
}

function sortedLetters(word: string): string {
  return [...word].sort().join('');
}

/** With commas between the thousands. */
export function number(amount: number): string {
  return amount < 1000 ? String(amount) : withCommas(String(Math.round(amount * 1000) / 1000));
}

/** `Intl` would take longer to load than most commands take to print. */
export function withCommas(numeral: string): string {
  return numeral.replace(/\d+/, (whole) => whole.replace(/\B(?=(?:\d{3})+$)/g, ','));
}

/** Such as "a, b, and 3 more". */
export function listed(names: readonly string[], most = 3, last: 'and' | 'or' = 'and'): string {
  const all = names.length > most ? [...names.slice(0, most - 1), `${number(names.length - most + 1)} more`] : names;
  return all.length > 2 ? `${all.slice(0, -1).join(', ')}, ${last} ${all.at(-1)}` : all.join(` ${last} `);
}

/** One UTF-16 unit as JSON and YAML escape it. */
export function unicodeEscape(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
}
