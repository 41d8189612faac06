import { valueAt, type Value } from '../data/value';
import type { Fixture } from './fixture';

/** The headers in which senders name the event. */
export const EVENT_HEADER =
  /^(?:x-github-event|x-gitlab-event|x-shopify-topic|x-wc-webhook-topic|ce-type|x-event-(?:type|name|key))$/i;

const EVENT_FIELDS = ['event_type', 'eventType', 'event', 'topic', 'type'];

/** By a header, else by a known envelope, else by the subfolder, else by a field that is named like one. */
export function eventTypeOf({ scenario, payload }: Fixture, subfolder: string | undefined): string | undefined {
  const text = (value: Value | undefined): string | undefined => {
    const first = Array.isArray(value) ? value[0] : value;
    return typeof first === 'string' ? first : undefined;
  };
  const body = payload?.value ?? scenario.trigger.get('body');
  const field = (name: string): Value | undefined => valueAt(body, [name]);
  const headers = scenario.trigger.get('headers');
  const header = headers instanceof Map ? [...headers].find(([name]) => EVENT_HEADER.test(name))?.[1] : undefined;
  // Stripe, CloudEvents and Standard Webhooks.
  const isEnvelope =
    field('object') === 'event' ||
    field('specversion') !== undefined ||
    (field('data') !== undefined && field('timestamp') !== undefined);
  const named = EVENT_FIELDS.map(field).find((value) => typeof value === 'string');
  return text(header) ?? (isEnvelope ? text(field('type')) : undefined) ?? subfolder ?? text(named);
}
