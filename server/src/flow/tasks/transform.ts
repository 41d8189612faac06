/** What TransformValue and TransformItems share. */
import type { Node, Tree } from '../../jsonata/ast';
import { parseJsonata } from '../../jsonata/parse';
import { refusalsOf } from '../../jsonata/run/dialect/refusals';
import type { EngineSettings, Evaluation, Failure } from '../../jsonata/run/evaluate';
import { caveatsOn, placeholdersIn, requireKnown, withPlaceholdersAs } from '../../pebble/placeholders';
import type { Rendered } from '../../pebble/render';
import { Lines } from '../../text/lines';
import { textOf, type Span } from '../../text/span';
import { code } from '../../text/words';
import { StepFailure } from '../run/failure';
import { inlineValuesOf, observationsOf } from '../run/observations';
import type { Step } from '../run/step';
import type { YamlNode } from '../yaml';

/** The `expression` of a step that runs, with the way back from its text to the flow. */
export class StepExpression {
  readonly tree: Tree;

  /** Fails the step if Kestra would not compile it. */
  static async of(step: Step): Promise<StepExpression> {
    const node = step.required('expression');
    return new StepExpression(step, node, await step.properties.rendered(node));
  }

  private constructor(
    private readonly step: Step,
    private readonly node: YamlNode,
    private readonly rendered: Rendered,
  ) {
    this.tree = parseJsonata(rendered.text);
    const problem = this.tree.problems[0] ?? refusalsOf(this.tree)[0];
    const unknown = placeholdersIn(rendered.text);
    if (!problem) {
      for (const caveat of caveatsOn(unknown)) step.caveat(caveat);
      return;
    }
    if (parseJsonata(withPlaceholdersAs('x', rendered.text)).problems.length === 0) requireKnown(unknown);
    const message = problem.message + this.placeOf(problem.span);
    throw new StepFailure(`Invalid JSONata expression. Error: ${message}`, this.markAt(problem.span, message));
  }

  /** The task's `maxDepth` and `timeout`, and the run's clock and random numbers. */
  async settings(): Promise<EngineSettings> {
    const { step } = this;
    const { now, random } = step.properties.environment;
    const maxDepth = await step.integer(step.task.property('maxDepth'));
    const onCondition = ({ anchor }: Node, holds: boolean): void => {
      const place = this.toFile({ start: anchor - 1, end: anchor });
      if (place) step.reach(String(holds), place.start);
    };
    return { maxDepth, timeoutMs: step.timeoutMs, now, random, onCondition: step.isCovered ? onCondition : undefined };
  }

  /** Puts what an evaluation saw into the step's report. */
  show({ caveats, traces }: Evaluation): void {
    const { report } = this.step;
    const toFile = (range: Span): Span | undefined => (this.isPrinted(range) ? undefined : this.toFile(range));
    for (const caveat of caveats) this.step.caveat(caveat);
    if (this.step.isQuick) return;
    report.observations.push(...observationsOf(traces, toFile));
    report.inlineValues.push(...inlineValuesOf(this.tree, traces, (range) => this.toFile(range)));
  }

  /** `subject` names the record. */
  fail({ message, evidence, range, isDeliberate }: Failure, subject?: string): never {
    const words = [message.replace(/\.$/, isDeliberate ? '.' : ''), evidence].filter(Boolean).join('. ');
    if (!isDeliberate) requireKnown(placeholdersIn(words));
    const cause = (subject === undefined ? '' : `${subject}: `) + words + this.placeOf(range);
    throw new StepFailure('Failed to evaluate expression', { cause, ...this.markAt(range, cause, isDeliberate) });
  }

  private toFile(range: Span): Span | undefined {
    const written = this.rendered.toTemplate(range);
    return written && this.node.kind === 'scalar' ? this.node.text?.toFile(written) : undefined;
  }

  /** Whether it lies within what one `{{ }}` printed, such as a file. */
  private isPrinted({ start, end }: Span): boolean {
    const [first, last] = [start, end - 1].map((at) => this.rendered.toTemplate({ start: at, end: at + 1 }));
    return first !== undefined && first.end - first.start > 1 && first.start === last?.start;
  }

  /** A mark can only cover the `{{ }}`, so words say where in its text the fault is. */
  private placeOf(range: Span): string {
    const { text } = this.rendered;
    const start = Math.min(range.start, text.trimEnd().length - 1);
    if (start < 0 || !this.isPrinted({ start, end: Math.max(range.end, start + 1) })) return '';
    const quoted = range.end > range.start ? `, at ${code(textOf(text, range))}` : '';
    return ` (line ${new Lines(text).positionAt(start).line + 1} of the rendered expression${quoted})`;
  }

  private markAt(range: Span, message: string, isDeliberate = false): StepFailure['details'] {
    const span = this.toFile(range) ?? { start: this.node.start, end: this.node.end };
    return { summary: message, mark: { span, message, isDeliberate } };
  }
}
