/** For each built-in that Kestra's engine has differently, how to find the calls for which that matters. */
import type { FlowTypes } from '../../flow/types/flowTypes';
import { isPartial, subtree, type Node, type NodeOf } from '../../jsonata/ast';
import { markersOf } from '../../jsonata/run/dialect/dates';
import { itemOf } from '../../shape/combine';
import { seen } from '../../shape/worlds';
import { insert, replace, span, textOf, type Edit, type Span } from '../../text/span';
import { code } from '../../text/words';
import type { Severity } from '../rule';
import { inPayloads } from './evidence';
import { quote, wrap, type TypedTransform } from './typed';

/** In the offsets of the expression. */
export interface Difference {
  readonly at: Span;
  readonly message: string;
  readonly severity?: Severity;
  readonly fix?: { readonly title: string; readonly edits: readonly Edit[]; readonly safe?: boolean };
}

interface Use {
  readonly call: NodeOf<'call'>;
  /** With the one that `~>` gives. */
  readonly args: readonly Node[];
  readonly transform: TypedTransform;
  readonly types: FlowTypes;
}

type Check = (use: Use) => Iterable<Difference>;

export const CALL_DIFFERENCES: ReadonlyMap<string, Check> = new Map(
  Object.entries<Check>({
    sort: (use) => (use.args[1] ? sortWithFunction(use) : sortOfNumbers(use)),
    match: matchLimit,
    replace: replacing,
    map: callback,
    each: callback,
    count: countOfNull,
    formatNumber,
    fromMillis: ({ args }) => datePicture(args.at(0)?.kind === 'string' ? args : args.slice(1)),
    now: ({ args }) => datePicture(args),
    encodeUrl: ({ call }) => [
      {
        at: call.callee,
        message:
          'In Kestra `$encodeUrl` encodes the `:` and `/` of a URL with no query, and leaves spaces in one with a query. Encode the parts with `$encodeUrlComponent`.',
      },
    ],
    decodeUrl: plusIsSpace,
    decodeUrlComponent: plusIsSpace,
    substring: onText(/[\ud800-\udbff]/, 'and `$substring` miscounts or fails on an emoji in Kestra'),
    base64encode: onText(/[^\0-\x7f]/, 'which Kestra encodes as UTF-8, and the playground as Latin-1', 'info'),
    base64decode: onText(/[-_\s]/, 'and `$base64decode` fails on `-`, `_` and white space in Kestra'),
    number: onText(/^0[bXo]/, 'and `$number` fails on that prefix in Kestra'),
    toMillis: (use) =>
      use.args.length > 1 ? [] : onText(/^\d{4}-\d\d$|^\d{5,}$/, 'which Kestra fails on, or takes for a year')(use),
  }),
);

/** The first argument is text of a certain form, as a literal or in a fixture. */
function onText(form: RegExp, consequence: string, severity?: Severity): Check {
  return function* ({ args: [first], transform: { scalar, typing }, types }) {
    const value = first && typing.typeOf(first);
    const isLiteral = first?.kind === 'string';
    const [text, worlds] =
      [...(value?.string?.literals ?? [])].find(
        ([one, where]) => form.test(one) && (isLiteral || (value?.origins && seen(where))),
      ) ?? [];
    if (!first || !value || worlds === undefined) return;
    const subject = isLiteral ? 'The text is' : `${quote(scalar, first)} is`;
    const where = isLiteral ? '' : inPayloads(seen(worlds), seen(value.worlds), types);
    yield { at: first, message: `${subject} ${JSON.stringify(text)}${where}, ${consequence}.`, severity };
  };
}

function* sortOfNumbers(use: Use): Generator<Difference> {
  const [list] = use.args;
  const value = list && use.transform.typing.typeOf(list);
  const item = value?.array && itemOf(value.array);
  const hasFraction = [...(item?.number?.literals.keys() ?? [])].some((number) => !Number.isInteger(number));
  const isComputed =
    list !== undefined && subtree(list).some((node) => node.kind === 'binary' && /^[*/]$/.test(node.operator));
  if (!item?.number || !(hasFraction || isComputed)) return;
  yield {
    at: use.call.callee,
    message: 'In Kestra `$sort` fails on whole numbers among numbers with a fraction, such as `[9.99, 5]`.',
    severity: hasFraction ? 'warning' : 'info',
    fix: orderBy(use, '$'),
  };
}

