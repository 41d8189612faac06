/** Probes a flow on the fixtures beside it. */
import { join } from 'node:path';
import { graded, type Diagnostic } from '../../features/diagnostics';
import { ignoredRanges } from '../../features/ignores';
import type { Stop } from '../../features/probe/bench';
import type { NamedSource } from '../../features/probe/probe';
import { ruleOf, type ProbeFinding, type ProbeReport } from '../../features/probe/report';
import type { Flow } from '../../flow/flow';
import { describeProblem, FixtureError, subfolderOf } from '../../payloads/fixture';
import { count } from '../../text/words';
import type { FixtureRef, FixtureSet } from '../fixtures';
import { Scratch } from '../running/scratch';
import type { Settings } from '../settings';
import { flowRequestOf } from '../worker/flowRequest';
import type { FlowSource, Workspace } from '../workspace';

const [MAX_FIXTURES, MAX_FIXTURES_LENGTH] = [1000, 50_000_000];
/** How many runs may have to be stopped before the probe gives up. Each costs the time limit. */
const MAX_STOPS = 4;

export type ProbeResult =
  | { readonly kind: 'report'; readonly report: ProbeReport }
  | { readonly kind: 'cancelled' }
  | { readonly kind: 'impossible'; readonly reason: string };

export interface ProbeOptions {
  readonly signal?: AbortSignal;
  /** Hears of the share of the work that is done. */
  readonly onProgress?: (share: number) => void;
}

type SavedSource = FlowSource & { readonly path: string };

/** Kestra must be able to load the flow. */
export async function probe(
  workspace: Workspace,
  source: SavedSource,
  flow: Flow,
  { signal, onProgress }: ProbeOptions = {},
): Promise<ProbeResult> {
  const { path, file } = source;
  const set = workspace.fixtures.of(path, flow);
  if (set.problem !== undefined) return { kind: 'impossible', reason: `${set.problem}.` };
  if (set.fixtures.length === 0)
    return { kind: 'impossible', reason: 'The flow has no fixture. A probe starts from a payload that it accepts.' };
  const { fixtures, omissions } = gather(workspace, path, set);
  const scratch = new Scratch();
  const payloads = fixtures.map((one) => one.source.own);
  const stopped = new Map<number, Stop>();
  const request = {
    ...flowRequestOf(file, flow),
    fixtures,
    surroundings: { ...workspace.placeOf(path, flow, payloads), scratch: scratch.path },
    stopped,
    cursor: new Int32Array(new SharedArrayBuffer(8)),
  };
  try {
    for (;;) {
      const options = { timeLimit: workspace.settingsOf(path).timeLimit, signal, onProgress };
      const outcome = await workspace.testRunner.job('probe', request, options);
      if (outcome.kind === 'done' && outcome.result) return resultOf(workspace, source, outcome.result, omissions);
      if (outcome.kind === 'done' || outcome.cause === 'abort') return { kind: 'cancelled' };
      const [run = 0, task = -1] = request.cursor;
      if (outcome.cause === 'fault' || stopped.size === MAX_STOPS || stopped.has(run))
        return { kind: 'impossible', reason: `The probe could not go on. ${outcome.message}` };
      stopped.set(run, { task: flow.tasks[task]?.id, message: `${outcome.message} It may never end.` });
    }
  } finally {
    scratch.remove();
  }
}

/** The subfolders take turns, so that a limit leaves out no event type. */
function gather(workspace: Workspace, path: string, set: FixtureSet): { fixtures: NamedSource[]; omissions: string[] } {
  const seen = new Map<string | undefined, number>();
  const turnOf = ({ name }: FixtureRef): number => {
    const turn = seen.get(subfolderOf(name)) ?? 0;
    seen.set(subfolderOf(name), turn + 1);
    return turn;
  };
  const queue = set.fixtures.map((fixture) => ({ fixture, turn: turnOf(fixture) })).sort((a, b) => a.turn - b.turn);
  const read = workspace.fixtures.reader(path, set);
  const fixtures: NamedSource[] = [];
  const problems = new Set<string>();
  let [taken, length] = [0, 0];
  for (const { fixture } of queue) {
    if (taken === MAX_FIXTURES || length > MAX_FIXTURES_LENGTH) break;
    taken++;
    try {
      const source = read(fixture);
      length += source.own?.text.length ?? 0;
      fixtures.push({ name: fixture.name, source });
    } catch (error) {
      if (!(error instanceof FixtureError)) throw error;
      problems.add(`Left out as unreadable: ${describeProblem(error.problem)}.`);
    }
  }
  const rest = queue.length - taken;
  const unread = rest > 0 ? [`Left out, past the limit of what a probe reads: ${count(rest, 'fixture')}.`] : [];
  return { fixtures, omissions: [...problems, ...unread] };
}

function resultOf(workspace: Workspace, { path, file }: FlowSource, found: ProbeReport, unread: string[]): ProbeResult {
  const omissions = [...found.omissions, ...unread];
  if (found.trials === 0) {
    const lack =
      found.probed === 0
        ? 'No fixture has a payload that the flow accepts.'
        : 'The flow reads no field of its fixtures.';
    return { kind: 'impossible', reason: [lack, ...omissions].join(' ') };
  }
  const ignored = ignoredRanges(file);
  const findings = found.findings.filter(
    (finding) =>
      diagnosticOf(finding, workspace.settingsOf(path)).length > 0 &&
      !ignored.some((ignore) => ignore.silences(ruleOf(finding.finding), finding.span.start)),
  );
  const silenced = found.findings.length - findings.length;
  if (silenced > 0) omissions.push(`Silenced by a comment or a setting: ${count(silenced, 'finding')}.`);
  return { kind: 'report', report: { ...found, findings, omissions } };
}

/** None if the settings turn its kind off. */
export function diagnosticOf({ finding, span, message }: ProbeFinding, { rules }: Settings): Diagnostic[] {
  return graded({ rule: ruleOf(finding), severity: 'warning', span, message }, rules);
}

/** Where a finding's payload is saved: in the file that has it already, else in a new one. */
export function fixturePathOf(finding: ProbeFinding, folder: string, { files }: Workspace): string {
  const { path, change, subfolder = '', file } = finding;
  const field = (path.match(/[\p{L}\d_]+/gu) ?? []).slice(-2).join('-').slice(0, 60);
  const stem = ['probe', field, change].filter(Boolean).join('-');
  for (let number = 1; ; number++) {
    const candidate = join(folder, subfolder, `${stem}${number > 1 ? `-${number}` : ''}${file.ending}`);
    if (!files.exists(candidate) || files.read(candidate) === file.text) return candidate;
  }
}
