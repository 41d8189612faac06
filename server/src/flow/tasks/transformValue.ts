import { changed, withoutNullMembers } from '../../shape/combine';
import { objectIn } from '../../shape/make';
import { NOWHERE } from '../../shape/worlds';
import { textMemo } from '../../text/memo';
import { summarize } from '../../data/print';
import { JsonError, readJson } from '../../data/readJson';
import { withoutNulls, type Value } from '../../data/value';
import { compileJsonata, evaluateRemembering } from '../../jsonata/run/evaluate';
import { caveatsOn, placeholdersIn, requireKnownJson } from '../../pebble/placeholders';
import type { Step } from '../run/step';
import { TRANSFORM_VALUE } from '../typeNames';
import type { TaskType } from './taskType';
import { StepExpression } from './transform';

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
    const expression = await StepExpression.of(step);
    const input = await inputOf(step);
    const settings = await expression.settings();
    const evaluation = await (step.isQuick
      ? compileJsonata(expression.tree, settings).run(input)
      : evaluateRemembering(expression.tree, input, settings));
    const { value, failure } = evaluation;
    expression.show(evaluation);
    for (const caveat of caveatsOn(placeholdersIn(report.input ?? ''))) step.caveat(caveat);
    if (failure) expression.fail(failure);
    const stored = withoutNulls(value ?? null);
    step.setOutputs(new Map([['value', stored]]));
    report.resultKey = 'value';
    if (step.isQuick) return;
    report.summary = value === undefined ? 'matches nothing, so the value is null' : summarize(stored);
  },
};

async function inputOf(step: Step): Promise<Value | undefined> {
  const text = step.givenInput ?? (await step.properties.text(step.required('from')));
  step.report.input = text;
  try {
    const read = (): Value => readJson(text, { ignoreRest: true });
    // A run-through meets the same input at each keystroke, and a quick run never again.
    return text.trim() === '' ? undefined : step.isQuick ? read() : inputs(text, read);
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    requireKnownJson(text);
    const summary = `\`from\` is not JSON: ${error.describeIn(text)}.`;
    return step.failAt('from', 'Failed to parse the JSON object passed through the `from` property.', {
      cause: summary,
      summary,
    });
  }
}
