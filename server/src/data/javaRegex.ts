/** Reads a pattern of `java.util.regex`, and writes a JavaScript one that matches the same text. */

/** Java refuses the pattern or the replacement. */
export class RegexError extends Error {
  constructor(
    cause: string,
    /** Where in the pattern. */
    readonly index = 0,
  ) {
    super(cause);
  }
}

/** Java takes the pattern, but JavaScript has nothing like it. */
export class UntranslatedRegex extends Error {}

export interface Translation {
  /** For the flag `v`. */
  readonly source: string;
  /** JavaScript's number for each of Java's groups, from group 0. */
  readonly groups: readonly number[];
  readonly names: ReadonlyMap<string, number>;
  /** Java keeps what a group captured in an earlier round of a loop, or on a way that failed. JavaScript forgets it. */
  readonly mayKeepOldCaptures: boolean;
  /** Java counts a round of a loop that matches nothing, and JavaScript backs out of it. */
  readonly mayLoopOnNothing: boolean;
}

const MAX_NESTING = 200;
const ANY = '[\\s\\S]';
const BREAKS = '\\n\\r\\x85\\u2028\\u2029';
const INSIDE_CRLF = '(?<=\\r)\\n';
const CLASSES: Readonly<Record<string, string>> = {
  d: '0-9',
  w: 'a-zA-Z0-9_',
  s: '\\x20\\t-\\r',
  h: '\\x20\\t\\xa0\\u1680\\u180e\\u2000-\\u200a\\u202f\\u205f\\u3000',
  v: `${BREAKS}\\x0b\\f`,
};
const PUNCTUATION = '\\x21-\\x2f\\x3a-\\x40\\x5b-\\x60\\x7b-\\x7e';
const POSIX: ReadonlyMap<string, string> = new Map(
  Object.entries({
    Lower: 'a-z',
    Upper: 'A-Z',
    ASCII: '\\x00-\\x7f',
    Alpha: 'a-zA-Z',
    Digit: '0-9',
    Alnum: 'a-zA-Z0-9',
    Punct: PUNCTUATION,
    Graph: '\\x21-\\x7e',
    Print: '\\x20-\\x7e',
    Blank: '\\x20\\t',
    Cntrl: '\\x00-\\x1f\\x7f',
    XDigit: '0-9a-fA-F',
    Space: '\\x20\\t-\\r',
  }),
);
const CONTROLS: Readonly<Record<string, number>> = { t: 9, n: 10, f: 12, r: 13, a: 7, e: 27 };
const FINAL_BREAK = `(?=(?:\\r\\n|(?!${INSIDE_CRLF})[${BREAKS}])?$)`;
const ANCHORS: Readonly<Record<string, string>> = {
  A: '^',
  z: '$',
  Z: FINAL_BREAK,
  b: '\\b',
  B: '\\B',
  R: `\\r\\n|[${CLASSES.v}]`,
};

export function translateRegex(pattern: string, flags = ''): Translation {
  return new Translator(pattern, new Set(flags)).translate();
}

class Translator {
  private readonly groups = [0];
  private readonly names = new Map<string, number>();
  private mayKeepOldCaptures = false;
  private mayLoopOnNothing = false;
  /** Whether the piece that was read last can match without taking a character. */
  private isEmptyAllowed = false;
  private index = 0;
  private readonly open: number[] = [];
  /** Groups are named while they are written, because the helpers for atomic groups come between them. */
  private helpers = 0;

  constructor(
    private pattern: string,
    private flags: Set<string>,
  ) {
    this.pattern = pattern.replace(/\\Q([^]*?)(?:\\E|$)|\\[^]/g, (escape, quoted?: string) =>
      quoted === undefined ? escape : [...quoted].map((unit) => `\\x{${pointOf(unit).toString(16)}}`).join(''),
    );
  }

