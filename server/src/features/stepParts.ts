import { printJson } from '../data/print';
import { readJson, tryReadJson } from '../data/readJson';
import { mapOf, valueAt, type Value } from '../data/value';
import type { HttpRequest, StepReport } from '../flow/run/report';

export type StepPart = 'input' | 'output' | 'request';

/** A part of a step as indented JSON, or as it is if it is not JSON. */
export function stepPart(step: StepReport, part: StepPart): string | undefined {
  if (part === 'input') return step.input && indented(step.input);
  if (part === 'output' && step.records && step.state !== 'FAILED')
    return printJson(recordsValue(step) ?? [], { pretty: true });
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

/** The first records that a step wrote. A step that failed has none. */
export function recordsValue({ records, error }: StepReport): Value | undefined {
  return records && (error === undefined || records.first.length > 0)
    ? records.first.map((record) => readJson(record))
    : undefined;
}

export function requestValue({ method, uri, headers }: HttpRequest, body: Value | undefined): Value {
  return mapOf({ method, uri, headers: mapOf(headers), body });
}
