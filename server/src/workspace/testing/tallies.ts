/** What becomes of all fixtures of each open flow. It is worked out when asked for, and stops at a keystroke or Cancel. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Tally, Verdict } from '../../features/testing/result';
import { FileError } from '../files';
import type { Snapshot } from '../openFlow';
import type { Change, Session } from '../session';
import { concerns, outdatedBy } from './testChanges';
import { groupOfFlow, type TestGroup } from './testGroups';
import { runGroup } from './testRun';

/** More tests than this wait for a pause in the typing. */
const [MAX_AT_ONCE, PAUSE_MS] = [50, 500];
/** Unasked, no more time than this is spent on one state of a flow, and no larger batch is run. */
const [BUDGET_MS, MAX_BATCH_SIZE] = [30_000, 4 * 2 ** 20];

interface Entry {
  group: TestGroup;
  readonly reads: Set<string>;
  readonly verdicts: Map<string, Verdict>;
  /** The files that have changed since the verdicts were given. */
  changed: Set<string> | 'all';
  /** The last that was complete. */
  tally?: Tally;
  /** Absent once it is outdated. */
  work?: { readonly aborter: AbortController; readonly stop: () => void; readonly ended: Promise<void> };
}

export interface TallyEvents {
  /** To ask again may give another answer. */
  onChange(): void;
  onError(error: unknown): void;
}

export class Tallies {
  /** By document, one for each of its flows that has been summed up. */
  private readonly entries = new Map<string, Map<number, Entry>>();

  constructor(
    private readonly session: Session,
    private readonly events: TallyEvents,
  ) {
    session.onDidChange((change) => this.note(change));
  }

  /** One for each flow. What is not known when `patience` ends is given as it was before. */
  async of(uri: string, snapshot: Snapshot, patience: Promise<void>): Promise<(Tally | undefined)[]> {
    const entries = snapshot.runs.map((_, index) => this.start(uri, snapshot, index));
    await Promise.race([Promise.all(entries.flatMap((entry) => entry?.work?.ended ?? [])), patience]);
    return entries.map((entry) => {
      if (!entry) return undefined;
      const tally = entry.tally ?? { verdicts: [], total: entry.group.tests.length, isOutdated: true };
      if (tally.isOutdated) void entry.work?.ended.then(() => entry.work && this.events.onChange());
      return tally;
    });
  }

  private start(uri: string, snapshot: Snapshot, index: number): Entry | undefined {
    const { path, file, runs, isRunning } = snapshot;
    const run = runs[index];
    // It follows the run-through, which the user can turn off.
    if (path === undefined || run?.fixture === undefined || !(run.result || isRunning)) return undefined;
    const group = groupOfFlow({ path, file, flow: run.flow }, this.session.workspace);
    if (group.tests.some((test) => test.isStreamed && this.sizeOf(test.path) > MAX_BATCH_SIZE)) return undefined;
    const ofDocument = this.entries.get(uri) ?? new Map<number, Entry>();
    const entry: Entry = ofDocument.get(index) ?? { group, reads: new Set(), verdicts: new Map(), changed: new Set() };
    this.entries.set(uri, ofDocument.set(index, entry));
    if (entry.group.set !== group.set) outdate(entry);
    const { stop } = (entry.work ??= this.begin(entry, group, snapshot));
    const { signal } = snapshot.cancelling;
    if (signal.aborted) stop();
    else signal.addEventListener('abort', stop);
    return entry;
  }

  /** Work that is stopped keeps the verdicts that it has. */
  private begin(entry: Entry, group: TestGroup, snapshot: Snapshot): NonNullable<Entry['work']> {
    const [aborter, stopper] = [new AbortController(), new AbortController()];
    const ended = this.count(entry, group, snapshot, aborter.signal, stopper.signal)
      .catch((error) => this.events.onError(error))
      .then(() => {
        if (aborter.signal.aborted) return;
        const verdicts = group.tests.flatMap(({ name }) => entry.verdicts.get(name) ?? []);
        entry.tally = { verdicts, total: group.tests.length, isOutdated: false };
      });
    return { aborter, stop: () => stopper.abort(), ended };
  }

  private async count(
    entry: Entry,
    group: TestGroup,
    snapshot: Snapshot,
    outdated: AbortSignal,
    stopped: AbortSignal,
  ): Promise<void> {
    const { workspace } = this.session;
    const { verdicts, changed, reads } = entry;
    const names = changed === 'all' ? changed : outdatedBy(entry, [...changed], workspace);
    if (names === 'all') verdicts.clear();
    else for (const name of names) verdicts.delete(name);
    Object.assign(entry, { group, changed: new Set() });
    const only = new Set(group.tests.map(({ name }) => name).filter((name) => !verdicts.has(name)));
    await snapshot.settled;
    if (only.size > MAX_AT_ONCE) await sleep(PAUSE_MS, undefined, { ref: false });
    if (outdated.aborted || stopped.aborted) return;
    await runGroup(group, workspace, {
      only,
      signal: AbortSignal.any([outdated, stopped, AbortSignal.timeout(BUDGET_MS)]),
      onRead: (path) => {
        reads.add(path);
        this.session.watch(path);
      },
      onResult: ({ name, status, outcome }) => void (outdated.aborted || verdicts.set(name, { status, outcome })),
    });
  }

  private note({ path, isSame }: Change): void {
    for (const [uri, entries] of this.entries) {
      const isClosed = !this.session.get(uri);
      if (isClosed) this.entries.delete(uri);
      for (const entry of entries.values()) {
        if (!isClosed && (isSame || (path !== undefined && !concerns(entry, path)))) continue;
        // An editor asks again by itself for the document that is typed in.
        if (entry.work && !isClosed && path !== entry.group.path) this.events.onChange();
        if (path === undefined) entry.changed = 'all';
        else if (entry.changed !== 'all') entry.changed.add(path);
        outdate(entry);
      }
    }
  }

  /** A file that cannot be read is no work. */
  private sizeOf(path: string): number {
    try {
      return this.session.workspace.files.content(path).size();
    } catch (error) {
      if (error instanceof FileError) return 0;
      throw error;
    }
  }
}

function outdate(entry: Entry): void {
  entry.work?.aborter.abort();
  entry.work = undefined;
  entry.tally &&= { ...entry.tally, isOutdated: true };
}
