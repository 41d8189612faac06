/** Requests that other tools recorded. A new format is a file here, a line in `FORMATS`, and a key in the two quick tests. */
import { valueAt, type Value } from '../../data/value';
import { deliveriesOf, type CaptureFormat, type Delivery, type JsonPath, type Request } from './delivery';
import { har } from './har';
import { hookdeck } from './hookdeck';
import { kestra } from './kestra';
import { ngrok } from './ngrok';
import { plain } from './plain';
import { webhookSite } from './webhookSite';

export { headerOf, type Body, type Delivery, type Lists } from './delivery';
export { deliveriesInHttp, type Include } from './http';

const FORMATS: readonly CaptureFormat[] = [plain, har, webhookSite, ngrok, hookdeck, kestra];

/** The requests in a capture: one, a tool's export of many, or an array of them. `undefined` for a plain payload. */
export function deliveriesIn(value: Value): Delivery[] | undefined {
  for (const format of FORMATS) {
    const requests = requestsIn(value, format);
    if (requests) return deliveriesOf(format.name, requests);
  }
  return undefined;
}

/** Such as "read as a capture (HAR)". */
export function readAs(format: string): string {
  return `read as a capture (${format})`;
}

function requestsIn(value: Value, format: CaptureFormat): Request[] | undefined {
  if (!(value instanceof Map)) return listed(value, [], format);
  const one = format.read(value, []);
  const path = one ? undefined : format.listIn?.(value);
  if (!path) return one && [one];
  const list = valueAt(value, path);
  // Only a HAR says what it is without an item.
  const isEmptyHar = format === har && Array.isArray(list) && list.length === 0 && valueAt(value, ['log', 'creator']);
  return isEmptyHar ? [] : listed(list, path, format);
}

function listed(list: Value | undefined, path: JsonPath, format: CaptureFormat): Request[] | undefined {
  if (!Array.isArray(list) || list.length === 0) return undefined;
  const requests: Request[] = [];
  for (const item of list) {
    const request = item instanceof Map ? format.read(item, [...path, requests.length]) : undefined;
    if (!request) return undefined;
    requests.push(request);
  }
  return requests;
}

/** A request has one of these fields, or `headers` beside a `body` or `content`. */
export const REQUEST_SIGNS = 'request.raw data.headers flowId event_data_id original_event_data_id'.split(' ');
/** Where exports have their lists of requests. */
export const REQUEST_LISTS = 'data requests models results'.split(' ');

/** If this is false of JSON text, `deliveriesIn` finds nothing in it. */
export function textMayBeCapture(text: string): boolean {
  return /"(?:headers|entries|raw|flowId|(?:original_)?event_data_id)"\s*:/.test(text);
}
