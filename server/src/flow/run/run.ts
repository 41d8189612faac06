import { seededRandom } from '../../data/random';
import type { Value, ValueMap } from '../../data/value';
import type { Scenario } from '../../payloads/scenario';
import { nearest } from '../../text/words';
import type { Flow } from '../flow';
import { StepFailure } from './failure';
import { NO_HOST, type RunHost } from './host';
import { Journal, type StepListener } from './journal';
import { KvStore, type KvEntries } from './kvStore';
import { Mocks } from './mocks';
import { asText } from './properties';
import { Storage } from './storage';

export const FILE_REFERENCE = /^\{\{\s*files(?:\[\s*(["'])(.*)\1\s*\]|\.(\w+))\s*\}\}$/;

export interface RunOptions {
  readonly host?: RunHost;
  /** Runs only this task. With `payloadIsInput`, a plain payload stands for its `from`. */
  readonly only?: { readonly task: string; readonly payloadIsInput: boolean };
  /** The clock and the seed of random values, where the scenario does not pin them. */
  readonly pins?: { readonly now?: Date; readonly seed?: number };
  /** It is one of several runs that follow each other, and share a key-value store. */
  readonly series?: { readonly index: number; readonly kv: KvEntries };
  /** Leaves out what only a run-through shows: observations, inline values, and the summaries of results. */
  readonly isQuick?: boolean;
  /** Keeps as many rounds of a loop as the report has room for, and a digest of the records that it has none for. */
  readonly isThorough?: boolean;
  /** Hears of each step of the flow itself that runs, and of each way that it takes. `offset` is in its text. */
  readonly onReach?: (offset: number, way: string) => void;
  readonly onStep?: StepListener;
}

/** What the executions of one run share: that of the flow, and those of its subflows and loops. */
export class Run {
  readonly host: RunHost;
  readonly storage: Storage;
  readonly kv: KvStore;
  readonly mocks: Mocks;
  readonly journal: Journal;
  /** The clock stands still. */
  readonly now: Date;
  readonly random: () => number;
  /** The URIs of the scenario's files, by name. */
  readonly files: ValueMap;
  /** Those that belong to no step. */
  readonly caveats = new Set<string>();
  private executions = 0;

  constructor(
    flow: Flow,
    readonly scenario: Scenario,
    readonly options: RunOptions,
    /** Replaces the `from` of a transform that runs alone. */
    readonly givenInput: string | undefined,
  ) {
    const seed = scenario.seed ?? options.pins?.seed;
    this.host = options.host ?? NO_HOST;
    this.storage = new Storage(this.host);
    this.mocks = new Mocks(flow, scenario);
    this.journal = new Journal(options.onStep, options.isThorough);
    this.now = scenario.now ?? options.pins?.now ?? new Date();
    this.kv = new KvStore(scenario.kv, this.now, options.series?.kv);
    this.random = seed === undefined ? Math.random : seededRandom(seed);
    this.files = new Map([...scenario.files].map(([name, content]) => [name, this.storage.put(name, asText(content))]));
  }

  newExecutionId(): string {
    const first = `local-execution${this.options.series?.index ?? ''}`;
    return ++this.executions === 1 ? first : `${first}-${this.executions}`;
  }

  /** Inputs or trigger variables, with a URI for each that is `{{ files['name'] }}`. */
  withFiles(values: ValueMap): ValueMap {
    const resolved = (value: Value): Value => {
      const [, , quoted, name = quoted] = (typeof value === 'string' && FILE_REFERENCE.exec(value)) || [];
      const uri = name === undefined ? value : this.files.get(name);
      if (uri !== undefined) return uri;
      const meant = nearest(name ?? '', this.files.keys());
      throw new StepFailure(
        `The fixture's \`files\` have no \`${name}\`.${meant ? ` Did you mean \`${meant}\`?` : ''}`,
      );
    };
    return new Map([...values].map(([key, value]) => [key, resolved(value)]));
  }
}
