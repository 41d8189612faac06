import { dirname, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { FlowFile, type Flow, type VersionSetting } from '../../flow/flow';
import { confinedTo, FileError, isYamlFile, type Files } from '../files';
import type { Place } from './runHost';

export interface FoundFlow {
  readonly path: string;
  readonly file: FlowFile;
  readonly flow: Flow;
}

/** The flow with a name that is nearest to a place in the workspace. */
export function searchFlow(
  { namespace, id, version }: { namespace: string; id: string; version: VersionSetting },
  place: Place,
  files: Files,
  likeliest?: string,
): FoundFlow | undefined {
  const isInside = confinedTo(place.roots);
  for (const path of flowFiles(place, likeliest)) {
    const text = isInside(path) ? textOf(path, files) : '';
    const file = text.includes(id) ? new FlowFile(text, version) : undefined;
    const flow = file?.flows.find((one) => one.id === id && one.namespace === namespace);
    if (file && flow) return { path, file, flow };
  }
  return undefined;
}

/** By name, apart from hidden folders, `node_modules` and links. */
export function yamlFilesUnder(cwd: string): string[] {
  const options = { cwd, absolute: true, caseSensitiveMatch: false, followSymbolicLinks: false };
  return globSync('**/*.{yaml,yml}', { ...options, ignore: ['**/node_modules/**'] })
    .sort()
    .map((path) => resolve(path));
}

function* flowFiles({ flowPath, roots, edited }: Place, likeliest: string | undefined): Generator<string> {
  if (flowPath === undefined) return;
  if (likeliest !== undefined) yield likeliest;
  for (const folder of new Set([dirname(flowPath), ...roots]))
    yield* yamlFilesUnder(folder).sort((a, b) => a.length - b.length);
  yield* [...edited.keys()].filter(isYamlFile);
}

/** A file that cannot be read holds no flow. */
function textOf(path: string, files: Files): string {
  try {
    return files.read(path);
  } catch (error) {
    if (error instanceof FileError) return '';
    throw error;
  }
}
