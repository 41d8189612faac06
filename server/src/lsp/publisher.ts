import { graded, type Diagnostic } from '../features/diagnostics';
import type { Workspace } from '../workspace/workspace';
import {
  DiagnosticSeverity,
  type ClientCapabilities,
  type Connection,
  type InlayHint,
} from 'vscode-languageserver/node';
import type { FlowRun } from '../features/flowRun';
import { lensesOf } from '../features/lenses';
import { runDiagnostics, runThroughOf, statusOf, type RunThrough } from '../features/runThrough';
import { payloadRouteOf } from '../flow/payloadRoute';
import type { FixtureProblem } from '../payloads/fixture';
import type { Batch, Snapshot } from '../workspace/openFlow';
import { BatchProgress } from './batchProgress';
import { SOURCE, toDiagnostic, toRange, uriOf } from './convert';
import { RUN_THROUGH, type InitializationOptions, type MarkState, type RunThroughParams } from './protocol';

const ICONS: Record<MarkState, string> = {
  SUCCESS: '✓',
  WARNING: '⚠',
  FAILED: '✗',
  SKIPPED: '○',
  NOT_RUN: '○',
  UNSIMULATED: '?',
};

/** Tells the client what has changed. */
export class Publisher {
  private readonly progress: BatchProgress;
  private readonly lensTitles = new Map<string, string>();
  private readonly brokenFixtures = new Map<string, FixtureProblem[]>();

  constructor(
    private readonly connection: Connection,
    private readonly capabilities: ClientCapabilities,
    private readonly options: InitializationOptions,
    private readonly workspace: Workspace,
  ) {
    this.progress = new BatchProgress(connection);
  }

  /** `findings` are those of a probe. */
  publish(uri: string, snapshot: Snapshot, findings: readonly Diagnostic[]): void {
    const { file, runs, isRunning } = snapshot;
    // YAML that is no flow, and never was one, is none of our business.
    if (file.flows.length === 0 && !this.lensTitles.has(uri)) return;
    this.progress.show(snapshot.batch);
    // A run that adds nothing leaves the diagnostics as they were sent before it.
    if (!runs.some(({ result }) => result) || this.failuresIn(snapshot).length > 0)
      this.publishDiagnostics(uri, snapshot, findings);
    if (this.options.drawsRunThrough)
      void this.connection.sendNotification(RUN_THROUGH, runThroughParams(uri, snapshot));
    if (isRunning) {
      if (!this.lensTitles.has(uri)) this.lensTitles.set(uri, '');
      return;
    }

    this.markFixtures(
      uri,
      runs.flatMap(({ result }) => (result?.kind === 'broken-fixture' ? [result.problem] : [])),
    );
    const { codeLens, inlayHint } = this.capabilities.workspace ?? {};
    const titles = runs
      .flatMap((run) => lensesOf(run))
      .map(({ title }) => title)
      .join('\n');
    if (codeLens?.refreshSupport && titles !== this.lensTitles.get(uri))
      this.connection.sendRequest('workspace/codeLens/refresh').catch(ignore);
    this.lensTitles.set(uri, titles);
    if (inlayHint?.refreshSupport && !this.options.drawsRunThrough)
      this.connection.languages.inlayHint.refresh().catch(ignore);
  }

  publishDiagnostics(uri: string, snapshot: Snapshot, findings: readonly Diagnostic[]): void {
    const { file, version } = snapshot;
    const shown = snapshot.diagnostics.filter(({ rule }) => rule !== 'yaml-syntax' || !this.options.hasYamlChecker);
    const diagnostics = [...shown, ...this.failuresIn(snapshot), ...findings].map((one) =>
      toDiagnostic(uri, file.lines, one),
    );
    void this.connection.sendDiagnostics({ uri, version, diagnostics });
  }

  withdraw(uri: string): void {
    if (this.lensTitles.delete(uri)) void this.connection.sendDiagnostics({ uri, diagnostics: [] });
    this.markFixtures(uri, []);
  }

  private failuresIn({ runs, diagnostics, path }: Snapshot): Diagnostic[] {
    return runs
      .flatMap((run) => runDiagnostics(run, diagnostics))
      .flatMap((failure) => graded(failure, this.workspace.settingsOf(path).rules));
  }

  /** A broken fixture is marked in its own file, for as long as some open flow runs on it. */
  private markFixtures(flowUri: string, problems: FixtureProblem[]): void {
    const paths = new Set([...(this.brokenFixtures.get(flowUri) ?? []), ...problems].map(({ path }) => path));
    this.brokenFixtures.set(flowUri, problems);
    for (const path of paths) {
      const current = [...this.brokenFixtures.values()].flat().filter((problem) => problem.path === path);
      const diagnostics = current.slice(0, 1).map(({ line, column, cause }) => ({
        range: { start: { line, character: column }, end: { line, character: column } },
        severity: DiagnosticSeverity.Error,
        source: SOURCE,
        code: 'broken-fixture',
        message: `This fixture cannot be used: ${cause}.`,
      }));
      void this.connection.sendDiagnostics({ uri: uriOf(path), diagnostics });
    }
  }
}

/** The run-through for editors that cannot draw it. */
export function inlayHints(snapshot: Snapshot): InlayHint[] {
  const { file, runs } = snapshot;
  return runs
    .flatMap((run) => viewOf(snapshot, run).annotations)
    .map(({ line, text, state }) => ({
      position: file.lines.positionAt(file.lines.line(line).end),
      label: state ? `${ICONS[state]} ${text}` : text,
      paddingLeft: true,
    }));
}

function viewOf({ file, batch }: Snapshot, run: FlowRun): RunThrough {
  const view = runThroughOf(file, run);
  if (batch?.run !== run) return view;
  // Of the steps that are at work or still to come, no state is known yet.
  const [verdict, ...rest] = view.annotations.filter(({ state }) => state !== 'NOT_RUN');
  const atWork = new Set(
    run.flow.task(batch.preview.step.id)?.lineage.map(({ label }) => file.lines.positionAt(label.start).line),
  );
  const annotations = rest.map((one) => (atWork.has(one.line) ? { ...one, state: undefined } : one));
  return { annotations: [{ line: verdict?.line ?? 0, text: runningText(batch) }, ...annotations], dimmed: [] };
}

function runningText({ preview }: Batch): string {
  return `running… ${Math.floor(preview.progress * 100)}%`;
}

function runThroughParams(uri: string, snapshot: Snapshot): RunThroughParams {
  const { file, version, runs, isRunning, batch } = snapshot;
  const views = runs.map((run) => viewOf(snapshot, run));
  return {
    uri,
    version,
    isRunning,
    annotations: views.flatMap(({ annotations }) => annotations),
    dimmed: views.flatMap(({ dimmed }) => dimmed.map((span) => toRange(file.lines, span))),
    flows: runs.map((run) => ({
      line: file.lines.positionAt(run.flow.node.start).line,
      fixture: run.fixture,
      takesFixtures: run.fixture !== undefined || payloadRouteOf(run.flow) !== undefined,
      status: batch?.run === run ? { text: runningText(batch), state: 'NOT_RUN' } : statusOf(file, run),
    })),
  };
}

/** A refresh is a hint, so a client may turn it down. */
function ignore(): void {}
