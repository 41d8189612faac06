import { dirname, join } from 'node:path';
import { NotSimulated } from '../pebble/errors';
import { code } from '../text/words';
import { confinedTo, isFile, isUnder } from './files';

export interface FileSearch {
  readonly flowPath: string;
  readonly roots: readonly string[];
  /** The texts that the editor has open, by path. */
  readonly edited: ReadonlyMap<string, unknown>;
  /** Hears of each place that is tried. */
  readonly onRead?: (path: string) => void;
}

/** Where a namespace file is. Throws `NotSimulated` for a name that leads out of the workspace. */
export function findNamespaceFile(name: string, { flowPath, roots, edited, onRead }: FileSearch): string | undefined {
  const isInside = confinedTo(roots);
  const here = dirname(flowPath);
  const root = roots.find((folder) => isUnder(folder, flowPath)) ?? here;
  // Kestra's git sync keeps `_files/` beside the folder of flows.
  const beside = here === root ? [] : [join(dirname(here), '_files')];
  for (const folder of new Set([here, join(here, '_files'), ...beside, join(root, '_files'), root])) {
    const path = join(folder, name);
    if (!isInside(path)) throw new NotSimulated(`${code(name)} leads outside the workspace, so it is not read.`);
    onRead?.(path);
    if (edited.has(path) || isFile(path)) return path;
  }
  return undefined;
}
