import { changed, withoutNullMembers } from '../../shape/combine';
import { objectIn } from '../../shape/make';
import { NOWHERE } from '../../shape/worlds';
import { textMemo } from '../../text/memo';
import { summarize } from '../../data/print';
import { JsonError, readJson } from '../../data/readJson';
import { withoutNulls, type Value } from '../../data/value';
import { parseJsonata } from '../../jsonata/parse';
import { evaluateRemembering } from '../../jsonata/run/evaluate';
import type { Span } from '../../text/span';
import { StepFailure } from '../run/failure';
import { inlineValuesOf, observationsOf } from '../run/observations';
import type { Step } from '../run/step';
import { TRANSFORM_VALUE } from '../typeNames';
import type { TaskType } from './taskType';

const DEFAULT_MAX_DEPTH = 1000;

const inputs = textMemo<Value>(8_000_000);

export const transformValue: TaskType = {
  type: TRANSFORM_VALUE,
  required: ['from', 'expression'],
  outputs(step) {
    const result = withoutNullMembers(step.transform(step.jsonOf('from')));
    return objectIn(step.live, { value: changed(result, { absent: NOWHERE, null: result.null | result.absent }) });
  },
  async run(step) {
    const { report } = step;
    const node = step.required('expression');
    const rendered = await step.properties.rendered(node);
    const toFile = (range: Span): Span | undefined => {
      const written = rendered.toTemplate(range);
      return written && node.kind === 'scalar' ? node.text?.toFile(written) : undefined;
    };
    const markAt = (range: Span, message: string, isDeliberate = false): StepFailure['details'] => ({
      summary: message,
      mark: { span: toFile(range) ?? { start: node.start, end: node.end }, message, isDeliberate },
    });

    const tree = parseJsonata(rendered.text);
    const [problem] = tree.problems;
    if (problem)
      throw new StepFailure(
        `Invalid JSONata expression. Error: ${problem.message}`,
        markAt(problem.span, problem.message),
      );
    const template = tree.nodes.find(({ kind }) => kind === 'template');
    if (template) {
      const message = "Kestra's JSONata has no template strings.";
      throw new StepFailure(`Invalid JSONata expression. Error: ${message}`, markAt(template, message));
    }

    const input = await inputOf(step);
    const maxDepth = Number(await step.text('maxDepth')) || DEFAULT_MAX_DEPTH;
    const { value, failure, caveats, traces } = await evaluateRemembering(tree, input, { maxDepth });
    report.caveats.push(...caveats);
    report.observations.push(...observationsOf(traces, toFile));
    report.inlineValues.push(...inlineValuesOf(tree, traces, toFile));
    if (failure) {
      const cause = [failure.message.replace(/\.$/, failure.isDeliberate ? '.' : ''), failure.evidence]
        .filter(Boolean)
        .join('. ');
      throw new StepFailure('Failed to evaluate expression', {
        cause,
        ...markAt(failure.range, cause, failure.isDeliberate),
      });
    }
    const stored = withoutNulls(value ?? null);
    step.setOutputs(new Map([['value', stored]]));
    report.resultKey = 'value';
    report.summary = value === undefined ? 'matches nothing, so the value is null' : summarize(stored);
  },
};

async function inputOf(step: Step): Promise<Value | undefined> {
  const text = step.givenInput ?? (await step.properties.text(step.required('from')));
  step.report.input = text;
  try {
    return text.trim() === '' ? undefined : inputs(text, () => readJson(text, { ignoreRest: true }));
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    const summary = `\`from\` is not JSON: ${error.describeIn(text)}.`;
    return step.failAt('from', 'Failed to parse the JSON object passed through the `from` property.', {
      cause: summary,
      summary,
    });
  }
}
