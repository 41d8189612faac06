/** Keeps an editor's list of tests up to date, and tells it which results no longer hold. */
import { setImmediate } from 'node:timers/promises';
import { mayBeForKestra } from '../../flow/firstLook';
import { eventTypeOf } from '../../payloads/eventType';
import { readFixture, subfolderOf, tolerantly } from '../../payloads/fixture';
import { FileError, isFolder, isUnder, isYamlFile } from '../files';
import { folderBeside } from '../fixtures';
import type { Change, Session } from '../session';
import { concerns, outdatedBy, type Watched } from './testChanges';
import { testGroupsIn, type TestGroup } from './testGroups';
import { runGroup, snapshotsOf, type GroupResult, type TestRunOptions } from './testRun';

/** How long typing must pause, and how long the editor's requests may have to wait. */
const [PAUSE_MS, SLICE_MS] = [400, 5];

export interface ListedGroup extends Watched {
  readonly reads: Set<string>;
  /** The event type of each test, by its name. */
  readonly events: ReadonlyMap<string, string | undefined>;
  /** The tests that are new, or may now give another result. */
  readonly outdated: readonly string[] | 'all';
}

interface Listing {
  /** Only those that have tests. */
  readonly groups: readonly ListedGroup[];
  /** Where fixtures are, or may come to be. */
  readonly folders: readonly string[];
}

export interface IndexEvents {
  onListed(path: string, groups: readonly ListedGroup[]): void;
  onError(error: unknown): void;
}

export class TestIndex {
  private readonly listings = new Map<string, Listing>();
  private changes: Change[] = [];
  /** The stamp of each snapshot as it was written here. The news of that outdates nothing. */
  private readonly written = new Map<string, string | undefined>();
  private timer: NodeJS.Timeout | undefined;
  private work = Promise.resolve();
  private sliceEnd = 0;

  constructor(
    private readonly session: Session,
    private readonly events: IndexEvents,
  ) {
    session.onDidChange((change) => {
      this.changes.push(change);
      clearTimeout(this.timer);
      this.timer = setTimeout(() => void this.update(), PAUSE_MS).unref();
    });
  }

  /** Lists these YAML files, and those that the changes so far concern. */
  update(paths: readonly string[] = []): Promise<void> {
    return (this.work = this.work.then(() => this.listAll(paths)).catch((error) => this.events.onError(error)));
  }

  /** Lists all that is known again, from the disk. */
  refresh(paths: readonly string[]): Promise<void> {
    this.session.workspace.fixtures.forget();
    return this.update([...this.listings.keys(), ...paths]);
  }

  /** Gives nothing if the group is gone. */
  async run(path: string, key: string, options: TestRunOptions): Promise<GroupResult | undefined> {
    const { workspace } = this.session;
    await this.update();
    const listed = this.listings.get(path)?.groups.find(({ group }) => group.key === key);
    if (!listed) return undefined;
    const snapshots = snapshotsOf(listed.group, workspace);
    return runGroup(listed.group, workspace, {
      ...options,
      onRead: (read) => {
        listed.reads.add(read);
        this.session.watch(read);
      },
      onResult: (result, group) => {
        const file = result.snapshot === 'written' && snapshots?.pathOf(result.name);
        if (file) this.written.set(file, workspace.files.stamp(file));
        options.onResult?.(result, group);
      },
    });
  }

  private async listAll(asked: readonly string[]): Promise<void> {
    const changes = this.changes.splice(0);
    const isGlobal = changes.some(({ path }) => path === undefined);
    const pathsOf = (some: readonly Change[]): string[] => [...new Set(some.flatMap(({ path }) => path ?? []))];
    const touched = pathsOf(changes);
    const changed = pathsOf(changes.filter(({ isSame }) => !isSame)).filter(
      (path) => !this.written.has(path) || this.written.get(path) !== this.session.workspace.files.stamp(path),
    );
    const isConcerned = ({ groups, folders }: Listing): boolean =>
      touched.some(
        (path) =>
          groups.some((group) => concerns(group, path)) ||
          folders.some((folder) => isUnder(folder, path) || isUnder(path, folder)),
      );
    const due = [
      ...asked,
      ...touched.filter((path) => isYamlFile(path) && !/[/\\]node_modules[/\\]/.test(path)),
      ...[...this.listings].filter(([, listing]) => isGlobal || isConcerned(listing)).map(([path]) => path),
    ];
    for (const path of new Set(due)) await this.list(path, isGlobal ? undefined : changed);
  }

  /** Without `changed`, anything may have. */
  private async list(path: string, changed: readonly string[] | undefined): Promise<void> {
    await this.breathe();
    const before = this.listings.get(path)?.groups ?? [];
    const found = this.groupsIn(path);
    const groups: ListedGroup[] = [];
    for (const group of (found ?? []).filter(({ tests }) => tests.length > 0)) {
      const old = before.find((one) => one.group.key === group.key);
      const outdated = old && changed ? outdatedBy(old, changed, this.session.workspace) : 'all';
      // An edit to the flow leaves the event types as they are.
      const isFlowEdit = old?.group.set === group.set && changed?.every(isYamlFile) === true;
      const known = new Map(isFlowEdit || outdated !== 'all' ? old?.events : []);
      if (outdated !== 'all') for (const name of outdated) known.delete(name);
      groups.push({
        group,
        reads: old?.reads ?? new Set(),
        outdated: outdated === 'all' ? outdated : group.tests.map(({ name }) => name).filter((one) => !known.has(one)),
        events: await this.eventsOf(group, known),
      });
    }
    const folders = [folderBeside(path), ...(found ?? []).flatMap(({ set }) => set?.folder ?? [])];
    if (found) this.listings.set(path, { groups, folders });
    else this.listings.delete(path);
    if (groups.length + before.length > 0) this.events.onListed(path, groups);
  }

  /** Nothing if the file is not for Kestra. A flow is parsed only if it can have fixtures. */
  private groupsIn(path: string): TestGroup[] | undefined {
    const { workspace } = this.session;
    try {
      const text = workspace.files.read(path);
      if (!mayBeForKestra(text)) return undefined;
      return /fixtures:|testCases/.test(text) || isFolder(folderBeside(path)) ? testGroupsIn(path, workspace) : [];
    } catch (error) {
      if (error instanceof FileError) return undefined;
      throw error;
    }
  }

  private async eventsOf(group: TestGroup, known: ListedGroup['events']): Promise<ListedGroup['events']> {
    const read =
      group.set && !group.problem ? this.session.workspace.fixtures.reader(group.path, group.set) : undefined;
    const events = new Map<string, string | undefined>();
    for (const test of group.tests) {
      if (read && !known.has(test.name)) {
        await this.breathe();
        const fixture = tolerantly(() => readFixture(read(test)));
        events.set(test.name, fixture ? eventTypeOf(fixture, fixture.subfolder) : subfolderOf(test.name));
      } else events.set(test.name, known.get(test.name));
    }
    return events;
  }

  private async breathe(): Promise<void> {
    if (performance.now() < this.sliceEnd) return;
    await setImmediate();
    this.sliceEnd = performance.now() + SLICE_MS;
  }
}
