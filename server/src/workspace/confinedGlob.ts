import { readdirSync, type Dirent } from 'node:fs';
import { resolve } from 'node:path';
import { globSync } from 'tinyglobby';

/** The files that a pattern matches. It enters no folder outside the workspace, where a link or `..` could lead it through the whole disk. */
export function confinedGlob(pattern: string, cwd: string, isInside: (path: string) => boolean): string[] {
  const entriesOf = (folder: string): Dirent[] =>
    isInside(resolve(folder)) ? readdirSync(folder, { withFileTypes: true }) : [];
  const fs = { readdirSync: entriesOf as unknown as typeof readdirSync };
  return globSync(pattern, { cwd, absolute: true, expandDirectories: false, fs }).map((path) => resolve(path));
}
