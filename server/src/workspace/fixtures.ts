import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { globSync, isDynamicPattern } from 'tinyglobby';
import type { Flow } from '../flow/flow';
import {
  DEFAULTS_FILE,
  FixtureError,
  holdsRecords,
  isFixtureFile,
  recordsOf,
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
  private readonly listings = new Map<string, FixtureSet>();

  constructor(
    private readonly files: Files,
    /** The folders that make up the workspace of a flow. */
    private readonly rootsOf: (flowPath: string) => readonly string[],
  ) {}

  /** Makes the next listing of any folder that holds the path, or of all, read the disk again. */
  forget(path?: string): void {
    for (const [key, { folder }] of this.listings) {
      if (path === undefined || isUnder(folder, path) || isUnder(path, folder)) this.listings.delete(key);
    }
  }

  of(flowPath: string, flow: Flow): FixtureSet {
    const pattern = flow.fixturesComment?.pattern;
    const key = `${flowPath}\0${pattern}`;
    const listing = this.listings.get(key) ?? this.list(flowPath, pattern);
    this.listings.set(key, listing);
    return listing;
  }

  /** Throws `FixtureError` if a file cannot be read. */
  load(flowPath: string, { folder }: FixtureSet, fixture: FixtureRef | undefined): FixtureSource {
    const path = join(folder, DEFAULTS_FILE);
    const hasDefaults = this.files.exists(path) && this.confinement(flowPath)(path);
    return {
      defaults: hasDefaults ? this.read({ name: DEFAULTS_FILE, path }) : undefined,
      own: fixture && this.read(fixture),
    };
  }

  private read({ path, record }: FixtureRef): FixtureText {
    const failure = (cause: string): FixtureError => new FixtureError({ path, line: 0, column: 0, cause });
    try {
      const text = this.files.read(path);
      if (!holdsRecords(path)) return { path, text, line: 0 };
      const records = recordsOf(path, text);
      const found = records[(record ?? 1) - 1];
      if (!found) throw failure(`it has ${count(records.length, 'record')}, so there is no record ${record ?? 1}`);
      return found;
    } catch (error) {
      throw error instanceof FileError ? failure(error.reason) : error;
    }
  }

  private list(flowPath: string, pattern: string | undefined): FixtureSet {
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
      const records = recordsOf(fixture.path, this.files.read(fixture.path));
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
