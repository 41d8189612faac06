/** Turns captures into fixtures of a flow, one file a request. */
import { createHash } from 'node:crypto';
import { basename, dirname, join, resolve } from 'node:path';
import { printJson } from '../../data/print';
import type { Value } from '../../data/value';
import type { Flow } from '../../flow/flow';
import { wordOf } from '../../flow/yaml';
import { scenarioOfDelivery, type CapturedRequest } from '../../payloads/capturedFixtures';
import { withoutCredentials } from '../../payloads/credentials';
import { eventTypeOf } from '../../payloads/eventType';
import { asWritten, fileOf, folderFor, laidOut, safeName } from '../../payloads/filing';
import {
  FixtureError,
  holdsRecords,
  isScenarioFile,
  readFixture,
  readValue,
  recordsOf,
  type FixtureProblem,
  type FixtureText,
} from '../../payloads/fixture';
import { CaptureCache } from './captureCache';
import { filesIn } from './captureFiles';
import { confinedTo, FileError, isFolder, readText, realPath } from '../files';
import type { FixtureSet } from '../fixtures';
import type { Workspace } from '../workspace';
import { writeWhole } from '../writing';

export interface ImportOptions {
  readonly keepCredentials?: boolean;
  readonly dryRun?: boolean;
}

export interface ImportResult {
  /** Each file that was read, and the kinds of capture in it. There are none in plain payloads. */
  readonly sources: { readonly path: string; readonly formats: string[] }[];
  readonly written: { readonly path: string; readonly event?: string }[];
  /** The fixture that each skipped request is the same as. */
  readonly skipped: string[];
  /** From how many of the written fixtures each credential was left out. */
  readonly leftOut: Map<string, number>;
  readonly problems: FixtureProblem[];
  /** How many of the written files the flow's `# fixtures:` comment does not match. */
  unlisted: number;
}

interface Draft {
  /** The same for two requests that a flow cannot tell apart. */
  readonly identity: string;
  readonly file: () => { readonly text: string; readonly ending: string };
  readonly stem: string;
  readonly leftOut: readonly string[];
}

export class Importer {
  private readonly result: ImportResult = {
    sources: [],
    written: [],
    skipped: [],
    leftOut: new Map(),
    problems: [],
    unlisted: 0,
  };
  /** The path of each fixture, by identity. */
  private readonly known = new Map<string, string>();
  private readonly taken = new Set<string>();
  private readonly captures: CaptureCache;
  private readonly isInside: (path: string) => boolean;
  private readonly set: FixtureSet;
  private readonly webhookKeys: string[];

  constructor(
    private readonly workspace: Workspace,
    private readonly flowPath: string,
    private readonly flow: Flow,
    private readonly options: ImportOptions,
  ) {
    workspace.fixtures.forget();
    this.set = workspace.fixtures.of(flowPath, flow);
    this.captures = new CaptureCache(workspace.files);
    this.isInside = confinedTo(workspace.rootsOf(flowPath));
    this.webhookKeys = flow.triggers.flatMap((trigger) => wordOf(trigger.property('key')) ?? []);
  }

  /** What cannot be read is a problem of its own, and the rest is still imported. Throws `FileError` if a write fails. */
  import(paths: readonly string[]): ImportResult {
    const { result, workspace, flowPath, flow } = this;
    const files = [...new Set(paths.flatMap((path) => (isFolder(path) ? filesIn(path) : resolve(path))))];
    const { defaults } = workspace.fixtures.reader(flowPath, this.set)(undefined);
    const given = new Set(files.map(realPath));
    for (const path of new Set(this.set.fixtures.map((fixture) => fixture.path))) {
      // A capture that is already in the folder may be imported to be split and cleaned.
      const note = (own: FixtureText, captured?: CapturedRequest): void => {
        if (captured && own.text !== workspace.files.read(path) && given.has(realPath(path))) return;
        this.known.set(this.draftOf(own, captured).identity, path);
      };
      this.eachIn(path, [], note);
    }
    for (const path of files) {
      const formats = new Set<string>();
      this.eachIn(path, result.problems, (own, captured) => {
        if (captured) formats.add(captured.delivery.format);
        const fixture = readFixture({ own, defaults });
        this.add(this.draftOf(own, captured), eventTypeOf(fixture, fixture.subfolder));
      });
      result.sources.push({ path, formats: [...formats] });
    }
    workspace.fixtures.forget();
    if (flow.fixturesPattern() !== undefined && !this.options.dryRun) {
      const listed = new Set(workspace.fixtures.of(flowPath, flow).fixtures.map(({ path }) => path));
      result.unlisted = result.written.filter(({ path }) => !listed.has(path)).length;
    }
    return result;
  }

