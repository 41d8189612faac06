import type { FlowFile } from '../flow/flow';
import type { Observation, StepReport } from '../flow/run/report';
import { holds, span, textOf, type Span } from '../text/span';
import { abbreviate, count } from '../text/words';
import { reportOf, stepOf, type FlowRun } from './flowRun';
import { codeBlock, excerpt, plain } from './markdown';
import { indented, stepPart, type StepPart } from './stepParts';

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
  if (smallest) return { span: smallest.span, markdown: describeValue(file, smallest, run.fixture) };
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
  const { request } = step;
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
          codeBlock(head.join('\n')),
          ...(request.body ? [codeBlock(excerpt(indented(request.body), 200), 'json')] : []),
        ])
      : []),
    ...json('output', 'Output'),
    ...json('input', 'Input'),
  ].join('\n\n');
}
