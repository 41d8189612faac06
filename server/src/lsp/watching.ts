import { basename } from 'node:path';
import {
  DidChangeTextDocumentNotification,
  DidChangeWatchedFilesNotification,
  DidCloseTextDocumentNotification,
  DidOpenTextDocumentNotification,
  TextDocumentSyncKind,
  WatchKind,
  type Connection,
  type FileSystemWatcher,
} from 'vscode-languageserver/node';
import { isFixtureFile } from '../payloads/fixture';
import { isFile, isFolder, isYamlFile } from '../workspace/files';
import { abilitiesOf } from './abilities';
import { uriOf } from './convert';
import type { Folders } from './folders';

/** A folder that is moved or deleted is reported without its files. */
const ALWAYS = ['**/*.{json,jsonl,ndjson,ion,har,http,yaml,yml}', '**/*.fixtures', '**/*.fixtures/**'];

/** Asks the editor for news of files. It asks once for each thing, and for nothing that half-typed text names. */
export class Watcher {
  private readonly asked = new Set<string>();
  private isRefused = false;

  constructor(
    private readonly connection: Connection,
    private readonly folders: Folders,
  ) {}

  start(): void {
    this.watch(ALWAYS.map((globPattern) => ({ globPattern })));
  }

  /** Whether the editor tells of all changes around a flow. */
  covers(flowPath: string): boolean {
    return this.abilities?.dynamicRegistration === true && !this.isRefused && this.folders.hold(flowPath);
  }

  /** A pattern alone reaches only into the editor's folders. */
  watchFixtures(folder: string): void {
    if (this.abilities?.relativePatternSupport && !this.folders.hold(folder) && isFolder(folder))
      this.watch([{ globPattern: { baseUri: uriOf(folder), pattern: '**/*' } }]);
  }

  /** A file that a run looks for, on disk and as it is typed in. */
  watchRead(path: string): void {
    // The editor tells of these anyway, and would send each edit twice.
    if (isFixtureFile(path) || isYamlFile(path)) return;
    if (!isFile(path)) return this.watch([{ globPattern: '**/*', kind: WatchKind.Create }]);
    const pattern = `**/${basename(path).replace(/[*?[\]{}]/g, '?')}`;
    this.watch([{ globPattern: pattern }]);
    if (!abilitiesOf(this.connection).textDocument?.synchronization?.dynamicRegistration || !this.isNew(pattern))
      return;
    const { client } = this.connection;
    const documentSelector = [{ scheme: 'file', pattern }];
    const syncKind = TextDocumentSyncKind.Incremental;
    // If the editor refuses, the file is still read afresh on each run.
    void Promise.allSettled([
      client.register(DidOpenTextDocumentNotification.type, { documentSelector }),
      client.register(DidChangeTextDocumentNotification.type, { documentSelector, syncKind }),
      client.register(DidCloseTextDocumentNotification.type, { documentSelector }),
    ]);
  }

  private get abilities(): { dynamicRegistration?: boolean; relativePatternSupport?: boolean } | undefined {
    return abilitiesOf(this.connection).workspace?.didChangeWatchedFiles;
  }

  private watch(watchers: FileSystemWatcher[]): void {
    if (!this.abilities?.dynamicRegistration || !this.isNew(JSON.stringify(watchers))) return;
    this.connection.client
      .register(DidChangeWatchedFilesNotification.type, { watchers })
      .catch(() => (this.isRefused = true));
  }

  private isNew(key: string): boolean {
    return !this.asked.has(key) && Boolean(this.asked.add(key));
  }
}
