import { isDeepStrictEqual } from 'node:util';
import { holdsRecords } from '../payloads/fixture';
import { FileError } from './files';
import type { FixtureRef } from './fixtures';
import { OpenFlow, type Snapshot } from './openFlow';
import { ANY_FLOW } from './running/runHost';
import type { Settings } from './settings';
import type { Workspace } from './workspace';

const MAX_RECENT = 200;
const POLL_AFTER_MS = 1000;

export interface SessionEvents {
  onChange(uri: string, snapshot: Snapshot): void;
  /** A run has looked for a file here, so the editor should tell of changes to it. */
  onRead(path: string): void;
  /** A flow has its fixtures here. */
  onFixtures(folder: string): void;
  onError(error: unknown, uri?: string): void;
}

/** Something that runs rest on may be different now. */
export interface Change {
  /** A file or folder. Without it, the settings. */
  readonly path?: string;
  /** The file was only opened, saved or closed. */
  readonly isSame?: boolean;
}

/** What an editor has open, and which fixtures the user last picked or looked at. */
export class Session {
  autoRun = true;
  private isHeld = false;
  private poll: NodeJS.Timeout | undefined;
  private readonly open = new Map<string, OpenFlow>();
  private readonly listeners: ((change: Change) => void)[] = [];
  /** Latest first. A line picks the record of a JSON Lines file. */
  private recent: { path: string; line: number }[] = [];

  constructor(
    readonly workspace: Workspace,
    private readonly events: SessionEvents,
  ) {
    workspace.samples.onReady = (folder) => this.refreshUsersOf(folder);
  }

  onDidChange(listener: (change: Change) => void): void {
    this.listeners.push(listener);
  }

  /** Has the editor tell of changes to a place that a run has looked at. */
  watch(path: string): void {
    if (path !== ANY_FLOW) this.events.onRead(path);
  }

  /** For an error in work that no request waits for. */
  fault(error: unknown): void {
    this.events.onError(error);
  }

  /** Until then, a flow is checked only if something is asked of it. */
  async holdUntil(ready: Promise<unknown>): Promise<void> {
    this.isHeld = true;
    await ready;
    this.isHeld = false;
    for (const flow of this.open.values()) flow.catchUp();
  }

  /** Stops all work. */
  end(): void {
    clearTimeout(this.poll);
    for (const flow of this.open.values()) flow.close();
    this.open.clear();
  }

  configure(autoRun: boolean, settings: Settings, folderSettings: ReadonlyMap<string, Settings>): void {
    const { workspace } = this;
    const inUse = (): string =>
      JSON.stringify([
        this.autoRun,
        workspace.settings,
        [...workspace.folderSettings].filter(([, own]) => !isDeepStrictEqual(own, workspace.settings)),
      ]);
    const before = inUse();
    this.autoRun = autoRun;
    Object.assign(workspace, { settings, folderSettings });
    if (inUse() !== before) this.settingsChanged();
  }

  get(uri: string): OpenFlow | undefined {
    return this.open.get(uri);
  }

  setFlowText(uri: string, path: string | undefined, text: string, version: number): void {
    const flow =
      this.open.get(uri) ??
      new OpenFlow(path, {
        workspace: this.workspace,
        isReady: () => !this.isHeld,
        autoRun: () => this.autoRun,
        current: (fixtures) => this.current(fixtures),
        onChange: (snapshot) => this.events.onChange(uri, snapshot),
        onRead: (read) => this.events.onRead(read),
        onFixtures: (folder) => this.events.onFixtures(folder),
        onError: (error) => this.events.onError(error, uri),
      });
    this.open.set(uri, flow);
    flow.setText(text, version);
    this.setOpenText(path, text);
  }

  closeFlow(uri: string): void {
    const flow = this.open.get(uri);
    flow?.close();
    this.open.delete(uri);
    this.setOpenText(flow?.path, undefined);
    this.workspace.samples.keepOnly(new Set([...this.open.values()].map(({ path }) => path)));
  }

  /** A JSON or Ion file is edited, or closed if there is no text. */
  setFixtureText(path: string, text: string | undefined): void {
    this.setUnsaved(path, text);
    this.workspace.samples.touch(path);
    if (holdsRecords(path)) this.workspace.fixtures.forget(path);
    this.refreshUsersOf(path);
  }

  /** For an editor that sends no news of the disk: looks at once for files that came or went, and soon for changed ones. */
  pollDisk(): void {
    this.workspace.fixtures.revalidate();
    clearTimeout(this.poll);
    this.poll = setTimeout(() => {
      this.workspace.samples.touch();
      for (const flow of this.open.values()) flow.refreshIfSamplesChanged();
    }, POLL_AFTER_MS).unref();
  }

  changedOnDisk(path: string): void {
    this.tell({ path, isSame: this.workspace.files.isOpen(path) });
    this.workspace.fixtures.forget(path);
    this.refreshUsersOf(path);
  }

  /** Makes a fixture the current one of every flow that has it. */
  visit(path: string, line = 0): void {
    const flows = [...this.open.values()].filter((flow) => flow.dependsOn(path));
    const currentOf = (flow: OpenFlow): string =>
      flow.snapshot.file.flows.map((one) => flow.currentFixture(one)?.name).join('\n');
    const before = flows.map(currentOf);
    this.recent = [{ path, line }, ...this.recent.filter((entry) => entry.path !== path)].slice(0, MAX_RECENT);
    for (const [index, flow] of flows.entries()) if (currentOf(flow) !== before[index]) flow.invalidate();
  }

  settingsChanged(): void {
    this.tell({});
    this.workspace.fixtures.forget();
    for (const flow of this.open.values()) flow.invalidate({ reparse: true });
  }

  private current(fixtures: readonly FixtureRef[]): FixtureRef | undefined {
    const paths = new Set(this.recent.length > 0 ? fixtures.map(({ path }) => path) : []);
    const visited = this.recent.find(({ path }) => paths.has(path));
    const records = visited ? fixtures.filter(({ path }) => path === visited.path) : fixtures;
    return (visited && records.findLast(({ line = 0 }) => line <= visited.line)) ?? records[0];
  }

  /** Other flows may call this one, or read it as a namespace file. */
  private setOpenText(path: string | undefined, text: string | undefined): void {
    if (path === undefined) return;
    this.setUnsaved(path, text);
    for (const flow of this.open.values()) if (flow.path !== path && flow.dependsOn(path)) flow.invalidate();
  }

  private setUnsaved(path: string, text: string | undefined): void {
    const before = this.textOf(path);
    this.workspace.files.setUnsaved(path, text);
    this.tell({ path, isSame: before === this.textOf(path) });
  }

  private textOf(path: string): string | undefined {
    try {
      return this.workspace.files.read(path);
    } catch (error) {
      if (error instanceof FileError) return undefined;
      throw error;
    }
  }

  private tell(change: Change): void {
    for (const listener of this.listeners) listener(change);
  }

  private refreshUsersOf(path: string): void {
    for (const flow of this.open.values()) if (flow.dependsOn(path)) flow.invalidate();
  }
}
