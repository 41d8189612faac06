import type { FlowFile } from '../flow/flow';
import type { StepReport, StepState } from '../flow/run/report';
import { child } from '../flow/yaml';
import { describeProblem } from '../payloads/fixture';
import { span, touches, type Span } from '../text/span';
import { abbreviate } from '../text/words';
import type { Diagnostic } from './diagnostics';
import { reportOf, verdictOf, type FlowRun } from './flowRun';

const MAX_TEXT = 140;
/** The rule name of a failure that a run found. */
export const RUN_FAILURE = 'run-failure';

/** Text for the end of a line. A step's has its state, which also gives the icon in the gutter. */
export interface Annotation {
  readonly line: number;
  readonly text: string;
  readonly state?: StepState | 'NOT_RUN';
}

export interface RunThrough {
  readonly annotations: readonly Annotation[];
  /** The tasks that did not run. */
  readonly dimmed: readonly Span[];
}

/** What to draw in a flow after a run. */
export function runThroughOf(file: FlowFile, run: FlowRun): RunThrough {
  const { flow } = run;
  const lineOf = (offset: number): number => file.lines.positionAt(offset).line;
  const annotate = (offset: number, text: string, state?: Annotation['state']): Annotation => ({
    line: lineOf(offset),
    text: abbreviate(text, MAX_TEXT),
    state,
  });
  const status = statusOf(file, run);
  const annotations = status ? [annotate((child(flow.node, 'id') ?? flow.node).start, status.text, status.state)] : [];
  const report = reportOf(run);
  if (!report || report.steps.length === 0) return { annotations, dimmed: [] };

  const steps = new Map(report.steps.map((step) => [step.id, step]));
  const dimmed: Span[] = [];
  for (const task of flow.tasks) {
    const step = steps.get(task.id);
    if (step) {
      const caveat = step.caveats.length > 0 ? ' ⚠' : '';
      annotations.push(annotate(task.label.start, abbreviate(step.summary, MAX_TEXT - 2) + caveat, step.state));
      annotations.push(...valueAnnotations(step, lineOf));
    } else {
      const isUnknown = task.lineage.some(
        ({ id }) => steps.get(id)?.state === 'UNSIMULATED' && report.state !== 'INCOMPLETE',
      );
      annotations.push(
        annotate(
          task.label.start,
          task.isOn('disabled') ? 'disabled' : isUnknown ? 'not simulated' : 'not run',
          'NOT_RUN',
        ),
      );
      if (!task.parent || steps.has(task.parent.id))
        dimmed.push(
          span(task.node.start, task.node.start + file.text.slice(task.node.start, task.node.end).trimEnd().length),
        );
    }
  }
  return { annotations, dimmed };
}

/** The outcome of the run as a whole. */
export function statusOf(
  file: FlowFile,
  { result, fixturesProblem }: FlowRun,
): { text: string; state: StepState } | undefined {
  if (fixturesProblem) return { text: fixturesProblem, state: 'FAILED' };
  if (!result) return undefined;
  if (result.kind === 'refused') {
    const line = file.lines.positionAt(result.diagnostic.span.start).line + 1;
    return { text: `not run: Kestra would refuse this flow, see line ${line}`, state: 'UNSIMULATED' };
  }
  if (result.kind === 'broken-fixture') {
    return { text: `not run: ${describeProblem(result.problem)}`, state: 'FAILED' };
  }
  const { report } = result;
  const text = [verdictOf(report), ...report.caveats.map((caveat) => `⚠ ${caveat}`)].join(' ');
  return { text, state: report.state === 'INCOMPLETE' ? 'UNSIMULATED' : report.state };
}

/** The places at which a run failed, unless a rule already speaks of them. */
export function runDiagnostics(run: FlowRun, known: readonly Diagnostic[]): Diagnostic[] {
  return (reportOf(run)?.steps ?? []).flatMap(({ mark, id }) => {
    const scalar = mark && run.flow.document.nodes.find((node) => node.kind === 'scalar' && touches(node, mark.span));
    if (
      !mark ||
      known.some(
        ({ severity, span, rule }) =>
          rule !== 'quadratic-map' &&
          rule !== 'collapsing-list' &&
          touches(span, (severity === 'error' && scalar) || mark.span),
      )
    )
      return [];
    const message = `${run.fixture ? `With ${run.fixture}` : 'When it runs'}, \`${id}\` fails here: ${mark.message}`;
    return [{ rule: RUN_FAILURE, severity: mark.isDeliberate ? 'info' : 'warning', span: mark.span, message }];
  });
}

function valueAnnotations({ inlineValues }: StepReport, lineOf: (offset: number) => number): Annotation[] {
  const byLine = new Map<number, StepReport['inlineValues']>();
  for (const value of inlineValues.toSorted((a, b) => a.offset - b.offset)) {
    byLine.set(lineOf(value.offset), [...(byLine.get(lineOf(value.offset)) ?? []), value]);
  }
  return [...byLine].map(([line, values]) => ({
    line,
    text: abbreviate(
      values.map(({ name, text }) => (values.length > 1 ? `${name} = ${text}` : `= ${text}`)).join(', '),
      MAX_TEXT,
    ),
  }));
}
