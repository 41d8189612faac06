import { lazy } from '../shape/shape';
import { basename, dirname, join, resolve } from 'node:path';
import { isDynamicPattern } from 'tinyglobby';
import { splitRecords } from '../data/splitRecords';
import type { Flow } from '../flow/flow';
import { takesWholeFiles } from '../flow/payloadRoute';
import { mayHoldMany } from '../payloads/capturedFixtures';
import {
  DEFAULTS_FILE,
  FixtureError,
  holdsRecords,
  isFixtureFile,
  recordsOf,
  subfolderOf,
  tolerantly,
  type FixtureSource,
  type FixtureText,
} from '../payloads/fixture';
import { byName } from '../text/order';
import { countLeading } from '../text/span';
import { count } from '../text/words';
import { CaptureCache } from './captures/captureCache';
import { confinedGlob } from './confinedGlob';
import { confinedTo, FileError, isFolder, isUnder, pathFrom, type Files } from './files';

export interface FixtureRef {
  /** Its path in the folder of fixtures, such as `paid/a.json` or `captured.jsonl:3`. */
  readonly name: string;
  readonly path: string;
  /** Which record of a JSON Lines or Ion file it is, from 1. */
  readonly record?: number;
  /** Which request of a capture with several it is, from 1. */
  readonly request?: number;
  /** The line that the record or request starts on, from 0. */
  readonly line?: number;
  /** Its file is read as TransformItems reads it, and may be of any size. Without `record`, it is the whole file. */
  readonly isStreamed?: boolean;
}

export interface FixtureSet {
  /** The same for every listing of the same fixtures. */
  readonly key: string;
  /** It need not exist. */
  readonly folder: string;
  readonly fixtures: readonly FixtureRef[];
  /** What types the flow: the fixtures, with the first records of each whole file in its place. */
  readonly samples: () => readonly FixtureRef[];
  /** Why the `# fixtures:` comment cannot be followed. */
  readonly problem?: string;
  readonly isOutside?: boolean;
}

export const UNSAVED_FLOW = 'Save the flow to a file first: its fixtures go in a folder beside it.';

/** How much of a whole file types the flow. */
const [MAX_SAMPLES, MAX_SAMPLES_LENGTH] = [5000, 16 * 2 ** 20];

/** Finds and reads the fixtures of flows. Nothing outside the workspace is read on a flow's say-so. */
export class Fixtures {
  private readonly listings = new Map<string, { set: FixtureSet; folders: readonly string[]; stamp: string }>();
  private lastRecords: { path: string; text: string; records: FixtureText[] } | undefined;
  private lastHead: { path: string; stamp: string | undefined; records: FixtureText[] } | undefined;
  private readonly captures: CaptureCache;

  constructor(
    private readonly files: Files,
    /** The folders that make up the workspace of a flow. */
    private readonly rootsOf: (flowPath: string) => readonly string[],
  ) {
    this.captures = new CaptureCache(files);
  }

  /** Makes the next listing of any folder that holds the path, or of all, read the disk again. */
  forget(path?: string): void {
    for (const [key, { set }] of this.listings)
      if (path === undefined || isUnder(set.folder, path) || isUnder(path, set.folder)) this.listings.delete(key);
  }

  /** Frees a listing that no flow needs any more. */
  release(key: string): void {
    this.listings.delete(key);
  }

  of(flowPath: string, flow: Flow): FixtureSet {
    const pattern = flow.fixturesPattern();
    const isWhole = takesWholeFiles(flow);
    const key = `${flowPath}\0${pattern}\0${isWhole}`;
    const known = this.listings.get(key)?.set;
    if (known) return known;
    const listing = this.list(flowPath, pattern, isWhole);
    const samples = lazy(() => listing.fixtures.flatMap((one) => (one.isStreamed ? this.withRecords(one) : [one])));
    const set = { key, samples, ...listing };
    const folders = [...new Set([set.folder, ...set.fixtures.map(({ path }) => dirname(path))])];
    this.listings.set(key, { set, folders, stamp: this.stampOf(folders) });
    return set;
  }

  /** The same without reading files of records, each of which is one entry. */
  filesOf(flowPath: string, flow: Flow): Omit<FixtureSet, 'key' | 'samples'> {
    return this.list(flowPath, flow.fixturesPattern(), true);
  }

