/** Regular expressions, and the functions that take them. */
import { JavaPattern, type Match } from '../../../data/javaPattern';
import { RegexError } from '../../../data/javaRegex';
import { MAX_LIST_LENGTH } from '../../../data/size';
import { code } from '../../../text/words';
import { objectOf, plain, sequence, type ExactNumber } from '../engineValues';
import { EngineError, given } from './failure';
import { arityOf, caveat, invoke, Native, type Builtins, type Callable, type Focus } from './native';

type Limit = number | ExactNumber | undefined;

export const PATTERN_FUNCTIONS: Builtins = {
  contains: {
    signature: '<s-(sf):b>',
    apply: (text: string, part: unknown) =>
      typeof part === 'string' ? text.includes(part) : patternOf(part).test(text),
  },
  match: {
    signature: '<s-f<s:o>n?:a<o>>',
    apply(text: string, regex: unknown, limit: Limit) {
      // Java gives one match more than the limit.
      const matches = patternFor(this, regex, text).matches(text, (countOf(limit, 3, 'D3040') ?? Infinity) + 1);
      return sequence(matches.map(({ text: match, index, groups }) => ({ match, index, groups: plain(groups) })));
    },
  },
  split: {
    signature: '<s-(sf)n?:a<s>>',
    apply(text: string, separator: unknown, limit: Limit) {
      const most = limit === undefined ? undefined : Math.trunc(Number(limit));
      if (most !== undefined && most < 0) throw new EngineError('D3020', { index: 3 });
      if (most === 0) return plain([]);
      const parts =
        typeof separator === 'string'
          ? text.split(separator, MAX_LIST_LENGTH + 1)
          : patternFor(this, separator, text, { readsGroups: false }).split(text);
      return plain(parts.slice(0, most));
    },
  },
  replace: { signature: '<s-(sf)(sf)n?:s>', apply: replace },
};

/** Called as a function, it gives its first match, whose only group is the whole of it. */
export function regexOf(pattern: JavaPattern): Native {
  const from = ([first, ...rest]: Match[]): unknown =>
    first &&
    objectOf([
      ['match', first.text],
      ['start', first.index],
      ['end', first.index + first.text.length],
      ['groups', plain([first.text])],
      ['next', new Native(() => from(rest), { least: 0, most: 0 })],
    ]);
  const call = (_: Focus, args: unknown[]): unknown => {
    const results = args.filter((text) => typeof text === 'string').map((text) => from(pattern.matches(text)));
    return results.length === 1 ? results[0] : plain(results);
  };
  return new Native(call, { least: 1, most: 1 }, pattern);
}

function replace(this: Focus, text: string, search: unknown, replacement: unknown, limit: Limit): unknown {
  if (search === '') throw new EngineError('D3010', { index: 2 });
  const rounds = countOf(limit, 4, 'D3011');
  if (rounds === 0) return text;
  if (typeof replacement !== 'string') {
    if (typeof search !== 'string' && rounds === undefined)
      return replaceWith(this, text, search, replacement as Callable);
    given(replacement, 3);
    throw new EngineError("Kestra's `$replace` takes a function only with a pattern and no limit", { index: 3 });
  }
  if (typeof search === 'string' && rounds === undefined) return text.split(search).join(replacement);
  // With a limit, text is read as a pattern, and each round starts again from the beginning.
  const pattern =
    typeof search === 'string'
      ? JavaPattern.of(search)
      : patternFor(this, search, text, { readsGroups: replacement.includes('$') });
  const template = typeof search === 'string' ? replacement : withLiteralDollars(replacement);
  let result = text;
  for (let round = 0; round < (rounds ?? 1); round++)
    result = replaceLeniently(
      pattern,
      result,
      template,
      rounds === undefined ? Infinity : 1,
      typeof search !== 'string',
    );
  return result;
}

/** A reference to a group that the pattern lacks is dropped. */
function replaceLeniently(
  pattern: JavaPattern,
  text: string,
  template: string,
  limit: number,
  isLenient: boolean,
): string {
  try {
    return pattern.replace(text, () => template, limit);
  } catch (error) {
    const [, group] = (isLenient && error instanceof RegexError && /^No group (\d)/.exec(error.message)) || [];
    if (group === undefined) throw error;
    return replaceLeniently(pattern, text, template.replaceAll(`$${group}`, ''), limit, isLenient);
  }
}

/** The function sees the whole match as group 0, and `$1` in what it gives is a group too. */
async function replaceWith(focus: Focus, text: string, regex: unknown, replacer: Callable): Promise<string> {
  const pattern = patternFor(focus, regex, text);
  const replacements: unknown[] = [];
  for (const { text: match, groups } of pattern.matches(text)) {
    arityOf(replacer);
    replacements.push(await invoke(focus, replacer, [{ match, groups: plain([match, ...groups]) }]));
    if (typeof replacements.at(-1) !== 'string') throw new EngineError('D3012', { value: replacements.at(-1) });
  }
  let next = 0;
  return pattern.replace(text, () => replacements[next++] as string);
}

/** `$$`, and a `$` before anything but a digit, `^` or `<`, is a dollar sign. A `$$` at the end is escaped twice, and fails. */
function withLiteralDollars(replacement: string): string {
  return replacement
    .replaceAll('$$', '\\$$')
    .replace(/([^\\]|^)\$([^\d^<])/g, '$1\\$$$2')
    .replace(/\$$/, '\\$$');
}

function patternOf(regex: unknown): JavaPattern {
  const { pattern } = given(regex, 2) as Partial<Native>;
  if (!pattern) throw new EngineError('Kestra takes no function in place of a regular expression', { index: 2 });
  return pattern;
}

/** The pattern, with a caveat if Java may find other matches in the text. */
function patternFor(focus: Focus, regex: unknown, text: string, { readsGroups = true } = {}): JavaPattern {
  const pattern = patternOf(regex);
  const { source, translation } = pattern;
  if (translation.mayLoopOnNothing || (readsGroups && translation.mayKeepOldCaptures))
    caveat(focus, `A group in ${code(`/${source}/`)} may match other text in Kestra.`);
  if (
    /[\ud800-\udbff]/.test(text) &&
    (/\(\?<[=!]/.test(source) || pattern.matches(text).some((match) => match.text === ''))
  )
    caveat(focus, `In Kestra, ${code(`/${source}/`)} may also match in the middle of an emoji.`);
  return pattern;
}

function countOf(limit: Limit, index: number, code: string): number | undefined {
  if (limit === undefined) return undefined;
  if (typeof limit !== 'number' || (limit | 0) !== limit) throw new EngineError('T0410', { index, value: limit });
  if (limit < 0) throw new EngineError(code, { index, value: limit });
  return limit;
}
