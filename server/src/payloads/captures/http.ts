import { Lines } from '../../text/lines';
import { textOf, type Span } from '../../text/span';
import { code } from '../../text/words';
import { addTo, bodyOfText, deliveriesOf, headerOf, targetOf } from './delivery';
import type { Delivery, Lists, Request } from './delivery';

/** Gives the text of a file that a body names, or why it cannot. */
export type Include = (path: string) => string | { readonly problem: string };

interface Line extends Span {
  readonly text: string;
}

const REQUEST_LINE = /^(?:([A-Z]+)\s+(?=\S)|(?=https?:\/\/|\/|\{\{))(.*)$/;
const VARIABLE = /^\s*@([\w.-]+)\s*=(.*)$/;
const COMMENT = /^\s*(?:#|\/\/)/;
/** What JetBrains lets follow a body: a script for the response, a file to save it in, or an earlier response. */
const AFTER_BODY = /^(?:>\s+(?:\{%|\S+\.js\s*$)|>>!?\s|<>\s)/;
const MAX_EXPANDED_LENGTH = 2 ** 24;

/** The requests of an `.http` file, as VS Code's REST Client and JetBrains' HTTP Client write them. */
export function deliveriesInHttp(text: string, include?: Include): Delivery[] {
  const lines = new Lines(text);
  const blocks: Line[][] = [[]];
  for (let index = 0; index < lines.count; index++) {
    const place = lines.line(index);
    const line = { ...place, text: textOf(text, place) };
    if (line.text.startsWith('###')) blocks.push([]);
    else blocks.at(-1)?.push(line);
  }
  const variables = new Map<string, string>();
  const requests = blocks.map((block) => withoutPreamble(block, variables)).filter((block) => block.length > 0);
  return deliveriesOf(
    '.http',
    requests.map((block) => requestOf(block, variables, include)),
  );
}

/** Drops the comments and scripts before the request line, and notes the variables there, which hold in the whole file. */
function withoutPreamble(block: readonly Line[], variables: Map<string, string>): Line[] {
  let isScript = false;
  const first = block.findIndex(({ text }) => {
    const [, name, value = ''] = VARIABLE.exec(text) ?? [];
    if (name !== undefined) variables.set(name, value.trim());
    const isSkipped = isScript || name !== undefined || text.trim() === '' || COMMENT.test(text) || /^<\s/.test(text);
    isScript = (isScript || /^<\s+\{%/.test(text)) && !text.includes('%}');
    return !isSkipped;
  });
  return first < 0 ? [] : block.slice(first);
}

function requestOf(block: readonly Line[], variables: ReadonlyMap<string, string>, include?: Include): Request {
  const blank = block.findIndex(({ text }) => text.trim() === '' || AFTER_BODY.test(text));
  const [first, ...head] = (blank < 0 ? block : block.slice(0, blank)).filter(({ text }) => !COMMENT.test(text));
  const [match, method = 'GET', written = ''] = REQUEST_LINE.exec(first?.text.trim() ?? '') ?? [];
  let problem = match === undefined ? 'expected a request line, such as `POST https://example.com/orders`' : undefined;
  let target = written;
  const headers: Lists = new Map();
  for (const { text } of head) {
    const [, name, value = ''] = /^\s*([\w!#$%&'*+.^`|~-]+)\s*:(.*)$/.exec(text) ?? [];
    if (name !== undefined) addTo(headers, name, expand(value.trim(), variables));
    else if (headers.size === 0 && /^\s*[?&/]/.test(text)) target += text.trim();
    else problem ??= `${code(text.trim().slice(0, 40))} is no header; a blank line must come before the body`;
  }

  const lines = bodyLines(blank < 0 ? [] : block.slice(blank));
  const parts = lines.map(({ text }) => {
    const [, expands, path] = /^<(@\w*)?\s+(\S.*)$/.exec(text) ?? [];
    if (path === undefined) return expand(text, variables);
    const content = include?.(expand(path.trim(), variables)) ?? { problem: 'it is not read here' };
    if (typeof content === 'string') return expands ? expand(content, variables) : content;
    problem ??= `its body is in ${code(path.trim())}: ${content.problem}`;
    return '';
  });
  const type = headerOf(headers, 'content-type') ?? '';
  const isForm = /x-www-form-urlencoded/i.test(type);
  const body = bodyOfText(isForm ? parts.map((part) => part.trim()).join('') : parts.join('\n'));
  const unset = typeof body?.value === 'string' ? /\{\{[^{}]*\}\}/.exec(body.text)?.[0] : undefined;
  if (unset !== undefined && (/json/i.test(type) || /^\s*[[{]/.test(body?.text ?? '')))
    problem ??= `${code(unset)} has no value in this file, so the body is not JSON`;
  const end = block.at(-1)?.end ?? 0;
  return {
    body,
    headers,
    method,
    ...targetOf(expand(target.replace(/\sHTTP\/[\d.]+$/, '').trim(), variables)),
    problem,
    place: { start: first?.start ?? 0, bodyStart: lines[0]?.start ?? end, end: lines.at(-1)?.end ?? end },
  };
}

/** Without the blank lines around them, and what is written after them. */
function bodyLines(lines: readonly Line[]): Line[] {
  const after = lines.findIndex(({ text }) => AFTER_BODY.test(text));
  const kept = after < 0 ? lines : lines.slice(0, after);
  const isContent = ({ text }: Line): boolean => text.trim() !== '' && !COMMENT.test(text);
  return kept.slice(Math.max(0, kept.findIndex(isContent)), kept.findLastIndex(isContent) + 1);
}

/** Variables of an environment, and those such as `{{$guid}}`, stay as they are written. */
function expand(text: string, variables: ReadonlyMap<string, string>): string {
  let room = MAX_EXPANDED_LENGTH;
  const within = (part: string, open: readonly string[]): string =>
    part.replace(/\{\{\s*([\w.-]+)\s*\}\}/g, (whole, name: string) => {
      const value = variables.get(name);
      if (value === undefined || open.includes(name) || (room -= value.length + 16) < 0) return whole;
      return within(value, [...open, name]);
    });
  return within(text, []);
}
