import { printJson } from '../data/print';
import { readJson } from '../data/readJson';
import { mapOf } from '../data/value';
import { refusalOf } from '../features/diagnostics';
import type { ProbeFinding, ProbeReport, Verdict } from '../features/probe/report';
import { detailsOf, summaryOf, tableOf } from '../features/probe/text';
import { fixturePathOf, probe } from '../workspace/probing/probing';
import type { Settings } from '../workspace/settings';
import { startWorkerAhead } from '../workspace/worker/runner';
import { writeWhole } from '../workspace/writing';
import { refusalError } from './diagnosticText';
import { chooseFlow, readSource, workspaceFor, type FileSource } from './sources';
import { CLEAR_LINE, codeFrame, inert, paint, placeOf, shownPath, tell, UsageError } from './terminal';

export interface ProbeCommandOptions {
  readonly format: 'text' | 'json';
  readonly flow?: string;
  readonly save?: boolean;
}

const TINTS: Record<Verdict, (text: string) => string> = {
  crash: paint.red,
  silent: paint.magenta,
  shape: paint.yellow,
  unknown: paint.dim,
  tolerated: paint.dim,
  rejected: paint.green,
};

/** Gives the exit status. */
export async function probeCommand(path: string, options: ProbeCommandOptions, settings: Settings): Promise<number> {
  const workspace = workspaceFor([path], settings);
  startWorkerAhead();
  const source = readSource(path, workspace);
  const flow = chooseFlow(source, options);
  const refusal = refusalOf(flow);
  if (refusal) throw refusalError(source, refusal);
  const { isTTY } = process.stderr;
  const onProgress = (share: number): unknown =>
    isTTY && process.stderr.write(`\rProbing… ${Math.floor(share * 100)}%`);
  const result = await probe(workspace, source, flow, { onProgress });
  if (isTTY) process.stderr.write(CLEAR_LINE);
  if (result.kind !== 'report') throw new UsageError(result.kind === 'impossible' ? result.reason : 'Stopped.');

  const { report } = result;
  if (options.format === 'json') {
    process.stdout.write(inert(jsonOf(report, source)));
    for (const omission of report.omissions) tell(omission);
  } else process.stdout.write(textOf(report, source));
  for (const finding of options.save ? report.findings : []) {
    const saved = fixturePathOf(finding, workspace.fixtures.of(source.path, flow).folder, workspace);
    if (workspace.files.exists(saved)) continue;
    writeWhole(saved, finding.file.text);
    tell(`Saved ${shownPath(saved)}`);
  }
  return Number(report.findings.length > 0);
}

function jsonOf({ findings }: ProbeReport, { path: flowPath, file: { lines } }: FileSource): string {
  const values = findings.map(({ finding, path, change, step, message, payload, fixture, span, also }) => {
    const { line, character } = lines.positionAt(span.start);
    return mapOf({
      ...{ finding, path, change, step, message, payload: readJson(payload), fixture },
      ...{ file: shownPath(flowPath), line: line + 1, column: character + 1 },
      also: also.map((other) => mapOf({ ...other })),
    });
  });
  return `${printJson(values, { pretty: true })}\n`;
}

function textOf(report: ProbeReport, source: FileSource): string {
  const safe = { ...report, fields: report.fields.map((field) => ({ ...field, path: inert(field.path) })) };
  const blocks = [
    ...report.findings.map((finding) => findingText(finding, source)),
    tableOf(safe, (text, verdict) => TINTS[verdict](text)).join('\n'),
    [...report.omissions.map((omission) => paint.dim(inert(omission))), paint.bold(summaryOf(report))].join('\n'),
  ];
  return `${blocks.join('\n\n')}\n`;
}

function findingText(finding: ProbeFinding, { path, file: { lines } }: FileSource): string {
  const tint = TINTS[finding.finding];
  return [
    `${paint.bold(placeOf(path, lines, finding.span.start))} ${tint(finding.finding)}: ${inert(finding.message)}`,
    codeFrame(lines, finding.span, tint),
    ...detailsOf(finding).map((line) => paint.dim(`  ${inert(line)}`)),
  ].join('\n');
}
