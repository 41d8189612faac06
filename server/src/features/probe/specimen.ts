/** Takes the payload out of a fixture, and puts another in its place. */
import { IonError } from '../../data/ion';
import { printJson } from '../../data/print';
import { readJson, tryReadJson } from '../../data/readJson';
import { readPiece } from '../../data/readRecords';
import { splitRecords } from '../../data/splitRecords';
import type { Value, ValueMap } from '../../data/value';
import type { Flow } from '../../flow/flow';
import { payloadRouteOf, takesWholeFiles } from '../../flow/payloadRoute';
import { FILE_REFERENCE } from '../../flow/run/run';
import {
  FixtureError,
  isScenarioFile,
  readFixture,
  readValue,
  type FixtureSource,
  type FixtureText,
} from '../../payloads/fixture';
import type { FixtureFile } from './report';
import { isContainer, spotsIn, valueIn, withValue, type Spot } from './spots';

const [MAX_RECORDS, MAX_RECORDS_LENGTH] = [200, 2 ** 20];
const BODY = ['trigger', 'variables', 'body'];
/** What a scenario says of its own payload, and not of a damaged one. */
const EXPECTATIONS = ['description', 'expectedState', 'assertions'];

export interface Specimen {
  readonly payload: Value;
  /** The payload is the list of a file's records. Its fields are named as those of one record. */
  readonly isRecords: boolean;
  /** What goes before the names of its fields, if it is not the flow's main payload. */
  readonly prefix: Spot;
  readonly subfolder: string | undefined;
  /** The fixture with another payload. */
  fileOf(payload: Value, pretty?: boolean): FixtureFile;
}

/** None if the fixture has no JSON for the flow. Throws `FixtureError`. */
export function specimensOf(
  flow: Flow,
  source: FixtureSource,
  chunksOf: (file: FixtureText) => Iterable<string>,
): Specimen[] {
  const { own } = source;
  const { payload, subfolder } = readFixture(source);
  if (!own) return [];
  const plain = (value: Value, isRecords: boolean): Specimen => ({
    payload: value,
    isRecords,
    prefix: [],
    subfolder,
    fileOf: (other, pretty) =>
      isRecords
        ? { ending: '.jsonl', text: linesOf(other) }
        : { ending: '.json', text: `${printJson(other, { pretty })}\n` },
  });
  if (own.isWhole) {
    try {
      return [plain(firstRecords(chunksOf(own), flow), true)];
    } catch (error) {
      throw error instanceof IonError ? new FixtureError({ ...own, column: 0, cause: error.message }) : error;
    }
  }
  if (isScenarioFile(own.path)) return inScenario(flow, readValue(own), subfolder);
  if (own.request && (!payload || payloadRouteOf(flow)?.join('.') === 'trigger.body'))
    return inScenario(flow, withValue(readJson(own.request.scenario), BODY, payload?.value), subfolder);
  return payload && isContainer(payload.value) && payloadRouteOf(flow) ? [plain(payload.value, false)] : [];
}

function inScenario(flow: Flow, written: Value, subfolder: string | undefined): Specimen[] {
  const scenario = new Map([...(written as ValueMap)].filter(([key]) => !EXPECTATIONS.includes(key)));
  const specimenAt = (named: Spot, prefix: Spot): Specimen[] => {
    const given = valueIn(scenario, named);
    const [, , quoted, file = quoted] = (typeof given === 'string' && FILE_REFERENCE.exec(given)) || [];
    const spot = file === undefined ? named : ['files', file];
    const value = valueIn(scenario, spot);
    const isText = typeof value === 'string';
    const whole = isText ? tryReadJson(value) : value;
    const isRecords = isText && whole === undefined && takesWholeFiles(flow);
    const payload = isRecords ? recordsInText(value, flow) : whole;
    if (!isContainer(payload)) return [];
    const fileOf = (other: Value, pretty?: boolean): FixtureFile => {
      const stored = isRecords ? linesOf(other) : isText ? printJson(other) : other;
      return { ending: '.case.json', text: `${printJson(withValue(scenario, spot, stored), { pretty })}\n` };
    };
    return [{ payload, isRecords, prefix, subfolder, fileOf }];
  };
  const route = payloadRouteOf(flow);
  const main = (route ? spotsOfRoute(route, scenario) : []).flatMap((spot) => specimenAt(spot, [])).slice(0, 1);
  // A flow may also read a webhook's body and its inputs without JSONata.
  const others = [...spotsIn(scenario)]
    .map(([spot]) => spot)
    .filter(([root, ...rest]) => (root === 'inputs' ? rest.length === 1 : root === 'trigger' && rest.length === 2))
    .map((spot) => ({ spot, variable: [spot[0] ?? '', spot.at(-1) ?? ''] }))
    .filter(({ variable }) => !/^trigger\.(?:headers|parameters)$/.test(variable.join('.')))
    .filter(({ variable }) => variable.join('.') !== route?.join('.'));
  return [...main, ...others.flatMap(({ spot, variable }) => specimenAt(spot, variable))];
}

function spotsOfRoute([root, name = '', ...output]: readonly string[], scenario: Value): Spot[] {
  if (root !== 'outputs') return [root === 'inputs' ? [root, name] : ['trigger', 'variables', name]];
  const mocks = valueIn(scenario, ['tasks']);
  const index = Array.isArray(mocks) ? mocks.findLastIndex((mock) => valueIn(mock, ['id']) === name) : -1;
  // A download's file may be mocked as its body.
  return [['body'], output].map((keys) => ['tasks', index, 'outputs', ...keys]);
}

function recordsInText(text: string, flow: Flow): Value | undefined {
  try {
    return firstRecords([text], flow);
  } catch (error) {
    if (error instanceof IonError) return undefined;
    throw error;
  }
}

function firstRecords(chunks: Iterable<string>, { version }: Flow): Value[] {
  const records: Value[] = [];
  let length = 0;
  for (const piece of splitRecords(chunks)) {
    records.push(...readPiece(piece, version));
    if (records.length >= MAX_RECORDS || (length += piece.text.length) > MAX_RECORDS_LENGTH) break;
  }
  return records;
}

function linesOf(records: Value): string {
  return (records as Value[]).map((record) => `${printJson(record)}\n`).join('');
}
