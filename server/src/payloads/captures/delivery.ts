import { printJson } from '../../data/print';
import { tryReadJson } from '../../data/readJson';
import { isNumeric, toNumber, type Value, type ValueMap } from '../../data/value';
import { epochOf, timeOfText } from '../profile/scalars';

export type JsonPath = readonly (string | number)[];

/** Headers or query parameters as Kestra holds them: each name, as it was written, has a list. */
export type Lists = Map<string, string[]>;

export interface Body {
  readonly text: string;
  /** What a webhook makes of the text: an object or array if it is one in JSON, else the text. A form stays text. */
  readonly value: Value;
}

/** Where the parts of a delivery are: as paths in a JSON capture, or as offsets in the text of an `.http` file. */
export type Place =
  | { readonly path: JsonPath; readonly body: JsonPath; readonly headers: JsonPath }
  | { readonly start: number; readonly bodyStart: number; readonly end: number };

/** One request, as a tool recorded it. */
export interface Request {
  readonly body?: Body;
  readonly headers: Lists;
  readonly query: Lists;
  readonly method?: string;
  /** It may be only a path. Its query is in `query`. */
  readonly url?: string;
  /** In milliseconds since 1970. */
  readonly receivedAt?: number;
  /** The event type, if the tool names it. */
  readonly event?: string;
  /** What else an execution started with, in the keys of a scenario. */
  readonly scenario?: ValueMap;
  /** Why it cannot be used, such as a body that the tool cut short. */
  readonly problem?: string;
  readonly place: Place;
}

export interface Delivery extends Request {
  /** The kind of capture, for people: "HAR", "ngrok". */
  readonly format: string;
  /** Which request of its capture it is, from 1. Requests that are left out count too. */
  readonly number: number;
}

/** A way in which a tool saves requests as JSON. */
export interface CaptureFormat {
  readonly name: string;
  /** Where an export of many has its list, if the value is such an export. */
  readonly listIn?: (value: ValueMap) => readonly string[] | undefined;
  /** `undefined` if the item is not a request in this format. */
  readonly read: (item: ValueMap, path: JsonPath) => Request | undefined;
}

/** Numbers requests. Beside ones with a body, a bare GET is a browser or a health check, and is left out. */
export function deliveriesOf(format: string, requests: readonly Request[]): Delivery[] {
  const all = requests.map((request, index) => ({ ...request, format, number: index + 1, ...refusalOf(request) }));
  const isAside = ({ body, method = '', problem }: Request): boolean =>
    !body && problem === undefined && /^(?:GET|HEAD|OPTIONS)$/i.test(method);
  return all.some(({ body }) => body) ? all.filter((one) => !isAside(one)) : all;
}

function refusalOf({ headers, scenario }: Request): Pick<Request, 'problem'> {
  return !scenario && /^multipart\/form-data/i.test(headerOf(headers, 'content-type') ?? '')
    ? { problem: 'a `multipart/form-data` body is not simulated; give its `formFields` in a `.case.json` file' }
    : {};
}

export function bodyOfText(text: string | undefined): Body | undefined {
  if (!text) return undefined;
  const value = /^\s*[[{]/.test(text) ? tryReadJson(text.trimStart(), { ignoreRest: true }) : undefined;
  return { text, value: value ?? text };
}

/** Bytes that are no text reach a flow in base64. */
export function bodyOfBytes(bytes: Buffer): Body | undefined {
  const text = bytes.toString();
  return bodyOfText(Buffer.from(text).equals(bytes) ? text : bytes.toString('base64'));
}

/** A body that a tool may have parsed. A form is written out again, because Kestra does not parse one. */
export function bodyOfValue(value: Value | undefined, headers: Lists): Body | undefined {
  if (value === undefined || value === null) return undefined;
  if (typeof value === 'string') return bodyOfText(value);
  if (!(value instanceof Map) && !Array.isArray(value)) return bodyOfText(printJson(value));
  if (value instanceof Map && /x-www-form-urlencoded/i.test(headerOf(headers, 'content-type') ?? ''))
    return bodyOfText(formText(listsOf(value)));
  let text: string | undefined;
  return {
    value,
    get text() {
      return (text ??= printJson(value));
    },
  };
}

/** From an object of texts or lists, or from a list of `{name, value}`. */
export function listsOf(value: Value | undefined): Lists {
  const pairs = Array.isArray(value)
    ? value.flatMap((pair) => (pair instanceof Map ? [[textAt(pair, 'name') ?? '', pair.get('value')] as const] : []))
    : value instanceof Map
      ? value
      : [];
  const lists: Lists = new Map();
  for (const [name, given = null] of pairs)
    for (const one of Array.isArray(given) ? given : [given])
      addTo(lists, name, typeof one === 'string' ? one : one === null ? '' : printJson(one));
  return lists;
}

export function addTo(lists: Lists, name: string, value: string): void {
  if (!lists.get(name)?.push(value)) lists.set(name, [value]);
}

export function formText(lists: Lists): string {
  const pairs = [...lists].flatMap(([name, values]) => values.map((value): [string, string] => [name, value]));
  return new URLSearchParams(pairs).toString();
}

/** Takes the query off a URL. `otherwise` is for a URL that has none. */
export function targetOf(url: string | undefined, otherwise?: Value): Pick<Request, 'url' | 'query'> {
  const [, base, search] = /^([^?#]*)(?:\?([^#]*))?/.exec(url ?? '') ?? [];
  const text = search || (typeof otherwise === 'string' ? otherwise : undefined);
  if (text === undefined) return { url: base || undefined, query: listsOf(otherwise) };
  const query: Lists = new Map();
  for (const [name, value] of new URLSearchParams(text)) addTo(query, name, value);
  return { url: base || undefined, query };
}

/** `name` is in lower case. A scenario may give a header without its list. */
export function headerOf(headers: Value | undefined, name: string): string | undefined {
  if (!(headers instanceof Map)) return undefined;
  for (const [written, value] of headers)
    if (written.length === name.length && written.toLowerCase() === name)
      return scalarText(Array.isArray(value) ? value[0] : value);
  return undefined;
}

/** A string, or the digits of a number. */
export function scalarText(value: Value | undefined): string | undefined {
  return typeof value === 'string' ? value : isNumeric(value) ? printJson(value) : undefined;
}

export function textAt(map: Value | undefined, key: string): string | undefined {
  const value = map instanceof Map ? map.get(key) : undefined;
  return typeof value === 'string' ? value : undefined;
}

/** A date and time, in UTC if it has no zone, or seconds or milliseconds since 1970. */
export function timeOf(value: Value | undefined): number | undefined {
  return typeof value === 'string' ? timeOfText(value) : isNumeric(value) ? epochOf(toNumber(value)) : undefined;
}
