/** The findings of the probes that were asked for in an editor, kept up to date with their flows. */
import { refusalOf } from '../../features/diagnostics';
import { movedFindings } from '../../features/probe/moved';
import type { ProbeReport } from '../../features/probe/report';
import { UNSAVED_FLOW } from '../fixtures';
import type { OpenFlow } from '../openFlow';
import { probe, type ProbeOptions, type ProbeResult } from './probing';
import type { Change, Session } from '../session';

/** A probe that took no longer than this is done again after each change, when typing pauses. */
const MAX_REPEATED_MS = 10_000;
const PAUSE_MS = 400;

export interface Probed {
  /** Which of the file's flows. */
  readonly flow: number;
  readonly report: ProbeReport;
  /** The flow or a fixture has changed, and no probe is about to follow. */
  readonly isOutdated: boolean;
}

interface Entry extends Probed {
  /** The text that the places of the findings are in. */
  readonly text: string;
  readonly isQuick: boolean;
}

interface State {
  readonly document: OpenFlow;
  readonly entries: Map<number, Entry>;
  /** Stops the repetition that is at work or waiting. */
  repetition?: AbortController;
}

export class Probes {
  private readonly states = new Map<string, State>();

  constructor(
    private readonly session: Session,
    private readonly onChange: (uri: string) => void,
  ) {
    session.onDidChange((change) => this.follow(change));
  }

  /** With the places of the findings in the present text. */
  of(uri: string): Probed[] {
    const state = this.states.get(uri);
    if (!state || state.document !== this.session.get(uri)) return [];
    const { text, flows } = state.document.snapshot.file;
    for (const [flow, entry] of state.entries) {
      if (entry.text === text) continue;
      const report = { ...entry.report, findings: movedFindings(entry.report.findings, entry.text, text) };
      state.entries.set(flow, { ...entry, report, text });
    }
    return [...state.entries.values()].filter(({ flow }) => flow < flows.length);
  }

  async probe(uri: string, document: OpenFlow, index: number, options: ProbeOptions): Promise<ProbeResult> {
    const { path, file } = document.snapshot;
    const flow = file.flows[index];
    if (path === undefined) return { kind: 'impossible', reason: UNSAVED_FLOW };
    const refusal = flow && refusalOf(flow);
    if (!flow || refusal)
      return { kind: 'impossible', reason: `Kestra would refuse to load this flow. ${refusal?.message ?? ''}` };
    const start = performance.now();
    const result = await probe(this.session.workspace, { path, file }, flow, options);
    if (options.signal?.aborted || document !== this.session.get(uri)) return { kind: 'cancelled' };
    if (result.kind !== 'report') return result;
    const known = this.states.get(uri);
    const state: State = known?.document === document ? known : { document, entries: new Map() };
    this.states.set(uri, state);
    const isQuick = performance.now() - start <= MAX_REPEATED_MS;
    state.entries.set(index, { flow: index, report: result.report, isOutdated: false, text: file.text, isQuick });
    if (document.snapshot.file.text !== file.text) this.outdate(uri, state);
    this.onChange(uri);
    return result;
  }

  clear(uri: string): void {
    this.states.get(uri)?.repetition?.abort();
    if (this.states.delete(uri)) this.onChange(uri);
  }

  private follow({ path, isSame }: Change): void {
    for (const [uri, state] of this.states) {
      const { document } = state;
      if (document !== this.session.get(uri)) this.clear(uri);
      else if (!isSame && (path === undefined || path === document.path || document.dependsOn(path)))
        this.outdate(uri, state);
    }
  }

  private outdate(uri: string, state: State): void {
    state.repetition?.abort();
    const { signal } = (state.repetition = new AbortController());
    const repeat = async (): Promise<void> => {
      for (const [flow, { isQuick }] of [...state.entries]) {
        if (signal.aborted) return;
        const result = isQuick && this.session.autoRun && (await this.probe(uri, state.document, flow, { signal }));
        const entry = state.entries.get(flow);
        if (!entry || signal.aborted || (result && result.kind === 'report')) continue;
        state.entries.set(flow, { ...entry, isOutdated: true });
        this.onChange(uri);
      }
    };
    setTimeout(() => void repeat().catch((error: unknown) => this.session.fault(error)), PAUSE_MS).unref();
  }
}
