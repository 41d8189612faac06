/**
 * Checks JSON and notes where its values are, without building them. Whoever only counts needs no objects or strings,
 * and to make those is most of what `JSON.parse` costs. It also keeps what that loses: long integers, and `5.0` apart from `5`.
 */
// The bundler puts these in place only if each is a plain constant at the top of the file.
export const NULL = 0;
export const FALSE = 1;
export const TRUE = 2;
export const INTEGER = 3;
export const FRACTION = 4;
export const STRING = 5;
export const ARRAY = 6;
export const OBJECT = 7;

const KIND = 7;
const HAS_ESCAPE = 8;
/** A token is its kind, its start, its end, and a hash. A list or object has the next token and its size for the last two. */
const WIDTH = 4;
/** As deep as Kestra reads. */
const MAX_DEPTH = 1000;
const MIXER = -1640531535;

const ESCAPED = [...Buffer.from('"\\/bfnrt')];
const WORDS = ['null', 'false', 'true'].map((word) => Buffer.from(word));

/** A key to look for. */
export interface Key {
  readonly name: string;
  readonly bytes: Uint8Array;
  readonly hash: number;
}

/** A token is a number. The whole value is token 0, and a member's value is the token after its key. */
export class JsonTape {
  bytes: Buffer = Buffer.alloc(0);
  private view: DataView = new DataView(new ArrayBuffer(0));
  private tokens = new Int32Array(1024 * WIDTH);
  private readonly outer = new Int32Array(MAX_DEPTH);

  /** Says whether it is strict JSON. The encoding is not checked. */
  read(bytes: Buffer): boolean {
    this.bytes = bytes;
    if (this.view.buffer !== bytes.buffer) this.view = new DataView(bytes.buffer);
    const { outer, view } = this;
    const { length, byteOffset: offset } = bytes;
    let { tokens } = this;
    let at = 0;
    let token = 0;
    let depth = 0;
    let isKey = false;
    let inObject = false;
    for (;;) {
      let byte = 0;
      while (at < length && (byte = bytes[at] as number) <= 0x20 && isSpace(byte)) at++;
      if (at >= length) return false;
      if (token === tokens.length) tokens = this.grow();
      tokens[token + 1] = at;

      if (byte === 0x22) {
        let kind = STRING;
        let hash = 0;
        // Four bytes at a time. `stops` has the top bit set of the first that is a quote, a backslash or a control.
        for (at++; ;) {
          const word = at + 4 <= length ? view.getInt32(offset + at, true) : lastWordOf(bytes, at);
          const stops = (((word ^ 0x02020202) - 0x21212121) | ((word ^ 0x5c5c5c5c) - 0x01010101)) & ~word & 0x80808080;
          if (stops === 0) {
            hash = Math.imul(hash ^ word, MIXER);
            hash ^= hash >>> 15;
            at += 4;
            continue;
          }
          const bits = 24 - Math.clz32(stops & (~stops + 1));
          hash = Math.imul(hash ^ (word & ((1 << bits) - 1)), MIXER);
          hash ^= hash >>> 15;
          at += bits >> 3;
          byte = (word >> bits) & 0xff;
          if (byte === 0x22) break;
          if (byte !== 0x5c || !isEscape(bytes, at)) return false;
          kind = STRING | HAS_ESCAPE;
          hash ^= (bytes[at + 1] as number) << 24;
          at += 2;
        }
        tokens[token] = kind;
        tokens[token + 2] = ++at;
        tokens[token + 3] = hash;
        token += WIDTH;
        if (isKey) {
          while (at < length && (byte = bytes[at] as number) <= 0x20 && isSpace(byte)) at++;
          if (at++ >= length || byte !== 0x3a) return false;
          isKey = false;
          continue;
        }
      } else if (isKey) {
        return false;
      } else if (byte === 0x7b || byte === 0x5b) {
        if (depth === MAX_DEPTH) return false;
        const closer = byte + 2;
        tokens[token] = byte === 0x7b ? OBJECT : ARRAY;
        tokens[token + 3] = 0;
        for (at++; at < length && (byte = bytes[at] as number) <= 0x20 && isSpace(byte);) at++;
        if (byte !== closer) {
          outer[depth++] = token;
          isKey = inObject = closer === 0x7d;
          token += WIDTH;
          continue;
        }
        at++;
        tokens[token + 2] = token + WIDTH;
        token += WIDTH;
      } else {
        at = byte > 0x39 ? this.readWord(token, at) : this.readNumber(token, at);
        if (at < 0) return false;
        tokens[token + 2] = at;
        token += WIDTH;
      }

      for (;;) {
        while (at < length && (byte = bytes[at] as number) <= 0x20 && isSpace(byte)) at++;
        if (depth === 0 || at >= length) return depth === 0 && at >= length;
        const holder = outer[depth - 1] as number;
        tokens[holder + 3] = (tokens[holder + 3] as number) + 1;
        at++;
        if (byte === 0x2c) break;
        if (byte !== (inObject ? 0x7d : 0x5d)) return false;
        tokens[holder + 2] = token;
        inObject = --depth > 0 && tokens[outer[depth - 1] as number] === OBJECT;
      }
      isKey = inObject;
    }
  }

  kind(token: number): number {
    return (this.tokens[token] as number) & KIND;
  }

  hasEscape(token: number): boolean {
    return ((this.tokens[token] as number) & HAS_ESCAPE) !== 0;
  }

