/** A delivery that is looked into where it lies, in the bytes of its record. */
import { ARRAY, FRACTION, INTEGER, JsonTape, keyOf, OBJECT, STRING, type Key } from '../data/jsonTape';
import { readJson } from '../data/readJson';
import type { Value } from '../data/value';
import { deliveriesIn, headerOf, REQUEST_LISTS, REQUEST_SIGNS } from './captures';
import { plain } from './captures/plain';
import type { Message } from './eventType';

const [HEADERS, BODY, CONTENT, TOPIC] = [keyOf('headers'), keyOf('body'), keyOf('content'), keyOf('topic')];
const HAR_LIST = ['log', 'entries'].map(keyOf);
const SIGNS = REQUEST_SIGNS.map((path) => path.split('.').map(keyOf));
const LISTS = REQUEST_LISTS.map(keyOf);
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
  /** Those of a record that is no longer on the tape. */
  private savedHeaders: ReadonlyMap<string, string | undefined> | undefined = undefined;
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
    this.savedHeaders = undefined;
    if (!this.tape.read(bytes)) return false;
    this.enter(0);
    return true;
  }

  /** If this is false, `deliveriesIn` finds nothing but, at most, one `{headers, body}`. */
  mayBeExport(): boolean {
    if (this.tape.kind(0) === ARRAY) return this.mayListRequests(0);
    if (this.top(HEADERS) >= 0 && this.top(CONTENT) >= 0) return true;
    for (const path of SIGNS) if (this.has(path)) return true;
    for (const key of LISTS) if (this.mayListRequests(this.top(key))) return true;
    return this.has(HAR_LIST);
  }

  /**
   * Moves into the body, if the record is `{headers, body}` with JSON for a body. A body that was saved as text then
   * takes the record's place on the tape. A request of another kind is `unread`, and leaves the message of no use.
   */
  enterBody(): 'entered' | 'unread' | 'no request' {
    const { tape } = this;
    const headers = this.top(HEADERS);
    const body = this.top(BODY);
    if (headers < 0 || body < 0 || tape.kind(headers) !== OBJECT) return 'no request';
    // The reader of captures judges the first record with these keys, and the others are taken to be like it.
    const signature = this.signatureOf(headers, this.signatureOf(0, 0));
    let layout = this.layouts.get(signature);
    if (layout === undefined) {
      if (this.layouts.size === MAX_LAYOUTS) this.layouts.clear();
      this.layouts.set(signature, (layout = this.layoutOf(headers)));
    }
    if (!layout) return 'no request';
    this.layout = layout;
    this.headers = headers;
    const type = this.header('content-type') ?? '';
    if (type !== this.plainType && /urlencoded|multipart/i.test(type)) return 'unread';
    this.plainType = type;
    this.folder ??= this.scalar(this.top(TOPIC));
    if (tape.kind(body) === STRING) return this.openText(body, layout) ? 'entered' : 'unread';
    this.enter(body);
    return tape.kind(body) >= ARRAY ? 'entered' : 'unread';
  }

  header(name: string): string | undefined {
    const offset = this.layout?.get(name);
    if (offset !== undefined) return this.scalar(this.headers + offset);
    return this.savedHeaders?.get(name) ?? headerOf(this.otherHeaders, name);
  }

  field(path: readonly Key[]): string | undefined {
    return this.scalar(this.tokenAt(path));
  }

  has(path: readonly Key[]): boolean {
    return this.tokenAt(path) >= 0;
  }

  private openText(body: number, layout: Layout): boolean {
    const headers = new Map<string, string | undefined>();
    for (const name of layout.keys()) headers.set(name, this.header(name));
    if (!this.open(Buffer.from(this.tape.text(body)))) return false;
    this.savedHeaders = headers;
    return this.tape.kind(0) >= ARRAY;
  }

  private mayListRequests(list: number): boolean {
    const { tape } = this;
    if (list < 0 || tape.kind(list) !== ARRAY || tape.size(list) === 0) return false;
    const has = (path: readonly Key[]): boolean =>
      path.reduce((at, key) => tape.member(at, key), tape.inside(list)) >= 0;
    return has([HEADERS]) || SIGNS.some(has);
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
