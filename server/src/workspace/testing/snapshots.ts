import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { escaped, readSnapshot, SNAPSHOT_ENDING, snapshotNameOf } from '../../features/testing/snapshot';
import { lazy } from '../../shape/shape';
import { confinedTo, FileError, isFolder, type Files } from '../files';
import { writeWhole } from '../writing';
import type { FixtureSet } from '../fixtures';
import type { FoundFlow } from '../running/flowSearch';

const FOLDER = '_expected';

/** The snapshots of one flow, for one run of its tests. */
export class Snapshots {
  readonly folder: string;
  private readonly isInside: (path: string) => boolean;

  constructor(
    { file, flow }: FoundFlow,
    private readonly set: FixtureSet,
    private readonly files: Files,
    roots: readonly string[],
  ) {
    // Fixtures that other flows may use too have a folder of snapshots for each.
    const isOwner = flow === file.flows[0] && flow.fixturesPattern() === undefined;
    const own = `@${escaped(`${flow.namespace}.${flow.id}`).replaceAll('/', '%2F')}`;
    this.folder = join(set.folder, FOLDER, isOwner ? '' : own);
    this.isInside = confinedTo(roots);
  }

  private readonly hasAny = lazy((): boolean => this.isInside(this.folder) && isFolder(this.folder));

  pathOf(fixture: string): string {
    return join(this.folder, snapshotNameOf(fixture));
  }

  /** Throws `FileError`. */
  read(fixture: string): { path: string; text: string } | undefined {
    const path = this.hasAny() ? this.pathOf(fixture) : undefined;
    return path !== undefined && this.files.exists(path)
      ? { path, text: this.files.read(this.confined(path)) }
      : undefined;
  }

  /** Throws `FileError`. The file is whole or as it was, whenever the program is stopped. */
  write(fixture: string, text: string): void {
    writeWhole(this.confined(this.pathOf(fixture)), text);
  }

  /** The files that no fixture has. A file of many fixtures that cannot be read, `unread`, may have any of its own. */
  stale(unread: readonly string[]): string[] {
    const used = new Set(this.set.fixtures.map(({ name }) => snapshotNameOf(name)));
    const prefixes = unread.map((name) => `${escaped(name.replace(/(?::\d+)+$/, ''))}@`);
    return (this.hasAny() ? globSync(`**/*${SNAPSHOT_ENDING}`, { cwd: this.folder }) : [])
      .filter((name) => !name.startsWith('@') && !used.has(name) && !prefixes.some((prefix) => name.startsWith(prefix)))
      .sort()
      .map((name) => join(this.folder, name));
  }

  /** Only what is certain to be a snapshot of this version is removed. */
  remove(path: string): boolean {
    try {
      if (readSnapshot(this.files.read(this.confined(path))).kind !== 'snapshot') return false;
      rmSync(path);
      return true;
    } catch (error) {
      throw FileError.from(path, error);
    }
  }

  private confined(path: string): string {
    if (this.isInside(path)) return path;
    throw new FileError(path, 'it leads outside the workspace');
  }
}
