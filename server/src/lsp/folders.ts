import { dirname } from 'node:path';
import type { InitializeParams, WorkspaceFoldersChangeEvent } from 'vscode-languageserver/node';
import { isUnder } from '../workspace/files';
import { pathOf } from './convert';

/** The folders that the editor has open, as far as they are on a disk. */
export class Folders {
  paths: readonly string[];

  constructor({ workspaceFolders, rootUri }: Pick<InitializeParams, 'workspaceFolders' | 'rootUri'>) {
    this.paths = pathsOf(workspaceFolders?.length ? workspaceFolders : rootUri ? [{ uri: rootUri }] : []);
  }

  change({ added, removed }: WorkspaceFoldersChangeEvent): void {
    const gone = pathsOf(removed);
    this.paths = [...this.paths.filter((path) => !gone.includes(path)), ...pathsOf(added)];
  }

  hold(path: string): boolean {
    return this.paths.some((folder) => isUnder(folder, path));
  }

  /** The workspace of a flow, with its own folder first. A flow from elsewhere has the folder that it is in. */
  readonly rootsOf = (flowPath: string): string[] => {
    const [own = dirname(flowPath)] = this.paths
      .filter((folder) => isUnder(folder, flowPath))
      .sort((a, b) => b.length - a.length);
    return [own, ...this.paths.filter((folder) => folder !== own)];
  };
}

function pathsOf(folders: readonly { readonly uri: string }[]): string[] {
  return folders.flatMap(({ uri }) => pathOf(uri) ?? []);
}
