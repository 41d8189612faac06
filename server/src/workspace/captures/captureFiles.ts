/** Which files hold the deliveries that the user means, and in which order those arrived. */
import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import type { Flow } from '../../flow/flow';
import type { Capture } from '../../payloads/arrivals';
import { requestsOf } from '../../payloads/capturedFixtures';
import { DEFAULTS_FILE, isFixtureFile, readFixture, subfolderOf, tolerantly } from '../../payloads/fixture';
import type { FixtureText } from '../../payloads/fixture';
import type { EventSettings } from '../../payloads/profile/profile';
import { withoutMark } from '../../text/byteOrderMark';
import { byName } from '../../text/order';
import { STDIN } from './byteLines';
import { confinedTo, FileError, isFolder, pathFrom, readText } from '../files';
import type { Workspace } from '../workspace';

/** A `.json` file that is larger holds many requests, or one that is worth no second reading. */
const MAX_SINGLE_SIZE = 2 ** 20;
/** A name with one number, or with a date. */
const NUMBERED = /^\D*\d+\D*$|(?<![\da-f])(?:19|20)\d\d-?[01]\d-?[0-3]\d/;

export interface CaptureFile {
  readonly path: string;
  readonly subfolder?: string;
  readonly lastResort?: string;
  readonly defaults?: FixtureText;
  /** The folders from which an `.http` file may take a body. */
  readonly roots: readonly string[];
}

/** Plain data, which a worker can be sent. */
export interface Captures {
  readonly files: readonly CaptureFile[];
  /** The `events` of their `_defaults.json`. */
  readonly settings: EventSettings;
  /** Texts that are read in place of files, by path. */
  readonly unsaved?: ReadonlyMap<string, string>;
  /** Files that are read in place of pipes, which can be read only once. */
  readonly copies?: ReadonlyMap<string, string>;
}

/** Files, folders, and `-` for standard input. Throws `FileError`, and `FixtureError` for a broken `_defaults.json`. */
export function capturesAt(paths: readonly string[]): Captures {
  const given = [...new Set(paths.map((path) => (path === STDIN ? path : resolve(path))))];
  const homeOf = (path: string): string => (isFolder(path) ? path : dirname(path));
  const homes = new Map([...new Set(given.map(homeOf))].map((folder) => [folder, defaultsIn(folder)]));
  const files = given.flatMap((path): CaptureFile[] => {
    if (path === STDIN) return [{ path, roots: [] }];
    const home = homeOf(path);
    // `captures/*` names the folder of each event type.
    const shared = {
      defaults: homes.get(home),
      roots: [home],
      lastResort: homes.size > 1 ? basename(home) : undefined,
    };
    if (home !== path) return [{ path, ...shared }];
    const subfolder = (file: string): string | undefined => subfolderOf(pathFrom(path, file));
    return filesIn(path).map((file) => ({ path: file, subfolder: subfolder(file), ...shared }));
  });
  const defaults = [...homes.values()].find(Boolean);
  return { files: [...new Map(files.map((file) => [file.path, file])).values()], settings: settingsIn(defaults) };
}

/** Throws `FileError` if its `# fixtures:` comment cannot be followed, and `FixtureError` as `capturesAt` does. */
export function capturesOfFlow(workspace: Workspace, flowPath: string, flow: Flow): Captures & { folder: string } {
  const set = workspace.fixtures.filesOf(flowPath, flow);
  if (set.problem)
    throw new FileError(
      flowPath,
      set.problem.replace(/^./, (first) => first.toLowerCase()),
    );
  const defaults = workspace.fixtures.shared(flowPath, set, DEFAULTS_FILE);
  const roots = workspace.rootsOf(flowPath);
  const names = new Map(set.fixtures.map(({ path, name }) => [path, name]));
  return {
    folder: set.folder,
    files: [...names].map(([path, name]) => ({ path, subfolder: subfolderOf(name), defaults, roots })),
    settings: settingsIn(defaults),
    unsaved: new Map([...workspace.files.edited].filter(([path]) => names.has(path))),
  };
}

