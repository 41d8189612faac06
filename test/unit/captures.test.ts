import fc from 'fast-check';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { readJson } from '../../server/src/data/readJson';
import { requestsOf } from '../../server/src/payloads/capturedFixtures';
import { deliveriesIn, deliveriesInHttp, textMayBeCapture } from '../../server/src/payloads/captures';
import { withoutCredentials } from '../../server/src/payloads/credentials';
import { fileOf, folderFor } from '../../server/src/payloads/filing';
import { readFixture } from '../../server/src/payloads/fixture';
import { locate } from '../../server/src/payloads/locate';
import { TapeMessage } from '../../server/src/payloads/tapeMessage';
import { Lines } from '../../server/src/text/lines';
import { captureOf, FORMATS, HOOK_URL, nameFor, rawRequest, TIME } from '../support/captures';
import '../support/seed';

const read = (value) => deliveriesIn(readJson(typeof value === 'string' ? value : JSON.stringify(value)));
const requestsIn = (format, text) => requestsOf({ path: nameFor(format), text, line: 0 });
const message = new TapeMessage();
const mayBeCapture = (text) =>
  message.open(Buffer.from(text)) && (message.mayBeExport() || message.enterBody() !== 'no request');
const plain = (lists) => Object.fromEntries(lists);
const bodies = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 })).map((value) => JSON.stringify(value));

describe.each(FORMATS)('%s', (format) => {
  test('gives each request whole', () => {
    const body = '{"id":820982911946154508,"note":"é \\" 😀"}';
    const text = captureOf(format, [{ body: '{}' }, { body, headers: { 'X-Topic': 'a' }, url: `${HOOK_URL}?v=1%202` }]);
    const [, { delivery }] = requestsIn(format, text);
    expect(delivery).toMatchObject({ format, number: 2, body: { text: body } });
    expect(delivery.body.value.get('id')).toBe(820982911946154508n);
    expect([plain(delivery.headers), plain(delivery.query)]).toEqual([{ 'X-Topic': ['a'] }, { v: ['1 2'] }]);
    if (format === '.http') return;
    expect(delivery.receivedAt).toBe(Date.parse(TIME));
    expect([mayBeCapture(text), textMayBeCapture(text)]).toEqual([true, true]);
  });

  test('any body reaches the fixture, and survives being imported', () => {
    fc.assert(
      fc.property(fc.array(bodies, { minLength: 1, maxLength: 3 }), (texts) => {
        const text = captureOf(
          format,
          texts.map((body) => ({ body })),
        );
        const requests = requestsIn(format, text);
        const values = texts.map((body) => readJson(body));
        expect(requests.map(({ fixture }) => readFixture({ own: fixture }).payload.value)).toEqual(values);
        expect(requests.map(({ delivery }) => read(fileOf(delivery).text)[0].body.value)).toEqual(values);
      }),
      { numRuns: 40 },
    );
  });

  test.each([0, 2])('evidence points into the file, indented by %i', (indent) => {
    const second = { body: '{"a":"\\n\\u00e9",\n"price":"2.50"}', headers: { 'X-Topic': 'paid' } };
    const text = captureOf(format, [{ body: '{"price":1}' }, second], indent).replaceAll('\n', '\r\n');
    const lines = new Lines(text);
    const marked = (...path) => {
      const { start, end } = locate({ text: () => requestsIn(format, text)[1].fixture }, { path });
      return text.slice(lines.offsetAt(start), lines.offsetAt(end)).replaceAll('\\', '');
    };
    expect(marked('payload', 'price')).toBe(format === 'ngrok' ? '"raw"' : '"price":"2.50"');
    expect(marked('trigger', 'headers', 'X-Topic')).toMatch(/X-Topic[^]*paid/);
  });
});

test.each([
  { headers: ['a', 'b'], body: [[1, 2]] },
  { headers: { From: 'a@example.com', Subject: 'Hi', 'Content-Type': 'text/plain' }, body: 'Hello' },
  { headers: { 'content-type': 'a' }, body: 'b', partition: 3 },
  { headers: { title: 'Invoice' }, body: 'text' },
  { headers: { 'x-a': { deep: 1 } }, body: {} },
  [{ headers: {}, body: {} }, { id: 1 }],
  { log: { entries: [{ message: 'started' }] } },
  { log: { entries: [] } },
  { data: [{ uuid: 'a', content: 'b' }] },
  { requests: [{ request: { method: 'POST', raw: 'hello' } }] },
  { id: 'evt_1', object: 'event', data: { object: {} } },
  { flowId: 'a', namespace: 'b', state: 'FAILED' },
  { results: [] },
  [],
])('%j stays a payload', (value) => {
  expect(read(value)).toBeUndefined();
});