function* sortWithFunction(use: Use): Generator<Difference> {
  const { scalar, scopes } = use.transform;
  const given = use.args[1] as Node;
  const lambda = scopes.valueOf(given) ?? given;
  const test = lambda.kind === 'lambda' && lambda.body.kind === 'binary' ? lambda.body : undefined;
  const [a = '', b = ''] = lambda.kind === 'lambda' ? lambda.parameters.map((one) => textOf(scalar.value, one)) : [];
  // The same expression on both sides, once of each parameter, is the key to sort by.
  const keyOf = (side: Node, parameter: string): string | undefined => {
    const parts = textOf(scalar.value, side).split(/(\$[\p{L}\d_]*)/u);
    if (!parts.includes(parameter) || parts.includes(parameter === a ? b : a)) return undefined;
    const isPath = side.kind === 'variable' || side.kind === 'path' || (side.kind === 'call' && side.args.length === 1);
    return isPath && !subtree(side).some(({ kind }) => kind === 'filter' || kind === 'lambda' || kind === 'block')
      ? parts
          .map((part) => (part === parameter ? '$' : part))
          .join('')
          .replace(/(?<![$\w])\$\./g, '')
      : undefined;
  };
  const sides =
    test && /^[<>]=?$/.test(test.operator)
      ? [
          [a, b],
          [b, a],
        ].map(([left = '', right = '']) => [keyOf(test.left, left), keyOf(test.right, right)])
      : [];
  const order = sides.findIndex(([left, right]) => left !== undefined && left === right);
  const isDescending = test?.operator.startsWith('<') === (order === 0);
  yield {
    at: use.call.callee,
    message:
      'In Kestra `$sort` with a function reorders items that tie, and from 32 items on it can fail on them. `^(…)` does neither.',
    severity: 'info',
    fix: order < 0 ? undefined : orderBy(use, (isDescending ? '>' : '') + sides[order]?.[0]),
  };
}

function orderBy({ call, args: [list], transform }: Use, term: string): Difference['fix'] {
  if (!list || list !== call.args[0]) return undefined;
  const text = textOf(transform.scalar.value, list);
  const subject = ['name', 'path', 'variable', 'block', 'call', 'filter'].includes(list.kind) ? text : `(${text})`;
  const isChained =
    call.parent?.kind === 'path' ||
    (call.parent !== undefined && 'subject' in call.parent && call.parent.subject === call);
  const sorted = `${subject}^(${term})`;
  return {
    title: `Sort with ${code(`^(${term})`)}${isChained ? '' : ', which gives an empty list for no list'}`,
    edits: [replace(call, isChained ? `(${sorted})` : `[${sorted}]`)],
  };
}

function* matchLimit({ call, args }: Use): Generator<Difference> {
  const [pattern, limit] = args.slice(-2);
  if (!pattern || !limit || (args.length < 3 && pattern.kind !== 'regex')) return;
  const most =
    limit.kind === 'literal' && typeof limit.value === 'number' && limit.value >= 1 ? limit.value : undefined;
  const edits = [
    replace(span(pattern.end, limit.end), ''),
    insert(call.end, most === 1 ? '[0]' : `[[0..${(most ?? 0) - 1}]]`),
  ];
  yield {
    at: limit,
    message: 'In Kestra `$match` gives one match more than its limit.',
    fix: most === undefined ? undefined : { title: 'Pick the matches with an index', edits },
  };
}

