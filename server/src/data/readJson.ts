import { printParseErrorCode, visit } from 'jsonc-parser';
import { span, type Span } from '../text/span';
import { code, number } from '../text/words';
import { excessContainerIn, MAX_CONTAINERS } from './size';
import { Double, MAX_DEPTH, readNumber, type Value, type ValueMap } from './value';

/**
 * What `JSON.parse`, which is five times as fast, would lose: the digits of a long number, that `5.0` or `1e3` is no
 * integer, and the place of a key that is one. Text in a string can look the same, which only costs time.
 */
const NEEDS_CARE = /(?:^|[:,[])\s*-?(?:[\d.]{16}|\d+\.0+(?!\d)|[\d.]+[eE])|"(?:\d|\\u003\d)+"\s*:/;

const CAUSES: Record<ReturnType<typeof printParseErrorCode>, string> = {
  InvalidSymbol: 'this is not a JSON value; text and keys need double quotes, and there is no NaN',
  InvalidNumberFormat: 'this is not a JSON number',
  PropertyNameExpected: 'expected a key in double quotes (JSON allows no comma before `}`)',
  ValueExpected: 'expected a value',
  ColonExpected: 'expected `:` after the key',
  CommaExpected: 'expected `,` before this',
  CloseBraceExpected: 'a `{` is never closed',
  CloseBracketExpected: 'a `[` is never closed',
  EndOfFileExpected: 'more text follows the JSON value',
  InvalidCommentToken: 'JSON has no comments',
  UnexpectedEndOfComment: 'JSON has no comments',
  UnexpectedEndOfString: 'this string does not end on its line',
  UnexpectedEndOfNumber: 'this number is incomplete',
  InvalidUnicode: '`\\u` needs four hexadecimal digits',
  InvalidEscapeCharacter: 'this string has a backslash that escapes nothing',
  InvalidCharacter: 'this string holds a tab or another control character without an escape',
  '<unknown ParseErrorCode>': 'this is not JSON',
};

export class JsonError extends Error {
  constructor(
    cause: string,
    readonly span: Span,
  ) {
    super(cause);
  }

  /** The cause with the text around it, for text that has no file to point into. */
  describeIn(text: string): string {
    return `${this.message}, near ${code(text.slice(Math.max(0, this.span.start - 24), this.span.end + 12))}`;
  }
}

/**
 * Reads strict JSON and keeps every digit. Of two equal keys the last wins.
 * With `ignoreRest`, whatever follows the first value is dropped, as Kestra does.
 */
export function readJson(text: string, { ignoreRest = false } = {}): Value {
  const excess = excessContainerIn(text);
  if (excess !== undefined)
    throw new JsonError(`it has more than ${number(MAX_CONTAINERS)} objects and lists`, span(excess, excess + 1));
  if (!NEEDS_CARE.test(text)) {
    try {
      return fromParsed(JSON.parse(text), 0);
    } catch {
      // The careful reader says what is wrong.
    }
  }
  return readCarefully(text, ignoreRest);
}

function fromParsed(parsed: unknown, depth: number): Value {
  if (typeof parsed === 'number')
    return (parsed | 0) === parsed ? parsed | 0 : Number.isInteger(parsed) ? BigInt(parsed) : new Double(parsed);
  if (typeof parsed !== 'object' || parsed === null) return parsed as Value;
  if (depth >= MAX_DEPTH) throw new RangeError();
  if (Array.isArray(parsed)) return parsed.map((item) => fromParsed(item, depth + 1));
  const members: ValueMap = new Map();
  for (const key in parsed) members.set(key, fromParsed((parsed as Record<string, unknown>)[key], depth + 1));
  return members;
}

function readCarefully(text: string, ignoreRest: boolean): Value {
  const root: Value[] = [];
  const outer: (Value[] | ValueMap)[] = [];
  let current: Value[] | ValueMap = root;
  let key = '';
  const add = (value: Value): void => {
    if (Array.isArray(current)) current.push(value);
    else current.set(key, value);
  };
  const open = (container: Value[] | ValueMap, offset: number): void => {
    add(container);
    if (outer.push(current) > MAX_DEPTH) {
      throw new JsonError(`it is nested more than ${MAX_DEPTH} levels deep`, span(offset, offset + 1));
    }
    current = container;
  };
  let endedAt = Infinity;
  const close = (offset: number): void => {
    current = outer.pop() ?? root;
    if (current === root && offset < text.length) endedAt = Math.min(endedAt, offset + 1);
  };
  try {
    visit(
      text,
      {
        onObjectBegin: (offset) => open(new Map(), offset),
        onArrayBegin: (offset) => open([], offset),
        onObjectEnd: close,
        onArrayEnd: close,
        onObjectProperty: (name) => {
          key = name;
        },
        onLiteralValue: (value: string | number | boolean | null, offset, length) => {
          add(typeof value === 'number' ? readNumber(text.slice(offset, offset + length)) : value);
          // What follows a number or a word without a space is part of it.
          if (current === root && (typeof value === 'string' || !/\S/.test(text.charAt(offset + length))))
            endedAt = offset + length;
        },
        onError: (error, offset, length) => {
          const cause = offset >= endedAt ? 'EndOfFileExpected' : printParseErrorCode(error);
          throw new JsonError(CAUSES[cause], span(offset, offset + length));
        },
      },
      { disallowComments: true },
    );
  } catch (error) {
    if (!(ignoreRest && error instanceof JsonError && error.span.start >= endedAt)) throw error;
  }
  return root[0] ?? null;
}

/** The value of a text, or `undefined` if it is not JSON. */
export function tryReadJson(text: string, options?: { ignoreRest: boolean }): Value | undefined {
  // Prose is common here, and an error costs as much as a whole step.
  if (!/^\s*(?:[-\d"[{]|true|false|null)/.test(text)) return undefined;
  try {
    return readJson(text, options);
  } catch (error) {
    if (error instanceof JsonError) return undefined;
    throw error;
  }
}
