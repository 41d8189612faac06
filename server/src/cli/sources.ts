import { existsSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { globSync, isDynamicPattern } from 'tinyglobby';
import { FlowFile, TOO_LARGE, type Flow } from '../flow/flow';
import { FileError, isFolder, readText } from '../workspace/files';
import { yamlFilesUnder } from '../workspace/running/flowSearch';
import type { Settings } from '../workspace/settings';
import { Workspace } from '../workspace/workspace';
import { shownPath, tell, UsageError } from './terminal';

export interface FileSource {
  readonly path: string;
  readonly file: FlowFile;
}

/** A flow's workspace is its git repository, else the working directory and the folders of the paths given. */
export function workspaceFor(paths: readonly string[], settings: Settings): Workspace {
  const given = [process.cwd(), ...paths.map((path) => (isFolder(path) ? resolve(path) : dirname(resolve(path))))];
  return new Workspace((flowPath) => {
    for (let folder = dirname(flowPath); ; folder = dirname(folder)) {
      if (existsSync(join(folder, '.git'))) return [folder];
      if (folder === dirname(folder)) return given;
    }
  }, settings);
}

/** The files among the paths, and the YAML files in the folders. Windows' shells leave a pattern to the program. */
export function yamlFilesIn(paths: readonly string[]): string[] {
  const expanded = (path: string): string[] => {
    if (existsSync(path)) return isFolder(path) ? yamlFilesUnder(path) : [path];
    const pattern = path.replaceAll(sep, '/');
    const found = isDynamicPattern(pattern) ? globSync(pattern, { expandDirectories: false }).sort() : [];
    return found.length > 0 ? found : [path];
  };
  return [...new Set(paths.flatMap(expanded).map((path) => resolve(path)))];
}

export function readSource(path: string, { settings }: Workspace): FileSource {
  const file = new FlowFile(readText(path), settings.kestraVersion);
  if (file.isTooLarge) throw new FileError(path, TOO_LARGE);
  return { path: resolve(path), file };
}

export function chooseFlow(
  { path, file: { flows } }: FileSource,
  { flow: id, task }: { readonly flow?: string; readonly task?: string },
): Flow {
  if (flows.length === 0)
    throw new UsageError(
      `${shownPath(path)} is not a flow: it needs \`id\`, \`namespace\`, and \`tasks\` or \`triggers\`.`,
    );
  const flow =
    id === undefined
      ? (flows.find((candidate) => task !== undefined && candidate.task(task)) ?? flows[0])
      : flows.find((candidate) => candidate.id === id);
  if (!flow)
    throw new UsageError(`${shownPath(path)} has no flow ${id}. It has ${flows.map((other) => other.id).join(', ')}.`);
  if (id === undefined && flows.length > 1)
    tell(`The file has ${flows.length} flows. Running ${flow.id}; choose another with --flow.`);
  return flow;
}
