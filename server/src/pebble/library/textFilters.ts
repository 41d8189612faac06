import { createHash } from 'node:crypto';
import type { Value } from '../../data/value';
import { javaList } from '../collections';
import { PebbleError } from '../errors';
import { formEncode, inHashOrder, javaReplaceAll, javaSplit, javaString, javaTrim, withPattern } from '../java';
import type { Builtin, Builtins, Call } from './builtin';
import { javaFormat } from './format';

const MAX_INDENT = 10_000;

export const TEXT_FILTERS: Builtins = {
  string: { apply: javaString },
  upper: { apply: (input) => javaString(input).toUpperCase() },
  lower: { apply: (input) => javaString(input).toLowerCase() },
  trim: onText(javaTrim),
  capitalize: onText((text) => text.replace(/\S/, (letter) => letter.toUpperCase())),
  title: onText((text) => text.replace(/(?<!\S)\S/g, (letter) => letter.toUpperCase())),
  abbreviate: { parameters: ['length'], required: 1, ...onText(abbreviate) },
  slugify: { apply: (input) => slugify(javaString(input)) },
  split: {
    parameters: ['delimiter', 'limit'],
    required: 1,
    ...onText((text, call) => javaSplit(text, call.text('delimiter'), call.integer('limit', 0))),
  },
  replace: { parameters: ['replace_pairs', 'regexp'], required: 1, apply: replace },
  escapeChar: { parameters: ['type'], required: 1, apply: escapeCharacter },
  startsWith: affixTest((text, affix) => text.startsWith(affix)),
  endsWith: affixTest((text, affix) => text.endsWith(affix)),
  substringBefore: cut((text, mark) => text.slice(0, text.includes(mark) ? text.indexOf(mark) : undefined)),
  substringBeforeLast: cut((text, mark) => text.slice(0, text.includes(mark) ? text.lastIndexOf(mark) : undefined)),
  substringAfter: cut((text, mark) => (text.includes(mark) ? text.slice(text.indexOf(mark) + mark.length) : '')),
  substringAfterLast: cut((text, mark) =>
    text.includes(mark) ? text.slice(text.lastIndexOf(mark) + mark.length) : '',
  ),
  base64encode: { apply: (input) => Buffer.from(javaString(input)).toString('base64') },
  base64decode: onText(decodeBase64),
  urlencode: onText(formEncode),
  urldecode: onText(decodeUrl),
  md5: digest('md5'),
  sha1: digest('sha1'),
  sha256: digest('sha256'),
  sha512: digest('sha512'),
  regexMatch: {
    only: '2.0',
    parameters: ['regex'],
    required: 1,
    takesNull: true,
    apply: (input, call) =>
      input !== null && withPattern(call.text('regex'), (pattern) => pattern.test(javaString(input))),
  },
  regexReplace: {
    only: '2.0',
    parameters: ['regex', 'replacement'],
    required: 2,
    apply: (input, call) => javaReplaceAll(javaString(input), call.text('regex'), call.text('replacement')),
  },
  regexExtract: {
    only: '2.0',
    parameters: ['regex', 'group'],
    required: 1,
    apply: extract,
  },
  indent: indenting(false),
  nindent: indenting(true),
  format: { apply: (input, { args }) => javaFormat(javaString(input), [...args.values()]) },
  nl2br: onText((text) => text.replace(/\r\n?|\n/g, '<br />')),
};

function onText(apply: (text: string, call: Call) => Value): Builtin {
  return { apply: (input, call) => apply(call.asText(input), call) };
}

function affixTest(holds: (text: string, affix: string) => boolean): Builtin {
  return {
    parameters: ['value'],
    required: 1,
    takesNull: true,
    apply: (input, call) => {
      if (input !== null) return holds(javaString(input), javaString(call.value('value')));
      return call.environment.version === '2.0' ? false : call.refuse(input, 'a string');
    },
  };
}

function cut(part: (text: string, separator: string) => string): Builtin {
  return {
    parameters: ['separator'],
    required: 1,
    apply: (input, call) => part(javaString(input), call.text('separator')),
  };
}

