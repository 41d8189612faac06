/** The words of a report, for a terminal and for the editor. */
import { count } from '../../text/words';
import { CHANGE_NAMES, type ProbeFinding, type ProbeReport, type Verdict } from './report';

const MAX_PAYLOAD_WIDTH = 600;
const MAX_OTHERS = 4;
const NOT_TRIED = '·';

export function summaryOf({ findings, trials, probed }: ProbeReport): string {
  const kinds = (['crash', 'silent', 'shape'] as const).flatMap((kind) => {
    const amount = findings.filter(({ finding }) => finding === kind).length;
    return amount > 0 ? `${amount} ${kind}` : [];
  });
  const found = findings.length > 0 ? `${count(findings.length, 'finding')} (${kinds.join(', ')})` : 'No findings';
  return `${found} in ${count(trials, 'damaged payload')}, made from ${count(probed, 'fixture')}.`;
}

export function shownPayload({ payload }: ProbeFinding): string {
  return payload.length > MAX_PAYLOAD_WIDTH ? `${payload.slice(0, MAX_PAYLOAD_WIDTH).toWellFormed()}…` : payload;
}

/** The lines under a finding. */
export function detailsOf(finding: ProbeFinding): string[] {
  const { fixture, also } = finding;
  const others = also.slice(0, MAX_OTHERS).map(({ path, change }) => `${path} ${change}`);
  const more = also.length > MAX_OTHERS ? `, and ${also.length - MAX_OTHERS} more` : '';
  return [
    `payload: ${shownPayload(finding)}`,
    `made from: ${fixture}`,
    ...(also.length > 0 ? [`also: ${others.join(', ')}${more}`] : []),
  ];
}

/** A row for each field and a column for each change. Harm is in capitals, so that it stands out without colour. */
export function tableOf(
  { fields }: ProbeReport,
  tint: (text: string, verdict: Verdict) => string = (text) => text,
): string[] {
  const changes = CHANGE_NAMES.filter((name) => fields.some(({ verdicts }) => verdicts[name]));
  const width = Math.min(60, Math.max('field'.length, ...fields.map(({ path }) => path.length)));
  const textOf = (verdict: Verdict | undefined): string =>
    verdict === 'crash' || verdict === 'silent' || verdict === 'shape' ? verdict.toUpperCase() : (verdict ?? NOT_TRIED);
  const columns = changes.map((name) => ({
    name,
    size: Math.max(name.length, ...fields.map(({ verdicts }) => textOf(verdicts[name]).length)),
  }));
  const row = (label: string, cells: readonly string[]): string => [label.padEnd(width), ...cells].join('  ').trimEnd();
  const cell = (verdict: Verdict | undefined, size: number): string =>
    (verdict ? tint(textOf(verdict), verdict) : NOT_TRIED) + ' '.repeat(size - textOf(verdict).length);
  const heads = columns.map(({ name, size }) => name.padEnd(size));
  const rows = fields.map(({ path, verdicts }) =>
    row(
      path,
      columns.map(({ name, size }) => cell(verdicts[name], size)),
    ),
  );
  return rows.length > 0 ? [row('field', heads), ...rows] : ['The flow reads no single field of these payloads.'];
}
