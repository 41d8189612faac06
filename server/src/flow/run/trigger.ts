import { mapOf, withoutNulls, type Value, type ValueMap } from '../../data/value';
import type { Scenario } from '../../payloads/scenario';
import { NotSimulated, OpenMap } from '../../pebble/errors';
import type { Flow } from '../flow';
import type { Task } from '../task';
import { WEBHOOK } from '../typeNames';
import { asText } from './properties';

const storedPayloads = new WeakMap<object, Value>();

/** The trigger that starts the run: the one that the scenario names, else the first webhook, else the first. */
export function triggerOf({ triggers }: Flow, { triggerId }: Scenario): Task | undefined {
  const webhooks = triggers.filter(({ type }) => type === WEBHOOK);
  return (
    triggers.find(({ id }) => id === triggerId) ??
    webhooks.find((webhook) => !webhook.isOn('disabled')) ??
    webhooks[0] ??
    triggers[0]
  );
}

/** Whether the scenario has a trigger start the run. If not, the run is one that is started by hand. */
export function isTriggered({ trigger, triggerId }: Scenario): boolean {
  return trigger.size > 0 || triggerId !== undefined;
}

/** The `trigger` variable. A flow with no trigger has none, unless the scenario gives it. */
export function triggerVariables(flow: Flow, scenario: Scenario, isQuick = false): ValueMap | undefined {
  // Only a run-through meets a payload again.
  const keep = isQuick ? withoutNulls : stored;
  const trigger = triggerOf(flow, scenario);
  const given: ValueMap = new Map(
    [...scenario.trigger].flatMap(([name, value]) => (value === null ? [] : [[name, keep(value)] as const])),
  );
  if (!trigger) return given.size > 0 ? given : undefined;
  const isWebhook = trigger.type === WEBHOOK;
  for (const name of isWebhook ? ['headers', 'parameters'] : []) given.set(name, listsOfText(given.get(name)));
  if (flow.version === '2.0' && isTriggered(scenario)) given.set('_context', contextOf(trigger));
  // A webhook has these variables and no others. Of other triggers, only what the scenario gives is known.
  const isRequestKnown = isWebhook && scenario.trigger.size > 0;
  return new OpenMap(given, (key) => {
    if (
      isWebhook
        ? isRequestKnown || (key !== undefined && key !== 'body')
        : key === undefined && scenario.trigger.size > 0
    )
      return undefined;
    const id = key ?? 'body';
    throw new NotSimulated(`There is no fixture that gives \`trigger.${id}\`.`, { kind: 'trigger', id });
  });
}

/** `trigger._context`, which only 2.0 has. */
export function contextOf({ id, type }: Task): ValueMap {
  return mapOf({ id, type });
}

/** The same object for the same payload, so that what is computed from it can be remembered. */
function stored(value: Value): Value {
  if (typeof value !== 'object' || value === null) return value;
  const kept = storedPayloads.get(value) ?? withoutNulls(value);
  storedPayloads.set(value, kept);
  Object.freeze(kept);
  return kept;
}

/** Each header and parameter is a list, although a scenario may give one value. */
function listsOfText(given: Value | undefined): ValueMap {
  const entries = given instanceof Map ? [...given] : [];
  return new Map(entries.map(([name, value]) => [name, (Array.isArray(value) ? value : [value]).map(asText)]));
}
