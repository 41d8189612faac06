import { lazy } from '../shape/shape';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { globSync, isDynamicPattern } from 'tinyglobby';
import type { Flow } from '../flow/flow';
import {
  DEFAULTS_FILE,
  FixtureError,
  holdsRecords,
  isFixtureFile,
  recordsOf,
  subfolderOf,
  type FixtureSource,
  type FixtureText,
} from '../payloads/fixture';
import { count } from '../text/words';
import { FileError, isFolder, isUnder, realPath, type Files } from './files';

export interface FixtureRef {
  /** Its path in the folder of fixtures, such as `paid/a.json` or `captured.jsonl:3`. */
  readonly name: string;
  readonly path: string;
  /** Which record of a JSON Lines file it is, from 1. */
  readonly record?: number;
  /** The line that the record is on, from 0. */
  readonly line?: number;
}

export interface FixtureSet {
  /** The same for every listing of the same fixtures. */
  readonly key: string;
  /** It need not exist. */
  readonly folder: string;
  readonly fixtures: readonly FixtureRef[];
  /** Why the `# fixtures:` comment cannot be followed. */
  readonly problem?: string;
  readonly isOutside?: boolean;
}

const byName = new Intl.Collator('en', { numeric: true }).compare;

/** Finds and reads the fixtures of flows. Nothing outside the workspace is read on a flow's say-so. */
export class Fixtures {
  private readonly listings = new Map<string, { set: FixtureSet; folders: readonly string[]; stamp: string }>();
  private lastRecords: { path: string; text: string; records: FixtureText[] } | undefined;

  constructor(
    private readonly files: Files,
    /** The folders that make up the workspace of a flow. */
    private readonly rootsOf: (flowPath: string) => readonly string[],
  ) {}

  /** Makes the next listing of any folder that holds the path, or of all, read the disk again. */
  forget(path?: string): void {
    for (const [
      key,
      {
        set: { folder },
      },
    ] of this.listings) {
      if (path === undefined || isUnder(folder, path) || isUnder(path, folder)) this.listings.delete(key);
    }
  }

  of(flowPath: string, flow: Flow): FixtureSet {
    const pattern = flow.fixturesPattern();
    const key = `${flowPath}\0${pattern}`;
    const known = this.listings.get(key)?.set;
    if (known) return known;
    const set = { key, ...this.list(flowPath, pattern) };
    const folders = [...new Set([set.folder, ...set.fixtures.map(({ path }) => dirname(path))])];
    this.listings.set(key, { set, folders, stamp: this.stampOf(folders) });
    return set;
  }

  /** Reads fixtures with their folder's defaults. The reader throws `FixtureError` if a file cannot be read. */
  reader(flowPath: string, set: FixtureSet): (fixture: FixtureRef | undefined) => FixtureSource {
    const defaults = lazy(() => this.shared(flowPath, set, DEFAULTS_FILE));
    return (fixture) => ({
      defaults: defaults(),
      own: fixture && this.read(fixture),
      subfolder: fixture && subfolderOf(fixture.name),
    });
  }

  /** A file that all fixtures in a folder share, if it is there. */
  shared(flowPath: string, { folder }: FixtureSet, name: string): FixtureText | undefined {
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

  private read({ path, record }: FixtureRef): FixtureText {
    const failure = (cause: string): FixtureError => new FixtureError({ path, line: 0, column: 0, cause });
    try {
      if (!holdsRecords(path)) return { path, text: this.files.read(path), line: 0 };
      const records = this.recordsIn(path);
      const found = records[(record ?? 1) - 1];
      if (!found) throw failure(`it has ${count(records.length, 'record')}, so there is no record ${record ?? 1}`);
      return found;
    } catch (error) {
      throw error instanceof FileError ? failure(error.reason) : error;
    }
  }

  private list(flowPath: string, pattern: string | undefined): Omit<FixtureSet, 'key'> {
    const { folder, glob, file } = locate(flowPath, pattern);
    const isInside = this.confinement(flowPath);
    if (!isInside(file ?? folder)) {
      return {
        folder,
        fixtures: [],
        isOutside: true,
        problem: `The fixtures are outside the workspace, so they are not read: ${pattern ?? basename(folder)}`,
      };
    }
    const paths = file
      ? [file].filter((path) => this.files.exists(path))
      : globSync(glob, { cwd: folder, absolute: true, expandDirectories: false }).map((path) => resolve(path));
    const fixtures = paths
      .map((path) => ({ path, name: relative(folder, path).replaceAll(sep, '/') }))
      .filter(({ path, name }) => isFixtureFile(path) && (file || !/(?:^|\/)_/.test(name)) && isInside(path))
      .sort((a, b) => byName(a.name, b.name))
      .flatMap((fixture) => this.withRecords(fixture));
    const isAstray =
      pattern !== undefined &&
      fixtures.length === 0 &&
      (file !== undefined ? /\.\w+$/.test(file) : !isFolder(folder) && glob !== '**/*');
    return { folder, fixtures, problem: isAstray ? `No fixture is at ${pattern}` : undefined };
  }

  private withRecords(fixture: FixtureRef): FixtureRef[] {
    if (!holdsRecords(fixture.path)) return [fixture];
    try {
      const records = this.recordsIn(fixture.path);
      return records.map(({ line }, index) => ({
        ...fixture,
        name: `${fixture.name}:${index + 1}`,
        record: index + 1,
        line,
      }));
    } catch (error) {
      // It stays in the list, so that to pick it tells what is wrong with it.
      if (error instanceof FileError) return [fixture];
      throw error;
    }
  }

  private confinement(flowPath: string): (path: string) => boolean {
    const roots = this.rootsOf(flowPath).map(realPath);
    return (path) => {
      const real = realPath(path);
      return roots.some((root) => isUnder(root, real));
    };
  }
}

/** `orders.fixtures/` beside `orders.yaml`, or else the folder, file or glob that the comment names. */
function locate(flowPath: string, pattern: string | undefined): { folder: string; glob: string; file?: string } {
  if (pattern === undefined) return { folder: `${flowPath.replace(/\.ya?ml$/i, '')}.fixtures`, glob: '**/*' };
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
