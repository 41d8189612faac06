import { tryReadJson } from '../data/readJson';
import { mapOf, type Value } from '../data/value';
import type { RunReport, StepReport } from '../flow/run/report';
import { recordsValue, requestValue } from './stepParts';

/** A run in its public JSON form. Numbers keep every digit. */
export function reportValue({ state, error, reason, outputs, caveats, steps }: RunReport): Value {
  const listed = (items: readonly string[]): Value | undefined => (items.length > 0 ? [...items] : undefined);
  const stepValue = (step: StepReport): Value =>
    mapOf({
      id: step.id,
      subflow: step.subflow,
      iterations: step.iterations?.map(({ loop, index, key, value }) => mapOf({ loop, index, key, value })),
      state: step.state,
      attempts: step.attempts,
      omitted: step.omitted,
      outputs: step.outputs && tryReadJson(step.outputs),
      request: step.request && requestValue(step.request, step.request.body),
      records: recordsValue(step),
      logs: listed(step.logs),
      error: step.error,
      caveats: listed(step.caveats),
    });
  return mapOf({
    state,
    error,
    reason,
    outputs: outputs && tryReadJson(outputs),
    caveats: listed(caveats),
    steps: steps.map(stepValue),
  });
}