  /** Reads fixtures with their folder's defaults. The reader throws `FixtureError` if a file cannot be read. */
  reader(flowPath: string, set: FixtureSet): (fixture: FixtureRef | undefined) => FixtureSource {
    const defaults = lazy(() => this.shared(flowPath, set, DEFAULTS_FILE));
    const isInside = this.lazyConfinement(flowPath);
    return (fixture) => ({
      defaults: defaults(),
      own: fixture && this.readOwn(fixture, isInside),
      subfolder: fixture && subfolderOf(fixture.name),
    });
  }

  /** The kind of capture that a fixture is read as, if it is one and can be read. */
  captureOf(flowPath: string, fixture: FixtureRef | undefined): string | undefined {
    return fixture && tolerantly(() => this.readOwn(fixture, this.lazyConfinement(flowPath)).request?.format);
  }

  /** The fixtures in a file, which may be anywhere: its records, their requests, or the file itself. */
  inFile(flowPath: string, file: FixtureRef): FixtureRef[] {
    const isInside = this.lazyConfinement(flowPath);
    return this.withRecords(file).flatMap((fixture) => {
      // What cannot be read stays in the list, so that to pick it tells what is wrong with it.
      const source = tolerantly(() => this.read(fixture));
      const requests = source && mayHoldMany(source) && tolerantly(() => this.captures.requestsOf(source, isInside));
      if (!requests || requests.length < 2) return [fixture];
      return requests.map(({ delivery: { number }, fixture: { line } }) => ({
        ...fixture,
        name: `${fixture.name}:${number}`,
        request: number,
        line,
      }));
    });
  }

  /** A file that all fixtures in a folder share, if it is there. */
  shared(flowPath: string, { folder }: Pick<FixtureSet, 'folder'>, name: string): FixtureText | undefined {
    const path = join(folder, name);
    return this.files.stamp(path) !== undefined && this.confinement(flowPath)(path)
      ? this.read({ name, path })
      : undefined;
  }

  /** Forgets the listings of folders in which a file was added, removed or replaced. This takes a few system calls. */
  revalidate(): void {
    for (const [key, { folders, stamp }] of this.listings)
      if (this.stampOf(folders) !== stamp) this.listings.delete(key);
  }

  private stampOf(folders: readonly string[]): string {
    return folders.map((folder) => this.files.stamp(folder)).join();
  }

  private recordsIn(path: string): FixtureText[] {
    const text = this.files.read(path);
    if (this.lastRecords?.text !== text || this.lastRecords.path !== path)
      this.lastRecords = { path, text, records: recordsOf(path, text) };
    return this.lastRecords.records;
  }

  private *stream(path: string): Generator<FixtureText> {
    for (const { text, line } of splitRecords(this.files.content(path).chunks())) yield { path, text, line };
  }

  private headOf(path: string): FixtureText[] {
    const stamp = this.files.stamp(path);
    if (this.lastHead?.path === path && this.lastHead.stamp === stamp) return this.lastHead.records;
    const records: FixtureText[] = [];
    let length = 0;
    for (const record of this.stream(path))
      if (records.push(record) === MAX_SAMPLES || (length += record.text.length) > MAX_SAMPLES_LENGTH) break;
    this.lastHead = { path, stamp, records };
    return records;
  }

  /** A record, or how many there are if that is too few. */
  private recordAt({ path, record = 1, isStreamed }: FixtureRef): FixtureText | number {
    const known = isStreamed ? this.headOf(path) : this.recordsIn(path);
    const found = known[record - 1];
    if (found || !isStreamed) return found ?? known.length;
    let total = 0;
    for (const later of this.stream(path)) if (++total === record) return later;
    return total;
  }

  private readOwn(fixture: FixtureRef, isInside: (path: string) => boolean): FixtureText {
    const source = this.read(fixture);
    const requests = fixture.isStreamed ? undefined : this.captures.requestsOf(source, isInside);
    const { path, request } = fixture;
    if (request === undefined) return requests?.[0]?.fixture ?? source;
    const found = requests?.[countLeading(requests, ({ delivery }) => delivery.number < request)];
    if (found?.delivery.number === request) return found.fixture;
    const cause = !requests
      ? 'it is one payload; only records and the requests of a capture are numbered'
      : found && request > 0
        ? `request ${request} has no body, so it is no fixture`
        : `it has ${count(requests.length, 'request')} to run, and no request ${request}`;
    throw new FixtureError({ path, line: source.line, column: 0, cause });
  }