  translate(): Translation {
    let depth = 0;
    for (const [bracket] of this.pattern.matchAll(/\\[^]|[([\])]/g)) {
      depth = Math.max(0, depth + Number('(['.includes(bracket)) - Number(')]'.includes(bracket)));
      if (depth > MAX_NESTING) this.giveUp(`more than ${MAX_NESTING} levels of brackets`);
    }
    const source = this.alternatives();
    if (this.index < this.pattern.length) this.refuse("Unmatched closing ')'");
    const order = [...source.matchAll(/\(\?<([gh]\d+)>/g)].map(([, name]) => name);
    const groups = this.groups.map((_, number) => order.indexOf(`g${number}`) + 1);
    const { names, mayKeepOldCaptures, mayLoopOnNothing } = this;
    return { source, groups, names, mayKeepOldCaptures, mayLoopOnNothing };
  }

  private alternatives(): string {
    let source = '';
    const emptyAllowed = [true];
    while (this.index < this.pattern.length && this.pattern[this.index] !== ')') {
      const isNext = this.take(/\|/y) !== null;
      source += isNext ? '|' : this.repeated();
      emptyAllowed.push(isNext || (emptyAllowed.pop() === true && this.isEmptyAllowed));
    }
    this.isEmptyAllowed = emptyAllowed.includes(true);
    return source;
  }

  private repeated(): string {
    const start = this.index;
    this.isEmptyAllowed = true;
    // Java lets a count follow nothing.
    const atom = this.pattern[start] === '{' ? '' : this.atom();
    if (atom === undefined) return '';
    const written = this.pattern.slice(start, this.index);
    if (atom.startsWith('[') || written === '\\R') this.isEmptyAllowed = false;
    const [, quantifier, least, most, manner] = this.take(/([*+?]|\{(\d+)(?:,(\d*))?\})([?+]?)/y) ?? [];
    if (!quantifier) return this.pattern[this.index] === '{' ? this.refuse('Illegal repetition') : atom;
    if (most && Number(most) < Number(least)) this.refuse('Illegal repetition range');
    if (written.startsWith('(')) {
      this.mayLoopOnNothing ||= this.isEmptyAllowed;
      this.mayKeepOldCaptures ||= quantifier !== '?' && /.\(\?<g/.test(atom) && /[|*]|[^(]\?|\{0/.test(written);
    }
    this.isEmptyAllowed ||= /^[*?]|^\{0+\b/.test(quantifier);
    const loop = `(?:${written === '\\R' ? this.atomic(atom) : atom})${quantifier}`;
    return manner === '+' ? this.atomic(loop) : loop + manner;
  }

  /** `undefined` for flags, which are no atom. */
  private atom(): string | undefined {
    const isMultiline = this.flags.has('m');
    if (this.take(/\(/y)) return this.group();
    if (this.take(/\[/y)) return this.characterClass();
    if (this.take(/\./y)) return this.flags.has('s') ? ANY : `[^${BREAKS}]`;
    if (this.take(/\^/y)) return isMultiline ? `(?<=^|[${BREAKS}])(?!${INSIDE_CRLF})(?=${ANY})` : '^';
    if (this.take(/\$/y)) return isMultiline ? `(?=$|(?!${INSIDE_CRLF})[${BREAKS}])` : FINAL_BREAK;
    const [dangling] = this.take(/[*+?]/y) ?? [];
    if (dangling) this.refuse(`Dangling meta character '${dangling}'`);
    const [, anchor] = this.take(/\\([AzZbBR])/y) ?? [];
    if (anchor) return `(?:${ANCHORS[anchor]})`;
    const [reference, digit, name] = this.take(/\\(?:([1-9])|k<(\w+)>)/y) ?? [];
    if (reference) {
      const number = name === undefined ? Number(digit) : this.names.get(name);
      if (number === undefined) this.refuse(`Named capturing group <${name}> does not exist`);
      if (this.flags.has('i') || number >= this.groups.length || this.groups.length > 10) this.giveUp(reference);
      // To Java, a group that took no part matches nothing at all.
      if (/[|]|\)[?*{]|\(\?<?!/.test(this.pattern) || this.open.includes(number)) this.giveUp(reference);
      return `\\k<g${number}>`;
    }
    const set = this.namedSet();
    if (set) return set;
    const point = this.codePoint();
    return `[${this.range(point, point)}]`;
  }

  private group(): string | undefined {
    const outer = this.flags;
    const [, on, off = '', end] = this.take(/\?([idmsuxUc]*)(?:-([idmsuxUc]*))?([:)])/y) ?? [];
    if (on !== undefined) {
      if (/[^ims]/.test(on)) this.giveUp(`(?${on})`);
      this.flags = new Set([...outer, ...on].filter((flag) => !off.includes(flag)));
      if (end === ')') return undefined;
    }
    const [kind] = on === undefined ? (this.take(/\?(?:<?[=!]|>)/y) ?? []) : ['?:'];
    const number = this.groups.length;
    if (kind === undefined) {
      const [, name] = this.take(/\?<([a-zA-Z][a-zA-Z0-9]*)>/y) ?? [];
      if (this.take(/\?</y)) this.refuse('The name of a group has only letters and digits');
      if (this.take(/\?/y)) this.refuse('Unknown inline modifier');
      if (name && this.names.has(name)) this.refuse(`Named capturing group <${name}> is already defined`);
      if (name) this.names.set(name, number);
      this.groups.push(0);
    }
    this.open.push(kind === undefined ? number : 0);
    const body = this.alternatives();
    this.open.pop();
    if (!this.take(/\)/y)) this.refuse('Unclosed group');
    this.flags = outer;
    this.mayKeepOldCaptures ||= /[=!]/.test(kind ?? '') && body.includes('(?<g');
    this.isEmptyAllowed ||= /[=!]/.test(kind ?? '');
    // Java limits how a look-behind may repeat, and a helper for an atomic group does not work backwards.
    if (kind?.startsWith('?<') && /\)(?:[*+]|\{\d+,\})|\?<h/.test(body)) this.giveUp('a look-behind of any length');
    return kind === '?>' ? this.atomic(body) : `(${kind ?? `?<g${number}>`}${body})`;
  }

  private atomic(body: string): string {
    this.mayKeepOldCaptures ||= body.includes('(?<g');
    const name = `h${this.helpers++}`;
    return `(?:(?=(?<${name}>${body}))\\k<${name}>)`;
  }

  /** After its `[`. A `]` that comes first is a member. */
  private characterClass(): string {
    const negation = this.take(/\^/y) ? '^' : '';
    const operands: string[] = [];
    let members = '';
    while ((members === '' && operands.length === 0) || !this.take(/\]/y)) {
      if (this.index >= this.pattern.length) this.refuse('Unclosed character class');
      if (this.take(/&&/y)) {
        if (members === '' || /[&\]]/.test(this.pattern.charAt(this.index))) this.giveUp('`&&` with one side');
        operands.push(`[${members}]`);
        members = '';
      } else {
        members += this.take(/\[/y) ? this.characterClass() : (this.namedSet() ?? this.member());
      }
    }
    return `[${negation}${[...operands, `[${members}]`].join('&&')}]`;
  }

  private member(): string {
    const first = this.codePoint();
    const last = this.take(/-(?![[\]]|$)/y) ? this.codePoint() : first;
    return last < first ? this.refuse('Illegal character range') : this.range(first, last);
  }

  /** Java ignores the case of ASCII letters only. */
  private range(first: number, last: number): string {
    const write = (from: number, to: number): string =>
      from > to ? '' : `\\u{${from.toString(16)}}${from < to ? `-\\u{${to.toString(16)}}` : ''}`;
    const upper = write(Math.max(first, 97) - 32, Math.min(last, 122) - 32);
    const lower = write(Math.max(first, 65) + 32, Math.min(last, 90) + 32);
    return write(first, last) + (this.flags.has('i') ? upper + lower : '');
  }

  private namedSet(): string | undefined {
    const [written, letter, p, short, long] = this.take(/\\(?:([dwshvDWSHV])|([pP])(?:(\w)|\{([^}]*)\}))/y) ?? [];
    if (!written) return undefined;
    const members = letter ? CLASSES[letter.toLowerCase()] : this.property(short ?? long ?? '');
    return `[${/[A-Z]/.test(letter ?? p ?? '') ? '^' : ''}${members}]`;
  }

  private property(name: string): string {
    const ignoresCase = this.flags.has('i');
    const posix = POSIX.get(ignoresCase && /^(?:Lower|Upper)$/.test(name) ? 'Alpha' : name);
    if (posix) return posix;
    const [, category] = /^(?:Is|gc=|general_category=)?([LMNPSZC][a-z]?)$/.exec(name) ?? [];
    const [, script] = /^(?:Is|sc=|script=)(\w+)$/.exec(name) ?? [];
    const cased = ignoresCase && /^L[ult]$/.test(category ?? '') ? 'LC' : category;
    const property = cased ?? (script === 'Alphabetic' || script === 'Letter' ? script : script && `sc=${script}`);
    if (!property && !/^(?:In|java|all|L[1CD])|=/.test(name)) this.refuse(`Unknown character property name {${name}}`);
    try {
      return new RegExp(`\\p{${property}}`, 'v').source;
    } catch {
      return this.giveUp(`\\p{${name}}`);
    }
  }

  private codePoint(): number {
    const [, pair] = this.take(/(\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w)/y) ?? [];
    if (pair) return pointOf(JSON.parse(`"${pair}"`) as string);
    const [, hex] = this.take(/\\(u[\da-fA-F]{4}|x[\da-fA-F]{2}|x\{[\da-fA-F]{1,5}\})/y) ?? [];
    if (hex) return parseInt(hex.replace(/[ux{}]/g, ''), 16);
    const [, octal] = this.take(/\\0([0-3][0-7]{2}|[0-7]{1,2})/y) ?? [];
    if (octal) return parseInt(octal, 8);
    const [, control] = this.take(/\\c([^])/y) ?? [];
    if (control) return pointOf(control) ^ 64;
    const [, backslash, unit] = this.take(/(\\?)([^])/uy) ?? [];
    if (unit === undefined || (unit === '\\' && !backslash)) this.refuse('Unescaped trailing backslash');
    if (!backslash || !/[a-zA-Z\d]/.test(unit)) return pointOf(unit);
    if (/[GXN]/.test(unit)) this.giveUp(`\\${unit}`);
    return CONTROLS[unit] ?? this.refuse(`Illegal escape sequence \\${unit}`);
  }

  private take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.index;
    const found = pattern.exec(this.pattern);
    if (found) this.index = pattern.lastIndex;
    return found;
  }

  private refuse(cause: string): never {
    throw new RegexError(cause, this.index);
  }

  private giveUp(construct: string): never {
    throw new UntranslatedRegex(construct);
  }
}

function pointOf(character: string): number {
  return character.codePointAt(0) ?? 0;
}
