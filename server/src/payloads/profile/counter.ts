/** Counts the values of one event type. This is the profiler's inner loop. */
import { ARRAY, FALSE, INTEGER, NULL, OBJECT, STRING, TRUE, type JsonTape } from '../../data/jsonTape';
import { isIdLike } from '../../shape/idLike';
import { DistributionCounter } from './distribution';
import { FORMATS, type Location } from './profile';
import { DECIMAL_TEXT, formatOf, INTEGER_TEXT, NO_FORMAT, numberIn } from './scalars';

/** A field with more values than this is no enum. */
export const MAX_VALUES = 48;
const MAX_VALUE_LENGTH = 80;
/** Further keys of one object count as the entries of a map. */
const MAX_FIELDS = 1000;
/** So many keys that its first object did not have make a place look like a map. Inside such a one, the second do. */
const [MANY_LATE, MANY_LATE_IN_MAP] = [64, 4];
/** Past so many places in all, new keys count as entries too: first those of what looks like a map, and then any. */
const [CROWDED, MAX_PLACES] = [20_000, 100_000];
/** What is deeper counts as a list or an object, but is not looked into. */
const MAX_DEPTH = 64;

/** The record that is being counted, and what all counters of a profile share. */
export interface Visit {
  tape: JsonTape;
  location: Location;
  /** Differs from record to record. */
  serial: number;
  places: number;
}

/** One way in which a key is written. */
interface Spelling {
  readonly name: string;
  readonly hash: number;
  readonly field: Counter;
  /** The key that came after it the last time. */
  next: Spelling | undefined;
}

/** One way in which a string is written. Among so few, its hash tells it apart. */
interface Text {
  readonly text: string;
  readonly hash: number;
  readonly format: number;
  count: number;
}

export class Counter {
  present = 0;
  payloads = 0;
  /** By the tape's kinds. */
  readonly kinds = [0, 0, 0, 0, 0, 0, 0, 0];
  readonly examples: (Location | undefined)[] = new Array<undefined>(8);
  firstAbsence: Location | undefined = undefined;
  long = 0;
  empty = 0;
  formats: number[] | undefined = undefined;
  numbers: DistributionCounter | undefined = undefined;
  numericTexts: DistributionCounter | undefined = undefined;
  lengths: DistributionCounter | undefined = undefined;
  nonEmpty = 0;
  /** `null` once there are too many. */
  integers: Map<number, { count: number }> | undefined | null = undefined;
  texts: Text[] | undefined | null = undefined;
  items: Counter | undefined = undefined;
  entries: Counter | undefined = undefined;
  fields: Map<string, Counter> | undefined = undefined;
  /** Whether keys went to `entries` for want of room. */
  isFull = false;

  private serial = -1;
  private keys: Map<number, Spelling> | undefined = undefined;
  private firstKey: Spelling | undefined = undefined;
  private members: Counter[] | undefined = undefined;
  /** How many fields no object has lacked yet. */
  private steady = 0;
  /** How many fields the first object lacked. */
  private late = 0;
  /** Which of its parent's objects last had it, and at which token. */
  private holder = 0;
  private token = 0;

  constructor(
    private readonly depth = 0,
    /** Whether it is under a key that may be data. */
    private readonly isInMap = false,
  ) {}

  add(visit: Visit, token: number): void {
    const { tape } = visit;
    const kind = tape.kind(token);
    this.present++;
    if (this.serial !== visit.serial) {
      this.serial = visit.serial;
      this.payloads++;
    }
    if ((this.kinds[kind] = (this.kinds[kind] as number) + 1) === 1) this.examples[kind] = visit.location;
    if (kind === STRING) this.addString(tape, token);
    else if (kind === OBJECT) this.addObject(visit, token);
    else if (kind === ARRAY) this.addList(visit, token);
    else if (kind !== NULL && kind !== TRUE && kind !== FALSE) this.addNumber(tape, token, kind === INTEGER);
  }

  private addString(tape: JsonTape, token: number): void {
    const start = tape.start(token) + 1;
    const end = tape.end(token) - 1;
    const known = this.texts === null ? undefined : this.textAt(tape, token);
    if (known) known.count++;
    if (start === end) return void this.empty++;
    const format = known ? known.format : formatOf(tape, token);
    if (format === NO_FORMAT) return;
    const formats = (this.formats ??= FORMATS.map(() => 0));
    formats[format] = (formats[format] as number) + 1;
    if (format === INTEGER_TEXT || format === DECIMAL_TEXT)
      (this.numericTexts ??= new DistributionCounter()).add(numberIn(tape.bytes, start, end));
  }

