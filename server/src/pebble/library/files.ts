import type { Builtin, Builtins } from './builtin';

const ofFile: Builtin = { parameters: ['path', 'namespace', 'revision'], required: 1 };

export const FILE_FUNCTIONS: Builtins = {
  read: { ...ofFile, apply: (_, call) => call.environment.files.read(call.text('path')) },
  fileURI: ofFile,
  fileSize: ofFile,
  fileExists: ofFile,
  isFileEmpty: ofFile,
  fromIon: { parameters: ['ion', 'allRows'], required: 1 },
};

export const FILE_FILTERS: Builtins = { toIon: {} };
