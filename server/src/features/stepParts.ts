import { printJson } from '../data/print';
import { tryReadJson } from '../data/readJson';
import { mapOf, valueAt, type Value } from '../data/value';
import type { HttpRequest, StepReport } from '../flow/run/report';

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

/** The records that a step wrote, for the public JSON form. */
export function recordsValue({ records }: StepReport): Value | undefined {
  return records && [];
}

export function requestValue({ method, uri, headers }: HttpRequest, body: Value | undefined): Value {
  return mapOf({ method, uri, headers: mapOf(headers), body });
}
