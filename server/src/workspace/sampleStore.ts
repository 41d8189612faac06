import { join } from 'node:path';
import { DEFAULTS_FILE, readFixture, readValue, tolerantly, type FixtureText } from '../payloads/fixture';
import { NO_SAMPLES, SampleCollector, SCHEMA_FILE, type Samples } from '../payloads/samples';
import { PROFILE_FILE } from '../payloads/stored/format';
import { readStoredProfile } from '../payloads/stored/read';
import { beforeDeadline } from './deadline';
import { isUnder, type Files } from './files';
import type { FixtureRef, Fixtures, FixtureSet } from './fixtures';

/** How long the editor waits for fixtures to be read, and how long each further slice of reading takes. */
const [FIRST_SLICE_MS, SLICE_MS] = [60, 12];

interface Entry {
  readonly flowPath: string;
  readonly collector: SampleCollector;
  /** The state of the file that each fixture was read from. */
  readonly stamps: Map<string, string>;
  set: FixtureSet | undefined;
  /** Fixtures whose files may have changed. */
  pending: FixtureRef[];
  sharedStamp: string;
  profileStamp: string | undefined;
  /** The last complete result, which stands while newer changes are read. */
  complete: Samples;
  isScheduled: boolean;
}

/** The shapes of each flow's fixtures. They are updated when a fixture changes, and are left alone when the flow does. */
export class SampleStore {
  private readonly entries = new Map<string, Entry>();

  constructor(
    private readonly files: Files,
    private readonly fixtures: Fixtures,
  ) {}

  /** If set, reading that takes long goes on in the background, and this is told of the folder when it has ended. */
  onReady: ((folder: string) => void) | undefined;

  samplesOf(flowPath: string, set: FixtureSet): Samples {
    if (set.isOutside) return NO_SAMPLES;
    const entry = this.entries.get(set.key) ?? {
      flowPath,
      collector: new SampleCollector(beforeDeadline),
      stamps: new Map(),
      set: undefined,
      pending: [],
      sharedStamp: '',
      profileStamp: undefined,
      complete: NO_SAMPLES,
      isScheduled: false,
    };
    this.entries.set(set.key, entry);
    if (entry.set !== set) this.adopt(entry, set);
    this.read(entry, set, this.onReady ? (entry.isScheduled ? 0 : FIRST_SLICE_MS) : Infinity);
    return entry.complete;
  }

  /** A file or folder has changed, or may have. Only what has is read again. */
  touch(path?: string): void {
    for (const entry of this.entries.values()) {
      const { set } = entry;
      if (!set || (path !== undefined && !isUnder(set.folder, path))) continue;
      const isShared =
        path === undefined ||
        [DEFAULTS_FILE, SCHEMA_FILE, PROFILE_FILE].some((name) => path === join(set.folder, name));
      if (isShared) entry.set = undefined;
      else entry.pending.push(...set.samples().filter((fixture) => fixture.path === path));
    }
  }

  release(key: string): void {
    this.entries.delete(key);
  }

  /** Frees what no open flow needs. */
  keepOnly(flowPaths: ReadonlySet<string | undefined>): void {
    for (const [key, { flowPath }] of this.entries) if (!flowPaths.has(flowPath)) this.entries.delete(key);
  }

  private adopt(entry: Entry, set: FixtureSet): void {
    const { collector, stamps, flowPath } = entry;
    const names = new Set(set.samples().map(({ name }) => name));
    for (const name of [...stamps.keys()].filter((known) => !names.has(known))) {
      collector.delete(name);
      stamps.delete(name);
    }
    const sharedStamp = [DEFAULTS_FILE, SCHEMA_FILE].map((name) => this.files.stamp(join(set.folder, name))).join();
    if (sharedStamp !== entry.sharedStamp) {
      for (const name of stamps.keys()) stamps.set(name, '');
      collector.attempt(SCHEMA_FILE, () => {
        const schema = this.fixtures.shared(flowPath, set, SCHEMA_FILE);
        collector.setSchema(schema && readValue(schema));
      });
    }
    const profileStamp = this.files.stamp(join(set.folder, PROFILE_FILE));
    if (profileStamp !== entry.profileStamp) {
      collector.attempt(PROFILE_FILE, () => {
        const file = this.fixtures.shared(flowPath, set, PROFILE_FILE);
        collector.setProfile(file && readStoredProfile(file.path, file.text), file);
      });
    }
    Object.assign(entry, { set, sharedStamp, profileStamp, pending: set.samples().toReversed() });
  }

  private read(entry: Entry, set: FixtureSet, budget: number): void {
    const { collector, stamps, pending, flowPath } = entry;
    const deadline = performance.now() + budget;
    const reader = pending.length > 0 ? this.fixtures.reader(flowPath, set) : undefined;
    while (reader && performance.now() < deadline) {
      const fixture = pending.pop();
      if (!fixture) break;
      const stamp = this.files.stamp(fixture.path) ?? '';
      if (stamp !== '' && stamp === stamps.get(fixture.name)) continue;
      stamps.set(fixture.name, stamp);
      const readAgain = (): FixtureText | undefined =>
        // A file can have gone since it was read.
        tolerantly(() => this.fixtures.reader(flowPath, set)(fixture).own);
      collector.attempt(fixture.name, () => collector.set(fixture.name, readFixture(reader(fixture)), readAgain));
    }
    if (pending.length === 0) entry.complete = collector.samples;
    else if (!entry.isScheduled) this.schedule(entry);
  }

  private schedule(entry: Entry): void {
    entry.isScheduled = true;
    setImmediate(() => {
      const { set, complete } = entry;
      if (set && this.entries.get(set.key) === entry) this.read(entry, set, SLICE_MS);
      entry.isScheduled = false;
      if (!set || this.entries.get(set.key) !== entry) return;
      if (entry.pending.length > 0) this.schedule(entry);
      else if (entry.complete !== complete) this.onReady?.(set.folder);
    });
  }
}
