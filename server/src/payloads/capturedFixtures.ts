/** The requests of a capture, each as a fixture of its own. */
import { visit } from 'jsonc-parser';
import { printJson } from '../data/print';
import { mapOf, merged, type ValueMap } from '../data/value';
import { Lines } from '../text/lines';
import { span, textOf, type Span } from '../text/span';
import { deliveriesIn, deliveriesInHttp, textMayBeCapture, type Delivery, type Include } from './captures';
import type { JsonPath } from './captures/delivery';
import { FixtureError, isIonFile, isScenarioFile, readValue, type FixtureText } from './fixture';

export interface CapturedRequest {
  readonly delivery: Delivery;
  /** Its part of the file. */
  readonly fixture: FixtureText;
}

export function isHttpFile(path: string): boolean {
  return /\.http$/i.test(path);
}

/** Whether its name says so. Any other file is a capture by what it holds. */
export function isCaptureFile(path: string): boolean {
  return /\.(?:har|http)$/i.test(path);
}

/** A quick test, so that to list fixtures parses few of them. */
export function mayHoldMany(source: FixtureText): boolean {
  return (
    isCaptureFile(source.path) ||
    (mayHoldRequests(source) && /^\s*\[|"(?:entries|data|requests|models|results)"\s*:\s*\[/.test(source.text))
  );
}

function mayHoldRequests({ path, text }: FixtureText): boolean {
  if (isIonFile(path)) return /\b(?:headers|flowId)\b/.test(text);
  return isCaptureFile(path) || (!isScenarioFile(path) && textMayBeCapture(text));
}

/** `undefined` for a plain payload or a scenario. Throws `FixtureError` if what may be a capture cannot be read. */
export function requestsOf(source: FixtureText, include?: Include): CapturedRequest[] | undefined {
  if (!mayHoldRequests(source)) return undefined;
  const { path, text, line } = source;
  const deliveries = isHttpFile(path) ? deliveriesInHttp(text, include) : deliveriesIn(readValue(source));
  if (!deliveries?.length) {
    if (!deliveries && !isCaptureFile(path)) return undefined;
    const cause = deliveries ? 'it holds no request' : 'it is not a HAR file, which has its requests in `log.entries`';
    throw new FixtureError({ path, line, column: 0, cause });
  }
  const first = deliveries[0]?.place;
  const items = first && 'path' in first && first.path.length > 0 ? itemsAt(text, first.path.slice(0, -1)) : [];
  const lines = new Lines(text);
  return deliveries.map((delivery) => {
    const { place, format, number, body, event, problem } = delivery;
    const part = 'path' in place ? (items[number - 1] ?? span(0, text.length)) : place;
    const start = lines.positionAt(part.start);
    const request = {
      format,
      body: body?.text,
      scenario: printJson(scenarioOfDelivery(delivery)),
      event,
      problem,
      column: start.character,
      parts:
        'path' in place
          ? { body: place.body.slice(place.path.length), headers: place.headers.slice(place.path.length) }
          : { bodyStart: place.bodyStart - place.start },
    };
    return { delivery, fixture: { path, text: textOf(text, part), line: line + start.line, request } };
  });
}

/** All of a request but its body. */
export function scenarioOfDelivery({ body, headers, query, scenario }: Delivery): ValueMap {
  // A request with nothing in it still fires the trigger.
  const variables = mapOf({
    headers: headers.size > 0 || (!body && !scenario) ? headers : undefined,
    parameters: query.size > 0 ? query : undefined,
  });
  return merged(scenario ?? mapOf({}), mapOf({ trigger: mapOf({ variables }) }));
}

/** Where the objects of a list are. */
function itemsAt(text: string, list: JsonPath): Span[] {
  const items: Span[] = [];
  const starts: (number | undefined)[] = [];
  visit(text, {
    onObjectBegin: (offset, _length, _line, _column, pathOf) => {
      const path = pathOf();
      const isOnTheWay = list.every((key, depth) => depth >= path.length || path[depth] === key);
      starts.push(isOnTheWay && path.length === list.length + 1 ? offset : undefined);
      return isOnTheWay && path.length <= list.length;
    },
    onObjectEnd: (offset) => {
      const start = starts.pop();
      if (start !== undefined) items.push(span(start, offset + 1));
    },
  });
  return items;
}
