import { contentOf, type Content, type ContentWriter } from '../../data/content';
import { NotSimulated, PebbleError, type Need } from '../../pebble/errors';
import type { StoredFiles } from '../../pebble/library/builtin';
import { code } from '../../text/words';
import type { RunHost } from './host';

/** The address of a fixture that is given as a file. */
export const PAYLOAD_URI = 'kestra:///local/fixture';

/** A file that a step writes stays in memory up to this many characters. */
const MAX_IN_MEMORY = 4 * 2 ** 20;
/** One that no step seems to read is kept up to this many. */
const MAX_UNREAD = 2 ** 19;
/** The largest file that is read as one text. */
const MAX_TEXT_SIZE = 64 * 2 ** 20;
const NAMESPACE_FILE = /^kestra:\/\/\/(?:[^/]+\/)+?_files\/(.*)$/;

/** The execution that has stored a file. */
interface Owner {
  readonly id: string;
  readonly level: number;
  readonly isIteration: boolean;
}

/** Kestra's internal storage, for one run and its subflows. */
export class Storage implements StoredFiles {
  private readonly files = new Map<string, Content>();

  private readonly owners = new Map<string, Owner>();
  /** By URI, the task that has deleted it, and whether that is certain. */
  private readonly purged = new Map<string, { readonly by: string; readonly isCertain: boolean }>();

  constructor(readonly host: RunHost) {}

  /** Gives the file's URI. With no owner, it is one that the first execution starts with. */
  put(name: string, content: string | Content, owner?: Owner): string {
    const uri = `kestra:///local/${this.files.size + 1}/${encodeURIComponent(name.toWellFormed())}`;
    this.files.set(uri, typeof content === 'string' ? contentOf(content) : content);
    if (owner) this.owners.set(uri, owner);
    return uri;
  }

  /** Deletes the files of one execution. Whether the iterations of a `Loop` share theirs with it is not known. */
  purge(by: string, purger: Owner): void {
    for (const uri of [PAYLOAD_URI, ...this.files.keys()]) {
      const owner = this.owners.get(uri);
      if ((owner ? owner.id !== purger.id : purger.level > 0) || this.purged.get(uri)?.isCertain) continue;
      this.purged.set(uri, { by, isCertain: owner === purger || !(owner?.isIteration || purger.isIteration) });
    }
  }

  /** `undefined` for a purged file, or a namespace file that is not in the workspace. Of any other address, nothing is known. */
  find(uri: string): Content | undefined {
    const purge = this.purged.get(uri);
    if (purge?.isCertain) return undefined;
    if (purge)
      throw new NotSimulated(
        `It is not known whether ${code(purge.by)} deletes files across the bounds of a \`Loop\`.`,
      );
    const content = uri === PAYLOAD_URI ? this.host.payload : this.files.get(uri);
    if (content) return content;
    const path = NAMESPACE_FILE.exec(uri)?.[1];
    if (path === undefined) throw new NotSimulated(`No step of this run has stored the file ${code(uri)}.`);
    // As in a query, a `%` that starts no escape stands for itself.
    const file = this.host.file(
      new URLSearchParams(`path=${path.replace(/[+&]/g, encodeURIComponent)}`).get('path') ?? '',
    );
    return typeof file === 'string' ? contentOf(file) : file;
  }

  open(uri: string): Content {
    const content = this.find(uri);
    if (content) return content;
    const purge = this.purged.get(uri);
    if (purge) throw new PebbleError(`The file ${uri} is not found: ${code(purge.by)} has deleted it.`);
    throw new NotSimulated(
      `The namespace file ${code(NAMESPACE_FILE.exec(uri)?.[1] ?? uri)} is not beside the flow, in \`_files/\` or at the root of the workspace.`,
    );
  }

  read(uri: string): string {
    const content = this.open(uri);
    if (content.size() > MAX_TEXT_SIZE)
      throw new NotSimulated(`\`read\` is not simulated for a file of more than ${MAX_TEXT_SIZE / 2 ** 20} MB.`);
    return [...content.chunks()].join('');
  }
}

/** A file that Kestra would have, but whose content is not known here. */
export function unknownContent(message: string, need?: Need): Content {
  const refuse = (): never => {
    throw new NotSimulated(message, need);
  };
  return { size: refuse, chunks: refuse };
}

/** A file of any size that a step writes. A large one goes to disk, or is given up if no step can read it. */
export class GrowingFile implements ContentWriter {
  isGivenUp = false;
  private text = '';
  private spool: ContentWriter | undefined;

  constructor(
    private readonly host: RunHost,
    private readonly mayBeRead: boolean,
  ) {}

  write(text: string): void {
    if (this.spool) return this.spool.write(text);
    this.text += text;
    if (this.text.length <= (this.mayBeRead ? MAX_IN_MEMORY : MAX_UNREAD) || !this.host.spool) return;
    if (this.mayBeRead) (this.spool = this.host.spool()).write(this.text);
    else this.isGivenUp = true;
    this.text = '';
  }

  close(): Content {
    if (this.isGivenUp) return unknownContent('This large file was not kept, because no step names it.');
    return this.spool?.close() ?? contentOf(this.text);
  }
}
