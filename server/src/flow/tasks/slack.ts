import { noOutputs } from '../types/typedStep';
import { printJson } from '../../data/print';
import { JsonError, readJson, tryReadJson } from '../../data/readJson';
import { mapOf, valueAt, type Value } from '../../data/value';
import { requireKnownJson } from '../../pebble/placeholders';
import { StepFailure } from '../run/failure';
import type { Step } from '../run/step';
import { SLACK } from '../typeNames';
import { responseOf } from './response';
import type { TaskType } from './taskType';

export const slack: TaskType = {
  type: SLACK,
  required: ['url'],
  rendersWhenMocked: true,
  outputs: noOutputs,
  async run(step) {
    const uri = await step.properties.text(step.required('url'));
    const payload = await payloadOf(step);
    const body = printJson(payload);
    step.report.request = { method: 'POST', uri, headers: { 'Content-Type': 'application/json' }, body };
    const text = valueAt(payload, ['text']);
    const action = `Slack: ${typeof text === 'string' ? `"${text.trim()}"` : body}`;
    const response = responseOf(step, action);
    if (response.code < 200 || response.code > 299) {
      throw new StepFailure(
        `Slack webhook request failed with status ${response.code}: ${response.body ?? ''}`,
        response,
      );
    }
    step.report.summary = action;
    return step.mock?.state;
  },
};

async function payloadOf(step: Step): Promise<Value> {
  const payload = await step.text('payload');
  if (payload !== undefined) {
    try {
      return readJson(payload, { ignoreRest: true });
    } catch (error) {
      if (!(error instanceof JsonError)) throw error;
      requireKnownJson(payload);
      step.report.input = payload;
      step.failAt('payload', `The rendered payload is not JSON: ${error.describeIn(payload)}.`);
    }
  }
  const message = await step.text('messageText');
  if (message === undefined) step.failAt('payload', "Either 'messageText' or 'payload' must be provided");
  const json = tryReadJson(message);
  return json instanceof Map ? json : mapOf({ text: toSlackMarkup(message) });
}

function toSlackMarkup(markdown: string): string {
  return markdown
    .replace(/\*\*(.*?)\*\*/g, '*$1*')
    .replace(/__(.*?)__/g, '_$1_')
    .replace(/\[(.*?)\]\((.*?)\)/g, '<$2|$1>');
}