/** The captures and payloads in a folder, by name. Throws `FileError` if it has none. */
export function filesIn(folder: string): string[] {
  const found = globSync('**/*', { cwd: folder, absolute: true, ignore: ['**/node_modules/**', '**/_*/**', '**/_*'] });
  const files = found.filter(isFixtureFile).sort(byName);
  if (files.length === 0) throw new FileError(resolve(folder), 'the folder holds no capture or payload');
  return files.map((file) => resolve(file));
}

export interface OrderedCapture extends Capture {
  /** In bytes. That of a pipe is 0. */
  readonly size: number;
}

/**
 * Files of one request that tell when it was received come first, in that order. The files of one subfolder follow
 * each other, but a payload alone in a file whose name has no number has no place in time. Throws `FileError`.
 */
export function inArrivalOrder({ files, unsaved }: Captures): OrderedCapture[] {
  const sequences = new Map<string | undefined, number>();
  const numbered = numberedFolders(files);
  const spellings = spellingsOf(files);
  const placed = files.map(({ roots, ...given }) => {
    const file = { ...given, subfolder: spellings.get(given.subfolder) };
    const { path, subfolder = file.lastResort } = file;
    const isNumbered = numbered.has(dirname(path)) && NUMBERED.test(basename(path));
    const size = path === STDIN || unsaved?.has(path) ? 0 : sizeOf(path);
    const isSingle = /\.json$/i.test(path) && size <= MAX_SINGLE_SIZE;
    const text = (isSingle && (unsaved?.get(path) ?? textOrNothing(path))) || '';
    const requests = files.length > 1 ? tolerantly(() => requestsOf({ path, text, line: 0 })) : undefined;
    const receivedAt = requests?.length === 1 ? requests[0]?.delivery.receivedAt : undefined;
    const hasPlace = !isSingle || files.length === 1 || isNumbered || (requests?.length ?? 0) > 1;
    if (!sequences.has(subfolder)) sequences.set(subfolder, sequences.size + 1);
    const sequence = receivedAt !== undefined ? 0 : hasPlace ? sequences.get(subfolder) : undefined;
    return {
      receivedAt: receivedAt ?? Number.MAX_VALUE,
      capture: { ...file, size, sequence, include: includer(path, roots) },
    };
  });
  return placed.sort((a, b) => a.receivedAt - b.receivedAt).map(({ capture }) => capture);
}

/** Those in which most names have a number. Among random names, such as hashes, a few have one by chance. */
function numberedFolders(files: readonly CaptureFile[]): Set<string> {
  const leads = new Map<string, number>();
  for (const { path } of files)
    leads.set(dirname(path), (leads.get(dirname(path)) ?? 0) + (NUMBERED.test(basename(path)) ? 1 : -1));
  return new Set([...leads].flatMap(([folder, lead]) => (lead > 0 ? folder : [])));
}

/** `orders-paid` is taken as `orders/paid` if there is such a subfolder too, as there is after an import. */
function spellingsOf(files: readonly CaptureFile[]): Map<string | undefined, string> {
  const names = [...new Set(files.flatMap(({ subfolder }) => subfolder ?? []))];
  const exact = names.filter((name) => /[./]/.test(name));
  const dashed = new Map(exact.map((name) => [name.replace(/[./]/g, '-'), name]));
  return new Map(names.map((name) => [name, dashed.get(name) ?? name]));
}

function includer(from: string, roots: readonly string[]): Capture['include'] {
  return (name) => {
    const path = resolve(dirname(from), name);
    try {
      return confinedTo(roots)(path) ? readText(path) : { problem: 'it is outside the workspace, so it is not read' };
    } catch (error) {
      return { problem: FileError.from(path, error).reason };
    }
  };
}

function sizeOf(path: string): number {
  try {
    return statSync(path).size;
  } catch (error) {
    throw FileError.from(path, error);
  }
}

/** What is wrong with it is told when its turn comes. */
function textOrNothing(path: string): string | undefined {
  try {
    return withoutMark(readText(path));
  } catch {
    return undefined;
  }
}

function defaultsIn(folder: string): FixtureText | undefined {
  const path = join(folder, DEFAULTS_FILE);
  return existsSync(path) ? { path, text: withoutMark(readText(path)), line: 0 } : undefined;
}

function settingsIn(defaults: FixtureText | undefined): EventSettings {
  return readFixture({ defaults }).scenario.events;
}
