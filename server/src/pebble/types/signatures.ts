/** What Pebble's filters and functions take and give. One that is not here takes anything and gives the unknown. */
import { changed, decoded, itemOf, union, valuesOf, within, without, withoutNullMembers } from '../../shape/combine';
import { booleanIn, listIn, literalIn, numberIn, objectIn, stringIn, unknownIn } from '../../shape/make';
import { NEVER, shape, type Kind, type Shape } from '../../shape/shape';
import { NOWHERE } from '../../shape/worlds';

export interface Signature {
  /** The kinds of input that a filter works on, apart from null. */
  readonly takes?: readonly Kind[];
  /** A function gets its first argument for input. */
  readonly gives: (input: Shape) => Shape;
}

const text: Signature = { gives: ({ worlds }) => stringIn(worlds) };
/** Text that cannot hold a quote or a line break. */
const plain: Signature = { gives: ({ worlds }) => stringIn(worlds, { role: 'plain' }) };
const boolean: Signature = { gives: ({ worlds }) => booleanIn(worlds) };
const number: Signature = { gives: ({ worlds }) => numberIn(worlds) };
const ofString = (signature: Signature): Signature => ({ ...signature, takes: ['string'] });
const reordering: Signature = {
  takes: ['array'],
  gives: (input) => union(listIn(input.worlds, input.array ? itemOf(input.array) : unknownIn(input.worlds))),
};
const element: Signature = {
  takes: ['array', 'string'],
  gives: (input) =>
    union(
      input.array ? itemOf(input.array) : NEVER,
      literalIn(input.array?.none ?? NOWHERE, null),
      unknownIn(without(input, 'array').worlds),
    ),
};
const toJson: Signature = { gives: (input) => stringIn(input.worlds, { encodes: withoutNullMembers(input) }) };
const fromJson: Signature = {
  gives: (input) => {
    const known = decoded(input);
    return union(known, unknownIn(input.worlds & ~known.worlds));
  },
};

function table(groups: readonly (readonly [string, Signature])[]): ReadonlyMap<string, Signature> {
  return new Map(groups.flatMap(([names, signature]) => names.split(' ').map((name) => [name, signature] as const)));
}

export const FILTER_SIGNATURES = table([
  [
    'string upper lower substringBefore substringBeforeLast substringAfter substringAfterLast regexReplace indent nindent yaml format',
    text,
  ],
  ['trim capitalize title abbreviate base64decode urldecode nl2br', ofString(text)],
  ['slugify base64encode className', plain],
  ['urlencode md5 sha1 sha256 sha512', ofString(plain)],
  ['date dateAdd timestampMicro timestampNano', { ...plain, takes: ['string', 'number'] }],
  ['timestamp timestampMilli', { ...number, takes: ['string', 'number'] }],
  ['startsWith endsWith regexMatch', boolean],
  ['number', ofString(number)],
  ['abs', { ...number, takes: ['number'] }],
  ['numberFormat', { ...plain, takes: ['number'] }],
  ['split', ofString({ gives: ({ worlds }) => listIn(worlds, stringIn(worlds)) })],
  ['join', { ...text, takes: ['array'] }],
  ['first last', element],
  ['sort rsort reverse distinct', reordering],
  ['flatten chunk', { takes: ['array'], gives: ({ worlds }) => listIn(worlds, unknownIn(worlds)) }],
  [
    'slice',
    {
      takes: ['array', 'string'],
      gives: (input) =>
        union(
          within(reordering.gives(input), shape({ array: input.array }).worlds),
          stringIn(input.string?.worlds ?? NOWHERE),
          unknownIn(input.unknown),
        ),
    },
  ],
  [
    'keys',
    {
      takes: ['object', 'array'],
      gives: ({ worlds, object }) => listIn(worlds, object ? stringIn(worlds) : unknownIn(worlds)),
    },
  ],
  [
    'values',
    {
      takes: ['object'],
      gives: ({ worlds, object, unknown }) =>
        listIn(worlds, union(object ? valuesOf(object) : NEVER, unknownIn(unknown))),
    },
  ],
  ['toJson json', toJson],
  [
    'length',
    {
      gives: (input) => {
        const { none = NOWHERE, one = NOWHERE, many = NOWHERE } = input.array ?? {};
        return union(
          literalIn(none | input.null, 0),
          literalIn(one, 1),
          numberIn(many, 2),
          numberIn(without(input, 'array', 'null').worlds, 0),
        );
      },
    },
  ],
]);

/** `allRows` is undefined if it cannot be told. Kestra fails on a null row, and gives null for a text with none. */
export function fromIon({ worlds, string }: Shape, allRows: boolean | undefined): Shape {
  if (allRows === undefined) return unknownIn(worlds);
  const isText = string?.role === undefined || string.role === 'ion';
  const known = isText && string?.encodes ? without(within(string.encodes, string.worlds), 'null') : NEVER;
  const row = union(known, unknownIn(worlds & ~known.worlds));
  return allRows ? listIn(worlds, row) : row;
}

export const FUNCTION_SIGNATURES = table([
  ['fromJson json', fromJson],
  ['now uuid id ksuid nanoId dayOfWeek', plain],
  ['randomInt randomPort dayOfMonth monthOfYear hourOfDay', number],
  ['isWeekend isDayWeekInMonth isLastWorkingDay isPublicHoliday', boolean],
  ['fetchContext printContext', { gives: ({ worlds }) => objectIn(worlds, {}, unknownIn(worlds)) }],
  ['loopOutputs', { gives: ({ worlds }) => listIn(worlds, unknownIn(worlds)) }],
  [
    'tasksWithState',
    {
      gives: ({ worlds }) => {
        const word = stringIn(worlds, { role: 'plain' });
        return listIn(worlds, objectIn(worlds, { taskId: word, state: word }, unknownIn(worlds)));
      },
    },
  ],
  ['range', { gives: ({ worlds, string }) => listIn(worlds, string ? unknownIn(worlds) : numberIn(worlds)) }],
  [
    'read',
    {
      gives: ({ worlds, string }) =>
        string?.role === 'ion-file'
          ? stringIn(worlds, { role: 'ion', encodes: string.encodes })
          : stringIn(worlds, { encodes: string?.encodes ?? unknownIn(worlds) }),
    },
  ],
  [
    'errorLogs',
    {
      gives: ({ worlds }) => {
        const id = stringIn(worlds, { role: 'plain' });
        const entry = objectIn(
          worlds,
          {
            taskId: id,
            message: stringIn(worlds),
            level: id,
            timestamp: id,
            executionId: id,
            taskRunId: id,
            flowId: id,
            namespace: id,
          },
          unknownIn(worlds),
        );
        const { array } = listIn(worlds, entry);
        // It is read after a failure, which has logged something.
        return changed(NEVER, { array: array && { ...array, none: NOWHERE } });
      },
    },
  ],
]);
