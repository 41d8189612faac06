import { printJson } from '../data/print';
import { tryReadJson } from '../data/readJson';
import { mapOf, valueAt, type Value } from '../data/value';
import type { HttpRequest, RunReport, StepReport } from '../flow/run/report';

export type StepPart = 'input' | 'output' | 'request';

/** A part of a step as indented JSON, or as it is if it is not JSON. */
export function stepPart(step: StepReport, part: StepPart): string | undefined {
  if (part === 'input') return step.input && indented(step.input);
  if (part === 'output') {
    const outputs = step.outputs === undefined ? undefined : tryReadJson(step.outputs);
    const result = valueAt(outputs, step.resultKey === undefined ? [] : [step.resultKey]);
    return result === undefined ? undefined : printJson(result, { pretty: true });
  }
  if (!step.request) return undefined;
  const { body } = step.request;
  return printJson(requestValue(step.request, body === undefined ? undefined : (tryReadJson(body) ?? body)), {
    pretty: true,
  });
}

export function indented(text: string): string {
  const value = tryReadJson(text);
  return value === undefined ? text : printJson(value, { pretty: true });
}

/** A run in its public JSON form. Numbers keep every digit. */
export function reportValue({ state, error, caveats, steps }: RunReport): Value {
  const listed = (items: readonly string[]): Value | undefined => (items.length > 0 ? [...items] : undefined);
  const stepValue = (step: StepReport): Value =>
    mapOf({
      id: step.id,
      state: step.state,
      outputs: step.outputs && tryReadJson(step.outputs),
      request: step.request && requestValue(step.request, step.request.body),
      logs: listed(step.logs),
      error: step.error,
      caveats: listed(step.caveats),
    });
  return mapOf({ state, error, caveats: listed(caveats), steps: steps.map(stepValue) });
}

function requestValue({ method, uri, headers }: HttpRequest, body: Value | undefined): Value {
  return mapOf({ method, uri, headers: mapOf(headers), body });
}
