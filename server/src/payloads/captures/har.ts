import { valueAt } from '../../data/value';
import { bodyOfBytes, bodyOfText, formText, listsOf, targetOf, textAt, timeOf, type CaptureFormat } from './delivery';

/** HTTP Archive 1.2, which browsers, proxies and webhook.site export. */
export const har: CaptureFormat = {
  name: 'HAR',
  listIn: (value) =>
    ['version', 'creator'].some((key) => valueAt(value, ['log', key]) !== undefined) || value.size === 1
      ? ['log', 'entries']
      : undefined,
  read(entry, path) {
    const request = entry.get('request');
    const [method, url] = [textAt(request, 'method'), textAt(request, 'url')];
    // An entry outside a log is too like any log of requests.
    if (path[0] !== 'log' || !(request instanceof Map) || method === undefined) return undefined;
    const posted = request.get('postData');
    const text = textAt(posted, 'text');
    // HTTP/2 writes its request line as headers.
    const headers = new Map([...listsOf(request.get('headers'))].filter(([name]) => !name.startsWith(':')));
    const body =
      text && textAt(posted, 'encoding') === 'base64'
        ? bodyOfBytes(Buffer.from(text, 'base64'))
        : bodyOfText(text || formText(listsOf(valueAt(posted, ['params']))));
    const size = request.get('bodySize');
    return {
      body,
      headers,
      method,
      ...targetOf(url, request.get('queryString')),
      receivedAt: timeOf(entry.get('startedDateTime')),
      problem: !body && typeof size === 'number' && size > 0 ? 'the request was saved without its body' : undefined,
      place: { path, body: [...path, 'request', 'postData', 'text'], headers: [...path, 'request', 'headers'] },
    };
  },
};
