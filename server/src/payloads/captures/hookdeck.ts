import { tryReadJson } from '../../data/readJson';
import { bodyOfValue, listsOf, targetOf, textAt, timeOf, type CaptureFormat } from './delivery';

/** A request or an event of Hookdeck's API, or a page of them. Its sample files are in the plain form. */
export const hookdeck: CaptureFormat = {
  name: 'Hookdeck',
  listIn: () => ['models'],
  read(item, path) {
    const data = item.get('data');
    const hasData = data instanceof Map && data.has('headers') && data.has('body');
    const hasId = /^(?:evt|req)_/.test(textAt(item, 'id') ?? '');
    const isModel = hasData
      ? data.has('parsed_query') || path[0] === 'models' || (hasId && (item.has('source_id') || item.has('team_id')))
      : hasId && item.has('team_id') && (item.has('event_data_id') || item.has('original_event_data_id'));
    if (!isModel) return undefined;
    const place = { path, body: [...path, 'data', 'body'], headers: [...path, 'data', 'headers'] };
    if (!hasData) {
      const problem = 'Hookdeck listed it without its body; ask with `include=data`, or for the one request';
      return { headers: new Map(), query: new Map(), problem, place };
    }
    const written = data.get('headers');
    const headers = listsOf(typeof written === 'string' ? tryReadJson(written) : written);
    const body = bodyOfValue(data.get('body'), headers);
    return {
      body,
      headers,
      method: textAt(data, 'method'),
      ...targetOf(textAt(data, 'path'), data.get('query') || data.get('parsed_query')),
      receivedAt: timeOf(item.get('ingested_at') ?? item.get('created_at')),
      problem: !body && data.get('is_large_payload') === true ? 'Hookdeck left out its large body' : undefined,
      place,
    };
  },
};
