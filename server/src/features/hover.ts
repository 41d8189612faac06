import type { FlowFile } from '../flow/flow';
import type { RecordsReport } from '../flow/run/records';
import type { Observation, StepReport } from '../flow/run/report';
import { holds, span, textOf, type Span } from '../text/span';
import { abbreviate, count, number } from '../text/words';
import { reportOf, stepOf, type FlowRun } from './flowRun';
import { codeBlock, excerpt, plain } from './markdown';
import { indented, stepPart, type StepPart } from './stepParts';

const [MAX_RECORDS, MAX_RECORD_TEXT] = [20, 600];

export interface Hover {
  readonly span: Span;
  readonly markdown: string;
}

/** The target of a link that opens a part of a step, if the editor can do that. */
export type PartLink = (task: string, part: StepPart) => string | undefined;

/** What the run saw at an offset: a step on its `id` line, or the value of the smallest expression there. */
export function runHover(file: FlowFile, run: FlowRun, offset: number, linkTo: PartLink): Hover | undefined {
  const line = file.lines.line(file.lines.positionAt(offset).line);
  const observations = (reportOf(run)?.steps ?? [])
    .flatMap((step) => step.observations)
    .filter((seen) => holds(seen.span, offset));
  const [smallest] = observations.sort((a, b) => a.span.end - a.span.start - (b.span.end - b.span.start));
  if (smallest) {
    const owner = reportOf(run)?.steps.find((step) => !smallest.isPrinted && step.observations.includes(smallest));
    const record = owner?.records?.shown;
    const source =
      record === undefined ? run.fixture : `record ${number(record)}${run.fixture ? `, on ${run.fixture}` : ''}`;
    return { span: smallest.span, markdown: describeValue(file, smallest, source) };
  }
  const task = run.flow.tasks.find(({ label }) => holds(line, label.start));
  const step = task && stepOf(run, task.id);
  return (
    task &&
    step && {
      span: span(Math.min(offset, task.label.start), line.end),
      markdown: describeStep(step, run.fixture, linkTo),
    }
  );
}

function describeValue(
  { text }: FlowFile,
  { span: where, count: times, samples, isPrinted }: Observation,
  fixture: string | undefined,
): string {
  const shown = samples.map((sample) => sample ?? '/* nothing */');
  if (times > samples.length) shown.push(`/* …${times - samples.length} more */`);
  const facts = [
    isPrinted ? 'as printed' : '',
    times > 1 ? `evaluated ${count(times, 'time')}` : '',
    fixture ? `with ${fixture}` : '',
  ].filter(Boolean);
  const title = `**${plain(abbreviate(textOf(text, where), 60))}** ${plain(facts.join(', '))}`;
  return `${title}\n\n${codeBlock(excerpt(shown.join('\n')), isPrinted ? 'text' : 'jsonc')}`;
}

function describeStep(step: StepReport, fixture: string | undefined, linkTo: PartLink): string {
  const section = (part: StepPart, title: string, body: string[]): string[] => {
    const target = linkTo(step.id, part);
    return [`**${title}**${target ? ` · [open as JSON](${target})` : ''}`, ...body];
  };
  const json = (part: StepPart, title: string): string[] => {
    const text = stepPart(step, part);
    return text ? section(part, title, [codeBlock(excerpt(text, 200), 'json')]) : [];
  };
  const recordsSection = ({ first, count: total }: RecordsReport): string[] => {
    const lines = first
      .slice(0, MAX_RECORDS)
      .map((record) =>
        record.length > MAX_RECORD_TEXT ? `${record.slice(0, MAX_RECORD_TEXT).toWellFormed()}…` : record,
      );
    if (total > lines.length) lines.push(`/* …${number(total - lines.length)} more */`);
    return total === 0 ? [] : section('output', 'Records', [codeBlock(lines.join('\n'), 'jsonc')]);
  };
  const { request, records } = step;
  const head = request && [
    `${request.method} ${request.uri}`,
    ...Object.entries(request.headers).map(([name, value]) => `${name}: ${value}`),
  ];
  return [
    `**${plain(step.id)}** ${step.state}${fixture ? plain(` with ${fixture}`) : ''}`,
    ...step.caveats.map((caveat) => `⚠ ${plain(caveat)}`),
    ...(step.error === undefined ? [] : [codeBlock(excerpt(step.error))]),
    ...(step.error === undefined && !step.resultKey && !request && step.logs.length === 0 ? [plain(step.summary)] : []),
    ...(step.logs.length > 0 ? ['**Log**', codeBlock(excerpt(step.logs.join('\n')))] : []),
    ...(head
      ? section('request', 'Request, not sent', [
          codeBlock(excerpt(head.join('\n'))),
          ...(request.body ? [codeBlock(excerpt(indented(request.body), 200), 'json')] : []),
        ])
      : []),
    ...(records ? recordsSection(records) : json('output', 'Output')),
    ...json('input', records?.shown === undefined ? 'Input' : `Input, record ${number(records.shown)}`),
  ].join('\n\n');
}