function* replacing({ args, transform: { scalar, scopes } }: Use): Generator<Difference> {
  const [search, replacement, limit] = args.slice(args.length > 2 && args[0]?.kind !== 'regex' ? 1 : 0);
  if (!search || !replacement) return;
  if (limit && replacement.kind === 'lambda')
    yield {
      at: limit,
      message: 'In Kestra `$replace` fails if it has both a function and a limit.',
      severity: 'error',
    };
  else if (limit && search.kind === 'string' && /[\\^$.|?*+()[{]/.test(search.value)) {
    const escaped = search.value.replace(/[\\^$.|?*+()[\]{}/]/g, '\\$&');
    const message = `With a limit, Kestra's \`$replace\` reads ${quote(scalar, search)} as a regular expression.`;
    yield { at: search, message, fix: { title: 'Write it as one', edits: [replace(search, `/${escaped}/`)] } };
  } else if (limit && !(limit.kind === 'literal' && Number(limit.value) <= 1)) {
    const message =
      "With a limit, Kestra's `$replace` starts each round at the beginning, so it can replace what it has put in.";
    yield { at: limit, message, severity: 'info' };
  }

  const text = replacement.kind === 'string' && search.kind === 'regex' ? replacement.value : '';
  const rewritten = (title: string, mended: string): Difference['fix'] => ({
    title,
    edits: [replace(replacement, JSON.stringify(mended))],
  });
  if (/(?<!\$)(?:\$\$)+$/.test(text)) {
    const message = 'In Kestra `$replace` fails on a replacement that ends in `$$`.';
    yield { at: replacement, message, fix: rewritten('End it with one `$`', text.slice(0, -1)) };
  } else if (/\\[^\\$]|\\$/.test(text.replaceAll('\\\\', ''))) {
    const message = 'In Kestra a backslash in a replacement escapes the next character, and is dropped.';
    yield {
      at: replacement,
      message,
      fix: rewritten('Double the backslashes for Kestra', text.replaceAll('\\', '\\\\')),
    };
  }

  const lambda = scopes.valueOf(replacement) ?? replacement;
  for (const node of lambda.kind === 'lambda' ? subtree(lambda.body) : []) {
    if (node.kind !== 'filter' || node.subject.kind !== 'name' || node.subject.name !== 'groups') continue;
    if (node.predicate.kind !== 'literal' || node.predicate.value !== 0) continue;
    const indexes = subtree(lambda).flatMap((other) =>
      other.kind === 'filter' && textOf(scalar.value, other.subject) === 'groups' && other.predicate.kind === 'literal'
        ? other.predicate
        : [],
    );
    yield {
      at: node,
      message: "In Kestra's `$replace`, `groups[0]` is the whole match, and the first group is `groups[1]`.",
      fix: {
        title: 'Count the groups from 1, for Kestra',
        edits: indexes.map((index) => replace(index, String(Number(index.value) + 1))),
      },
    };
    return;
  }
}

/** The playground passes an index to whatever has room for one, and Kestra only to what needs one. */
function* callback({ args, transform: { scalar, scopes } }: Use): Generator<Difference> {
  const given = args[1];
  const isOpen = given?.kind === 'call' && isPartial(given);
  const builtin = given && scopes.builtinOf(isOpen ? given.callee : given);
  if (!given || !builtin) return;
  const parameter = '$item';
  const written = isOpen
    ? given.args.map((one) => (one.kind === 'placeholder' ? parameter : textOf(scalar.value, one)))
    : [parameter];
  const spare = builtin.parameters[written.length];
  if (!spare?.name.endsWith('?') || builtin.name === 'string' || written.filter((one) => one === parameter).length > 1)
    return;
  const [passer, other] = isOpen ? ['Kestra', 'The playground'] : ['The playground', 'Kestra'];
  yield {
    at: given,
    message: `${passer} passes each item's position as the ${code(spare.name.slice(0, -1))} of ${code(`$${builtin.name}`)}. ${other} does not.`,
    severity: isOpen ? 'warning' : 'info',
    fix: {
      title: 'Call it from a function',
      edits: [replace(given, `function(${parameter}) { $${builtin.name}(${written.join(', ')}) }`)],
    },
  };
}

function* countOfNull({ args: [list], transform: { scalar, typing }, types }: Use): Generator<Difference> {
  const value = list && typing.typeOf(list);
  if (!list || !value?.origins || !seen(value.null)) return;
  const where = inPayloads(seen(value.null), seen(value.worlds), types);
  yield {
    at: list,
    message: `${quote(scalar, list)} is null${where}. Kestra counts that as 0, and the playground as 1.`,
    severity: 'info',
  };
}

function* formatNumber({ call, args, transform: { scopes } }: Use): Generator<Difference> {
  const index = args.findIndex(({ kind }) => kind === 'string');
  const [number, picture] = [args[index - 1], args[index]];
  if (picture?.kind !== 'string') return;
  const [positive = ''] = picture.value.split(';');
  const groups = (/[#\d,]+/.exec(positive)?.[0] ?? '').split(',').slice(1);
  const places =
    args.length > index + 1 || /[%‰e]/.test(positive) ? undefined : /\.([#\d]+)/.exec(positive)?.[1]?.length;
  if (args.length === index + 1 && new Set(groups.map(({ length }) => length)).size > 1) {
    yield { at: picture, message: 'Kestra makes all groups of digits as long as the last one.' };
  } else if (/^[^\d]*#\.[^\d]*$/.test(positive)) {
    yield {
      at: picture,
      message: 'With this picture Kestra prints 0.5 as `0.5`, and the playground as `.5`.',
      severity: 'info',
    };
  } else if (
    places &&
    number &&
    number === call.args[0] &&
    !(number.kind === 'call' && scopes.builtinOf(number.callee)?.name === 'round')
  ) {
    yield {
      at: call.callee,
      message: 'Kestra rounds by the binary value, so 2.675 becomes 2.67, where the playground has 2.68.',
      severity: 'hint',
      fix: { title: 'Round it as a decimal first', edits: wrap(number, '$round(', `, ${places})`) },
    };
  }
}

function* datePicture([picture, zone]: readonly Node[]): Generator<Difference> {
  if (zone?.kind === 'string' && !/^[-+]?\d+$/.test(zone.value)) {
    const digits = /^[-+]\d\d:\d\d$/.test(zone.value)
      ? zone.value.replace(':', '')
      : /^(?:Z|UTC|GMT)$/.test(zone.value) && '+0000';
    const fix = digits ? { title: `Change to ${code(digits)}`, edits: [replace(zone, `"${digits}"`)] } : undefined;
    yield { at: zone, message: 'Kestra takes a time zone only as digits, such as `"+0530"`.', severity: 'error', fix };
  }
  if (picture?.kind !== 'string') return;
  for (const marker of markersOf(picture.value)) {
    const name = code(`[${marker}]`);
    const changed = (mended: string): Difference['fix'] =>
      picture.value.includes(`[${marker}]`)
        ? {
            title: `Change to ${code(`[${mended}]`)}`,
            edits: [replace(picture, JSON.stringify(picture.value.replaceAll(`[${marker}]`, `[${mended}]`)))],
          }
        : undefined;
    const [, width] = /^[MF](?:n|N|Nn),(\d+)$/.exec(marker) ?? [];
    if (width)
      yield {
        at: picture,
        message: `Kestra fails on ${name}, which has no greatest width.`,
        severity: 'error',
        fix: changed(`${marker}-${width}`),
      };
    else if (/^f(?!\d{3}$)/.test(marker))
      yield {
        at: picture,
        message: `Kestra prints ${name} as a whole number of milliseconds: 5 ms is not \`005\`, and 123 ms is not cut.`,
        fix: changed('f001'),
      };
    else if (/^[Xx]/.test(marker))
      yield {
        at: picture,
        message: `For ${name} Kestra prints the calendar's ${marker.startsWith('X') ? 'year' : 'month'}, not that of the week.`,
      };
    else if (marker.startsWith('w'))
      yield {
        at: picture,
        message: `For ${name} Kestra starts a month with week 0, if that week has under four days in it.`,
      };
  }
}

function* plusIsSpace({ call, args: [text] }: Use): Generator<Difference> {
  const isProtected = text?.kind === 'call' && text.args.some((one) => one.kind === 'string' && one.value === '%2B');
  if (isProtected || (text?.kind === 'string' && !text.value.includes('+'))) return;
  yield {
    at: call.callee,
    message: 'Kestra decodes a `+` as a space. The playground keeps it.',
    severity: 'info',
    fix:
      text && text === call.args[0]
        ? { title: 'Keep each `+`', edits: wrap(text, '$replace(', ', "+", "%2B")') }
        : undefined,
  };
}