function digest(algorithm: string): Builtin {
  return onText((text) => createHash(algorithm).update(text).digest('hex'));
}

function abbreviate(text: string, call: Call): string {
  const width = call.integer('length');
  if (text.length < width || text.length <= 3) return text;
  return width <= 3 ? text.slice(0, width) : `${text.slice(0, width - 3)}...`;
}

function slugify(text: string): string {
  return text
    .replace(/[ \t-\r_]/g, '-')
    .normalize('NFD')
    .replace(/[^\w-]/g, '')
    .replace(/-+/g, '-')
    .replace(/^-|-$/g, '')
    .toLowerCase();
}

/** Changes every leaf of a value, which makes text of them all. */
function mapLeaves(value: Value, call: Call, change: (text: string) => string): Value {
  if (value === null) return call.refuse(value, 'a value at every place');
  const list = javaList(value);
  if (list) return list.map((item) => mapLeaves(item, call, change));
  if (!(value instanceof Map)) return change(javaString(value));
  return inHashOrder(new Map([...value].map(([key, member]) => [key, mapLeaves(member, call, change)])));
}

function replace(input: Value, call: Call): Value {
  const pairs = call.value('replace_pairs');
  if (!(pairs instanceof Map)) return call.refuse(pairs, "a map such as `{'old': 'new'}`");
  return mapLeaves(input, call, (original) =>
    [...pairs].reduce(
      (text, [from, to]) =>
        call.value('regexp') === true
          ? javaReplaceAll(text, from, javaString(to))
          : text.replaceAll(from, () => javaString(to)),
      original,
    ),
  );
}

function escapeCharacter(input: Value, call: Call): Value {
  const type = call.text('type').toLowerCase();
  if (!['shell', 'single', 'double'].includes(type)) {
    throw new PebbleError(
      "The 'escapeChar' filter expects the value of 'type' to be either 'single', 'double', or 'shell'.",
    );
  }
  const quote = type === 'double' ? '"' : "'";
  return mapLeaves(input, call, (text) => text.replaceAll(quote, type === 'shell' ? "'\\''" : `\\${quote}`));
}

function extract(input: Value, call: Call): Value {
  const group = call.integer('group', 0);
  const [found] = withPattern(call.text('regex'), (pattern) => pattern.matches(javaString(input), 1));
  const match = found && [found.text, ...found.groups];
  if (group < 0 || (match && group >= match.length)) throw new PebbleError(`Group index ${group} is out of bounds`);
  return match?.[group] ?? null;
}

function indenting(startsLine: boolean): Builtin {
  return {
    parameters: ['amount', 'prefix'],
    required: 1,
    apply: (input, call) => {
      const text = javaString(input);
      if (text === '') return text;
      const amount = call.long('amount');
      if (amount < 0 || amount > MAX_INDENT)
        throw new PebbleError(`\`${call.name}\` needs an amount from 0 to ${MAX_INDENT}`);
      const lineBreak = ['\r\n', '\n\r', '\n', '\r'].find((kind) => text.includes(kind)) ?? '\n';
      return (startsLine ? lineBreak + text : text)
        .split(lineBreak)
        .join(lineBreak + call.text('prefix', ' ').repeat(amount));
    },
  };
}

function decodeBase64(text: string): string {
  if (!/^(?:[A-Za-z\d+/]{4})*(?:[A-Za-z\d+/]{2}(?:==)?|[A-Za-z\d+/]{3}=?)?$/.test(text)) {
    throw new PebbleError('Please provide a correctly Base64 encoded string containing an UTF-8 string');
  }
  return Buffer.from(text, 'base64').toString();
}

function decodeUrl(text: string): string {
  if (/%(?![\da-f]{2})/i.test(text)) throw new PebbleError('URLDecoder: Illegal hex characters in escape (%) pattern');
  return new URLSearchParams(`=${text.replaceAll('&', '%26')}`).get('') ?? '';
}
