import { bodyOfText, bodyOfValue, listsOf, targetOf, textAt, timeOf, type CaptureFormat } from './delivery';

/** What `/token/<id>/requests` answers, or one request of it. */
export const webhookSite: CaptureFormat = {
  name: 'webhook.site',
  listIn: () => ['data'],
  read(item, path) {
    const isRequest =
      item.has('uuid') &&
      item.has('content') &&
      item.get('headers') instanceof Map &&
      (item.has('token_id') || item.has('method'));
    if (!isRequest) return undefined;
    // PHP reports these two as empty when they were not sent.
    const headers = new Map(
      [...listsOf(item.get('headers'))].filter(([name, [value]]) => value !== '' || !name.startsWith('content-')),
    );
    return {
      body: bodyOfText(textAt(item, 'content')) ?? bodyOfValue(item.get('request'), headers),
      headers,
      method: textAt(item, 'method'),
      ...targetOf(textAt(item, 'url'), item.get('query')),
      receivedAt: timeOf(item.get('created_at')),
      place: { path, body: [...path, 'content'], headers: [...path, 'headers'] },
    };
  },
};
