/** Which tests a change to some files can give another result. */
import { join } from 'node:path';
import { DEFAULTS_FILE } from '../../payloads/fixture';
import { isUnder, isYamlFile } from '../files';
import { ANY_FLOW } from '../running/runHost';
import type { TestGroup } from './testGroups';
import { snapshotsOf } from './testRun';
import type { Workspace } from '../workspace';

/** A group, with the places where its runs have looked for subflows and namespace files. */
export interface Watched {
  readonly group: TestGroup;
  readonly reads: ReadonlySet<string>;
}

/** Whether a file or folder can matter at all. This is quick enough for each keystroke. */
export function concerns(watched: Watched, path: string): boolean {
  const folder = watched.group.set?.folder;
  return concernsAll(watched, path) || (folder !== undefined && isUnder(folder, path));
}

/** The names of the tests. */
export function outdatedBy(watched: Watched, paths: readonly string[], workspace: Workspace): string[] | 'all' {
  if (paths.some((path) => concernsAll(watched, path))) return 'all';
  const { tests, set } = watched.group;
  const snapshots = snapshotsOf(watched.group, workspace);
  const changed = new Set(set ? paths.filter((path) => isUnder(set.folder, path)) : []);
  if (!snapshots || changed.size === 0) return [];
  const fixtures = new Set(tests.map(({ path }) => path));
  const others = [...changed].filter((path) => !fixtures.has(path) && !isUnder(snapshots.folder, path));
  // A folder that is removed is reported without its files.
  const gone = [...changed].filter((path) => !path.includes('.json') && !workspace.files.exists(path));
  const isTouched = (path: string): boolean => changed.has(path) || gone.some((folder) => isUnder(folder, path));
  // An `.http` file can take its body from any other.
  const mayInclude = (path: string): boolean => others.length > 0 && /\.http$/i.test(path);
  return tests
    .filter(({ name, path }) => isTouched(path) || isTouched(snapshots.pathOf(name)) || mayInclude(path))
    .map(({ name }) => name);
}

function concernsAll({ group, reads }: Watched, path: string): boolean {
  const { subject, set } = group;
  if (isYamlFile(path) && (!subject || reads.has(ANY_FLOW))) return true;
  return [group.path, subject?.path, set && join(set.folder, DEFAULTS_FILE), ...reads].some(
    (used) => used !== undefined && used !== ANY_FLOW && isUnder(path, used),
  );
}
