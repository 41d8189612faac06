/** What an editor shows of a probe. */
import { CodeActionKind, type CodeAction } from 'vscode-languageserver/node';
import type { Diagnostic } from '../features/diagnostics';
import { ruleOf, type ProbeFinding } from '../features/probe/report';
import { detailsOf, shownPayload, summaryOf, tableOf } from '../features/probe/text';
import type { FlowFile } from '../flow/flow';
import { lineEnd } from '../text/lines';
import { span, touches, type Span } from '../text/span';
import type { Probed } from '../workspace/probing/probes';
import { diagnosticOf } from '../workspace/probing/probing';
import type { Settings } from '../workspace/settings';
import { toDiagnostic, toRange } from './convert';
import { CLEAR_FINDINGS, SAVE_FINDING, SHOW_PROBE, type FindingTarget, type ProbeView } from './protocol/probing';

const OUTDATED = 'The flow or a fixture has changed since the probe.';

export function idOf({ finding, path, change }: ProbeFinding): string {
  return `${ruleOf(finding)} ${path} ${change}`;
}

/** A value of many lines is marked on its first. */
function markOf({ text }: FlowFile, { span: { start, end } }: ProbeFinding): Span {
  return span(start, Math.min(end, lineEnd(text, start)));
}

export function findingDiagnostics(file: FlowFile, { report, isOutdated }: Probed, settings: Settings): Diagnostic[] {
  return report.findings.flatMap((finding) => {
    const message = [finding.message, `Payload: ${shownPayload(finding)}`, ...(isOutdated ? [OUTDATED] : [])].join(
      '\n',
    );
    return diagnosticOf({ ...finding, message, span: markOf(file, finding) }, settings);
  });
}

/** `canShow`: the client has the command that opens the report. */
export function findingActions(
  { uri, file, selection }: { uri: string; file: FlowFile; selection: Span },
  probed: Probed,
  settings: Settings,
  canShow: boolean,
): CodeAction[] {
  const action = (title: string, command: string, finding?: ProbeFinding): CodeAction => {
    const target: FindingTarget = { uri, flow: probed.flow, finding: finding && idOf(finding) };
    const own = { ...probed, report: { ...probed.report, findings: finding ? [finding] : [] } };
    const diagnostics = findingDiagnostics(file, own, settings).map((one) => toDiagnostic(uri, file.lines, one));
    return { kind: CodeActionKind.QuickFix, title, diagnostics, command: { title, command, arguments: [target] } };
  };
  const here = probed.report.findings.filter((finding) => touches(markOf(file, finding), selection));
  if (here.length === 0) return [];
  return [
    ...here.map((finding) => action(`Save as fixture: ${finding.path} ${finding.change}`, SAVE_FINDING, finding)),
    ...(canShow ? [action("Show the probe's table", SHOW_PROBE)] : []),
    action("Clear the probe's findings", CLEAR_FINDINGS),
  ];
}

/** The report has half of the window, and its table must not be wrapped by the editor. */
function wrapped(text: string, firstMargin: string, margin: string): string[] {
  const parts = text.match(/[^]{1,80}$|[^]{1,79}(?:[ ,]|$)|[^]{80}/gu) ?? [];
  return parts.map((part, index) => (index === 0 ? firstMargin : margin) + part.trim());
}

export function viewOf(file: FlowFile, { flow, report, isOutdated }: Probed): ProbeView {
  const summary = summaryOf(report);
  const lines = [
    `Probe of ${file.flows[flow]?.id}`,
    summary,
    ...(isOutdated ? [OUTDATED] : []),
    '',
    ...tableOf(report),
  ];
  const findings = report.findings.map((finding) => {
    const { message } = finding;
    const range = toRange(file.lines, markOf(file, finding));
    const line = lines.push('');
    lines.push(...wrapped(`${finding.finding.toUpperCase()}  ${message}`, '', '  '));
    lines.push(...detailsOf(finding).flatMap((detail) => wrapped(detail, '  ', '    ')));
    return { id: idOf(finding), message, range, line };
  });
  if (report.omissions.length > 0)
    lines.push('', ...report.omissions.flatMap((omission) => wrapped(omission, '', '  ')));
  return { flow, summary, text: `${lines.join('\n')}\n`, findings };
}