test('any JSON can be asked, and the quick tests miss no capture', () => {
  const key = fc.constantFrom(...'headers body log entries request raw method data models flowId namespace'.split(' '));
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.jsonValue({ maxDepth: 0 }),
      fc.dictionary(key, tie('value'), { maxKeys: 3 }),
      fc.array(tie('value'), { maxLength: 2 }),
    ),
  }));
  fc.assert(
    fc.property(value, (parsed) => {
      const mayBe = mayBeCapture(JSON.stringify(parsed)) && textMayBeCapture(JSON.stringify(parsed));
      expect(mayBe || read(JSON.stringify(parsed)) === undefined).toBe(true);
    }),
  );
});

describe('bodies', () => {
  const har = (request) => read({ log: { entries: [{ request: { method: 'POST', url: '/', ...request } }] } })[0];
  const ngrok = (body, headers) =>
    read({ request: { method: 'POST', headers, uri: '/', raw: rawRequest({ body, headers }) } })[0];
  const FORM = { 'Content-Type': 'application/x-www-form-urlencoded' };

  test('a form stays text, as in Kestra', () => {
    expect(har({ postData: { params: [{ name: 'a b', value: 'é&' }] } }).body.value).toBe('a+b=%C3%A9%26');
    expect(read({ headers: FORM, body: { a: '1', b: ['2', '3'] } })[0].body.value).toBe('a=1&b=2&b=3');
  });

  test('base64, chunks and gzip are undone', () => {
    expect(har({ postData: { text: btoa('[1]'), encoding: 'base64' } }).body.value).toEqual([1]);
    expect(read({ headers: {}, body: btoa('[1]'), isBase64Encoded: true })[0].body.value).toEqual([1]);
    expect(ngrok('2\r\n[1\r\n1\r\n]\r\n0\r\n\r\n', { 'Transfer-Encoding': 'chunked' }).body.value).toEqual([1]);
    expect(ngrok(gzipSync('[1]'), { 'Content-Encoding': 'gzip' }).body.value).toEqual([1]);
  });

  test('one that is lost or not simulated is a problem', () => {
    expect(ngrok('{"a":', { 'Content-Length': '2000' }).problem).toBe("ngrok kept only 5 of the body's 2,000 bytes");
    expect(ngrok('9\r\n[1', { 'Transfer-Encoding': 'chunked' }).problem).toMatch(/only the start/);
    expect(har({ bodySize: 90 }).problem).toMatch(/without its body/);
    expect(ngrok('--a', { 'Content-Type': 'multipart/form-data; boundary=a' }).problem).toMatch(/not simulated/);
    expect(read({ models: [{ id: 'evt_1', team_id: 't', event_data_id: 'e' }] })[0].problem).toMatch(/include=data/);
  });

  test('a bare GET is left out, and keeps its number', () => {
    expect(read(captureOf('HAR', [{}, { body: '{}' }])).map(({ number }) => number)).toEqual([2]);
  });
});

