import {
  CodeActionKind,
  MessageType,
  ShowMessageNotification,
  type CancellationToken,
  type CodeAction,
  type CodeActionParams,
  type Connection,
  type WorkDoneProgressReporter,
} from 'vscode-languageserver/node';
import type { Diagnostic } from '../features/diagnostics';
import { safeName } from '../payloads/filing';
import type { Snapshot } from '../workspace/openFlow';
import { Probes } from '../workspace/probing/probes';
import { fixturePathOf } from '../workspace/probing/probing';
import type { Session } from '../workspace/session';
import { refuse, toSpan, uriOf } from './convert';
import { invocationOf, writableFixtures, write } from './invocation';
import { findingActions, findingDiagnostics, idOf, viewOf } from './probeView';
import type { FileLocation, InitializationOptions } from './protocol';
import {
  CLEAR_FINDINGS,
  PROBE,
  PROBED,
  SAVE_FINDING,
  type FindingTarget,
  type ProbedParams,
  type ProbeView,
} from './protocol/probing';
import type { Publisher } from './publisher';
import { saved, showLocation } from './showing';
import { signalOf } from './waiting';

export const PROBE_COMMANDS = [PROBE, SAVE_FINDING, CLEAR_FINDINGS];

/** The probe's commands, and its findings as diagnostics with their actions. */
export class Probing {
  private readonly probes: Probes;

  constructor(
    private readonly connection: Connection,
    private readonly session: Session,
    publisher: Publisher,
    private readonly options: InitializationOptions,
  ) {
    this.probes = new Probes(session, (uri) => {
      const snapshot = session.get(uri)?.snapshot;
      if (snapshot) publisher.publishDiagnostics(uri, snapshot, this.diagnosticsIn(uri, snapshot));
      this.tell(uri);
    });
  }

  /** It also tells the extension where they now are. */
  moveTo(uri: string, snapshot: Snapshot): Diagnostic[] {
    if (this.probes.of(uri).length > 0) this.tell(uri);
    return this.diagnosticsIn(uri, snapshot);
  }

  actions(
    { textDocument: { uri }, range, context: { only } }: CodeActionParams,
    { path, file }: Snapshot,
  ): CodeAction[] {
    if (only && !only.includes(CodeActionKind.QuickFix)) return [];
    const place = { uri, file, selection: toSpan(file.lines, range) };
    const canShow = this.options.drawsRunThrough === true;
    return this.probes
      .of(uri)
      .flatMap((probed) => findingActions(place, probed, this.session.workspace.settingsOf(path), canShow));
  }

  async execute(
    command: string,
    target: FindingTarget | undefined,
    token: CancellationToken,
    progress: WorkDoneProgressReporter,
  ): Promise<ProbeView | FileLocation | null> {
    if (command === PROBE) return this.probe(target, token, progress);
    if (command === SAVE_FINDING) return this.save(target);
    this.probes.clear(target?.uri ?? '');
    return null;
  }

  private diagnosticsIn(uri: string, { path, file }: Snapshot): Diagnostic[] {
    return this.probes
      .of(uri)
      .flatMap((probed) => findingDiagnostics(file, probed, this.session.workspace.settingsOf(path)));
  }

  private viewsOf(uri: string): ProbeView[] {
    const file = this.session.get(uri)?.snapshot.file;
    return file ? this.probes.of(uri).map((probed) => viewOf(file, probed)) : [];
  }

  private tell(uri: string): void {
    if (this.options.drawsRunThrough)
      void this.connection.sendNotification(PROBED, { uri, views: this.viewsOf(uri) } satisfies ProbedParams);
  }

  /** The extension shows the progress and the result itself. For any other client, the server does. */
  private async probe(
    given: FindingTarget | undefined,
    token: CancellationToken,
    ofClient: WorkDoneProgressReporter,
  ): Promise<ProbeView | null> {
    const { connection, session, options } = this;
    const call = invocationOf(given, session, connection);
    const { target, document, flow } = call;
    const index = document.snapshot.file.flows.indexOf(flow);
    const own = options.drawsRunThrough ? undefined : await connection.window.createWorkDoneProgress();
    const progress = own ?? ofClient;
    const signal = signalOf(token, own?.token);
    if (token.isCancellationRequested) return null;
    session.workspace.fixtures.forget();
    progress.begin('Probing', 0, undefined, true);
    const onProgress = (share: number): void => progress.report(Math.floor(share * 100));
    const result = await this.probes
      .probe(target.uri, document, index, { signal, onProgress })
      .finally(() => progress.done());
    if (result.kind === 'impossible') refuse(result.reason);
    const view = result.kind === 'report' ? this.viewsOf(target.uri).find((one) => one.flow === index) : undefined;
    if (view && own) {
      void connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Info, message: view.summary });
      await showLocation(call, saved(`${safeName(flow.id)}.probe.txt`, view));
    }
    return view ?? null;
  }

  private async save(target: FindingTarget | undefined): Promise<FileLocation> {
    const call = invocationOf(target, this.session, this.connection);
    const index = call.document.snapshot.file.flows.indexOf(call.flow);
    const findings = this.probes.of(call.target.uri).find(({ flow }) => flow === index)?.report.findings;
    const finding =
      findings?.find((one) => idOf(one) === target?.finding) ?? refuse('This finding is gone. Probe the flow again.');
    const { workspace } = this.session;
    const path = fixturePathOf(finding, writableFixtures(call).folder, workspace);
    if (!workspace.files.exists(path)) await write(call, path, () => finding.file.text);
    this.session.visit(path);
    const location = { uri: uriOf(path), line: 0 };
    if (!this.options.drawsRunThrough) await showLocation(call, location);
    return location;
  }
}
