import { isMap, isScalar, isSeq, parseDocument } from 'yaml';
import { lineBreakOf, lineEnd } from './lines';
import type { ScalarPlace, ScalarText } from './scalar';
import { applyEdits, replace, span, textOf, type Edit } from './span';
import { unicodeEscape } from './words';

/** Characters that YAML 1.1 takes for line breaks, or does not allow in a file, so that only an escape can hold them. */
const NEEDS_ESCAPE = /[^\t\n -~\xa0-\u2027\u202a-\ufefe\uff00-\ufffd]/g;
const NOT_TEXT = /^(?:|~|null|true|false|yes|no|on|off|[-+.]?\d[\d_.e+-]*)$/i;

/**
 * Turns edits to a scalar's value into edits to its file. They stay as small as they came if the scalar's style can
 * hold the new value; otherwise the scalar is written again in a style that can. Each is proved by reading it back.
 */
export function editScalar(scalar: ScalarText, edits: readonly Edit[]): Edit[] {
  const value = applyEdits(scalar.value, edits);
  const holdsValue = (candidate: readonly Edit[]): boolean => {
    const { start } = scalar.outer;
    const local = candidate.map((edit) => replace(span(edit.start - start, edit.end - start), edit.text));
    return readBack(applyEdits(textOf(scalar.file, scalar.outer), local), scalar.place) === value;
  };
  const inPlace = edits.map((edit) => replace(scalar.toFile(edit), encode(scalar, edit.text)));
  const isPrintable = (text: string): boolean => text.search(NEEDS_ESCAPE) < 0;
  if (inPlace.every((edit) => isPrintable(edit.text)) && holdsValue(inPlace)) return inPlace;

  const rewritten = [replace(scalar.outer, scalar.style === 'block' ? asBlock(scalar, value) : singleQuoted(value))];
  if (isPrintable(value) && holdsValue(rewritten)) return rewritten;
  const tail = scalar.style === 'block' ? headerComment(scalar) + lineBreakOf(scalar.file) : '';
  return [replace(scalar.outer, doubleQuoted(value) + tail)];
}

/** The same, but a value that comes to have several lines is written as a literal block where one can stand. */
export function editAsBlock(scalar: ScalarText, edits: readonly Edit[]): Edit[] {
  const { file, outer, style, place } = scalar;
  const value = applyEdits(scalar.value, edits);
  const block = asBlock(scalar, value);
  const rest = file.slice(outer.end, lineEnd(file, outer.end));
  const isPossible =
    style !== 'block' && !place.inBrackets && value.trimEnd().includes('\n') && value.search(NEEDS_ESCAPE) < 0;
  if (!isPossible || readBack(block, place) !== value) return editScalar(scalar, edits);
  // A comment after the value moves to the block's first line.
  const text = block.replace(/^\S+/, (header) => header + rest.trimEnd()).slice(0, -lineBreakOf(file).length);
  return [replace(span(outer.start, outer.end + rest.length), text)];
}

/** One line of text as a quoted scalar, in the quotes that need fewer escapes. */
export function quoted(text: string): string {
  return /["\\]/.test(text) ? singleQuoted(text) : doubleQuoted(text);
}

function singleQuoted(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

function doubleQuoted(text: string): string {
  return JSON.stringify(text).replace(NEEDS_ESCAPE, unicodeEscape);
}

/** Text as it is written inside a scalar. */
export function encode(scalar: ScalarText, text: string): string {
  if (scalar.style === 'double') return doubleQuoted(text).slice(1, -1);
  if (scalar.style === 'single') return singleQuoted(text).slice(1, -1);
  return text.includes('\n') ? text.replaceAll('\n', lineBreakOf(scalar.file) + blockIndentation(scalar)) : text;
}

function blockIndentation(scalar: ScalarText): string {
  const firstLine = scalar.style === 'block' ? /^ +(?=\S)/m : /(?<=\n) +(?=\S)/;
  return firstLine.exec(textOf(scalar.file, scalar.body))?.[0] ?? ' '.repeat(scalar.place.indent + 2);
}

function asBlock(scalar: ScalarText, value: string): string {
  const indentation = blockIndentation(scalar);
  const lines = value
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => line && indentation + line);
  return [(value.endsWith('\n') ? '|' : '|-') + headerComment(scalar), ...lines, ''].join(lineBreakOf(scalar.file));
}

function headerComment({ file, outer, style }: ScalarText): string {
  if (style !== 'block') return '';
  return /\s+#.*/.exec(file.slice(outer.start, lineEnd(file, outer.start)))?.[0] ?? '';
}

function readBack(written: string, { indent, inBrackets }: ScalarPlace): string | undefined {
  const text = `${' '.repeat(indent)}key: ${inBrackets ? `[ ${written} ]` : written}`;
  const { contents, errors } = parseDocument(text, { schema: 'failsafe' });
  if (errors.length > 0 || !isMap(contents) || contents.items.length !== 1) return undefined;
  const entry = contents.items[0]?.value;
  const node = inBrackets && isSeq(entry) && entry.items.length === 1 ? entry.items[0] : entry;
  if (!isScalar(node) || typeof node.value !== 'string' || node.tag || node.anchor) return undefined;
  // Blank lines that follow in the file would join a block that keeps its trailing ones.
  if (/^[|>]\d?\+/.test(written) && !written.endsWith('\n')) return undefined;
  return node.type === 'PLAIN' && NOT_TEXT.test(node.value) ? undefined : node.value;
}
