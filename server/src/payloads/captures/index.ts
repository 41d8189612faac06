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

type Parsed = { readonly [key: string]: Parsed } | null | undefined;

/** A few property reads on what `JSON.parse` gave. If this is false, `deliveriesIn` finds nothing. */
export function mayBeCapture(parsed: unknown): boolean {
  const value = parsed as Parsed;
  if (typeof value !== 'object' || value === null) return false;
  if (Array.isArray(value)) return mayBeRequest(value[0] as Parsed);
  return (
    mayBeRequest(value) ||
    value.log?.entries !== undefined ||
    mayBeRequest(value.data?.[0]) ||
    mayBeRequest(value.requests?.[0]) ||
    mayBeRequest(value.models?.[0]) ||
    mayBeRequest(value.results?.[0])
  );
}

function mayBeRequest(item: Parsed): boolean {
  return (
    item?.headers !== undefined ||
    item?.request?.raw !== undefined ||
    item?.data?.headers !== undefined ||
    item?.flowId !== undefined ||
    item?.event_data_id !== undefined ||
    item?.original_event_data_id !== undefined
  );
}

/** The same for JSON text, without parsing it. */
export function textMayBeCapture(text: string): boolean {
  return /"(?:headers|entries|raw|flowId|(?:original_)?event_data_id)"\s*:/.test(text);
}
