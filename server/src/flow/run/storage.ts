import { NotSimulated } from '../../pebble/errors';
import type { StoredFiles } from '../../pebble/library/builtin';
import type { RunHost } from './host';

/** Kestra's internal storage, for one run and its subflows. */
export class Storage implements StoredFiles {
  private readonly files = new Map<string, string>();

  constructor(private readonly host: RunHost) {}

  /** Gives the file's URI. */
  put(name: string, content: string): string {
    const uri = `kestra:///local/${this.files.size + 1}/${name}`;
    this.files.set(uri, content);
    return uri;
  }

  read(path: string): string {
    const text = this.files.get(path) ?? this.host.file(path);
    if (text === undefined) throw new NotSimulated(`There is no file \`${path}\` here.`);
    return text;
  }
}
