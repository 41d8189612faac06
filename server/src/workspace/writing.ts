import { randomUUID } from 'node:crypto';
import { accessSync, chmodSync, constants, mkdirSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { FileError, realPath } from './files';
import { Scratch } from './running/scratch';

/**
 * Gives a file its whole new text, or throws `FileError` and leaves it as it was. It keeps its mode, and a link to it
 * stays a link. A new file gets its folders. (`write-file-atomic` puts half of the text in place if the disk fills up.)
 */
export function writeWhole(path: string, text: string): void {
  const target = realPath(path);
  const draft = new Scratch(join(dirname(target), `.jsonata-flows-${randomUUID()}.tmp`));
  try {
    const mode = statSync(target, { throwIfNoEntry: false })?.mode;
    // Replacing a file would get round its being read-only.
    if (mode !== undefined) accessSync(target, constants.W_OK);
    else mkdirSync(dirname(target), { recursive: true });
    writeFileSync(draft.path, text, { flag: 'wx', mode, flush: mode !== undefined });
    if (mode !== undefined) chmodSync(draft.path, mode);
    renameSync(draft.path, target);
  } catch (error) {
    throw FileError.from(path, error);
  } finally {
    draft.remove();
  }
}
