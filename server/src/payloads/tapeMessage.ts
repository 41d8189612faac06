/** A delivery that is looked into where it lies, in the bytes of its record. */
import { ARRAY, FRACTION, INTEGER, JsonTape, keyOf, OBJECT, STRING, type Key } from '../data/jsonTape';
import { readJson } from '../data/readJson';
import type { Value } from '../data/value';
import { CAPTURE_KEYS, deliveriesIn } from './captures';
import { plain } from './captures/plain';
import { headerIn, type Message } from './eventType';

const [HEADERS, BODY, DATA, TOPIC] = ['headers', 'body', 'data', 'topic'].map(keyOf) as [Key, Key, Key, Key];
const CAPTURE_SIGNS = CAPTURE_KEYS.map(keyOf);
const SLOTS = 1024;
const MAX_LAYOUTS = 4096;

/** How far after its `headers` each header's value is, by its name in lower case. */
type Layout = ReadonlyMap<string, number>;

/** It is opened again for each record. */
export class TapeMessage implements Message {
  readonly tape = new JsonTape();
  /** The token of the payload. */
  root = 0;
  folder: string | undefined = undefined;
  lastResort: string | undefined = undefined;
  /** The headers that are not on the tape. */
  otherHeaders: Value | undefined = undefined;

  private headers = 0;
  private layout: Layout | undefined = undefined;
  /** `null` for records that are no plain request. */
  private readonly layouts = new Map<number, Layout | null>();
  /** Most keys that are asked for are not there, which this tells at once: a slot has the serial if a key may be. */
  private readonly slots = new Int32Array(SLOTS);
  private serial = 0;
  /** Event types and content types come again and again, and are decoded once. */
  private readonly texts = Array.from<string | undefined>({ length: SLOTS });
  private readonly hashes = new Int32Array(SLOTS);
  private plainType: string | undefined = undefined;

  /** Takes the whole record for the payload. Says whether it is JSON. */
  open(bytes: Buffer): boolean {
    this.layout = undefined;
    if (!this.tape.read(bytes)) return false;
    this.enter(0);
    return true;
  }

  /** If this is false, `deliveriesIn` finds nothing. */
  mayBeCapture(): boolean {
    const { tape } = this;
    if (tape.kind(0) === ARRAY) return true;
    for (const key of CAPTURE_SIGNS) if (this.top(key) >= 0) return true;
    const data = this.top(DATA);
    return data >= 0 && (tape.kind(data) === ARRAY || tape.member(data, HEADERS) >= 0);
  }

  /** Moves into the body, if the record is `{headers, body}` with JSON for a body. Says whether it did. */
  enterBody(): boolean {
    const { tape } = this;
    const headers = this.top(HEADERS);
    const body = this.top(BODY);
    if (headers < 0 || body < 0 || tape.kind(headers) !== OBJECT || tape.kind(body) < ARRAY) return false;
    // The reader of captures judges the first record with these keys, and the others are taken to be like it.
    const signature = this.signatureOf(headers, this.signatureOf(0, 0));
    let layout = this.layouts.get(signature);
    if (layout === undefined) {
      if (this.layouts.size === MAX_LAYOUTS) this.layouts.clear();
      this.layouts.set(signature, (layout = this.layoutOf(headers)));
    }
    if (!layout) return false;
    this.layout = layout;
    this.headers = headers;
    const type = this.header('content-type') ?? '';
    if (type !== this.plainType && /urlencoded|multipart/i.test(type)) return false;
    this.plainType = type;
    this.folder ??= this.scalar(this.top(TOPIC));
    this.enter(body);
    return true;
  }

  header(name: string): string | undefined {
    const offset = this.layout?.get(name);
    return offset === undefined ? headerIn(this.otherHeaders, name) : this.scalar(this.headers + offset);
  }

  field(path: readonly Key[]): string | undefined {
    return this.scalar(this.tokenAt(path));
  }

  has(path: readonly Key[]): boolean {
    return this.tokenAt(path) >= 0;
  }

  private enter(root: number): void {
    const { tape, slots } = this;
    const serial = ++this.serial;
    this.root = root;
    if (tape.kind(root) !== OBJECT) return;
    for (let key = tape.inside(root), end = tape.after(root); key < end; key = tape.after(tape.inside(key)))
      slots[(tape.hasEscape(key) ? keyOf(tape.text(key)).hash : tape.hash(key)) & (SLOTS - 1)] = serial;
  }

  private top(key: Key): number {
    return this.slots[key.hash & (SLOTS - 1)] === this.serial ? this.tape.member(this.root, key) : -1;
  }

  private tokenAt(path: readonly Key[]): number {
    let token = this.top(path[0] as Key);
    for (let index = 1; index < path.length && token >= 0; index++) token = this.tape.member(token, path[index] as Key);
    return token;
  }

  private scalar(token: number): string | undefined {
    const { tape, texts, hashes } = this;
    const kind = token < 0 ? -1 : tape.kind(token);
    if (kind !== STRING) return kind === INTEGER || kind === FRACTION ? tape.text(token) : undefined;
    const hash = tape.hash(token);
    const slot = hash & (SLOTS - 1);
    const known = texts[slot];
    if (hashes[slot] === hash && known?.length === tape.end(token) - tape.start(token) - 2) return known;
    // Only a text that comes again is kept, or each id would outlive its record.
    const text = tape.text(token);
    texts[slot] = hashes[slot] === hash ? text : undefined;
    hashes[slot] = hash;
    return text;
  }

  /** Of an object's keys and the kinds of their values, and for headers of where those are. */
  private signatureOf(object: number, seed: number): number {
    const { tape } = this;
    let signature = seed;
    for (let key = tape.inside(object), end = tape.after(object); key < end; key = tape.after(tape.inside(key))) {
      const place = tape.kind(tape.inside(key)) + (object > 0 ? (tape.after(tape.inside(key)) - key) * 8 : 0);
      signature = Math.imul(Math.imul(signature ^ tape.hash(key), 0x9e3779b1) ^ place, 0x85ebca6b);
      signature ^= signature >>> 15;
    }
    return signature >> 1;
  }

  private layoutOf(headers: number): Layout | null {
    const { tape } = this;
    if (deliveriesIn(readJson(tape.bytes.toString()))?.[0]?.format !== plain.name) return null;
    const layout = new Map<string, number>();
    for (let key = tape.inside(headers), end = tape.after(headers); key < end; key = tape.after(tape.inside(key))) {
      const [name, value] = [tape.text(key).toLowerCase(), tape.inside(key)];
      const isList = tape.kind(value) === ARRAY && tape.size(value) > 0;
      if (!layout.has(name)) layout.set(name, (isList ? tape.inside(value) : value) - headers);
    }
    return layout;
  }
}
