import type { Connection, FileOperationOptions, RenameFile } from 'vscode-languageserver/node';
import { isFolder, isUnder, isYamlFile, type Files } from '../workspace/files';
import { folderBeside } from '../workspace/fixtures';
import { canOperate } from './abilities';
import { pathOf, uriOf } from './convert';

export const FILE_OPERATIONS: FileOperationOptions = {
  willRename: { filters: [{ scheme: 'file', pattern: { glob: '**/*.{yaml,yml}', matches: 'file' } }] },
};

/** A flow finds its fixtures by its own name, so they go where it goes. */
export function moveFixturesWithFlows(connection: Connection, files: Files): void {
  connection.workspace.onWillRenameFiles((params) => {
    const moves = params.files.flatMap(({ oldUri, newUri }) => {
      const [from, to] = [pathOf(oldUri), pathOf(newUri)];
      return from !== undefined && to !== undefined ? [{ from, to }] : [];
    });
    const documentChanges = moves.flatMap((move): RenameFile[] => {
      if (![move.from, move.to].every(isYamlFile)) return [];
      const [from, to] = [folderBeside(move.from), folderBeside(move.to)];
      if (!isFolder(from) || files.exists(to) || isUnder(from, to) || isNamedIn(move.from, files)) return [];
      return [{ kind: 'rename', oldUri: uriOf(from), newUri: uriOf(to) }];
    });
    return documentChanges.length > 0 && canOperate(connection, 'rename') ? { documentChanges } : null;
  });
}

/** A flow that says where its fixtures are goes on looking there. */
function isNamedIn(flowPath: string, files: Files): boolean {
  try {
    return /#[ \t]*fixtures:/.test(files.read(flowPath));
  } catch {
    return true;
  }
}