  /** A string starts at its quote. */
  start(token: number): number {
    return this.tokens[token + 1] as number;
  }

  /** Of anything but a list or an object. */
  end(token: number): number {
    return this.tokens[token + 2] as number;
  }

  /** Of a list or an object that is a member of the outermost object. */
  endOfMember(token: number): number {
    const next = this.after(token);
    const isLast = next === this.after(0);
    return isLast ? this.bytes.lastIndexOf(0x7d) : this.bytes.lastIndexOf(0x2c, this.start(next));
  }

  /** Of a string, as it is written. Two strings share one once in four billion times. */
  hash(token: number): number {
    return this.tokens[token + 3] as number;
  }

  /** Of a list or an object. */
  size(token: number): number {
    return this.tokens[token + 3] as number;
  }

  /** The first item or key of a list or object, or the value of a key. */
  inside(token: number): number {
    return token + WIDTH;
  }

  /** The token after a whole value. */
  after(token: number): number {
    return this.kind(token) >= ARRAY ? (this.tokens[token + 2] as number) : token + WIDTH;
  }

  /** What a string holds, or how a number or a word is written. */
  text(token: number): string {
    const start = this.start(token);
    const end = this.end(token);
    if (this.kind(token) !== STRING) return this.bytes.toString('latin1', start, end);
    return this.hasEscape(token)
      ? (JSON.parse(this.bytes.toString('utf8', start, end)) as string)
      : this.bytes.toString('utf8', start + 1, end - 1);
  }

  /** Whether a string is written with these bytes between its quotes. */
  private isSpelt(token: number, spelling: Uint8Array): boolean {
    const { bytes } = this;
    const start = this.start(token) + 1;
    if (this.end(token) - 1 - start !== spelling.length) return false;
    for (let index = 0; index < spelling.length; index++) if (bytes[start + index] !== spelling[index]) return false;
    return true;
  }

  /** The value of a key, or -1. Of two equal keys the last wins. */
  member(object: number, key: Key): number {
    let found = -1;
    if (object < 0 || this.kind(object) !== OBJECT) return found;
    for (let token = object + WIDTH, end = this.after(object); token < end; token = this.after(token + WIDTH)) {
      const isSame = this.hasEscape(token)
        ? this.text(token) === key.name
        : this.hash(token) === key.hash && this.isSpelt(token, key.bytes);
      if (isSame) found = token + WIDTH;
    }
    return found;
  }

  private grow(): Int32Array<ArrayBuffer> {
    const larger = new Int32Array(this.tokens.length * 2);
    larger.set(this.tokens);
    return (this.tokens = larger);
  }

  private readWord(token: number, start: number): number {
    const { bytes } = this;
    const kind = bytes[start] === 0x6e ? NULL : bytes[start] === 0x66 ? FALSE : TRUE;
    const word = WORDS[kind] as Buffer;
    if (start + word.length > bytes.length) return -1;
    for (let index = 0; index < word.length; index++) if (bytes[start + index] !== word[index]) return -1;
    this.tokens[token] = kind;
    return start + word.length;
  }

  private readNumber(token: number, start: number): number {
    const { bytes } = this;
    const first = bytes[start] === 0x2d ? start + 1 : start;
    const whole = endOfDigits(bytes, first);
    if (whole < 0 || (bytes[first] === 0x30 && whole > first + 1)) return -1;
    let at = whole;
    if (at < bytes.length && bytes[at] === 0x2e) at = endOfDigits(bytes, at + 1);
    if (at >= 0 && at < bytes.length && ((bytes[at] as number) | 0x20) === 0x65)
      at = endOfDigits(bytes, bytes[at + 1] === 0x2b || bytes[at + 1] === 0x2d ? at + 2 : at + 1);
    this.tokens[token] = at === whole ? INTEGER : FRACTION;
    return at;
  }
}

export function isSpace(byte: number): boolean {
  return byte === 0x20 || byte === 0xa || byte === 0xd || byte === 0x9;
}

function isEscape(bytes: Buffer, at: number): boolean {
  const next = bytes[at + 1];
  if (next !== 0x75) return next === 0x2f || next === 0x22 || next === 0x6e || ESCAPED.includes(next ?? 0);
  return isHex(bytes[at + 2]) && isHex(bytes[at + 3]) && isHex(bytes[at + 4]) && isHex(bytes[at + 5]);
}

export function isHex(byte = 0): boolean {
  return (byte >= 0x30 && byte <= 0x39) || ((byte | 0x20) >= 0x61 && (byte | 0x20) <= 0x66);
}

/** -1 if there are none. */
function endOfDigits(bytes: Buffer, start: number): number {
  let at = start;
  while (at < bytes.length && (bytes[at] as number) >= 0x30 && (bytes[at] as number) <= 0x39) at++;
  return at === start ? -1 : at;
}

/** Four bytes as one number, with zeros for those past the end. */
function lastWordOf(bytes: Buffer, at: number): number {
  return (bytes[at] ?? 0) | ((bytes[at + 1] ?? 0) << 8) | ((bytes[at + 2] ?? 0) << 16);
}

const speller = new JsonTape();

export function keyOf(name: string): Key {
  speller.read(Buffer.from(JSON.stringify(name)));
  return { name, bytes: new Uint8Array(Buffer.from(name)), hash: speller.hash(0) };
}
