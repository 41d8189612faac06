import type { Value, ValueMap } from '../../data/value';
import { SENDERS } from '../senders';
import { bodyOfBytes, bodyOfValue, listsOf, targetOf, textAt, timeOf, type CaptureFormat } from './delivery';

const METHOD = ['method', 'httpMethod'];
const URL = ['url', 'uri', 'path', 'webhookUrl'];
const QUERY = ['query', 'parameters', 'queryStringParameters', 'params'];
const TIME = ['receivedAt', 'received_at', 'timestamp', 'time', 'created_at', 'createdAt'];
const KEYS = new Set([
  ...['headers', 'body', 'topic', 'id', 'ip', 'isBase64Encoded', 'executionMode'],
  ...[METHOD, URL, QUERY, TIME].flat(),
]);

/** Only a request that was received has these. */
const RECEIVED = new Set([
  ...['user-agent', 'content-length', 'x-forwarded-for'],
  ...SENDERS.flatMap(({ signs }) => signs.flat().flatMap((sign) => /^header:(.*)/.exec(sign)?.[1] ?? [])),
]);

/** `{headers, body}`, with nothing beside them but what describes a request, or with headers that settle it. Imported fixtures have this form. */
export const plain: CaptureFormat = {
  name: 'headers and body',
  read(item, path) {
    const written = item.get('headers');
    if (!(written instanceof Map) || !item.has('body')) return undefined;
    const isReceived = [...written.keys()].some((name) => RECEIVED.has(name.toLowerCase()));
    if (!isReceived && [...item.keys()].some((key) => !KEYS.has(key))) return undefined;
    const first = (keys: readonly string[]): Value | undefined => item.get(keys.find((key) => item.has(key)) ?? '');
    const [method, url] = [METHOD, URL].map(first).map((value) => (typeof value === 'string' ? value : undefined));
    if (![...written.values()].flat().every(isScalar) || (method === undefined && !areHttp(written))) return undefined;
    const headers = listsOf(written);
    return {
      body:
        item.get('isBase64Encoded') === true
          ? bodyOfBytes(Buffer.from(textAt(item, 'body') ?? '', 'base64'))
          : bodyOfValue(item.get('body'), headers),
      headers,
      method,
      ...targetOf(url, first(QUERY)),
      receivedAt: timeOf(first(TIME)),
      event: textAt(item, 'topic'),
      place: { path, body: [...path, 'body'], headers: [...path, 'headers'] },
    };
  },
};

function isScalar(value: Value): boolean {
  return !(value instanceof Map) && !Array.isArray(value);
}

/** A mail, a table and a message on a queue have headers and a body too. */
function areHttp(headers: ValueMap): boolean {
  const names = [...headers.keys()];
  if (names.some((name) => /^(?:subject|to|mime-version)$/i.test(name))) return false;
  return names.length === 0 || names.some((name) => /^(?:\w+-[\w-]+|host|accept|authorization|cookie)$/i.test(name));
}
