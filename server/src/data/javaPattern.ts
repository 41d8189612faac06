import { textMemo } from '../text/memo';
import { RegexError, translateRegex, UntranslatedRegex, type Translation } from './javaRegex';

export interface Match {
  readonly index: number;
  readonly text: string;
  /** From group 1. One that took no part is `undefined`. */
  readonly groups: (string | undefined)[];
}

const patterns = textMemo<JavaPattern>(100_000);

/** What Java's `Pattern` and `Matcher` do. It throws `RegexError` where they fail. */
export class JavaPattern {
  readonly translation: Translation;
  private readonly regex: RegExp;

  static of(source: string, flags = ''): JavaPattern {
    return patterns(`${flags}/${source}`, () => new JavaPattern(source, flags));
  }

  private constructor(
    readonly source: string,
    flags: string,
  ) {
    this.translation = translateRegex(source, flags);
    this.regex = new RegExp(this.translation.source, 'gv');
  }

  test(text: string): boolean {
    return text.search(this.regex) >= 0;
  }

  matches(text: string, limit = Infinity): Match[] {
    const numbers = this.translation.groups.slice(1);
    const found: Match[] = [];
    for (const match of text.matchAll(this.regex)) {
      if (found.push({ index: match.index, text: match[0], groups: numbers.map((at) => match[at]) }) >= limit) break;
    }
    return found;
  }

  /** Keeps empty parts at the end, as Java does with a negative limit. */
  split(text: string, mostParts = Infinity): string[] {
    const cuts = this.matches(text)
      .filter((match) => match.index > 0 || match.text !== '')
      .slice(0, mostParts - 1);
    const starts = [0, ...cuts.map((match) => match.index + match.text.length)];
    return starts.map((start, index) => text.slice(start, cuts[index]?.index));
  }

  /** In a replacement, `$1` and `${name}` stand for groups and a backslash escapes. */
  replace(text: string, replacementOf: (match: Match) => string, limit = Infinity): string {
    let [result, end] = ['', 0];
    for (const match of this.matches(text, limit)) {
      result += text.slice(end, match.index) + this.expand(replacementOf(match), match);
      end = match.index + match.text.length;
    }
    return result + text.slice(end);
  }

  private expand(replacement: string, { text, groups }: Match): string {
    const group = (number: number): string => (number === 0 ? text : (groups[number - 1] ?? ''));
    const pattern = /\\([^])|\$(\d+)|\$\{(\w+)\}|[\\$]/g;
    return replacement.replace(pattern, (written, escaped?: string, digits?: string, name?: string) => {
      if (escaped !== undefined) return escaped;
      if (digits === undefined) {
        const number = this.translation.names.get(name ?? '');
        if (number !== undefined) return group(number);
        throw new RegexError(written === '\\' ? 'Character to be escaped is missing' : 'Illegal group reference');
      }
      // As many digits count as still name a group.
      let length = 1;
      while (length < digits.length && Number(digits.slice(0, length + 1)) <= groups.length) length++;
      const number = Number(digits.slice(0, length));
      if (number > groups.length) throw new RegexError(`No group ${number}`);
      return group(number) + digits.slice(length);
    });
  }
}

/** Why Java refuses a pattern, if it does. */
export function regexProblem(pattern: string, flags = ''): string | undefined {
  try {
    JavaPattern.of(pattern, flags);
  } catch (error) {
    if (error instanceof RegexError) return error.message.replace(/^./, (first) => first.toLowerCase());
    if (!(error instanceof UntranslatedRegex)) throw error;
  }
  return undefined;
}