  /** Each payload, scenario and request in a file. */
  private eachIn(
    path: string,
    problems: FixtureProblem[],
    use: (own: FixtureText, captured?: CapturedRequest) => void,
  ): void {
    const attempt = (work: () => void): void => {
      try {
        work();
      } catch (error) {
        if (!(error instanceof FixtureError)) throw error;
        problems.push(error.problem);
      }
    };
    let text;
    try {
      text = this.workspace.files.read(path);
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      return void problems.push({ path, line: 0, column: 0, cause: error.reason });
    }
    // The user chose the capture, so its bodies may be beside it.
    const mayRead = (other: string): boolean => this.isInside(other) || confinedTo([dirname(path)])(other);
    const records = holdsRecords(path) ? recordsOf(path, text) : [];
    for (const source of records.length > 0 ? records : [{ path, text, line: 0 }])
      attempt(() => {
        const requests = this.captures.requestsOf(source, mayRead);
        if (!requests) use(source);
        for (const captured of requests ?? []) attempt(() => use(captured.fixture, captured));
      });
  }

  private draftOf(own: FixtureText, captured: CapturedRequest | undefined): Draft {
    if (!captured) {
      const { payload } = readFixture({ own });
      const identity = digestOf(payload ? payload.value : readValue(own));
      const ending = isScenarioFile(own.path) ? '.case.json' : '.json';
      const stem = basename(own.path).replace(/(?:\.case)*\.\w+$/i, '');
      return {
        identity,
        stem: holdsRecords(own.path)
          ? `${safeName(stem)}-${identity.slice(0, 8)}`
          : safeName(stem).replace(/\.case$/i, ''),
        file: () => ({ text: `${laidOut(payload?.text ?? own.text)}\n`, ending }),
        leftOut: [],
      };
    }
    const { request, leftOut } = this.options.keepCredentials
      ? { request: asWritten(captured), leftOut: [] }
      : withoutCredentials(asWritten(captured), this.webhookKeys);
    const { body, event = null, receivedAt = NaN, scenario } = request;
    const identity = digestOf(
      scenario
        ? readValue({ ...own, path: '', text: fileOf(request).text })
        : [body?.value ?? null, scenarioOfDelivery(request), event],
    );
    // The capture's own name is not used, because tools put the webhook key in it.
    const time = new Date(receivedAt).toJSON()?.slice(0, 19).replaceAll(':', '');
    return {
      identity,
      stem: `${safeName(time ?? 'request')}-${identity.slice(0, 8)}`,
      file: () => fileOf(request),
      leftOut,
    };
  }

  private add({ identity, stem, file, leftOut }: Draft, event: string | undefined): void {
    const { result, known, taken } = this;
    const same = known.get(identity);
    if (same !== undefined) return void result.skipped.push(same);
    const { text, ending } = file();
    const folder = join(this.set.folder, ...folderFor(event));
    if (!this.isInside(folder)) throw new FileError(folder, 'it is outside the workspace');
    let path = join(folder, stem + ending);
    for (let number = 2; taken.has(path) || this.workspace.files.exists(path); number++) {
      if (!taken.has(path) && holds(path, text)) return void result.skipped.push(path);
      path = join(folder, `${stem}-${number}${ending}`);
    }
    if (!this.options.dryRun) writeWhole(path, text);
    taken.add(path);
    known.set(identity, path);
    result.written.push({ path, event });
    for (const what of new Set(leftOut)) result.leftOut.set(what, (result.leftOut.get(what) ?? 0) + 1);
  }
}

function digestOf(value: Value): string {
  return createHash('sha256').update(printJson(value)).digest('hex');
}

function holds(path: string, text: string): boolean {
  try {
    return readText(path) === text;
  } catch {
    return false;
  }
}
