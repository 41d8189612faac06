/** Turns the records of captures into deliveries: what each is, and how it arrived. */
import { printJson } from '../data/print';
import type { Value } from '../data/value';
import { isCaptureFile, requestsOf, type CapturedRequest } from './capturedFixtures';
import type { Include } from './captures';
import { plain } from './captures/plain';
import { Recognizer, type Facts } from './eventType';
import { FixtureError, isIonFile, isScenarioFile, readFixture } from './fixture';
import type { FixtureSource, FixtureText } from './fixture';
import { OrderTracker, type Standing } from './profile/order';
import type { EventSettings, Location } from './profile/profile';
import { TapeMessage } from './tapeMessage';

/** A file of deliveries. */
export interface Capture {
  readonly path: string;
  /** In the folder of fixtures or captures. */
  readonly subfolder?: string;
  /** The name of its folder, if that may be the event type for want of any other. */
  readonly lastResort?: string;
  /** Files with the same number arrived one after the other. Without one, its place in time is unknown. */
  readonly sequence?: number;
  /** The `_defaults.json` that goes with it. */
  readonly defaults?: FixtureText;
  readonly include?: Include;
}

/** A record that holds no usable delivery. */
export interface BadArrival {
  readonly location: Location;
  readonly cause: string;
  /** The record as it is in its file, which need not be UTF-8. It is empty if it was too large to keep. */
  readonly bytes: Buffer;
}

export type Arrival = GoodArrival | BadArrival;

/** One delivery. What takes work to get is worked out when it is asked for. */
export class GoodArrival {
  readonly cause = undefined;

  constructor(
    readonly location: Location,
    /** The record, or its part of a capture with several requests, as it is in its file. */
    readonly bytes: Buffer,
    readonly facts: Facts,
    readonly standing: Standing,
    /** The kind of capture that it was read as. A plain payload has none. */
    readonly format: string | undefined,
    private readonly capture: Capture,
    /** The payload is in these bytes, from `start` to `end`. */
    private readonly json: Buffer,
    private readonly start: number,
    private readonly end: number,
    private readonly request: FixtureText | undefined,
  ) {}

  /** As in `Capture`. */
  get sequence(): number | undefined {
    return this.capture.sequence;
  }

  get text(): string {
    return this.bytes.toString();
  }

  /** The payload as strict JSON, with every digit. A body that is no JSON is a string, and a missing one is null. */
  get payloadJson(): string {
    return this.json.toString('utf8', this.start, this.end);
  }

  /** What a run takes. `readFixture` gives its headers. */
  get fixture(): FixtureSource {
    const { defaults, subfolder } = this.capture;
    const record = { path: this.location.path, text: this.text, line: this.location.line - 1 };
    return { own: this.request ?? (this.format ? requestsOf(record)?.[0]?.fixture : record), defaults, subfolder };
  }
}

/** Reads the records of one stream, in the order in which they arrived. */
export class ArrivalReader {
  /** The payload of the last good arrival is at its `root`, until the next is asked for. */
  readonly message = new TapeMessage();
  private readonly recognizer: Recognizer;
  private readonly order = new OrderTracker();
  private capture: Capture = { path: '' };
  private isJson = true;
  private headers: Value | undefined = undefined;

  /** It takes long to say why a record is not JSON, so that is done for only so many `causes`. */
  constructor(
    settings: EventSettings,
    private causes = Infinity,
  ) {
    this.recognizer = new Recognizer(settings);
  }

  /** The file that the next records are from. */
  begin(capture: Capture): void {
    const { path, defaults } = capture;
    if (defaults !== this.capture.defaults) this.headers = readFixture({ defaults }).scenario.trigger.get('headers');
    this.capture = capture;
    this.isJson = !isCaptureFile(path) && !isScenarioFile(path) && !isIonFile(path);
  }

  /** A payload in JSON, alone or in `{headers, body}`, which is nearly every record. Any other is for `readSlowly`. */
  readQuickly(bytes: Buffer, line: number): GoodArrival | undefined {
    const { message, capture } = this;
    if (!this.isJson || !message.open(bytes)) return undefined;
    message.folder = capture.subfolder;
    message.otherHeaders = this.headers;
    const outcome = message.mayBeExport() ? 'unread' : message.enterBody();
    if (outcome === 'unread') return undefined;
    return this.arrival(bytes, line, outcome === 'entered' ? plain.name : undefined, message.tape.bytes, undefined);
  }

  /** The bytes are UTF-8. `line` counts from 1. */
  *readSlowly(bytes: Buffer, line: number): Generator<Arrival, void, undefined> {
    const { path, include } = this.capture;
    if (this.isJson && !this.message.open(bytes) && this.causes-- <= 0)
      return yield { location: { path, line }, cause: 'it is not JSON', bytes };
    const record = { path, text: bytes.toString(), line: line - 1 };
    let requests;
    try {
      requests = requestsOf(record, include);
    } catch (error) {
      return yield badOf(error, bytes);
    }
    if (!requests) return yield* this.readOne(record, bytes, undefined);
    // Some tools list the newest first.
    const isTimed = requests.every(({ delivery }) => delivery.receivedAt !== undefined);
    const sorted = requests.toSorted((a, b) => (a.delivery.receivedAt ?? 0) - (b.delivery.receivedAt ?? 0));
    for (const request of isTimed ? sorted : requests)
      yield* this.readOne(request.fixture, Buffer.from(request.fixture.text), request);
  }

  /** Nothing for a scenario that has no payload. */
  private *readOne(
    own: FixtureText,
    bytes: Buffer,
    request: CapturedRequest | undefined,
  ): Generator<Arrival, void, undefined> {
    const { message, capture } = this;
    let fixture;
    try {
      fixture = readFixture({ own, defaults: capture.defaults, subfolder: capture.subfolder });
    } catch (error) {
      return yield badOf(error, bytes);
    }
    const value = fixture.payload ? fixture.payload.value : fixture.scenario.trigger.get('body');
    if (value === undefined && !request) return;
    const written = typeof value === 'string' ? undefined : fixture.payload?.text;
    let json = Buffer.from(written ?? '');
    if (!message.open(json)) message.open((json = Buffer.from(printJson(value ?? null))));
    message.folder = fixture.subfolder;
    message.otherHeaders = fixture.scenario.trigger.get('headers');
    yield this.arrival(bytes, own.line + 1, request?.delivery.format, json, own);
  }

  private arrival(
    bytes: Buffer,
    line: number,
    format: string | undefined,
    json: Buffer,
    request: FixtureText | undefined,
  ): GoodArrival {
    const { message, capture } = this;
    message.lastResort = capture.lastResort;
    const facts = this.recognizer.factsOf(message);
    const standing = this.order.add(facts, capture.sequence);
    const location = { path: capture.path, line };
    const { tape, root } = message;
    const end = root === 0 ? json.length : tape.endOfMember(root);
    return new GoodArrival(location, bytes, facts, standing, format, capture, json, tape.start(root), end, request);
  }
}

function badOf(error: unknown, bytes: Buffer): BadArrival {
  if (!(error instanceof FixtureError)) throw error;
  const { path, line, cause } = error.problem;
  return { location: { path, line: line + 1 }, cause, bytes };
}
