/** The `yaml` function and filter. The filter has Jackson's layout, which no option of the `yaml` package gives. */
import { isMap, isScalar, isSeq, parseAllDocuments, type ParsedNode } from 'yaml';
import { plainScalar } from '../../data/plainScalar';
import type { Value } from '../../data/value';
import { NotSimulated, PebbleError } from '../errors';
import { isCharacter, javaString, MapEntry } from '../java';

/** Octal, hexadecimal, `1_000`, `1e3`, `.inf` and the like, of which Jackson takes some for numbers. */
const ODD_NUMBER = /^[-+]?(?:0[0-7_]+|0x[\da-fA-F_]+|0b[01_]+|\d+_[\d_.]*|\d+[eE][-+]?\d+|\.(?:inf|nan))$/i;
const RESERVED = /^(?:[yYnN~]|)$/;
const UNUSUAL = /[^\t\n\r -~\xa0-\u2027\u202a-\ufefe\uff00-\ufffd]/;
/** What cannot be written without quotes, although Jackson does not ask for them. */
const NOT_PLAIN = /^(?:[ #,[\]{}&*!|>'"%@`]|[-?](?: |$)|---|\.\.\.)|:(?: |$)| #| $/;

export function fromYaml(text: string): Value {
  const [document] = parseAllDocuments(text, { schema: 'failsafe', uniqueKeys: false, prettyErrors: false });
  const problem = document ? document.errors[0]?.message : 'it is empty';
  if (problem) throw new PebbleError(`Invalid yaml: ${problem}`);
  return valueOf(document?.contents ?? null);
}

function valueOf(node: ParsedNode | null): Value {
  if (node === null) return null;
  if (node.tag) throw new NotSimulated('A YAML tag is not simulated in `yaml()`.');
  if (isSeq(node)) return node.items.map(valueOf);
  if (isMap(node)) return new Map(node.items.map(({ key, value }) => [keyOf(key), valueOf(value)]));
  // An alias stays its name.
  const { source } = node;
  if (!isScalar(node) || node.type !== 'PLAIN') return source;
  if (ODD_NUMBER.test(source)) throw new NotSimulated(`The number \`${source}\` is not simulated in \`yaml()\`.`);
  return source === '' ? null : plainScalar(source);
}

function keyOf(node: ParsedNode): string {
  if (isScalar(node)) return node.source;
  throw new PebbleError('Invalid yaml: a key is not a scalar');
}

export function toYaml(value: Value): string {
  if (value === '') return '--- ""\n';
  return isBlock(value) ? block(value, '') : scalar(value, '');
}

function isBlock(value: Value): value is Value[] | Map<string, Value> {
  if (value instanceof MapEntry) throw new NotSimulated('A map entry as YAML is not simulated.');
  return Array.isArray(value) ? value.length > 0 : value instanceof Map && value.size > 0;
}

function block(value: Value[] | Map<string, Value>, margin: string): string {
  const lines = [...value.entries()].map(([key, member]) => {
    const head = typeof key === 'number' ? `${margin} -` : `${margin}${keyText(key)}:`;
    if (!isBlock(member)) return `${head} ${scalar(member, margin)}`;
    return `${head}\n${block(member, typeof key === 'string' && Array.isArray(member) ? margin : `${margin}  `)}`;
  });
  return lines.join('');
}

function keyText(key: string): string {
  if (key === '' || key.length >= 128 || /[\r\n]/.test(key)) {
    throw new NotSimulated('An empty, long or multi-line key is not simulated in `yaml`.');
  }
  return inline(key, /^[-+.\d]/.test(key));
}

function scalar(value: Value, margin: string): string {
  if (value instanceof Map) return '{}\n';
  const text = javaString(value);
  if (typeof value !== 'string' && !isCharacter(value)) return `${text}\n`;
  if (!text.includes('\n') || /[\t\r]| \n| $/.test(text) || UNUSUAL.test(text)) {
    return `${inline(text, /[\n,[\]{}]|(?:^| )#|:(?: |$)/.test(text))}\n`;
  }
  const chomping = /(?:^|\n)\n$/.test(text) ? '+' : text.endsWith('\n') ? '' : '-';
  const lines = text.replace(/\n$/, '').split('\n');
  return `|${/^[ \n]/.test(text) ? 2 : ''}${chomping}\n${lines.map((line) => `${line && `${margin}  ${line}`}\n`).join('')}`;
}

function inline(text: string, wantsQuotes: boolean): string {
  if (UNUSUAL.test(text)) throw new NotSimulated('A control character is not simulated in `yaml`.');
  const read = plainScalar(text);
  if (wantsQuotes || RESERVED.test(text) || read === null || typeof read === 'boolean' || /[\t\r]/.test(text)) {
    return JSON.stringify(text).replaceAll('\xa0', '\\_');
  }
  return NOT_PLAIN.test(text) ? `'${text.replaceAll("'", "''")}'` : text;
}
