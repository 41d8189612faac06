import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import { IonError, readIon } from '../data/ion';
import { recordsAmong } from '../data/joinLines';
import { printJson } from '../data/print';
import { JsonError, readJson } from '../data/readJson';
import { splitRecords } from '../data/splitRecords';
import type { Value } from '../data/value';
import { Lines } from '../text/lines';
import { span, type Span } from '../text/span';
import { bodyOfText, type JsonPath } from './captures/delivery';
import { EMPTY_SCENARIO, ScenarioError, toScenario, withDefaults, type Scenario } from './scenario';

export const DEFAULTS_FILE = '_defaults.json';

/** The text of one fixture: a whole file, or one record or request of it. */
export interface FixtureText {
  readonly path: string;
  readonly text: string;
  /** The line of its file on which the text starts, from 0. */
  readonly line: number;
  /** It is a whole file of records, which a run streams. Its text is left empty. */
  readonly isWhole?: boolean;
  /** It is a request of a capture, and this is what it was read as. */
  readonly request?: RequestText;
}

/** A request in a form that can be sent to a worker. */
export interface RequestText {
  /** The kind of capture, for people. */
  readonly format: string;
  readonly body?: string;
  /** Its headers and query, as the JSON of a scenario. */
  readonly scenario: string;
  /** The event type, if the capture names it. */
  readonly event?: string;
  /** Why it cannot be used. */
  readonly problem?: string;
  /** The column of its file in which the fixture's text starts. */
  readonly column: number;
  /** Where its parts are in that text. */
  readonly parts: { readonly body: JsonPath; readonly headers: JsonPath } | { readonly bodyStart: number };
}

/** A fixture with the defaults of its folder. Either may be absent. */
export interface FixtureSource {
  readonly own?: FixtureText;
  readonly defaults?: FixtureText;
  readonly subfolder?: string;
}

export interface Fixture {
  readonly scenario: Scenario;
  /** Where it is in the folder of fixtures. That names its event type, if nothing else does. */
  readonly subfolder?: string;
  /** What a plain payload holds. The flow decides where in the scenario it goes. A whole file is only a stand-in here. */
  readonly payload?: { readonly value: Value; readonly text: string };
}

/** Why a fixture cannot be used. Line and column count from 0. */
export interface FixtureProblem {
  readonly path: string;
  readonly line: number;
  readonly column: number;
  readonly cause: string;
}

/** Such as "a.json, line 2: expected a value". */
export function describeProblem({ path, line, cause }: FixtureProblem): string {
  return `${path.split(/[/\\]/).at(-1)}, line ${line + 1}: ${cause}`;
}

export class FixtureError extends Error {
  constructor(readonly problem: FixtureProblem) {
    super(problem.cause);
  }
}

/** `undefined` if a fixture cannot be read. */
export function tolerantly<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof FixtureError) return undefined;
    throw error;
  }
}

export function isFixtureFile(path: string): boolean {
  return /\.(?:json|jsonl|ndjson|ion|har|http)$/i.test(path);
}

export function isScenarioFile(path: string): boolean {
  return /\.case\.json$/i.test(path);
}

export function holdsRecords(path: string): boolean {
  return /\.(?:jsonl|ndjson|ion)$/i.test(path);
}

export function isIonFile(path: string): boolean {
  return /\.ion$/i.test(path);
}

/** The values of an Ion file, or those of a JSON Lines file. */
export function recordsOf(path: string, text: string): FixtureText[] {
  if (isIonFile(path))
    return Array.from(splitRecords([text]), (piece) => ({ path, text: piece.text, line: piece.line }));
  const lines = text.split(/\r\n?|\n/).map((one, index) => ({ bytes: Buffer.from(one), line: index + 1 }));
  return recordsAmong(lines).map(({ bytes, line }) => ({ path, text: bytes.toString(), line: line - 1 }));
}

/** `name` is the path in the folder of fixtures. */
export function subfolderOf(name: string): string | undefined {
  return name.includes('/') ? name.slice(0, name.lastIndexOf('/')) : undefined;
}

export function readFixture({ own, defaults, subfolder }: FixtureSource): Fixture {
  const shared = defaults ? readScenario(defaults) : EMPTY_SCENARIO;
  if (!own) return { scenario: shared };
  if (own.request) {
    const { body, scenario, event, problem, column } = own.request;
    if (problem !== undefined) throw new FixtureError({ path: own.path, line: own.line, column, cause: problem });
    const given = readScenario({ ...own, text: scenario });
    return { scenario: withDefaults(shared, given), subfolder: subfolder ?? event, payload: bodyOfText(body) };
  }
  if (isScenarioFile(own.path)) return { scenario: withDefaults(shared, readScenario(own)), subfolder };
  const value = own.isWhole ? null : readValue(own);
  return { scenario: shared, subfolder, payload: { value, text: isIonFile(own.path) ? printJson(value) : own.text } };
}

export function readValue(source: FixtureText): Value {
  if (source.text.trim() === '') throw errorAt(source, span(0, 0), 'the file is empty');
  try {
    // A record alone is sent as JSON, so its times keep the form that is closest to how they are written.
    return isIonFile(source.path) ? (readIon(source.text, '1.3')[0] ?? null) : readJson(source.text);
  } catch (error) {
    if (error instanceof IonError) throw errorAt(source, span(0, 0), error.message);
    if (!(error instanceof JsonError)) throw error;
    const hint =
      error.message.startsWith('more text') && !holdsRecords(source.path)
        ? '; for one payload a line, name the file `.jsonl`'
        : '';
    throw errorAt(source, error.span, error.message + hint);
  }
}

function readScenario(source: FixtureText): Scenario {
  try {
    return toScenario(readValue(source));
  } catch (error) {
    if (!(error instanceof ScenarioError)) throw error;
    const tree = parseTree(source.text);
    const node = tree && findNodeAtLocation(tree, [...error.path]);
    const offset = (node?.parent?.type === 'property' ? node.parent : node)?.offset ?? 0;
    throw errorAt(source, span(offset, offset), error.message);
  }
}

function errorAt({ path, text, line }: FixtureText, { start }: Span, cause: string): FixtureError {
  const position = new Lines(text).positionAt(Math.min(start, text.trimEnd().length));
  return new FixtureError({ path, line: line + position.line, column: position.character, cause });
}
