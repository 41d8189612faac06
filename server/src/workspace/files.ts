import { LRUCache } from 'lru-cache';
import { isUtf8 } from 'node:buffer';
import { closeSync, openSync, readFileSync, readSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { contentOf, type Content } from '../data/content';
import { withoutMark } from '../text/byteOrderMark';

const MAX_FILE_SIZE = 64 * 2 ** 20;
const MAX_CACHED_SIZE = 128 * 2 ** 20;
const CHUNK_SIZE = 2 ** 16;
const BINARY_ION = Buffer.from([0xe0, 1, 0, 0xea]);
export const NOT_UTF_8 = 'it is not UTF-8; save it in that encoding';
const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  ENOTDIR: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EBUSY: 'another program has locked it',
  ELOOP: 'it is a link that leads back to itself',
  ENAMETOOLONG: 'its name is too long',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'it would be larger than the system allows',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
  ERR_ENCODING_INVALID_ENCODED_DATA: NOT_UTF_8,
};

export class FileError extends Error {
  constructor(
    readonly path: string,
    readonly reason: string,
  ) {
    super(`${path}: ${reason}`);
  }

  static from(path: string, error: unknown): FileError {
    const { code = '', message } = error as NodeJS.ErrnoException;
    return error instanceof FileError ? error : new FileError(path, CAUSES[code] ?? message);
  }
}

/** The text of a file. A byte order mark stays in it, so that a fix can write it back. */
export function readText(path: string): string {
  try {
    if (statSync(path).size > MAX_FILE_SIZE)
      throw new FileError(path, `it is larger than ${MAX_FILE_SIZE / 2 ** 20} MB`);
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(refuseBinaryIon(path, readFileSync(path)));
  } catch (error) {
    throw FileError.from(path, error);
  }
}

/** A file of any size, without a byte order mark. To use it throws `FileError` if it cannot be read. */
export function contentOnDisk(path: string): Content {
  return {
    size() {
      try {
        return statSync(path).size;
      } catch (error) {
        throw FileError.from(path, error);
      }
    },
    *chunks() {
      const buffer = Buffer.allocUnsafe(CHUNK_SIZE);
      let descriptor;
      try {
        descriptor = openSync(path, 'r');
        for (let size, at = 0; (size = readSync(descriptor, buffer, 0, CHUNK_SIZE, at)) > 0;) {
          // A streaming `TextDecoder` makes wide strings, which slow down all that follows.
          const bytes = buffer.subarray(0, size < CHUNK_SIZE ? size : lastCharacterIn(buffer));
          if (at === 0) refuseBinaryIon(path, bytes);
          if (!isUtf8(bytes)) throw new FileError(path, NOT_UTF_8);
          yield at === 0 ? withoutMark(bytes.toString()) : bytes.toString();
          at += bytes.length;
        }
      } catch (error) {
        throw FileError.from(path, error);
      } finally {
        if (descriptor !== undefined) closeSync(descriptor);
      }
    },
  };
}

/** Where it starts. Its bytes may go on after the end. */
function lastCharacterIn(bytes: Buffer): number {
  let start = bytes.length - 1;
  while (start > bytes.length - 4 && (bytes.readUInt8(start) & 0xc0) === 0x80) start--;
  return start;
}

function refuseBinaryIon(path: string, bytes: Buffer): Buffer {
  if (!bytes.subarray(0, BINARY_ION.length).equals(BINARY_ION)) return bytes;
  throw new FileError(path, 'it is binary Ion, which TransformItems cannot read; convert it to text');
}

/** The files of a workspace as the user sees them: unsaved edits count. */
export class Files {
  private readonly unsaved = new Map<string, { text: string; stamp: string }>();
  private edits = 0;
  private readonly cache = new LRUCache<string, { stamp: string; text: string }>({
    maxSize: MAX_CACHED_SIZE,
    sizeCalculation: ({ text }) => text.length + 1,
  });

  setUnsaved(path: string, text: string | undefined): void {
    if (text === undefined) this.unsaved.delete(path);
    else this.unsaved.set(path, { text, stamp: `edit ${++this.edits}` });
  }

  /** The texts that the editor has open, by path. */
  get edited(): Map<string, string> {
    return new Map([...this.unsaved].map(([path, { text }]) => [path, text]));
  }

  isOpen(path: string): boolean {
    return this.unsaved.has(path);
  }

  exists(path: string): boolean {
    return this.stamp(path) !== undefined;
  }

  /** Changes when the file does. `undefined` if there is none. */
  stamp(path: string): string | undefined {
    return this.unsaved.get(path)?.stamp ?? stampOf(path);
  }

  content(path: string): Content {
    return this.unsaved.has(path) ? contentOf(this.read(path)) : contentOnDisk(path);
  }

  /** Without a byte order mark. */
  read(path: string): string {
    const unsaved = this.unsaved.get(path);
    if (unsaved !== undefined) return withoutMark(unsaved.text);
    const stamp = stampOf(path) ?? '';
    const cached = this.cache.get(path);
    if (cached?.stamp === stamp) return cached.text;
    const text = withoutMark(readText(path));
    this.cache.set(path, { stamp, text });
    return text;
  }
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
  } catch {
    return false;
  }
}

export function isFile(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() === true;
  } catch {
    return false;
  }
}

/** By name alone. */
export function isUnder(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** Tells whether a path is in one of the folders, once links are resolved. */
export function confinedTo(folders: readonly string[]): (path: string) => boolean {
  const roots = folders.map(realPath);
  return (path) => {
    const real = realPath(path);
    return roots.some((root) => isUnder(root, real));
  };
}

/** With links resolved, as far as the path exists. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
  }
}

function stampOf(path: string): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats && `${stats.mtimeMs} ${stats.ctimeMs} ${stats.size}`;
  } catch {
    return undefined;
  }
}

export function isYamlFile(path: string): boolean {
  return /\.ya?ml$/i.test(path);
}

/** With `/` on every system. */
export function pathFrom(root: string, path: string): string {
  return relative(root, path).replaceAll(sep, '/');
}