  private textAt(tape: JsonTape, token: number): Text | undefined {
    const texts = (this.texts ??= []);
    const hash = tape.hash(token);
    for (let index = 0; index < texts.length; index++) if ((texts[index] as Text).hash === hash) return texts[index];
    if (texts.length === MAX_VALUES || tape.end(token) - tape.start(token) - 2 > MAX_VALUE_LENGTH)
      return void (this.texts = null);
    const text = { text: tape.text(token), hash, format: formatOf(tape, token), count: 0 };
    texts.push(text);
    return text;
  }

  private addNumber(tape: JsonTape, token: number, isInteger: boolean): void {
    const value = numberIn(tape.bytes, tape.start(token), tape.end(token));
    const isLong = isInteger && Math.abs(value) > Number.MAX_SAFE_INTEGER;
    if (isLong) this.long++;
    (this.numbers ??= new DistributionCounter()).add(value);
    if (this.integers === null) return;
    const integers = (this.integers ??= new Map<number, { count: number }>());
    const known = integers.get(value);
    if (!isInteger || isLong || (!known && integers.size === MAX_VALUES)) this.integers = null;
    else if (known) known.count++;
    else integers.set(value, { count: 1 });
  }

  private addList(visit: Visit, list: number): void {
    const { tape } = visit;
    const size = tape.size(list);
    (this.lengths ??= new DistributionCounter()).add(size);
    if (size > 0) this.nonEmpty++;
    if (size === 0 || this.depth === MAX_DEPTH) return;
    const items = (this.items ??= this.child(visit));
    for (let index = 0, item = tape.inside(list); index < size; index++, item = tape.after(item))
      items.add(visit, item);
  }

  private addObject(visit: Visit, object: number): void {
    if (this.depth === MAX_DEPTH) return;
    const { tape } = visit;
    const size = tape.size(object);
    const holder = this.kinds[OBJECT] as number;
    const members = (this.members ??= []);
    let steady = 0;
    let previous: Spelling | undefined;
    // Of two equal keys the last wins, so all keys are looked at before any value is.
    for (let index = 0, key = tape.inside(object); index < size; index++, key = tape.after(tape.inside(key))) {
      let spelling = previous ? previous.next : this.firstKey;
      if (spelling === undefined || spelling.hash !== tape.hash(key)) {
        spelling = this.keyAt(visit, key);
        if (previous) previous.next = spelling;
        else this.firstKey = spelling;
      }
      const member = spelling ? spelling.field : (this.entries ??= this.child(visit));
      if (spelling && member.holder !== holder && member.firstAbsence === undefined) steady++;
      member.holder = holder;
      member.token = key;
      members[index] = member;
      previous = spelling ?? previous;
    }
    if (steady < this.steady) this.noteAbsences(visit, holder);
    for (let index = 0, key = tape.inside(object); index < size; index++, key = tape.after(tape.inside(key))) {
      const member = members[index] as Counter;
      if (member.token === key || member === this.entries) member.add(visit, tape.inside(key));
    }
  }

  /** Nothing for the key of an entry. */
  private keyAt(visit: Visit, key: number): Spelling | undefined {
    const { tape } = visit;
    const known = (this.keys ??= new Map<number, Spelling>()).get(tape.hash(key));
    // A map has so many keys that one of them may well share the hash of a field.
    if (known && !this.entries) return known;
    const name = tape.text(key);
    if (known?.name === name) return known;
    const fields = (this.fields ??= new Map<string, Counter>());
    let field = fields.get(name);
    if (!field) {
      if (this.isFull || isIdLike(name)) return undefined;
      // A map that has used up the room must not cost another object its next field.
      const isLate = this.kinds[OBJECT] !== 1;
      const isMap = this.late >= (this.isInMap ? MANY_LATE_IN_MAP : MANY_LATE);
      this.isFull = fields.size >= MAX_FIELDS || visit.places >= (isMap ? CROWDED : MAX_PLACES);
      if (this.isFull) return undefined;
      fields.set(name, (field = this.child(visit, isMap)));
      if (isLate) field.firstAbsence = this.examples[OBJECT];
      this[isLate ? 'late' : 'steady']++;
    }
    const spelling = { name, hash: tape.hash(key), field, next: undefined };
    if (this.keys.size < MAX_FIELDS * 2) this.keys.set(spelling.hash, spelling);
    return spelling;
  }

  private noteAbsences({ location }: Visit, holder: number): void {
    for (const field of this.fields?.values() ?? []) {
      if (field.holder === holder || field.firstAbsence) continue;
      field.firstAbsence = location;
      this.steady--;
    }
  }

  private child(visit: Visit, isInMap = false): Counter {
    visit.places++;
    return new Counter(this.depth + 1, this.isInMap || isInMap);
  }
}
