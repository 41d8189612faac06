/** How an imported request is written, and under which name. */
import { applyEdits, findNodeAtLocation, format, parseTree } from 'jsonc-parser';
import { printJson } from '../data/print';
import { tryReadJson } from '../data/readJson';
import { mapOf, merged, type Value, type ValueMap } from '../data/value';
import { scenarioOfDelivery, type CapturedRequest } from './capturedFixtures';
import type { Delivery, Lists } from './captures';

const MAX_NAME_LENGTH = 60;
const MAX_FOLDER_DEPTH = 3;
/** Stands for the body while the rest is printed. */
const BODY = '\0body';

/** A delivery as `{headers, body}`, or as a scenario if it is more than a request. */
export function fileOf(delivery: Delivery): { text: string; ending: string } {
  const { body, headers, query, method, url, receivedAt, event, scenario } = delivery;
  const isJson = typeof body?.value === 'object' && tryReadJson(body.text) !== undefined;
  const written = isJson && !/urlencoded/i.test(printJson(headers)) ? BODY : (body?.text ?? null);
  const time = new Date(receivedAt ?? NaN);
  const value = scenario
    ? merged(scenarioOfDelivery(delivery), mapOf({ trigger: mapOf({ variables: mapOf({ body: body?.value }) }) }))
    : mapOf({
        method: method ?? (body ? 'POST' : 'GET'),
        url,
        receivedAt: Number.isNaN(time.getTime()) ? undefined : time.toISOString(),
        topic: event,
        query: query.size > 0 ? compact(query) : undefined,
        headers: compact(headers),
        body: written,
      });
  const text = printJson(value, { pretty: true });
  const end = `${printJson(BODY)}\n}`;
  return {
    text: `${text.endsWith(end) ? `${text.slice(0, -end.length)}${laidOut(body?.text ?? '').replaceAll('\n', '\n  ')}\n}` : text}\n`,
    ending: scenario ? '.case.json' : '.json',
  };
}

/** The delivery with its body in the very characters of the capture, if that holds it as JSON. */
export function asWritten({ delivery, fixture: { text, request } }: CapturedRequest): Delivery {
  const { body } = delivery;
  if (typeof body?.value !== 'object' || !request || !('body' in request.parts)) return delivery;
  const root = parseTree(text);
  const node = root && findNodeAtLocation(root, [...request.parts.body]);
  const written = node?.children && text.slice(node.offset, node.offset + node.length);
  // Ion is no JSON.
  return written && tryReadJson(written) !== undefined
    ? { ...delivery, body: { value: body.value, text: written } }
    : delivery;
}

/** Only white space changes, so that `19.90` and long numbers stay as they were sent. */
export function laidOut(json: string): string {
  const text = json.trim().replace(/\r\n?/g, '\n');
  return applyEdits(text, format(text, undefined, { insertSpaces: true, tabSize: 2, eol: '\n' }));
}

function compact(lists: Lists): ValueMap {
  return new Map(
    [...lists].map(([name, values]): [string, Value] => [name, values.length === 1 ? (values[0] ?? '') : values]),
  );
}

/** `orders/create` is two folders, so that the subfolder still names the event type. */
export function folderFor(event: string | undefined): string[] {
  const parts = (event ?? '').split('/').filter((part) => /[\p{L}\p{N}]/u.test(part));
  return [...parts.slice(0, MAX_FOLDER_DEPTH - 1), parts.slice(MAX_FOLDER_DEPTH - 1).join('-')]
    .filter(Boolean)
    .map(safeName);
}

/** A name that Windows, macOS and Linux all take, and that is neither hidden nor reserved in a folder of fixtures. */
export function safeName(text: string): string {
  const plain = text
    .normalize()
    .replace(/[^\p{L}\p{N}._-]+/gu, '-')
    .replace(/^[._-]+/, '');
  const name = [...plain]
    .slice(0, MAX_NAME_LENGTH)
    .join('')
    .replace(/[.-]+$/, '');
  return /^(?:con|prn|aux|nul|(?:com|lpt)[\d¹²³])(?:\.|$)/i.test(name) ? `x-${name}` : name || 'payload';
}
