/** Each tool's export of some requests, which are `{ body, headers, url }` with the body as text. */
export const HOOK_URL = 'https://kestra.example.com/api/v1/main/executions/webhook/demo/test/k3yOfTheWebhook0042';
export const TIME = '2026-03-01T09:30:00.000Z';

const lists = (headers) => Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, [value]]));
const queryOf = (url) => Object.fromEntries(new URL(url).searchParams);
const pathOf = (url) => url.replace(/^https:\/\/[^/]*/, '');

/** JSON in which each `{ raw }` is written as it is, so that long numbers stay whole. */
function json(value, indent) {
  const raws = [];
  const text = JSON.stringify(
    value,
    (key, member) => (key === 'body' && member?.raw ? `\0${raws.push(member.raw) - 1}` : member),
    indent,
  );
  return text.replace(/"body":( ?)"\\u0000(\d+)"/g, (_, space, index) => `"body":${space}${raws[index]}`);
}

export function rawRequest({ body, headers, url = HOOK_URL }) {
  const head = [`POST ${pathOf(url)} HTTP/1.1`, ...Object.entries(headers).map((pair) => pair.join(': ')), '', ''];
  return Buffer.concat([Buffer.from(head.join('\r\n')), Buffer.from(body)]).toString('base64');
}

const BUILDERS = {
  HAR: (requests) => ({
    log: {
      version: '1.2',
      creator: { name: 'test', version: '1' },
      entries: requests.map(({ body, headers, url }) => ({
        startedDateTime: TIME,
        request: {
          method: body === undefined ? 'GET' : 'POST',
          url,
          cookies: [{ name: 'sid', value: 'cookie-of-the-har' }],
          headers: Object.entries({ ':path': pathOf(url), ...headers }).map(([name, value]) => ({ name, value })),
          queryString: Object.entries(queryOf(url)).map(([name, value]) => ({ name, value })),
          postData: body === undefined ? undefined : { mimeType: 'application/json', text: body },
        },
        response: { status: 200, headers: [] },
      })),
    },
  }),
  'webhook.site': (requests) => ({
    data: requests.map(({ body, headers, url }, index) => ({
      uuid: `u${index}`,
      token_id: 't',
      method: 'POST',
      content: body,
      query: queryOf(url),
      headers: lists(headers),
      url,
      created_at: '2026-03-01 09:30:00',
    })),
    total: requests.length,
  }),
  ngrok: (requests) => ({
    uri: '/api/requests/http',
    requests: requests.map((request) => ({
      tunnel_name: 'command_line',
      start: '2026-03-01T10:30:00+01:00',
      request: { method: 'POST', headers: lists(request.headers), uri: pathOf(request.url), raw: rawRequest(request) },
    })),
  }),
  Hookdeck: (requests) => ({
    models: requests.map(({ body, headers, url }, index) => ({
      id: `req_${index}`,
      team_id: 'tm_1',
      created_at: TIME,
      data: { path: new URL(url).pathname, query: new URL(url).search.slice(1), headers, body: { raw: body } },
    })),
  }),
  'Kestra execution': (requests) => ({
    results: requests.map(({ body, headers, url }) => ({
      namespace: 'demo',
      flowId: 'test',
      state: { current: 'SUCCESS', startDate: TIME },
      trigger: {
        id: 'hook',
        type: 'io.kestra.plugin.core.trigger.Webhook',
        variables: { body: { raw: body }, headers: lists(headers), parameters: lists(queryOf(url)) },
      },
    })),
  }),
  'headers and body': (requests) =>
    requests.map(({ body, headers, url }) => ({ method: 'POST', url, receivedAt: TIME, headers, body: { raw: body } })),
};

export const FORMATS = [...Object.keys(BUILDERS), '.http'];

export const nameFor = (format) => ({ HAR: 'c.har', '.http': 'c.http' })[format] ?? 'c.json';

export function captureOf(format, given, indent = 2) {
  const requests = given.map((request) => ({ url: HOOK_URL, headers: {}, ...request }));
  if (format !== '.http') return json(BUILDERS[format](requests), indent);
  return requests
    .map(({ body, headers, url }) =>
      [`POST ${url}`, ...Object.entries(headers).map((pair) => pair.join(': ')), '', body, ''].join('\n'),
    )
    .join('\n###\n');
}