  private read(fixture: FixtureRef): FixtureText {
    const { path, record, isStreamed } = fixture;
    const failure = (cause: string): FixtureError => new FixtureError({ path, line: 0, column: 0, cause });
    try {
      if (!holdsRecords(path)) return { path, text: this.files.read(path), line: 0 };
      if (isStreamed && record === undefined) return { path, text: '', line: 0, isWhole: true };
      const found = this.recordAt(fixture);
      if (typeof found !== 'number') return found;
      throw failure(`it has ${count(found, 'record')}, so there is no record ${record ?? 1}`);
    } catch (error) {
      throw error instanceof FileError ? failure(error.reason) : error;
    }
  }

  private list(flowPath: string, pattern: string | undefined, isWhole: boolean): Omit<FixtureSet, 'key' | 'samples'> {
    const { folder, glob, file } = locate(flowPath, pattern);
    if (pattern === undefined && !isFolder(folder)) return { folder, fixtures: [] };
    const isInside = this.confinement(flowPath);
    if (!isInside(file ?? folder)) {
      return {
        folder,
        fixtures: [],
        isOutside: true,
        problem: `The fixtures are outside the workspace, so they are not read: ${pattern ?? basename(folder)}`,
      };
    }
    const paths = file ? [file].filter((path) => this.files.exists(path)) : confinedGlob(glob, folder, isInside);
    const fixtures = paths
      .map((path) => ({ path, name: pathFrom(folder, path) }))
      .filter(({ path, name }) => isFixtureFile(path) && (file || !/(?:^|\/)_/.test(name)) && isInside(path))
      .sort((a, b) => byName(a.name, b.name))
      .flatMap((fixture) =>
        isWhole && holdsRecords(fixture.path) ? [{ ...fixture, isStreamed: true }] : this.inFile(flowPath, fixture),
      );
    const isAstray =
      pattern !== undefined &&
      fixtures.length === 0 &&
      (file !== undefined ? /\.\w+$/.test(file) : !isFolder(folder) && glob !== '**/*');
    return { folder, fixtures, problem: isAstray ? `No fixture is at ${pattern}` : undefined };
  }

  private withRecords(fixture: FixtureRef): FixtureRef[] {
    if (!holdsRecords(fixture.path)) return [fixture];
    try {
      const records = fixture.isStreamed ? this.headOf(fixture.path) : this.recordsIn(fixture.path);
      return records.map(({ line }, index) => ({
        ...fixture,
        name: `${fixture.name}:${index + 1}`,
        record: index + 1,
        line,
      }));
    } catch (error) {
      // It stays in the list, so that to pick it tells what is wrong with it.
      if (error instanceof FileError) return [{ ...fixture, record: 1 }];
      throw error;
    }
  }

  private confinement(flowPath: string): (path: string) => boolean {
    return confinedTo(this.rootsOf(flowPath));
  }

  /** For reading, which seldom asks. */
  private lazyConfinement(flowPath: string): (path: string) => boolean {
    return (path) => this.confinement(flowPath)(path);
  }
}

/** `orders.fixtures/` for `orders.yaml`. */
export function folderBeside(flowPath: string): string {
  return `${flowPath.replace(/\.ya?ml$/i, '')}.fixtures`;
}

/** The folder beside the flow, or else the folder, file or glob that the comment names. */
function locate(flowPath: string, pattern: string | undefined): { folder: string; glob: string; file?: string } {
  if (pattern === undefined) return { folder: folderBeside(flowPath), glob: '**/*' };
  const path = resolve(dirname(flowPath), pattern);
  if (isFolder(path)) return { folder: path, glob: '**/*' };
  const segments = pattern.split('/');
  const firstWild = segments.findIndex((segment) => isDynamicPattern(segment));
  if (firstWild >= 0) {
    return {
      folder: resolve(dirname(flowPath), segments.slice(0, firstWild).join('/')),
      glob: segments.slice(firstWild).join('/'),
    };
  }
  return isFixtureFile(path) ? { folder: dirname(path), glob: '', file: path } : { folder: path, glob: '**/*' };
}
