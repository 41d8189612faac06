import { summarize } from '../data/print';
import { tryReadJson } from '../data/readJson';
import { valueAt } from '../data/value';
import type { FlowFile } from '../flow/flow';
import { isFailure, type RunState, type StepReport, type StepState } from '../flow/run/report';
import { child, itemsOf, wordOf } from '../flow/yaml';
import { readAs } from '../payloads/captures';
import { describeProblem } from '../payloads/fixture';
import { RULES } from '../rules';
import { span, touches, type Span } from '../text/span';
import { abbreviate, count, number } from '../text/words';
import type { Diagnostic } from './diagnostics';
import {
  describeIteration,
  mostTelling,
  reportOf,
  runCount,
  runsByTask,
  summaryOf,
  verdictOf,
  type FlowRun,
} from './flowRun';

const MAX_TEXT = 140;
/** The rule name of a failure that a run found. */
export const RUN_FAILURE = 'run-failure';

/** The states that have an icon. */
type ShownState = Exclude<StepState, 'KILLED' | 'CANCELLED'>;

/** Text for the end of a line. A step's has its state, which also gives the icon in the gutter. */
export interface Annotation {
  readonly line: number;
  readonly text: string;
  readonly state?: ShownState | 'NOT_RUN';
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
  if (report?.state === 'FILTERED' && report.mark)
    annotations.push(annotate(report.mark.span.start, 'turns the event away', 'SKIPPED'));
  if (!report || (report.steps.length === 0 && report.state !== 'FILTERED')) return { annotations, dimmed: [] };

  const runs = runsByTask(report);
  const dimmed: Span[] = [];
  for (const task of flow.tasks) {
    const own = runs.get(task.id) ?? [];
    const step = mostTelling(own);
    if (step) {
      const caveat = own.some(({ caveats }) => caveats.length > 0) ? ' ⚠' : '';
      const text = abbreviate(describeRuns(own, step), MAX_TEXT - 2) + caveat;
      annotations.push(annotate(task.label.start, text, shown(step.state)));
      annotations.push(...valueAnnotations(step, lineOf));
    } else {
      const isUnknown = task.lineage.some(
        ({ id }) => runs.get(id)?.[0]?.state === 'UNSIMULATED' && report.state !== 'INCOMPLETE',
      );
      annotations.push(
        annotate(
          task.label.start,
          task.isOn('disabled') ? 'disabled' : isUnknown ? 'not simulated' : 'not run',
          'NOT_RUN',
        ),
      );
      if (!task.parent || runs.has(task.parent.id))
        dimmed.push(
          span(task.node.start, task.node.start + file.text.slice(task.node.start, task.node.end).trimEnd().length),
        );
    }
  }
  const outputs = report.outputs === undefined ? undefined : tryReadJson(report.outputs);
  for (const declaration of outputs === undefined ? [] : itemsOf(child(flow.node, 'outputs'))) {
    const id = child(declaration, 'id');
    const value = valueAt(outputs, [wordOf(id) ?? '']);
    if (id) annotations.push(annotate(id.start, value === undefined ? 'has no value' : `= ${summarize(value)}`));
  }
  return { annotations, dimmed };
}

/** For a task in a loop, how its runs ended, then one of them. */
function describeRuns(runs: readonly StepReport[], step: StepReport): string {
  const iteration = step.iterations?.at(-1);
  if (!iteration) return summaryOf(step);
  const tallies = [...new Set(runs.map(({ state }) => state))]
    .filter((state) => state !== 'SUCCESS' && runCount(runs) > 1)
    .map((state) => `${number(runCount(runs.filter((one) => one.state === state)))} ${state.toLowerCase()}`);
  return `${[count(runCount(runs), 'run'), ...tallies].join(', ')} · ${describeIteration(iteration, 24)} · ${summaryOf(step)}`;
}

function shown(state: RunState | StepState): ShownState {
  if (isFailure(state)) return 'FAILED';
  return state === 'INCOMPLETE' ? 'UNSIMULATED' : state === 'FILTERED' ? 'SKIPPED' : state;
}

/** The outcome of the run as a whole. */
export function statusOf(
  file: FlowFile,
  { result, fixturesProblem, capture }: FlowRun,
): { text: string; state: ShownState } | undefined {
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
  const origin = capture === undefined ? [] : [`· fixture ${readAs(capture)}`];
  const text = [verdictOf(report), ...origin, ...report.caveats.map((caveat) => `⚠ ${caveat}`)].join(' ');
  return { text, state: shown(report.state) };
}

/** The places at which a run failed, unless a rule already speaks of them. */
export function runDiagnostics(run: FlowRun, known: readonly Diagnostic[]): Diagnostic[] {
  const report = reportOf(run);
  const failures = (report?.steps ?? []).flatMap(({ mark, id }) => (mark ? [{ mark, subject: `\`${id}\`` }] : []));
  // A filter that is false does its job.
  if (report?.mark && (report.state !== 'FILTERED' || !report.mark.isDeliberate))
    failures.push({ mark: report.mark, subject: report.state === 'FILTERED' ? 'the trigger' : 'the flow' });
  const oneAtEachPlace = new Map(failures.toReversed().map((failure) => [failure.mark.span.start, failure]));
  return [...oneAtEachPlace.values()].reverse().flatMap(({ mark, subject }) => {
    const scalar = run.flow.document.nodes.find((node) => node.kind === 'scalar' && touches(node, mark.span));
    if (
      known.some(
        ({ severity, span, rule }) =>
          !RULES.some(({ name, neverFails }) => neverFails && name === rule) &&
          touches(span, (severity === 'error' && scalar) || mark.span),
      )
    )
      return [];
    const message = `${run.fixture ? `With ${run.fixture}` : 'When it runs'}, ${subject} fails here: ${mark.message}`;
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
