import { gunzipSync } from 'node:zlib';
import { number } from '../../text/words';
import { bodyOfBytes, headerOf, listsOf, targetOf, textAt, timeOf } from './delivery';
import type { CaptureFormat, Lists, Request } from './delivery';

const MAX_UNPACKED_BYTES = 64 * 2 ** 20;

/** What the agent's `/api/requests/http` answers, or one request of it. `raw` is the whole request, in base64. */
export const ngrok: CaptureFormat = {
  name: 'ngrok',
  listIn: () => ['requests'],
  read(item, path) {
    const request = item.get('request');
    const [raw, method] = [textAt(request, 'raw'), textAt(request, 'method')];
    if (!(request instanceof Map) || raw === undefined || method === undefined) return undefined;
    const bytes = Buffer.from(raw, 'base64');
    const hasHead = bytes.toString('latin1', 0, 16).startsWith(`${method} `);
    if (!hasHead && !item.has('tunnel_name')) return undefined;
    const headers = listsOf(request.get('headers'));
    return {
      ...(hasHead ? bodyIn(bytes, headers) : { body: bodyOfBytes(bytes) }),
      headers,
      method,
      ...targetOf(textAt(request, 'uri')),
      receivedAt: timeOf(item.get('start')),
      place: { path, body: [...path, 'request', 'raw'], headers: [...path, 'request', 'headers'] },
    };
  },
};

function bodyIn(raw: Buffer, headers: Lists): Pick<Request, 'body' | 'problem'> {
  const blank = raw.indexOf('\r\n\r\n');
  const start = blank < 0 ? raw.length : blank + 4;
  const isChunked = /^transfer-encoding:.*chunked/im.test(raw.toString('latin1', 0, start));
  const bytes = isChunked ? joinChunks(raw.subarray(start)) : raw.subarray(start);
  if (!bytes) return { problem: 'ngrok kept only the start of the body' };
  if (headerOf(headers, 'content-encoding') === 'gzip') {
    try {
      return { body: bodyOfBytes(gunzipSync(bytes, { maxOutputLength: MAX_UNPACKED_BYTES })) };
    } catch {
      return { problem: 'its gzip body is cut short, damaged or over 64 MB' };
    }
  }
  const [body, sent] = [bodyOfBytes(bytes), Number(headerOf(headers, 'content-length'))];
  // JSON that is whole was edited rather than cut.
  return bytes.length < sent && typeof body?.value !== 'object'
    ? { problem: `ngrok kept only ${number(bytes.length)} of the body's ${number(sent)} bytes` }
    : { body };
}

/** `undefined` if the last chunk is missing. */
function joinChunks(bytes: Buffer): Buffer | undefined {
  const chunks: Buffer[] = [];
  for (let at = 0; ;) {
    const end = bytes.indexOf('\r\n', at);
    const size = parseInt(bytes.toString('latin1', at, end), 16);
    if (end < 0 || !(size >= 0)) return undefined;
    if (size === 0) return Buffer.concat(chunks);
    chunks.push(bytes.subarray(end + 2, end + 2 + size));
    at = end + size + 4;
  }
}