describe('.http', () => {
  test("REST Client's style", () => {
    const text = `\uFEFF@host = https://example.com
@id = {{prefix}}-1
@prefix = A

# @name first
POST {{host}}/hook
  ?a=1
  &b=2 HTTP/1.1
// a comment
X-Topic: {{prefix}}
X-Topic: {{$guid}}

{"id": "{{id}}"}

# about the next one
###

POST /form
Content-Type: application/x-www-form-urlencoded

a=1
&b=2
###
`;
    const [first, second, ...rest] = deliveriesInHttp(text.replaceAll('\n', '\r\n'));
    expect(first).toMatchObject({
      url: 'https://example.com/hook',
      body: { text: '{"id": "A-1"}' },
      problem: undefined,
    });
    expect([plain(first.query), plain(first.headers)]).toEqual([
      { a: ['1'], b: ['2'] },
      { 'X-Topic': ['A', '{{$guid}}'] },
    ]);
    expect([second.body.value, rest]).toEqual(['a=1&b=2', []]);
  });

  test("JetBrains' style", () => {
    const text = `### Paid
< {%
  request.variables.set("a", "b")
%}
POST https://example.com
    /hook

< ./paid.json

> {%
  client.log(response.body)
%}

### Next
POST https://example.com

[1]

<> 2026-03-01T093000.200.json
`;
    expect(deliveriesInHttp(text, (path) => JSON.stringify([path])).map(({ url, body }) => [url, body.value])).toEqual([
      ['https://example.com/hook', ['./paid.json']],
      ['https://example.com', [1]],
    ]);
  });

  test.each([
    ['POST /\n{"a": 1}', /a blank line must come before the body/],
    ['hello', /expected a request line/],
    ['POST /\n\n{"a": {{$randomInt}}}', /has no value in this file/],
    ['POST /\n\n< a.json', /its body is in `a.json`/],
  ])('%j is a problem', (text, problem) => {
    expect(deliveriesInHttp(text)[0].problem).toMatch(problem);
  });

  test('any text can be read, and variables that hold each other end', () => {
    const line = fc.constantFrom(
      '###',
      'POST /{{a}}',
      '@a = {{b}}{{b}}',
      '@b = {{a}}',
      '',
      'A: b',
      '< {%',
      '%}',
      '{',
      '> {%',
    );
    fc.assert(
      fc.property(fc.array(line), (lines) => {
        const text = lines.join('\n');
        for (const { place } of deliveriesInHttp(text)) {
          const offsets = [place.start, place.bodyStart, place.end, text.length];
          expect(offsets).toEqual(offsets.toSorted((a, b) => a - b));
        }
      }),
    );
  });
});

describe('credentials', () => {
  const cleaned = (request, known) =>
    withoutCredentials(read({ method: 'POST', headers: {}, body: {}, ...request })[0], known);

  test('are told from other headers', () => {
    const secret = `Authorization Proxy-Authorization Cookie X-Hub-Signature-256 Stripe-Signature X-Shopify-Hmac-Sha256
      X-WC-Webhook-Signature svix-signature X-Gitlab-Token X-Api-Key apiKey Ocp-Apim-Subscription-Key X-Auth verif-hash
      X-Hook-Secret Paypal-Transmission-Sig`.split(/\s+/);
    const harmless =
      `Content-Type X-GitHub-Event X-GitHub-Delivery X-Shopify-Topic Idempotency-Key X-Event-Key webhook-id
      webhook-timestamp X-Author X-Design`.split(/\s+/);
    const headers = Object.fromEntries([...secret, ...harmless].map((name) => [name, 'v']));
    expect([...cleaned({ headers }).request.headers.keys()]).toEqual(harmless);
  });

  test('go wherever they are repeated', () => {
    const { request, leftOut } = cleaned(
      {
        url: 'https://example.com/in/9f8e7d6c5b4a39281706f5e4?token=t0ken-in-the-query&code=EU',
        headers: {
          Referer: HOOK_URL,
          'X-Path': '/in/9f8e7d6c5b4a39281706f5e4',
          'X-Own': 'my-own-webhook-key',
          Accept: '*/*',
        },
        body: JSON.stringify({ url: HOOK_URL, again: 't0ken-in-the-query', cart_token: 'data' }).replaceAll('/', '\\/'),
      },
      ['my-own-webhook-key'],
    );
    expect(JSON.parse(fileOf(request).text)).toEqual({
      method: 'POST',
      query: { code: 'EU' },
      headers: { Accept: '*/*' },
      body: { url: HOOK_URL.replace(/\w+$/, 'REDACTED'), again: 'REDACTED', cart_token: 'data' },
    });
    expect(leftOut).toHaveLength(6);
  });
});

test('an event type gives folders that every system takes', () => {
  expect(['orders/create', 'Push Hook', 'repo:push', '../../x', 'NUL.txt', '_expected', '..'].map(folderFor)).toEqual([
    ['orders', 'create'],
    ['Push-Hook'],
    ['repo-push'],
    ['x'],
    ['x-NUL.txt'],
    ['expected'],
    [],
  ]);
  fc.assert(
    fc.property(fc.string({ unit: 'binary', maxLength: 300, size: 'max' }), (event) => {
      for (const name of folderFor(event)) {
        expect(name).not.toMatch(/^[._]|[. ]$|[<>:"/\\|?*\p{Cc}]|^$/u);
        expect(Buffer.byteLength(name)).toBeLessThan(255);
      }
    }),
  );
});
