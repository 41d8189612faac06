import { IonError, readIon } from '../../data/ion';
import { RecordPrinter } from '../../data/printRecord';
import { splitRecords } from '../../data/splitRecords';
import type { Value } from '../../data/value';
import { code } from '../../text/words';
import { NotSimulated, PebbleError } from '../errors';
import { javaString } from '../java';
import type { Builtin, Builtins, Call, StoredFiles } from './builtin';
import { holdsPlaceholder } from '../placeholders';

/** Kestra 1.3 calls the third `version`, and 2.0 `revision`. */
function ofFile(apply: (files: StoredFiles, uri: string) => Value, ...more: string[]): Builtin {
  return {
    parameters: ['path', 'namespace', ...more],
    required: 1,
    apply: (_, call) => apply(call.environment.files, uriOf(call)),
  };
}

export const FILE_FUNCTIONS: Builtins = {
  read: ofFile((files, uri) => files.read(uri), 'revision', 'version'),
  fileURI: ofFile((_, uri) => uri, 'revision', 'version'),
  fileSize: ofFile((files, uri) => BigInt(files.open(uri).size())),
  fileExists: ofFile((files, uri) => files.find(uri) !== undefined),
  isFileEmpty: ofFile((files, uri) => files.open(uri).size() === 0),
  fromIon: { parameters: ['ion', 'allRows'], required: 1, apply: (_, call) => fromIon(call) },
};

export const FILE_FILTERS: Builtins = {
  toIon: { takesNull: true, apply: (input) => new RecordPrinter('ion').print(input) },
};

/** The address in internal storage of the file that a call names. */
function uriOf(call: Call): string {
  const path = call.value('path');
  if (typeof path !== 'string') throw new PebbleError(`Unable to read the file ${javaString(path)}`);
  if (holdsPlaceholder(path)) throw new NotSimulated(`The path ${code(path)} is not known here.`);
  const illegal = /[\s"<>\\^`{|}]|%(?![\da-f]{2})/i.exec(path);
  if (illegal) throw new PebbleError(`Illegal character ${JSON.stringify(illegal[0])} in the path ${code(path)}`);
  if (path.startsWith('kestra:///')) return path;
  if (path.startsWith('file://')) throw new NotSimulated('A `file://` path is on the server, so it is not read here.');

  const [, authority, name = path] = /^nsfile:\/\/([^/]*)\/(.*)$/.exec(path) ?? [];
  if (authority === undefined && /^[a-z][a-z\d+.-]*:/i.test(path))
    throw new PebbleError(`Cannot process the URI ${path}: scheme not supported.`);
  if (/(?:^|\/)\.\.(?:\/|$)/.test(name))
    throw new PebbleError("File should be accessed with their full path and not using relative '..' path.");
  const own = call.ownNamespace;
  const namespace = call.text('namespace', authority || own);
  if (namespace !== own) throw new NotSimulated(`The files of the namespace ${code(namespace)} are not known here.`);
  if ((call.value('revision') ?? call.value('version')) !== null)
    throw new NotSimulated('Earlier revisions of a namespace file are not known here.');
  return `kestra:///${own.replaceAll('.', '/')}/_files/${name.replace(/^(?:\.?\/)+/, '')}`;
}

function fromIon(call: Call): Value {
  const text = call.value('ion');
  if (text === null) return null;
  const { version } = call.environment;
  if (typeof text !== 'string') {
    const types = version === '1.3' ? 'string' : 'string or byte[]';
    throw new PebbleError(`The 'fromIon' function expects an argument 'ion' with type ${types}.`);
  }
  const isAll = call.value('allRows') ?? false;
  if (typeof isAll !== 'boolean') return call.refuse(isAll, 'true or false for `allRows`');
  try {
    const [first] = isAll ? [] : splitRecords([text]);
    const rows = readIon(first?.text ?? text, version);
    const empty = rows.indexOf(null);
    if (empty >= 0) throw new IonError(`record ${empty + 1} is null, which Kestra cannot read`);
    return isAll ? rows : (rows[0] ?? null);
  } catch (error) {
    if (!(error instanceof IonError)) throw error;
    if (error.isForeign) throw new NotSimulated(`\`fromIon\` is not simulated for this text: ${error.message}.`);
    throw new PebbleError(`Invalid ion: ${error.message}`);
  }
}
